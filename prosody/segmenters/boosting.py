"""Boosting (Kolář 7.3): as in BoosTexter, a sum of stumps that each ask for one n-gram or test one raw feature."""

from pathlib import Path
from typing import Self

import numpy as np

from prosody.features.observation import Observation
from prosody.plumbing.arrays import Array, find_sorted
from prosody.plumbing.logistic import UNCALIBRATED, calibrated
from prosody.plumbing.sparse_rows import SparseRows
from prosody.segmenters.base import Learned
from prosody.segmenters.discriminative import Discriminative
from prosody.segmenters.forest import Forest, in_blocks


class BoostingLearned(Learned, frozen=True):
    features: tuple[str, ...]
    calibration: tuple[float, float] = UNCALIBRATED


class Boosting(Discriminative):
    learned: BoostingLearned

    def load(self, folder: Path) -> Self:
        self.known_keys, self.stumps = np.load(folder / "keys.npy"), Forest.load(folder / "stumps.txt")
        return self

    def matrix(self, keys: Array, prosody: Array, inputs: Array) -> SparseRows:
        dense = np.hstack([prosody, inputs], dtype=np.float32)
        return SparseRows(dense, find_sorted(self.known_keys, keys), len(self.known_keys))

    def predict(self, observation: Observation) -> Array:
        keys, inputs = self.keys(observation), self.inputs(observation)

        def block(first: int, stop: int) -> Array:
            prosody = observation.features.matrix(self.learned.features, first, stop)
            return self.stumps.scores(self.matrix(keys[first:stop], prosody, inputs[first:stop]))

        return calibrated(in_blocks(len(observation), block), self.learned.calibration)
