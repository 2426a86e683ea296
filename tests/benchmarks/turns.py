"""How many changes of speaker end up at the right word, after they were shifted as a diariser might shift them.

    python tests/benchmarks/turns.py CORPORA [--split dev]

The words are Kaldi's for Earnings-21, and the turns the corpus's. Each change is shifted by -2 to 2 words at random.
"""

import argparse
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from written_numbers import SPLITS

import prosody
from prosody.applying.speakers import with_speakers
from prosody.scoring.tables import table

SHIFTS = range(-2, 3)


def changes(transcript):
    return [at for at, pair in enumerate(pairwise(transcript.speakers), 1) if pair[0] != pair[1]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--split", choices=SPLITS, default="test")
    options, random, model = parser.parse_args(), np.random.default_rng(0), prosody.load_model()
    folder, outcomes = options.corpora / "earnings21", {shift: [] for shift in SHIFTS}
    for call in SPLITS[options.split]:
        words = prosody.read(folder / f"output/rev/kaldi/ctm/{call}.ctm")
        (truth,) = with_speakers(words, folder / f"rttms/{call}.rttm")
        edges, speakers, shifts = [0, *changes(truth), len(truth)], list(truth.speakers), {}
        for before, at, after in zip(edges, edges[1:], edges[2:]):
            if min(at - before, after - at) > 2 * max(SHIFTS):  # so that no turn vanishes
                shifts[at] = shift = int(random.choice(SHIFTS))
                speakers[at + shift : at] = [truth.speakers[at]] * -shift
                speakers[at : at + shift] = [truth.speakers[at - 1]] * shift
        found = set(changes(model.segment(replace(truth, speakers=speakers))))
        for at, shift in shifts.items():
            outcomes[shift].append(at in found)
    rows = [(str(shift), len(own), 100 * float(np.mean(own))) for shift, own in outcomes.items()]
    print(table(("words of shift", "changes", "at the right word after, %"), rows))


if __name__ == "__main__":
    main()
