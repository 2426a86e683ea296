"""Forced alignment of long recordings: cut where a recogniser agrees with the text, and align each piece."""

import numpy as np

from prosody.acoustics.audio import read_samples
from prosody.recognisers import sphinx
from prosody.recognisers.aligned import AlignedWord, with_alignment
from prosody.recognisers.chunks import RATE
from prosody.scoring.alignment import stretches, with_hypothesis_times
from prosody.transcripts.transcript import Transcript

_SHORTEST, _SEARCHED = 6.0, 10.0  # seconds
_LONGEST = 120.0  # the phone pass needs memory for every pair of frame and state


def anchors(reference: Transcript, hypothesis: Transcript) -> list[tuple[int, float]]:
    """Places to cut, as the number of words before and the time: wide gaps between rightly recognised words."""
    found = [
        (word, hypothesis.end[heard - 1], hypothesis.start[heard])
        for equal, ours, theirs in stretches(reference.words, hypothesis.words)
        if equal and len(ours) >= 3
        for word, heard in zip(ours[1:], theirs[1:])
    ]
    chosen = [(0, 0.0)]
    times = np.array([end for _, end, _ in found])
    while (first := int(np.searchsorted(times, chosen[-1][1] + _SHORTEST))) < len(found):
        stop = int(np.searchsorted(times, times[first] + _SEARCHED))
        word, end, resumed = max(found[first:stop], key=lambda anchor: anchor[2] - anchor[1])
        chosen.append((word, (end + resumed) / 2))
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
