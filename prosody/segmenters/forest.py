"""What the LightGBM segmenters share: loading, and predicting in blocks."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.plumbing.threads import thread_count

_BLOCK = 8192  # words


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


def in_blocks(size: int, predict: Callable[[int, int], Array]) -> Array:
    return np.concatenate([predict(first, min(first + _BLOCK, size)) for first in range(0, size, _BLOCK)])


def scores(booster: Any, matrix: Any, raw: bool = False) -> Array:
    return booster.predict(matrix, raw_score=raw, num_threads=thread_count())
