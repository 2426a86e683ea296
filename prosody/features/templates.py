"""N-gram templates around a boundary (Kolář 7.2.2), as 64-bit keys."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from prosody.plumbing.arrays import Array

_REACH = 3
_KEYS_PER_STREAM = 100  # more than there are templates
_DIFFERS, _REPEATS = np.uint64(1), np.uint64(2)
_MIX = np.uint64(0x9E3779B97F4A7C15)


def templates(order: int) -> list[range]:
    """Offsets from the word before the boundary: each n-gram that holds it, and the word after it."""
    spans = [range(first, first + size) for size in range(1, order + 1) for first in range(1 - size, 1)]
    return [*spans, range(1, 2), *([range(1, 3)] if order > 1 else [])]


def hashed(tokens: Sequence[str]) -> Array:
    digests = {token: hashlib.blake2b(token.encode(), digest_size=8).digest() for token in set(tokens)}
    return np.frombuffer(b"".join(map(digests.__getitem__, tokens)), "<u8")


def template_keys(streams: Sequence[Sequence[str]], order: int) -> Array:
    """A row per word: a key for each stream and template, and one that says whether the next token repeats."""
    size, columns = len(streams[0]), []
    for number, stream in enumerate(streams):
        padded = np.pad(hashed(stream), _REACH)
        for template, offsets in enumerate(templates(order)):
            key = np.full(size, 1 + _KEYS_PER_STREAM * number + template, np.uint64)
            for offset in offsets:
                key = (key * _MIX) ^ padded[_REACH + offset : _REACH + offset + size]
            columns.append(key * _MIX)
        if number == 0:
            own, following = padded[_REACH:-_REACH], padded[_REACH + 1 : 1 - _REACH]
            columns.append(np.where(own == following, _REPEATS, _DIFFERS))
    return np.column_stack(columns)


def frequent_keys(keys: Array, min_count: int) -> Array:
    distinct, counts = np.unique(keys, return_counts=True)
    return distinct[counts >= min_count]


def indicator_matrix(columns: Array, width: int) -> Any:
    from scipy.sparse import csr_matrix

    present = columns >= 0
    starts = np.append(0, np.cumsum(present.sum(axis=1)))
    return csr_matrix((np.ones(starts[-1], np.float32), columns[present], starts), (len(columns), width))
