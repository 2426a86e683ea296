"""Training the prosodic trees."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.logistic import fit_calibration, logit
from prosody.plumbing.records import changed
from prosody.segmenters.settings import TreesSettings
from prosody.segmenters.trees import Trees, TreesLearned
from prosody.training import forest
from prosody.training.data import Example, TrainingData, labels, observed
from prosody.training.selection import select_features


def _timed(examples: Sequence[Example]) -> list[Example]:
    return [example for example in examples if example.reference.has_times]


def grow(settings: TreesSettings, examples: Sequence[Example], names: Sequence[str], seed: int) -> Trees:
    """Uncalibrated trees on the named features."""
    truth, matrix = labels(_timed(examples)), forest.feature_matrix(_timed(examples), names)
    forests, balance = forest.bag_ensembles(matrix, truth, settings.bags, settings.leaves, seed)
    trees = Trees(settings, {}, TreesLearned(tuple(names), balance, float(logit(truth.mean()))))
    trees.forests = forests
    return trees


def train(settings: TreesSettings, parts: Mapping[str, Any], data: TrainingData, folder: Path) -> Trees:
    if not (names := forest.choose_features(settings.features, data.train)):
        raise ProsodyError("the trees have no features: the training data has no word times, or no audio")
    if settings.select:
        names = select_features(names, data)
    trees = grow(settings, data.train, names, data.seed)
    if dev := _timed(data.dev):
        # Averaging pulls posteriors towards one half, most of all where boundaries are few.
        odds = observed(dev, trees.evidence) + trees.learned.prior
        trees.learned = changed(trees.learned, calibration=fit_calibration(odds, labels(dev)))
    for number, ensemble in enumerate(trees.forests):
        (folder / f"ensemble{number:02}.txt").write_text(ensemble.text)
    (folder / "usage.json").write_text(json.dumps(forest.usage(trees.forests, names)))
    return trees
