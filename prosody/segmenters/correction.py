"""Adapting any model to a speaker or a domain from a little corrected transcript.

A logistic model learns what to add to the log-odds of the model below it, from the words around each boundary
and the pause. A Gaussian prior keeps it near zero, so that a little data makes a little change.
"""

from pathlib import Path
from typing import Any, Self

import numpy as np

from prosody.features.observation import Observation
from prosody.features.templates import frequent_keys, indicator_matrix, template_keys
from prosody.lookup import find_sorted
from prosody.scoring.metrics import count
from prosody.segmenters.base import Segmenter, fit_offsets, log_loss, logit, sigmoid
from prosody.segmenters.training import TrainingData, gather, labels
from prosody.transcript import Array

_VARIANCES = (0.003, 0.03, 0.1, 0.3, 1.0)
_PAUSES = np.array([0.1, 0.25, 0.5, 1.0])
_FOLDS = 5


def cross_validated(matrix: Any, base: Array, truth: Array, variance: float | Array) -> Array:
    """Posteriors for each fifth of the words from weights fitted on the rest."""
    fold, odds = np.arange(len(truth)) * _FOLDS // len(truth), base.copy()
    for number in range(_FOLDS):
        rest = fold != number
        odds[~rest] += matrix[~rest] @ fit_offsets(matrix[rest], base[rest], truth[rest], variance)
    return sigmoid(odds)


class Corrected(Segmenter):
    defaults = {"base": "interpolated", "threshold": 0.5}
    links = ("base",)

    def _base(self, observation: Observation) -> Array:
        return logit(self.parts[self.settings["base"]].posteriors(observation))

    def _matrix(self, observation: Observation) -> Any:
        from scipy.sparse import csr_matrix, hstack

        longer = observation.features["pause.after"][:, None] > _PAUSES
        dense = np.column_stack([np.full(len(observation), 3.0), self._base(observation) / 2, longer])
        words = indicator_matrix(find_sorted(self._keys, template_keys([observation.tokens], 2)), len(self._keys))
        return hstack([csr_matrix(dense), words], "csr")

    def train(self, data: TrainingData, folder: Path) -> None:
        from scipy.sparse import vstack

        self._keys = frequent_keys(gather(data.train, lambda e: template_keys([e.observation.tokens], 2)), 2)
        matrix = vstack([self._matrix(example.observation)[example.usable] for example in data.train], "csr")
        base, truth = gather(data.train, lambda example: self._base(example.observation)), labels(data.train)
        held_out = {variance: cross_validated(matrix, base, truth, variance) for variance in _VARIANCES}
        held_out[0.0] = sigmoid(base)  # no correction
        scores = {variance: count(truth, values > self.settings["threshold"]) for variance, values in held_out.items()}
        no_worse = [v for v, score in scores.items() if score.f >= scores[0].f and score.errors <= scores[0].errors]
        variance = min(no_worse, key=lambda variance: log_loss(held_out[variance], truth))
        self.held_out = held_out[variance]
        self.settings["variance"] = variance
        self._weights = fit_offsets(matrix, base, truth, variance) if variance else np.zeros(matrix.shape[1])
        np.savez(folder / "weights.npz", keys=self._keys, weights=self._weights)

    def load(self, folder: Path) -> Self:
        with np.load(folder / "weights.npz") as stored:
            self._keys, self._weights = stored["keys"], stored["weights"]
        return self

    def predict(self, observation: Observation) -> Array:
        return sigmoid(self._base(observation) + self._matrix(observation) @ self._weights)
