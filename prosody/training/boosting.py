"""Fitting the stumps with LightGBM, to the logistic loss."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
from scipy.sparse import csr_matrix, hstack

from prosody.features.templates import indicator_matrix
from prosody.plumbing.arrays import Array
from prosody.plumbing.logistic import fit_calibration
from prosody.plumbing.records import changed
from prosody.plumbing.sparse_rows import SparseRows
from prosody.segmenters.boosting import Boosting, BoostingLearned
from prosody.segmenters.settings import BoostingSettings
from prosody.training import forest
from prosody.training.data import TrainingData, labels, observed
from prosody.training.guises.disguise import all_disguised
from prosody.training.held_out import held_out_posteriors

_RAREST = 3  # times that an n-gram must occur
_LITTLE_DATA, _SLOWER = 50_000, 4  # with no more words than this, the learning rate is divided by that


def telling_keys(keys: Array, truth: Array, count: int) -> Array:
    """The n-grams whose boundary rate differs most surely from the overall one. No stump would ask for others."""
    distinct, index, seen = np.unique(keys.ravel(), return_inverse=True, return_counts=True)
    rate = (np.bincount(index, np.repeat(truth, keys.shape[1]), len(seen)) + truth.mean()) / (seen + 1)
    gain = seen * (rate * np.log(rate / truth.mean()) + (1 - rate) * np.log((1 - rate) / (1 - truth.mean())))
    return np.sort(distinct[np.argsort(-np.where(seen >= _RAREST, gain, 0), kind="stable")[:count]])


def _for_lightgbm(rows: SparseRows) -> Any:
    if not rows.indicators:
        return rows.dense
    return hstack([csr_matrix(rows.dense), indicator_matrix(rows.ones, rows.indicators)], "csr")


def train(settings: BoostingSettings, parts: Mapping[str, Any], data: TrainingData, folder: Path) -> Boosting:
    if settings.augment:
        data = replace(data, train=all_disguised(data.train, data.norms, data.seed, data.language))
    names, truth = forest.choose_features(settings.features, data.train), labels(data.train)
    model = Boosting(settings, parts, BoostingLearned(tuple(names)))
    keys, inputs = observed(data.train, model.keys), held_out_posteriors(settings.posteriors, parts, data)
    model.known_keys = telling_keys(keys, truth, settings.ngrams)
    matrix = model.matrix(keys, forest.feature_matrix(data.train, names), inputs)
    dev = model.matrix(
        observed(data.dev, model.keys), forest.feature_matrix(data.dev, names), observed(data.dev, model.inputs)
    )
    options = forest.options(
        data.seed,
        objective="binary",
        num_leaves=settings.leaves,
        learning_rate=settings.learning_rate / (1 if len(truth) > _LITTLE_DATA else _SLOWER),
        min_data_in_leaf=3,
        lambda_l2=2,
        early_stopping_round=100,
    )
    training = lightgbm.Dataset(_for_lightgbm(matrix), truth.astype(float), params=options)
    valid = lightgbm.Dataset(_for_lightgbm(dev), labels(data.dev).astype(float), reference=training)
    (folder / "stumps.txt").write_text(lightgbm.train(options, training, settings.rounds, [valid]).model_to_string())
    np.save(folder / "keys.npy", model.known_keys)
    calibration = fit_calibration(model.load(folder).stumps.scores(dev), labels(data.dev))
    model.learned = changed(model.learned, calibration=calibration)
    return model
