"""MaxEnt (Kolář 7.2): logistic regression on n-gram templates and thresholded posteriors of other models."""

import warnings
from pathlib import Path
from typing import Self

import numpy as np

from prosody.features.observation import Observation
from prosody.features.templates import frequent_keys, indicator_matrix
from prosody.lookup import find_sorted
from prosody.segmenters.base import log_loss, sigmoid
from prosody.segmenters.discriminative import Discriminative
from prosody.segmenters.training import TrainingData, gather, labels
from prosody.transcript import Array

# Kolář's steps of 0.1, and finer ones at the ends, where our posteriors crowd once priors are restored.
THRESHOLDS = np.array([0.005, 0.01, 0.02, 0.05, *np.arange(1, 10) / 10, 0.95, 0.98])


class MaxEnt(Discriminative):
    defaults = {
        "words": True,
        "streams": [],
        "posteriors": [],
        "order": 3,
        "min_count": 2,
        "variances": [0.05, 0.15, 0.5, 1.5],  # of the Gaussian prior, tried in turn on development data
    }

    def _columns(self, keys: Array, inputs: Array) -> Array:
        """The features present at each word. Thresholds are cumulative: p > 0.3 also fires p > 0.2."""
        exceeded = (inputs[:, :, None] > THRESHOLDS).reshape(len(inputs), inputs.shape[1] * len(THRESHOLDS))
        steps = np.where(exceeded, len(self._keys) + np.arange(exceeded.shape[1]), -1)
        return np.hstack([find_sorted(self._keys, keys), steps], dtype=np.int32)

    def train(self, data: TrainingData, folder: Path) -> None:
        from sklearn.linear_model import LogisticRegression

        keys, truth = gather(data.train, lambda example: self.keys(example.observation)), labels(data.train)
        self._keys = frequent_keys(keys, self.settings["min_count"])
        width = len(self._keys) + len(THRESHOLDS) * len(self.settings["posteriors"])
        matrix = indicator_matrix(self._columns(keys, self.training_inputs(data)), width)
        dev = gather(data.dev, lambda e: self._columns(self.keys(e.observation), self.inputs(e.observation)))
        best = np.inf
        for variance in self.settings["variances"]:
            with warnings.catch_warnings(action="ignore"):  # it need not converge to the last digit
                fitted = LogisticRegression(
                    C=variance, solver="liblinear", dual=True, tol=0.1, max_iter=30, random_state=data.seed
                )
                fitted.fit(matrix, truth)
            weights, bias = np.append(fitted.coef_[0], 0).astype(np.float16), float(fitted.intercept_[0])
            loss = log_loss(sigmoid(weights[dev].sum(axis=1, dtype=float) + bias), labels(data.dev))
            if loss >= best:
                break
            best, self._weights = loss, weights
            self.settings |= {"variance": variance, "bias": bias}
        np.savez(folder / "weights.npz", keys=self._keys, weights=self._weights)

    def load(self, folder: Path) -> Self:
        with np.load(folder / "weights.npz") as stored:
            self._keys, self._weights = stored["keys"], stored["weights"]
        return self

    def predict(self, observation: Observation) -> Array:
        columns = self._columns(self.keys(observation), self.inputs(observation))
        return sigmoid(self._weights[columns].sum(axis=1, dtype=float) + self.settings["bias"])  # [-1] is 0
