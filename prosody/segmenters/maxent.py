"""MaxEnt (Kolář 7.2): logistic regression on n-gram templates and thresholded posteriors of other models."""

from pathlib import Path
from typing import Self

import numpy as np

from prosody.features.observation import Observation
from prosody.plumbing.arrays import Array, find_sorted
from prosody.plumbing.logistic import sigmoid
from prosody.segmenters.base import Learned
from prosody.segmenters.discriminative import Discriminative

# Kolář's steps of 0.1, and finer ones at the ends, where our posteriors crowd once priors are restored.
THRESHOLDS = np.array([0.005, 0.01, 0.02, 0.05, *np.arange(1, 10) / 10, 0.95, 0.98])


class MaxEntLearned(Learned, frozen=True):
    variance: float = 0.0
    bias: float = 0.0


class MaxEnt(Discriminative):
    learned: MaxEntLearned
    weights: Array  # the last is 0, for the features that are absent

    def load(self, folder: Path) -> Self:
        with np.load(folder / "weights.npz") as stored:
            self.known_keys, self.weights = stored["keys"], stored["weights"]
        return self

    def columns(self, keys: Array, inputs: Array) -> Array:
        """The features present at each word, or -1. Thresholds are cumulative: p > 0.3 also fires p > 0.2."""
        exceeded = (inputs[:, :, None] > THRESHOLDS).reshape(len(inputs), inputs.shape[1] * len(THRESHOLDS))
        steps = np.where(exceeded, len(self.known_keys) + np.arange(exceeded.shape[1]), -1)
        return np.hstack([find_sorted(self.known_keys, keys), steps], dtype=np.int32)

    def predict(self, observation: Observation) -> Array:
        return probabilities(
            self.columns(self.keys(observation), self.inputs(observation)), self.weights, self.learned.bias
        )


def probabilities(columns: Array, weights: Array, bias: float) -> Array:
    return sigmoid(weights[columns].sum(axis=1, dtype=float) + bias)
