"""Trees in LightGBM's text format. They are read and walked here, so that only training needs LightGBM."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.plumbing.kernels import kernel
from prosody.plumbing.sparse_rows import SparseRows

_BLOCK = 8192  # words
_TOGETHER = 64  # rows that go down a tree side by side, so that no step waits for the one before
# The bits of a `decision_type`. Those of categories and of zeros as missing values are never trained.
_DEFAULT_LEFT, _HAS_MISSING = 2, 8


class Nodes(NamedTuple):
    """A row goes to the first of a node's `children` if its `feature` is at most the `threshold`, or is missing and
    `missing_left`. A leaf has a `value`, and is its own child."""

    feature: Array
    threshold: Array
    missing_left: Array
    children: Array
    value: Array


def _tree(text: str, root: int) -> tuple[Nodes, int]:
    """A tree's questions and then its leaves, numbered from `root`; and its depth."""
    fields = {name: values.split() for name, _, values in (line.partition("=") for line in text.splitlines())}
    value, threshold = (np.array(fields[name], float) for name in ("leaf_value", "threshold"))
    feature, decision, left, right = (
        np.array(fields[name], np.int64) for name in ("split_feature", "decision_type", "left_child", "right_child")
    )
    questions, leaves = len(value) - 1, len(value)
    if (decision & ~(_DEFAULT_LEFT | _HAS_MISSING)).any() or fields.get("is_linear") == ["1"]:
        raise ValueError("a tree has categories, linear leaves, or zeros as missing values")
    if any(len(column) != questions for column in (threshold, feature, decision, left, right)):
        raise ValueError("a tree's lists differ in length")
    children = np.column_stack([left, right])
    children = np.where(children < 0, questions + ~children, children)
    if (children <= np.arange(questions)[:, None]).any() or (children >= questions + leaves).any():
        raise ValueError("a tree's branches lead nowhere")  # the kernel does not check bounds
    depth = [0] * (questions + leaves)
    for parent, (first, second) in enumerate(children.tolist()):
        depth[first] = depth[second] = depth[parent] + 1
    # A feature that was never missing in training counts as 0 where it is.
    missing_left = np.where(decision & _HAS_MISSING, decision & _DEFAULT_LEFT > 0, threshold >= 0)
    asked = (np.append(column, np.zeros(leaves, column.dtype)) for column in (feature, threshold, missing_left))
    children = np.vstack([children, np.repeat(questions + np.arange(leaves)[:, None], 2, axis=1)])
    return Nodes(*asked, root + children, np.append(np.zeros(questions), value)), max(depth)  # type: ignore[call-arg]


@kernel
def _sums(nodes: Nodes, roots: Array, depths: Array, dense: Array, ones: Array, width: int) -> Array:
    feature, threshold, missing_left, children, value = nodes
    sums, at = np.zeros(len(dense)), np.zeros(_TOGETHER, np.uint32)
    rows, dense_width = np.zeros((_TOGETHER, width), np.float32), dense.shape[1]
    for first in range(0, len(dense), _TOGETHER):
        count = min(_TOGETHER, len(dense) - first)
        for row in range(count):
            for column in range(dense_width):
                rows[row, column] = dense[first + row, column]
            for column in ones[first + row]:
                if column >= 0:
                    rows[row, dense_width + column] = 1
        for tree in range(len(roots)):
            at[:] = roots[tree]
            for _ in range(depths[tree]):
                for row in range(count):
                    node = at[row]
                    answer = rows[row, feature[node]]
                    goes_left = (answer <= threshold[node]) | ((answer != answer) & missing_left[node])
                    at[row] = children[node, np.uint32(not goes_left)]
            for row in range(count):
                sums[first + row] += value[at[row]]
        for row in range(count):
            for column in ones[first + row]:
                if column >= 0:
                    rows[row, dense_width + column] = 0
    return sums


class Forest:
    """`text` is what LightGBM wrote."""

    def __init__(self, text: str) -> None:
        self.text = text
        head, *texts = text[: text.index("end of trees")].split("\nTree=")
        self._is_average = "average_output" in head.split()
        self._width = 1 + int(head.partition("max_feature_idx=")[2].partition("\n")[0])
        trees, roots, depths = [], [0], []
        for own in texts:
            nodes, depth = _tree(own, roots[-1])
            trees.append(nodes)
            depths.append(depth)
            roots.append(roots[-1] + len(nodes.value))
        feature, threshold, missing_left, children, value = map(np.concatenate, zip(*trees))
        if feature.min() < 0 or feature.max() >= self._width:
            raise ValueError("a tree asks for a feature that there is not")
        self._nodes = Nodes(feature.astype(np.uint32), threshold, missing_left, children.astype(np.uint32), value)
        self._roots, self._depths = np.array(roots[:-1]), np.array(depths)

    @classmethod
    def load(cls, path: Path) -> "Forest":
        return cls(path.read_text())

    def scores(self, matrix: Array | SparseRows) -> Array:
        """For each row, the mean of a random forest's leaves, or the sum of boosted trees' leaves."""
        rows = matrix if isinstance(matrix, SparseRows) else SparseRows.of_dense(matrix)
        if rows.shape[1] != self._width:
            raise ValueError(f"the trees have {self._width} features, not {rows.shape[1]}")
        dense, ones = np.ascontiguousarray(rows.dense, np.float32), np.ascontiguousarray(rows.ones, np.int64)
        sums = _sums(self._nodes, self._roots, self._depths, dense, ones, self._width)
        return sums / len(self._roots) if self._is_average else sums


def in_blocks(size: int, predict: Callable[[int, int], Array]) -> Array:
    return np.concatenate([predict(first, min(first + _BLOCK, size)) for first in range(0, size, _BLOCK)])
