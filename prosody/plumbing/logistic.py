"""Probabilities as log-odds, and logistic regression on top of them."""

from collections.abc import Sequence

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.plumbing.descent import minimise
from prosody.plumbing.sparse_rows import SparseRows

UNCALIBRATED = (1.0, 0.0)  # a slope and an offset
_TINY = 1e-6
_CALIBRATION_VARIANCE = 0.2


def logit(probability: Array) -> Array:
    clipped = np.clip(probability, _TINY, 1 - _TINY)
    return np.log(clipped) - np.log1p(-clipped)


def sigmoid(log_odds: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * np.asarray(log_odds, float))


def log_loss(probability: Array, truth: Array) -> float:
    return float(np.logaddexp(0, np.where(truth, -1, 1) * logit(probability)).mean())


def fit_offsets(matrix: Array | SparseRows, base: Array, truth: Array, variance: float | Array) -> Array:
    """The weights of a logistic regression on top of the log-odds `base`. `truth` may hold probabilities."""

    def loss(weights: Array) -> tuple[float, Array]:
        odds = base + matrix @ weights
        value = (np.logaddexp(0, odds) - truth * odds).sum() + (weights**2 / variance).sum() / 2
        return value, (sigmoid(odds) - truth) @ matrix + weights / variance

    return minimise(loss, np.zeros(matrix.shape[1]))


def fit_calibration(log_odds: Array, truth: Array) -> tuple[float, float]:
    """Platt's slope and offset, with a weak pull towards no change."""
    change = fit_offsets(np.column_stack([log_odds, np.ones(len(truth))]), log_odds, truth, _CALIBRATION_VARIANCE)
    slope, offset = (change + UNCALIBRATED).round(4).tolist()
    return slope, offset


def calibrated(log_odds: Array, calibration: Sequence[float]) -> Array:
    slope, offset = calibration
    return sigmoid(slope * log_odds + offset)
