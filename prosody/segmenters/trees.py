"""The prosodic model: decision trees with ensemble bagging (Kolář 7.1.4).

The non-boundaries are split into as many parts as there are non-boundaries for each boundary. Each part,
with all the boundaries, is a balanced set on which trees are bagged. The priors are put back afterwards.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from prosody.errors import ProsodyError
from prosody.features.observation import Observation
from prosody.segmenters import forest
from prosody.segmenters.base import Segmenter, calibrated, fit_calibration, logit
from prosody.segmenters.training import Example, TrainingData, gather, labels
from prosody.transcript import Array

_MAX_ENSEMBLES = 13
_BAG = 0.632  # the share of distinct samples in a bootstrap bag


def bag_ensembles(matrix: Array, truth: Array, bags: int, leaves: int, seed: int) -> tuple[list[Any], float]:
    """A forest for each balanced set, and the log-odds of a boundary in those sets."""
    import lightgbm

    boundaries, others = (np.flatnonzero(truth), np.random.default_rng(seed).permutation(np.flatnonzero(~truth)))
    count = int(np.clip(len(others) // max(len(boundaries), 1), 1, _MAX_ENSEMBLES))
    # Squared error on 0 and 1 is CART's Gini criterion, and its leaves hold class frequencies.
    options = forest.options(
        seed,
        objective="regression",
        boosting="rf",
        bagging_fraction=_BAG,
        bagging_freq=1,
        feature_fraction_bynode=min(1.0, max(0.5, 6 / matrix.shape[1])),
        num_leaves=leaves,
        min_data_in_leaf=int(np.clip(len(boundaries) // 100, 3, 40)),
        feature_pre_filter=False,
        # LightGBM 4.7 can crash when it bags a subset of a Dataset that has sparse, bundled columns.
        is_enable_sparse=False,
        enable_bundle=False,
    )
    whole = lightgbm.Dataset(matrix, truth.astype(float), params=options, free_raw_data=False).construct()
    sets = [np.sort(np.concatenate([boundaries, part])).tolist() for part in np.array_split(others, count)]
    forests = [lightgbm.train(options, whole.subset(rows), bags) for rows in sets]
    return forests, float(np.log(max(len(boundaries), 1) * count / max(len(others), 1)))


def likelihood_ratio(forests: Sequence[Any], balance: float, matrix: Array) -> Array:
    """log P(prosody | boundary) - log P(prosody | none)."""
    threads = forest.thread_count()
    posterior = np.mean([trees.predict(matrix, num_threads=threads) for trees in forests], axis=0)
    return logit(np.clip(posterior, 0.002, 0.998)) - balance


def usage(forests: Sequence[Any], names: Sequence[str]) -> dict[str, float]:
    """Each feature's share of the questions that training samples are asked, the most used first."""
    asked = np.zeros(len(names))
    for trees in forests:
        lines = [line.split("=", 1) for line in trees.model_to_string().splitlines() if "=" in line]
        features, counts = (
            np.array(" ".join(value for key, value in lines if key == name).split(), int)
            for name in ("split_feature", "internal_count")
        )
        asked += np.bincount(features, counts, len(asked))
    shares = (asked / max(asked.sum(), 1)).round(5).tolist()
    return dict(sorted(zip(names, shares), key=lambda item: -item[1]))


class Trees(Segmenter):
    defaults = {
        "features": None,  # names, patterns or groups; by default all
        "select": False,  # narrow them down by groups and then leave-one-out
        "bags": 25,
        "leaves": 128,
    }

    def train(self, data: TrainingData, folder: Path) -> None:
        names = forest.choose_features(self.settings["features"], data.train)
        if not names:
            raise ProsodyError("the trees have no features: the training data has no word times")
        if self.settings["select"]:
            from prosody.segmenters.selection import select_features

            names = select_features(names, data)
        self.fit(data.train, names, data.seed)
        if timed := [example for example in data.dev if example.reference.has_times]:
            # Averaging pulls posteriors towards one half, most of all where boundaries are few.
            odds = gather(timed, lambda example: self._evidence(example.observation)) + self.settings["prior"]
            self.settings["calibration"] = fit_calibration(odds, labels(timed))
        for number, trees in enumerate(self.forests):
            forest.save_booster(trees, folder / f"ensemble{number:02}.txt")
        (folder / "usage.json").write_text(json.dumps(usage(self.forests, names)))

    def fit(self, examples: Sequence[Example], names: list[str], seed: int) -> Self:
        examples = [example for example in examples if example.reference.has_times]
        truth, matrix = labels(examples), forest.feature_matrix(examples, names)
        self.forests, balance = bag_ensembles(matrix, truth, self.settings["bags"], self.settings["leaves"], seed)
        self.settings |= {
            "features": names,
            "balance": balance,
            "prior": float(logit(truth.mean())),
            "calibration": [1.0, 0.0],
        }
        return self

    def load(self, folder: Path) -> Self:
        self.forests = [forest.load_booster(path) for path in sorted(folder.glob("ensemble*.txt"))]
        return self

    def _evidence(self, observation: Observation) -> Array:
        table, settings = observation.features, self.settings
        untimed = np.isnan(table.matrix(["word.dur", "word.interval", "pause.after"])).all(axis=1)

        def block(first: int, stop: int) -> Array:
            return likelihood_ratio(self.forests, settings["balance"], table.matrix(settings["features"], first, stop))

        return np.zeros(table.size) if untimed.all() else np.where(untimed, 0, forest.in_blocks(table.size, block))

    def evidence(self, observation: Observation) -> Array:
        """The log-likelihood ratio at each word; 0 where no time is known."""
        if (self, "evidence") not in observation.memo:
            observation.memo[self, "evidence"] = self._evidence(observation)
        return observation.memo[self, "evidence"]

    def predict(self, observation: Observation) -> Array:
        return calibrated(self.evidence(observation) + self.settings["prior"], self.settings["calibration"])
