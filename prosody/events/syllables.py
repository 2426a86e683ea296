"""Pseudo-syllables from the audio alone: one for each voiced peak of loudness."""

import numpy as np

from prosody.acoustics.spectrum import F0, SONORITY
from prosody.plumbing.arrays import Array
from prosody.plumbing.kernels import kernel

_DIP = 1.5  # dB between two nuclei
_RANGE = 30.0  # dB below the loudest nucleus
_REACH = 25  # frames on each side of a nucleus
_SMOOTHING = np.hanning(9)[1:-1] / np.hanning(9).sum()


@kernel
def _syllables(level: Array, voiced: Array) -> Array:
    nuclei, count, floor = np.empty(len(level), np.int64), 0, level.max() - _RANGE
    peak, valley, rising = 0, level[0], True
    for frame in range(len(level) + 1):
        value = level[frame] if frame < len(level) else -np.inf
        if rising and value > level[peak]:
            peak = frame
        elif rising and value < level[peak] - _DIP:
            if level[peak] > floor and voiced[max(peak - 2, 0) : peak + 3].any():
                nuclei[count], count = peak, count + 1
            valley, rising = value, False
        elif not rising and value > valley + _DIP:
            peak, rising = frame, True
        valley = min(valley, value)
    spans = np.empty((count, 3), np.int64)
    for number in range(count):
        nucleus = nuclei[number]
        first = max(spans[number - 1, 1] if number else 0, nucleus - _REACH)
        stop = nucleus + 1 + level[nucleus + 1 : nuclei[number + 1]].argmin() if number + 1 < count else len(level)
        stop = min(stop, nucleus + 2 * _REACH)
        while first < nucleus and level[first] < floor - 5:
            first += 1
        while stop > nucleus + 1 and level[stop - 1] < floor - 5:
            stop -= 1
        spans[number, 0], spans[number, 1], spans[number, 2] = first, stop, nucleus
    return spans


def pseudo_syllables(frames: Array) -> Array:
    """A row for each: its first frame, one past its last, and its nucleus."""
    if frames.shape[1] < len(_SMOOTHING):
        return np.zeros((0, 3), np.int64)
    level = np.convolve(np.pad(frames[SONORITY], len(_SMOOTHING) // 2, "edge"), _SMOOTHING, "valid")
    return _syllables(level, frames[F0] > 0)
