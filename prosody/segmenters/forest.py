"""What the LightGBM segmenters share: choosing features, fixed training options, and predicting in blocks."""

from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import numpy as np

from prosody.errors import ProsodyError
from prosody.features.table import GROUPS, group_of, in_context, split_name
from prosody.segmenters.training import Example, gather
from prosody.threads import thread_count
from prosody.transcript import Array

BLOCK = 8192  # words
_ARBITRARY = ("turn.speaker",)  # a number that means nothing in another recording


def choose_features(wanted: Sequence[str] | None, examples: Sequence[Example]) -> list[str]:
    """Feature names from names, patterns and groups; by default, all that the training data has."""
    columns = {
        name: None for e in examples for name, v in e.observation.features.columns.items() if not np.isnan(v).all()
    }
    timed = any(example.reference.has_times for example in examples)
    names = [name for name in in_context(columns if timed else []) if split_name(name)[1] not in _ARBITRARY]
    if wanted is None:
        return names

    def matches(name: str, pattern: str) -> bool:
        if pattern == "pause":  # as in Kolář's pause-only models: the three pauses themselves
            return split_name(name)[1] == "pause.after"
        return group_of(name) == pattern or fnmatchcase(name, pattern)

    for pattern in wanted:
        if pattern not in GROUPS.values() and not any(matches(name, pattern) for name in names):
            raise ProsodyError(f"the training data has no feature {pattern}; docs/features.md lists them")
    return [name for name in names if any(matches(name, pattern) for pattern in wanted)]


def feature_matrix(examples: Sequence[Example], names: Sequence[str]) -> Array:
    return gather(examples, lambda example: example.observation.features.matrix(names))


def options(seed: int, **own: Any) -> dict[str, Any]:
    fixed = {"deterministic": True, "force_col_wise": True, "verbose": -1, "num_threads": thread_count()}
    return {**fixed, "seed": seed, "max_bin": 63, **own}


def parse_booster(text: str) -> Any:
    import lightgbm

    # Parsing takes no thread count, and with several it hangs in a forked worker.
    lightgbm.basic._LIB.LGBM_SetMaxThreads(1)
    try:
        return lightgbm.Booster(model_str=text)
    finally:
        lightgbm.basic._LIB.LGBM_SetMaxThreads(-1)


def load_booster(path: Path) -> Any:
    return parse_booster(path.read_text())


def save_booster(booster: Any, path: Path) -> None:
    path.write_text(booster.model_to_string())


def in_blocks(size: int, predict: Callable[[int, int], Array]) -> Array:
    return np.concatenate([predict(first, min(first + BLOCK, size)) for first in range(0, size, BLOCK)])


def raw_scores(booster: Any, matrix: Any) -> Array:
    return booster.predict(matrix, raw_score=True, num_threads=thread_count())
