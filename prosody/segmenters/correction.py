"""A correction to any model's log-odds, from the words around each boundary and the pause."""

from pathlib import Path
from typing import Self

import numpy as np

from prosody.features.observation import Observation
from prosody.features.templates import template_keys
from prosody.plumbing.arrays import Array, find_sorted
from prosody.plumbing.logistic import logit, sigmoid
from prosody.plumbing.sparse_rows import SparseRows
from prosody.segmenters.base import Learned, Segmenter
from prosody.segmenters.settings import CorrectedSettings

_ORDER = 2
_PAUSES = np.array([0.1, 0.25, 0.5, 1.0])
# All weights have one prior, so these scales set how freely the offset and the slope move.
_OFFSET_SCALE, _SLOPE_SCALE = 3.0, 0.5


class CorrectedLearned(Learned, frozen=True):
    variance: float = 0.0  # of the weights' prior; 0 if no correction helped


def word_keys(observation: Observation) -> Array:
    return template_keys([observation.tokens], _ORDER)


class Corrected(Segmenter):
    settings: CorrectedSettings
    learned: CorrectedLearned
    known_keys: Array

    def load(self, folder: Path) -> Self:
        with np.load(folder / "weights.npz") as stored:
            self.known_keys, self._weights = stored["keys"], stored["weights"]
        return self

    def base_odds(self, observation: Observation) -> Array:
        return logit(self.parts[self.settings.base].posteriors(observation))

    def matrix(self, observation: Observation) -> SparseRows:
        longer = observation.features["pause.after"][:, None] > _PAUSES
        offset, slope = np.full(len(observation), _OFFSET_SCALE), _SLOPE_SCALE * self.base_odds(observation)
        words = find_sorted(self.known_keys, word_keys(observation))
        return SparseRows(np.column_stack([offset, slope, longer]), words, len(self.known_keys))

    def predict(self, observation: Observation) -> Array:
        return sigmoid(self.base_odds(observation) + self.matrix(observation) @ self._weights)
