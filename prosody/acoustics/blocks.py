"""Turning audio of any length into frames, half a minute at a time."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from prosody.acoustics.audio import open_audio
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.progress import counting
from prosody.transcripts.transcript import AudioSource

FRAME_RATE = 100
_BLOCK, _MARGIN = 30, 1  # seconds; the margin lets filters and the best path settle
# From samples and their rate, to a row for each measure and a column for each frame.
Analysis = Callable[[Array, int], Array]


def _stacked(rows: dict[int, bytearray], dtype: np.dtype) -> Array:
    """Each row is freed once it is copied, so that the frames are never held twice."""
    stacked = np.empty((len(rows), len(rows[0]) // dtype.itemsize), dtype)
    for number in range(len(stacked)):
        stacked[number] = np.frombuffer(rows.pop(number), dtype)
    return stacked


def _in_blocks(read: Callable[[int], Array], rate: int, analyse: Analysis) -> Array:
    samples = read((_BLOCK + 2 * _MARGIN) * rate)
    skip, rows = 0, defaultdict[int, bytearray](bytearray)
    while True:
        if not np.isfinite(samples.sum()):
            raise ProsodyError("the audio has samples that are not finite numbers")
        more = read(_BLOCK * rate)
        frames = analyse(samples, rate)[:, skip : (_BLOCK + _MARGIN) * FRAME_RATE if len(more) else None]
        for number, row in enumerate(frames):
            rows[number] += row.tobytes()
        if not len(more):
            return _stacked(rows, frames.dtype)
        samples, skip = np.concatenate([samples[_BLOCK * rate :], more]), _MARGIN * FRAME_RATE


def analyse_samples(samples: Array, rate: int, analyse: Analysis) -> Array:
    if np.ndim(samples) != 1 or np.asarray(samples).dtype.kind != "f":
        raise ValueError("samples must be one channel of floats between -1 and 1")
    rest = np.ascontiguousarray(samples, np.float32)

    def read(count: int) -> Array:
        nonlocal rest
        taken, rest = rest[:count], rest[count:]
        return taken

    return _in_blocks(read, rate, analyse)


def analyse_audio(source: AudioSource, analyse: Analysis) -> Array:
    with open_audio(source) as sound, counting("s of audio", sound.frames and sound.frames // sound.rate) as advance:

        def read(count: int) -> Array:
            samples = sound.read(source.channel, count)
            advance(len(samples) // sound.rate)
            return samples

        return _in_blocks(read, sound.rate, analyse)
