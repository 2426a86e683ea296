"""What training with LightGBM shares: choosing features, fixed options, and bagging balanced sets (Kolář 7.1.4)."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any

import numpy as np

from prosody.features.table import GROUPS, group_of, in_context, split_name
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.threads import thread_count
from prosody.segmenters.forest import Forest
from prosody.training.data import Example, observed

_ARBITRARY = ("turn.speaker",)  # a number that means nothing in another recording
_MAX_ENSEMBLES = 13
_BAG = 0.632  # the share of distinct samples in a bootstrap bag


def _matches(name: str, pattern: str) -> bool:
    if pattern == "pause":  # as in Kolář's pause-only models: the three pauses themselves
        return split_name(name)[1] == "pause.after"
    return group_of(name) == pattern or fnmatchcase(name, pattern)


def choose_features(wanted: Sequence[str] | None, examples: Sequence[Example]) -> list[str]:
    """Feature names from names, patterns and groups; by default, all that the training data has."""
    if not any(example.reference.has_times for example in examples):
        return []
    columns = {
        name: None for e in examples for name, v in e.observation.features.columns.items() if not np.isnan(v).all()
    }
    names = [name for name in in_context(columns) if split_name(name)[1] not in _ARBITRARY]
    if wanted is None:
        return names
    for pattern in wanted:
        if pattern not in GROUPS.values() and not any(_matches(name, pattern) for name in names):
            raise ProsodyError(f"the training data has no feature {pattern}; docs/features.md lists them")
    return [name for name in names if any(_matches(name, pattern) for pattern in wanted)]


def feature_matrix(examples: Sequence[Example], names: Sequence[str]) -> Array:
    return observed(examples, lambda observation: observation.features.matrix(names))


def options(seed: int, **own: Any) -> dict[str, Any]:
    fixed = {"deterministic": True, "force_col_wise": True, "verbose": -1, "num_threads": thread_count()}
    return {**fixed, "seed": seed, "max_bin": 63, **own}


def bag_ensembles(matrix: Array, truth: Array, bags: int, leaves: int, seed: int) -> tuple[list[Forest], float]:
    """A forest for each balanced set, and the log-odds of a boundary in those sets.

    The non-boundaries are split into as many parts as there are non-boundaries for each boundary. Each part, with
    all the boundaries, is a balanced set.
    """
    import lightgbm

    boundaries, others = np.flatnonzero(truth), np.random.default_rng(seed).permutation(np.flatnonzero(~truth))
    count = int(np.clip(len(others) // max(len(boundaries), 1), 1, _MAX_ENSEMBLES))
    # Squared error on 0 and 1 is CART's Gini criterion, and its leaves hold class frequencies.
    settings = options(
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
    whole = lightgbm.Dataset(matrix, truth.astype(float), params=settings, free_raw_data=False).construct()
    sets = [np.sort(np.concatenate([boundaries, part])).tolist() for part in np.array_split(others, count)]
    forests = [Forest(lightgbm.train(settings, whole.subset(rows), bags).model_to_string()) for rows in sets]
    return forests, float(np.log(max(len(boundaries), 1) * count / max(len(others), 1)))


def usage(forests: Sequence[Forest], names: Sequence[str]) -> dict[str, float]:
    """Each feature's share of the questions that training samples are asked, the most used first."""
    asked = np.zeros(len(names))
    for trees in forests:
        lines = [line.split("=", 1) for line in trees.text.splitlines() if "=" in line]
        features, counts = (
            np.array(" ".join(value for key, value in lines if key == name).split(), int)
            for name in ("split_feature", "internal_count")
        )
        asked += np.bincount(features, counts, len(asked))
    shares = (asked / max(asked.sum(), 1)).round(5).tolist()
    return dict(sorted(zip(names, shares), key=lambda item: -item[1]))
