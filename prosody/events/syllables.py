"""Pseudo-syllables from the audio alone: one for each voiced peak of loudness."""

from dataclasses import dataclass

import numpy as np

from prosody.acoustics.spectrum import F0, SONORITY
from prosody.plumbing.arrays import Array
from prosody.plumbing.kernels import kernel

_DIP = 1.5  # dB between two nuclei
_RANGE = 30.0  # dB below the loudest nucleus
_EDGE_RANGE = 5  # dB below that, where a syllable's edges are silence
_BEFORE, _AFTER = 25, 50  # the most frames of a syllable on each side of its nucleus
_VOICE_REACH = 2  # frames from a nucleus, within which there must be voice
_SMOOTHING = np.hanning(9)[1:-1] / np.hanning(9).sum()


@dataclass(frozen=True)
class Syllables:
    """Frames: each one's first, one past its last, and its nucleus."""

    first: Array
    stop: Array
    nucleus: Array

    def __len__(self) -> int:
        return len(self.nucleus)

    @property
    def middle(self) -> Array:
        return (self.first + self.stop) // 2


@kernel
def _nuclei(level: Array, voiced: Array) -> Array:
    is_nucleus, floor = np.zeros(len(level), np.bool_), level.max() - _RANGE
    peak, valley, rising = 0, level[0], True
    for frame in range(len(level) + 1):
        value = level[frame] if frame < len(level) else -np.inf
        if rising and value > level[peak]:
            peak = frame
        elif rising and value < level[peak] - _DIP:
            has_voice = voiced[max(peak - _VOICE_REACH, 0) : peak + _VOICE_REACH + 1].any()
            is_nucleus[peak] = has_voice and level[peak] > floor
            valley, rising = value, False
        elif not rising and value > valley + _DIP:
            peak, rising = frame, True
        valley = min(valley, value)
    return np.flatnonzero(is_nucleus)


@kernel
def _edges(level: Array, nuclei: Array) -> tuple[Array, Array]:
    """Syllables part at the lowest level between their nuclei, and leave out silence."""
    firsts, stops = np.empty_like(nuclei), np.empty_like(nuclei)
    silence = level.max() - _RANGE - _EDGE_RANGE
    for number, nucleus in enumerate(nuclei):
        first = max(stops[number - 1] if number else 0, nucleus - _BEFORE)
        stop = (
            nucleus + 1 + level[nucleus + 1 : nuclei[number + 1]].argmin() if number + 1 < len(nuclei) else len(level)
        )
        stop = min(stop, nucleus + _AFTER)
        while first < nucleus and level[first] < silence:
            first += 1
        while stop > nucleus + 1 and level[stop - 1] < silence:
            stop -= 1
        firsts[number], stops[number] = first, stop
    return firsts, stops


def pseudo_syllables(frames: Array) -> Syllables:
    if frames.shape[1] < len(_SMOOTHING):
        none = np.zeros(0, np.int64)
        return Syllables(none, none, none)
    level = np.convolve(np.pad(frames[SONORITY], len(_SMOOTHING) // 2, "edge"), _SMOOTHING, "valid")
    nuclei = _nuclei(level, frames[F0] > 0)
    first, stop = _edges(level, nuclei)
    return Syllables(first, stop, nuclei)
