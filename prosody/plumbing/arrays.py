"""The type of our NumPy arrays, finding many keys in a sorted one, and runs of true values."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def find_sorted(known: Array, keys: Array) -> Array:
    """Each key's index in `known`, or -1."""
    if not len(known):
        return np.full(keys.shape, -1)
    flat = keys.ravel()
    order = np.argsort(flat)  # searching in order stays in the cache
    found = np.empty(len(flat), np.int64)
    found[order] = np.minimum(np.searchsorted(known, flat[order]), len(known) - 1)
    return np.where(known[found] == flat, found, -1).reshape(keys.shape)


def runs(flags: Sequence[bool] | Array) -> Iterator[tuple[int, int]]:
    """The first place of each run of true values, and one past its last."""
    edges = np.flatnonzero(np.diff(np.asarray(flags, np.int8), prepend=0, append=0)).tolist()
    return zip(edges[::2], edges[1::2])
