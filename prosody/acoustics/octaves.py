"""The lognormal tied mixture of halved, true and doubled F0 (Kolář 6.3.2), and the speaker's baseline."""

from dataclasses import dataclass

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.plumbing.kernels import kernel

_SHIFTS = np.log([0.5, 1.0, 2.0])
_BIN = 0.01  # in log Hz; EM runs on a histogram, so its cost does not grow with the audio
_MIN_WEIGHT, _MIN_DEVIATION = 0.002, 0.05


@kernel
def _fit(values: Array, counts: Array, mean: float) -> tuple[float, float, Array]:
    variance, weights = 0.04, np.array([0.03, 0.94, 0.03])
    share = np.zeros(3)
    for _ in range(20):
        mass, first, second = np.zeros(3), 0.0, 0.0
        for index in range(len(values)):
            for mode in range(3):
                distance = values[index] - _SHIFTS[mode] - mean
                share[mode] = weights[mode] * np.exp(-0.5 * distance * distance / variance) + 1e-300
            scale = counts[index] / share.sum()
            for mode in range(3):
                restored = values[index] - _SHIFTS[mode]
                mass[mode] += share[mode] * scale
                first += share[mode] * scale * restored
                second += share[mode] * scale * restored * restored
        mean = first / mass.sum()
        variance = max(second / mass.sum() - mean * mean, _MIN_DEVIATION**2)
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
        odds = np.log(self.weights[1] / self.weights[mode])
        return float(np.exp(self.mean + _SHIFTS[mode] / 2 + odds * self.variance / _SHIFTS[mode]))

    @property
    def baseline(self) -> float:
        return self._border(0)

    def correct(self, f0: Array) -> Array:
        return np.where(f0 < self._border(0), 2 * f0, np.where(f0 > self._border(2), f0 / 2, f0))
