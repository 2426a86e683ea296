"""Forced alignment of long recordings: cut where a recogniser agrees with the text, and align each piece."""

from typing import NamedTuple

import numpy as np

from prosody.acoustics.audio import read_samples
from prosody.recognisers import sphinx
from prosody.recognisers.aligned import AlignedWord, with_alignment
from prosody.recognisers.chunks import RATE
from prosody.scoring.alignment import stretches, with_hypothesis_times
from prosody.transcripts.transcript import Transcript

_SHORTEST, _SEARCHED = 6.0, 10.0  # seconds
_LONGEST = 120.0  # the phone pass needs memory for every pair of frame and state
_SURE_RUN = 3  # right words in a row, which are no accident


class _Gap(NamedTuple):
    words_before: int
    start: float
    end: float


def anchors(reference: Transcript, hypothesis: Transcript) -> list[tuple[int, float]]:
    """Places to cut, as the number of words before and the time: wide gaps between rightly recognised words."""
    found = [
        _Gap(word, hypothesis.end[heard - 1], hypothesis.start[heard])
        for equal, ours, theirs in stretches(reference.words, hypothesis.words)
        if equal and len(ours) >= _SURE_RUN
        for word, heard in zip(ours[1:], theirs[1:])
    ]
    chosen, latest = [(0, 0.0)], 0.0
    times = np.array([gap.start for gap in found])
    while (first := int(np.searchsorted(times, latest + _SHORTEST))) < len(found):
        stop = int(np.searchsorted(times, times[first] + _SEARCHED))
        widest = max(found[first:stop], key=lambda gap: gap.end - gap.start)
        latest = (widest.start + widest.end) / 2
        chosen.append((widest.words_before, latest))
    return chosen


def force_align(reference: Transcript, hypothesis: Transcript) -> Transcript:
    """The reference with word and phone times. A piece that will not align gets the hypothesis' times."""
    assert reference.audio is not None
    samples, rough = read_samples(reference.audio, RATE), with_hypothesis_times(reference, hypothesis)
    cuts = [*anchors(reference, hypothesis), (len(reference), len(samples) / RATE)]
    words: list[AlignedWord] = []
    for (first, start), (stop, end) in zip(cuts, cuts[1:]):
        piece = samples[int(start * RATE) : int(end * RATE)]
        aligned = sphinx.align(piece, reference.words[first:stop], start) if end - start < _LONGEST else None
        if aligned is None:
            print(f"{reference.recording}: could not align {start:.1f} to {end:.1f} s", flush=True)
            aligned = [AlignedWord(rough.words[n], rough.start[n], rough.end[n], []) for n in range(first, stop)]
        words += aligned
    return with_alignment(reference, words)
