"""Boosting (Kolář 7.3): stumps that each ask for one n-gram or test one raw prosodic feature.

As in BoosTexter the result is a sum of confidence-rated stumps. LightGBM fits them, to the logistic loss.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from prosody.features.observation import Observation
from prosody.features.templates import indicator_matrix
from prosody.lookup import find_sorted
from prosody.segmenters import forest
from prosody.segmenters.base import calibrated, fit_calibration
from prosody.segmenters.discriminative import Discriminative
from prosody.segmenters.training import TrainingData, gather, labels
from prosody.transcript import Array


def telling_keys(keys: Array, truth: Array, count: int) -> Array:
    """The n-grams whose boundary rate differs most surely from the overall one. No stump would ask for others."""
    distinct, index, seen = np.unique(keys.ravel(), return_inverse=True, return_counts=True)
    rate = (np.bincount(index, np.repeat(truth, keys.shape[1]), len(seen)) + truth.mean()) / (seen + 1)
    gain = seen * (rate * np.log(rate / truth.mean()) + (1 - rate) * np.log((1 - rate) / (1 - truth.mean())))
    return np.sort(distinct[np.argsort(-gain * (seen > 2), kind="stable")[:count]])


class Boosting(Discriminative):
    defaults = {
        "words": True,
        "streams": [],
        "posteriors": [],
        "order": 3,
        "features": None,  # as for trees; [] for text alone
        "ngrams": 12000,
        "rounds": 2000,
        "leaves": 2,
        "learning_rate": 0.5,
        "augment": False,  # train across timing styles and shared channels
    }

    def _matrix(self, keys: Array, prosody: Array, inputs: Array) -> Any:
        from scipy.sparse import csr_matrix, hstack

        if not keys.shape[1]:
            return np.hstack([prosody, inputs], dtype=np.float32)
        ngrams = indicator_matrix(find_sorted(self._keys, keys), len(self._keys))
        return hstack([csr_matrix(np.hstack([prosody, inputs], dtype=np.float32)), ngrams], "csr")

    def keys(self, observation: Observation) -> Array:
        has_text = self.settings["words"] or self.settings["streams"]
        return super().keys(observation) if has_text else np.zeros((len(observation), 0), np.uint64)

    def train(self, data: TrainingData, folder: Path) -> None:
        import lightgbm

        if self.settings["augment"]:
            from prosody.segmenters.augment import all_disguised

            data = replace(data, train=all_disguised(data.train, data.norms, data.seed))
        settings, truth = self.settings, labels(data.train)
        names = settings["features"] = forest.choose_features(settings["features"], data.train)
        keys = gather(data.train, lambda example: self.keys(example.observation))
        self._keys = telling_keys(keys, truth, settings["ngrams"])
        matrix = self._matrix(keys, forest.feature_matrix(data.train, names), self.training_inputs(data))
        dev = self._matrix(
            gather(data.dev, lambda example: self.keys(example.observation)),
            forest.feature_matrix(data.dev, names),
            gather(data.dev, lambda example: self.inputs(example.observation)),
        )
        options = forest.options(
            data.seed,
            objective="binary",
            num_leaves=settings["leaves"],
            learning_rate=settings["learning_rate"] / (1 if len(truth) > 50_000 else 4),
            min_data_in_leaf=3,
            lambda_l2=2,
            early_stopping_round=100,
        )
        train = lightgbm.Dataset(matrix, truth.astype(float), params=options)
        valid = lightgbm.Dataset(dev, labels(data.dev).astype(float), reference=train)
        forest.save_booster(lightgbm.train(options, train, settings["rounds"], [valid]), folder / "stumps.txt")
        np.save(folder / "keys.npy", self._keys)
        settings["calibration"] = fit_calibration(forest.raw_scores(self.load(folder)._booster, dev), labels(data.dev))

    def load(self, folder: Path) -> Self:
        self._keys, self._booster = np.load(folder / "keys.npy"), forest.load_booster(folder / "stumps.txt")
        return self

    def predict(self, observation: Observation) -> Array:
        keys, inputs = self.keys(observation), self.inputs(observation)

        def block(first: int, stop: int) -> Array:
            prosody = observation.features.matrix(self.settings["features"], first, stop)
            return forest.raw_scores(self._booster, self._matrix(keys[first:stop], prosody, inputs[first:stop]))

        return calibrated(forest.in_blocks(len(observation), block), self.settings["calibration"])
