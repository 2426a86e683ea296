"""Fitting a correction. A Gaussian prior keeps it near zero, so that a little data makes a little change."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from prosody.features.templates import frequent_keys
from prosody.plumbing.arrays import Array
from prosody.plumbing.logistic import fit_offsets, log_loss, sigmoid
from prosody.plumbing.sparse_rows import SparseRows
from prosody.scoring.metrics import count
from prosody.segmenters.correction import Corrected, CorrectedLearned, word_keys
from prosody.segmenters.settings import CorrectedSettings
from prosody.training.data import TrainingData, labels, observed
from prosody.training.folds import assign_folds

_VARIANCES = (0.003, 0.03, 0.1, 0.3, 1.0)
_NO_CORRECTION = 0.0
_FOLDS = 5


def _cross_validated(matrix: SparseRows, base: Array, truth: Array, variance: float) -> Array:
    """Posteriors for each fifth of the words from weights fitted on the rest."""
    passage = (np.arange(len(truth)) * _FOLDS // len(truth)).tolist()
    fold, odds = np.array(assign_folds(passage, _FOLDS)), base.copy()
    for number in range(_FOLDS):
        rest = fold != number
        odds[~rest] += matrix[~rest] @ fit_offsets(matrix[rest], base[rest], truth[rest], variance)
    return sigmoid(odds)


def fit(
    settings: CorrectedSettings, parts: Mapping[str, Any], data: TrainingData, folder: Path
) -> tuple[Corrected, Array]:
    """The part, and its cross-validated posteriors, which are never worse than those of the model below."""
    part = Corrected(settings, parts)
    part.known_keys = frequent_keys(observed(data.train, word_keys), 2)
    matrix = SparseRows.stacked([part.matrix(example.observation)[example.usable] for example in data.train])
    base, truth = observed(data.train, part.base_odds), labels(data.train)
    held_out = {variance: _cross_validated(matrix, base, truth, variance) for variance in _VARIANCES}
    held_out[_NO_CORRECTION] = sigmoid(base)
    scores = {variance: count(truth, values > settings.threshold) for variance, values in held_out.items()}
    before = scores[_NO_CORRECTION]
    no_worse = [variance for variance, score in scores.items() if score.f >= before.f and score.errors <= before.errors]
    variance = min(no_worse, key=lambda variance: log_loss(held_out[variance], truth))
    weights = fit_offsets(matrix, base, truth, variance) if variance else np.zeros(matrix.shape[1])
    np.savez(folder / "weights.npz", keys=part.known_keys, weights=weights)
    return Corrected(settings, parts, CorrectedLearned(variance)).load(folder), held_out[variance]


def train(settings: CorrectedSettings, parts: Mapping[str, Any], data: TrainingData, folder: Path) -> Corrected:
    return fit(settings, parts, data, folder)[0]
