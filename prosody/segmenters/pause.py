"""The baseline: a boundary wherever the pause is longer than a threshold tuned on development data."""

import numpy as np

from prosody.features.observation import Observation
from prosody.plumbing.arrays import Array
from prosody.plumbing.logistic import sigmoid
from prosody.segmenters.base import Learned, Segmenter

_STEEPNESS = 10  # log-odds for each second


class PauseLearned(Learned, frozen=True):
    seconds: float


def pauses(observation: Observation) -> Array:
    return np.nan_to_num(observation.features["pause.after"])


class PauseThreshold(Segmenter):
    learned: PauseLearned

    def predict(self, observation: Observation) -> Array:
        return sigmoid(_STEEPNESS * (pauses(observation) - self.learned.seconds))
