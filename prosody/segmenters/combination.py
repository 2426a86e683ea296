"""Combining segmenters by interpolating their posteriors, by their log-odds, or by majority vote (Kolář 8.8)."""

import numpy as np

from prosody.features.observation import Observation
from prosody.plumbing.arrays import Array
from prosody.plumbing.logistic import logit, sigmoid
from prosody.segmenters.base import Learned, Segmenter
from prosody.segmenters.settings import CombinationSettings


class Weights(Learned, frozen=True):
    weights: tuple[float, ...] = ()


class Combination(Segmenter):
    settings: CombinationSettings

    def columns(self, observation: Observation) -> Array:
        return np.column_stack([self.parts[name].posteriors(observation) for name in self.settings.members])


class Interpolation(Combination):
    learned: Weights

    def predict(self, observation: Observation) -> Array:
        return self.columns(observation) @ self.learned.weights / sum(self.learned.weights)

    def decode(self, observation: Observation, evidence: Array) -> Array:
        """An interpolation of hidden-event models can stand in an HMM: each decodes with the evidence."""
        decoded = [self.parts[name].decode(observation, evidence) for name in self.settings.members]
        return np.average(decoded, axis=0, weights=self.learned.weights)


class LogOddsSum(Combination):
    """The kind `product`. With strong members it does better than a weighted sum of probabilities."""

    learned: Weights  # the last is an offset

    def design(self, observation: Observation) -> Array:
        return np.column_stack([logit(self.columns(observation)), np.ones(len(observation))])

    def predict(self, observation: Observation) -> Array:
        return sigmoid(self.design(observation) @ self.learned.weights)


class Voting(Combination):
    def predict(self, observation: Observation) -> Array:
        """The median, which is above a threshold just when most members are."""
        return np.median(self.columns(observation), axis=1)
