"""The lognormal tied mixture of halved, true and doubled F0 (Kolář 6.3.2), and the speaker's baseline."""

from dataclasses import dataclass

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.plumbing.kernels import kernel

_HALVED, _TRUE, _DOUBLED = range(_MODES := 3)
_SHIFTS = np.log([0.5, 1.0, 2.0])  # by mode
_FIRST_WEIGHTS, _FIRST_VARIANCE = (0.03, 0.94, 0.03), 0.04
_EM_ROUNDS = 20
_BIN = 0.01  # in log Hz; EM runs on a histogram, so its cost does not grow with the audio
_MIN_WEIGHT, _MIN_DEVIATION = 0.002, 0.05


@kernel
def _fit(values: Array, counts: Array, mean: float) -> tuple[float, float, Array]:
    variance, weights = _FIRST_VARIANCE, np.array(_FIRST_WEIGHTS)
    share = np.zeros(_MODES)
    for _ in range(_EM_ROUNDS):
        mass, total, squares = np.zeros(_MODES), 0.0, 0.0
        for index in range(len(values)):
            for mode in range(_MODES):
                distance = values[index] - _SHIFTS[mode] - mean
                share[mode] = weights[mode] * np.exp(-0.5 * distance * distance / variance) + 1e-300
            scale = counts[index] / share.sum()
            for mode in range(_MODES):
                restored = values[index] - _SHIFTS[mode]
                mass[mode] += share[mode] * scale
                total += share[mode] * scale * restored
                squares += share[mode] * scale * restored * restored
        mean = total / mass.sum()
        variance = max(squares / mass.sum() - mean * mean, _MIN_DEVIATION**2)
        weights = np.maximum(mass / mass.sum(), _MIN_WEIGHT)
    return mean, variance, weights


@dataclass(frozen=True)
class TiedMixture:
    """Three Gaussians in log Hz, an octave apart, with one variance."""

    mean: float
    variance: float
    weights: Array

    @classmethod
    def fit(cls, f0: Array) -> "TiedMixture":
        """`f0` holds one speaker's voiced frames, at least one."""
        counts = np.bincount(np.rint(np.log(f0) / _BIN).astype(int))
        bins = np.flatnonzero(counts)
        median = np.searchsorted(np.cumsum(counts), len(f0) / 2) * _BIN
        return cls(*_fit(bins * _BIN, counts[bins], median))

    def _border(self, mode: int) -> float:
        """Where an outer mode becomes likelier than the true one (equation 6.6 for the lower)."""
        odds = np.log(self.weights[_TRUE] / self.weights[mode])
        return float(np.exp(self.mean + _SHIFTS[mode] / 2 + odds * self.variance / _SHIFTS[mode]))

    @property
    def baseline(self) -> float:
        return self._border(_HALVED)

    def correct(self, f0: Array) -> Array:
        return np.where(f0 < self._border(_HALVED), 2 * f0, np.where(f0 > self._border(_DOUBLED), f0 / 2, f0))
