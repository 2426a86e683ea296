"""Count the clips that start or end while there is sound: `python tests/benchmarks/clips.py SUPERVISIONS...`.

An edge is in sound if the 20 ms around it are within 20 dB of the clip's loudest tenth.
"""

import json
import sys
from pathlib import Path

import numpy as np

import prosody
from prosody.acoustics.audio import read_samples
from prosody.scoring.tables import table

RATE, WINDOW, BELOW_SPEECH = 16000, 320, 20


def level(samples):
    return 10 * np.log10(np.mean(np.square(samples), axis=-1) + 1e-12)


def edges_in_sound(path):
    samples = np.pad(read_samples(prosody.read(path)[0].audio, RATE), WINDOW)
    for clip in map(json.loads, Path(path).read_text().splitlines()):
        first, stop = (WINDOW + round(RATE * time) for time in (clip["start"], clip["start"] + clip["duration"]))
        windows = samples[first : first + max((stop - first) // WINDOW, 1) * WINDOW].reshape(-1, WINDOW)
        loud = np.percentile(level(windows), 90) - BELOW_SPEECH
        yield [level(samples[edge - WINDOW // 2 : edge + WINDOW // 2]) > loud for edge in (first, stop)]


if __name__ == "__main__":
    found = np.array([edges for path in sys.argv[1:] for edges in edges_in_sound(path)])
    print(table(("clips", "start in sound", "end in sound"), [(str(len(found)), *found.sum(axis=0))]))
