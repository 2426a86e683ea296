"""Cutting long audio into pieces that a recogniser can take, at pauses found in the signal alone."""

from urllib.parse import quote

import numpy as np

from prosody.plumbing.arrays import Array

RATE = 16000
_SECOND = 50  # hops
_HOP = RATE // _SECOND
_SHORTEST, _LONGEST = 8 * _SECOND, 20 * _SECOND
_SHORTEST_LAST, _SHORTEST_ALONE = 2 * _SECOND, _SECOND // 10
_PAUSE = 15  # hops


def chunks(samples: Array) -> list[tuple[int, int]]:
    """Sample ranges that cover the audio, each ending in the quietest 0.3 s within reach."""
    hops = len(samples) // _HOP
    if hops <= _LONGEST:
        return [(0, len(samples))] if hops >= _SHORTEST_ALONE else []
    power = np.square(samples[: hops * _HOP]).reshape(hops, _HOP).mean(axis=1)
    loudness = np.convolve(np.log(power + 1e-9), np.ones(_PAUSE), "same")
    cuts = [0]
    while hops - cuts[-1] > _LONGEST:
        first, last = cuts[-1] + _SHORTEST, min(cuts[-1] + _LONGEST, hops - _SHORTEST_LAST)
        cuts.append(first + int(loudness[first:last].argmin()))
    edges = [cut * _HOP for cut in cuts] + [len(samples)]
    return list(zip(edges, edges[1:]))


def chunk_name(recording: str, channel: str, first_sample: int) -> str:
    """Safe as a file name and as a Kaldi key, and sorts in time order."""
    centiseconds = first_sample * 100 // RATE
    return quote(f"{recording}-{channel}-{centiseconds:08}", safe="").lstrip(".")
