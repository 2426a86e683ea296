"""Prosodic features by name, a value per word."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from prosody.plumbing.arrays import Array

Columns = dict[str, Array]
CONTEXTS = {"p.": -1, "": 0, "f.": 1}  # the previous, current and following word
GROUPS = {
    "pause": "pause",
    "vowel": "duration",
    "word": "duration",
    "f0": "pitch",
    "RMS": "energy",
    "turn": "other",
    "overlap": "other",
}


def split_name(name: str) -> tuple[int, str]:
    """`p.word.dur` is the column `word.dur` at offset -1."""
    head, dot, column = name.partition(".")
    return (CONTEXTS[head + dot], column) if dot and head + dot in CONTEXTS else (0, name)


def group_of(name: str) -> str:
    _, column = split_name(name)
    return "other" if column == "word.start" else GROUPS[column.split(".")[0]]


def in_context(columns: Iterable[str]) -> list[str]:
    columns = list(columns)
    return [prefix + column for prefix in CONTEXTS for column in columns]


def shifted(values: Array, offset: int) -> Array:
    """At each word, the value `offset` words later; NaN past the ends."""
    result = np.full(len(values), np.nan, np.result_type(values, np.float32))
    if offset >= 0:
        result[: max(len(values) - offset, 0)] = values[offset:]
    else:
        result[-offset:] = values[:offset]
    return result


def ratio(above: Array, below: Array) -> Array:
    """NaN where `below` is not positive."""
    return above / np.where(below > 0, below, np.nan)


def local_mean(values: Array, before: int, after: int) -> Array:
    """The mean of the known values in a window of words around each word."""
    known = ~np.isnan(values)
    totals = np.concatenate([[0], np.cumsum(np.where(known, values, 0), dtype=float)])
    counts = np.concatenate([[0], np.cumsum(known)])
    index = np.arange(len(values))
    first, stop = np.maximum(index - before, 0), np.minimum(index + after + 1, len(values))
    return ratio(totals[stop] - totals[first], counts[stop] - counts[first])


def local_sum(values: Array, reach: int) -> Array:
    """The sum over each word and `reach` words on each side of it."""
    totals, index = np.append(0, np.cumsum(values)), np.arange(len(values))
    return totals[np.minimum(index + reach + 1, len(values))] - totals[np.maximum(index - reach, 0)]


def group_mean(values: Array, groups: Array, size: int = 0) -> Array:
    """The mean of the known values of each group."""
    known = ~np.isnan(values)
    return ratio(np.bincount(groups, np.where(known, values, 0), size), np.bincount(groups, known, size))


@dataclass(frozen=True)
class FeatureTable:
    """Only the columns that can be known are stored. All others read as NaN."""

    size: int
    columns: Columns

    def __getitem__(self, name: str) -> Array:
        return self.matrix([name])[:, 0]

    def matrix(self, names: Sequence[str], first: int = 0, stop: int | None = None) -> Array:
        stop = self.size if stop is None else min(stop, self.size)
        matrix = np.full((len(names), stop - first), np.nan, np.float32)
        for row, name in zip(matrix, names):
            offset, column = split_name(name)
            if (values := self.columns.get(column)) is not None:
                low, high = max(first + offset, 0), min(stop + offset, self.size)
                row[low - first - offset : high - first - offset] = values[low:high]
        return matrix.T
