"""The prosodic model: a forest for each of several balanced sets, with the priors put back (Kolář 7.1.4)."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np

from prosody.features.observation import Observation
from prosody.plumbing.arrays import Array
from prosody.plumbing.logistic import UNCALIBRATED, calibrated, logit
from prosody.segmenters.base import Learned, Segmenter
from prosody.segmenters.forest import Forest, in_blocks
from prosody.segmenters.settings import TreesSettings

_SUREST = 0.998


class TreesLearned(Learned, frozen=True):
    features: tuple[str, ...]
    balance: float  # the log-odds of a boundary in the balanced sets
    prior: float  # and in the data
    calibration: tuple[float, float] = UNCALIBRATED


def likelihood_ratio(forests: Sequence[Forest], balance: float, matrix: Array) -> Array:
    """log P(prosody | boundary) - log P(prosody | none)."""
    posterior = np.mean([trees.scores(matrix) for trees in forests], axis=0)
    return logit(np.clip(posterior, 1 - _SUREST, _SUREST)) - balance


class Trees(Segmenter):
    settings: TreesSettings
    learned: TreesLearned
    forests: list[Forest]

    def load(self, folder: Path) -> Self:
        self.forests = [Forest.load(path) for path in sorted(folder.glob("ensemble*.txt"))]
        return self

    def _evidence(self, observation: Observation) -> Array:
        table, learned = observation.features, self.learned
        untimed = np.isnan(table.matrix(["word.dur", "word.interval", "pause.after"])).all(axis=1)

        def block(first: int, stop: int) -> Array:
            return likelihood_ratio(self.forests, learned.balance, table.matrix(learned.features, first, stop))

        return np.zeros(table.size) if untimed.all() else np.where(untimed, 0, in_blocks(table.size, block))

    def evidence(self, observation: Observation) -> Array:
        """The log-likelihood ratio at each word; 0 where no time is known."""
        return observation.cached(self._evidence)

    def predict(self, observation: Observation) -> Array:
        return calibrated(self.evidence(observation) + self.learned.prior, self.learned.calibration)
