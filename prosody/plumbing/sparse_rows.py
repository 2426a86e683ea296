"""A matrix of a few dense columns and many indicators, with the little algebra that its users need."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from prosody.plumbing.arrays import Array


@dataclass(frozen=True)
class SparseRows:
    """After the `dense` columns come so many `indicators`. Each row of `ones` lists those that are 1, or has -1."""

    dense: Array
    ones: Array
    indicators: int

    __array_ufunc__ = None  # so that NumPy leaves `vector @ self` to us

    @classmethod
    def of_dense(cls, dense: Array) -> "SparseRows":
        return cls(dense, np.zeros((len(dense), 0), np.int64), 0)

    @classmethod
    def stacked(cls, parts: Sequence["SparseRows"]) -> "SparseRows":
        dense, ones = np.vstack([part.dense for part in parts]), np.vstack([part.ones for part in parts])
        return cls(dense, ones, parts[0].indicators)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.dense), self.dense.shape[1] + self.indicators

    def __getitem__(self, rows: Array) -> "SparseRows":
        return SparseRows(self.dense[rows], self.ones[rows], self.indicators)

    def __matmul__(self, weights: Array) -> Array:
        of_dense, of_indicators = np.split(weights, [self.dense.shape[1]])
        return self.dense @ of_dense + np.append(of_indicators, 0)[self.ones].sum(axis=1)

    def __rmatmul__(self, values: Array) -> Array:
        totals = np.bincount(self.ones.ravel() + 1, np.repeat(values, self.ones.shape[1]), self.indicators + 1)
        return np.append(values @ self.dense, totals[1:])
