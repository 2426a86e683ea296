"""Cutting long audio into pieces that a recogniser can take, at pauses found in the signal alone."""

from urllib.parse import quote

import numpy as np

from prosody.plumbing.arrays import Array

RATE = 16000
_HOP = RATE // 50
_SHORTEST, _LONGEST, _PAUSE = 8 * 50, 20 * 50, 15  # in hops


def chunks(samples: Array) -> list[tuple[int, int]]:
    """Sample ranges that cover the audio, each ending in the quietest 0.3 s within reach."""
    hops = len(samples) // _HOP
    if hops <= _LONGEST:
        return [(0, len(samples))] if hops >= 5 else []
    power = np.square(samples[: hops * _HOP]).reshape(hops, _HOP).mean(axis=1)
    loudness = np.convolve(np.log(power + 1e-9), np.ones(_PAUSE), "same")
    cuts = [0]
    while hops - cuts[-1] > _LONGEST:
        first, last = cuts[-1] + _SHORTEST, min(cuts[-1] + _LONGEST, hops - 100)
        cuts.append(first + int(loudness[first:last].argmin()))
    edges = [cut * _HOP for cut in cuts] + [len(samples)]
    return list(zip(edges, edges[1:]))


def chunk_name(recording: str, channel: str, first_sample: int) -> str:
    """Safe as a file name and as a Kaldi key, and sorts in time order."""
    return quote(f"{recording}-{channel}-{first_sample * 100 // RATE:08}", safe="").lstrip(".")
