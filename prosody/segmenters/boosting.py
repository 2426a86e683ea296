"""Boosting (Kolář 7.3): as in BoosTexter, a sum of stumps that each ask for one n-gram or test one raw feature."""

from pathlib import Path
from typing import Any, Self

import numpy as np

from prosody.features.observation import Observation
from prosody.features.templates import indicator_matrix
from prosody.plumbing.arrays import Array, find_sorted
from prosody.plumbing.logistic import UNCALIBRATED, calibrated
from prosody.segmenters import forest
from prosody.segmenters.base import Learned
from prosody.segmenters.discriminative import Discriminative


class BoostingLearned(Learned, frozen=True):
    features: tuple[str, ...]
    calibration: tuple[float, float] = UNCALIBRATED


class Boosting(Discriminative):
    learned: BoostingLearned

    def load(self, folder: Path) -> Self:
        self.known_keys, self.booster = np.load(folder / "keys.npy"), forest.load_booster(folder / "stumps.txt")
        return self

    def matrix(self, keys: Array, prosody: Array, inputs: Array) -> Any:
        from scipy.sparse import csr_matrix, hstack

        dense = np.hstack([prosody, inputs], dtype=np.float32)
        if not keys.shape[1]:
            return dense
        ngrams = indicator_matrix(find_sorted(self.known_keys, keys), len(self.known_keys))
        return hstack([csr_matrix(dense), ngrams], "csr")

    def predict(self, observation: Observation) -> Array:
        keys, inputs = self.keys(observation), self.inputs(observation)

        def block(first: int, stop: int) -> Array:
            prosody = observation.features.matrix(self.learned.features, first, stop)
            return forest.scores(self.booster, self.matrix(keys[first:stop], prosody, inputs[first:stop]), raw=True)

        return calibrated(forest.in_blocks(len(observation), block), self.learned.calibration)
