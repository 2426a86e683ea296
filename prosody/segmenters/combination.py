"""Combining segmenters by interpolating their posteriors, or by majority vote (Kolář 8.8)."""

from pathlib import Path

import numpy as np

from prosody.features.observation import Observation
from prosody.segmenters.base import Segmenter, fit_offsets, logit, sigmoid
from prosody.segmenters.training import TrainingData, gather, labels
from prosody.transcript import Array

_PRIOR = 10  # words credited to each member, which keeps the weights from a small development set near even


def em_weights(posteriors: Array, truth: Array) -> Array:
    """The mixture weights, one for each column, under which the labels are likeliest."""
    likelihood = np.where(truth[:, None], posteriors, 1 - posteriors) + 1e-9
    weights = np.full(posteriors.shape[1], 1 / posteriors.shape[1])
    for _ in range(300):
        weights = (weights * ((1 / (likelihood @ weights)) @ likelihood) + _PRIOR) / (
            len(truth) + _PRIOR * len(weights)
        )
    return weights


class Combination(Segmenter):
    defaults = {"members": []}
    links = ("members",)

    def columns(self, observation: Observation) -> Array:
        return np.column_stack([self.parts[name].posteriors(observation) for name in self.settings["members"]])


class Interpolation(Combination):
    def train(self, data: TrainingData, folder: Path) -> None:
        posteriors = gather(data.dev, lambda example: self.columns(example.observation))
        self.settings["weights"] = em_weights(posteriors, labels(data.dev)).round(4).tolist()

    def predict(self, observation: Observation) -> Array:
        return self.columns(observation) @ self.settings["weights"] / sum(self.settings["weights"])

    def decode(self, observation: Observation, evidence: Array) -> Array:
        """An interpolation of hidden-event models can stand in an HMM: each decodes with the evidence."""
        decoded = [self.parts[name].decode(observation, evidence) for name in self.settings["members"]]
        return np.average(decoded, axis=0, weights=self.settings["weights"])


class Product(Combination):
    """A weighted sum of log-odds. With strong members it does better than a weighted sum of probabilities."""

    def _design(self, observation: Observation) -> Array:
        return np.column_stack([logit(self.columns(observation)), np.ones(len(observation))])

    def train(self, data: TrainingData, folder: Path) -> None:
        design = gather(data.dev, lambda example: self._design(example.observation))
        even = np.append(np.full(design.shape[1] - 1, 1 / (design.shape[1] - 1)), 0)
        self.settings["weights"] = (even + fit_offsets(design, design @ even, labels(data.dev), 0.1)).round(4).tolist()

    def predict(self, observation: Observation) -> Array:
        return sigmoid(self._design(observation) @ self.settings["weights"])


class Voting(Combination):
    def predict(self, observation: Observation) -> Array:
        """The median, which is above a threshold just when most members are."""
        return np.median(self.columns(observation), axis=1)
