"""A fitted tree as plain arrays. The root is node 0. Grown best first, split k makes nodes 2k − 1 and 2k."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.progress import report

LEAF = -1
Narrow = NDArray[np.float32]


def narrowed(X: Floats) -> Narrow:
    """scikit-learn's trees compare in single precision."""
    most = np.finfo(np.float32).max
    return np.ascontiguousarray(np.clip(X, -most, most), dtype=np.float32)


def gini(counts: Floats) -> float:
    """G = 1 − Σp²: the chance that two rows drawn from a node differ in class.

    >>> gini(np.array([5.0, 5.0])), gini(np.array([0.0, 7.0]))
    (0.5, 0.0)
    """
    return 1 - float(counts @ counts) / float(counts.sum()) ** 2


@dataclass(frozen=True, eq=False)
class Tree:
    """A row goes left where its `feature` is at most `threshold`. `counts` has a column for each class."""

    left: Indices
    right: Indices
    feature: Indices
    threshold: Floats
    counts: Floats
    fitted: Any = None  # scikit-learn's own, which may have grown further
    ends: Indices | None = None  # if so, where the rows of each of its nodes end in this tree

    @classmethod
    def of(cls, estimator: Any, labels: Indices, classes: int) -> "Tree":
        """`labels` are the classes that the estimator met."""
        fitted = estimator.tree_
        counts = np.zeros((fitted.node_count, classes))
        counts[:, labels] = np.rint(fitted.value[:, 0] * fitted.weighted_n_node_samples[:, None])
        return cls(
            fitted.children_left, fitted.children_right, fitted.feature, fitted.threshold, counts, fitted
        )

    @classmethod
    def root(cls, counts: Floats) -> "Tree":
        none = np.array([LEAF])
        return cls(none, none, none, np.zeros(1), counts[None].astype(np.float64))

    @property
    def splits(self) -> int:
        return len(self.left) // 2

    @cached_property
    def shares(self) -> Floats:
        shares: Floats = self.counts / np.maximum(self.counts.sum(axis=1, keepdims=True), 1)
        return shares

    @cached_property
    def parent(self) -> Indices:
        parent, inner = np.zeros(len(self.left), np.int64), np.flatnonzero(self.left != LEAF)
        parent[self.left[inner]] = parent[self.right[inner]] = inner
        return parent

    def after(self, splits: int) -> "Tree":
        """As it stood after its first splits. Only a tree that grew best split first has such a past."""
        if splits >= self.splits:
            return self
        kept = slice(2 * splits + 1)
        left, right = (
            np.where(side[kept] > 2 * splits, LEAF, side[kept]) for side in (self.left, self.right)
        )
        ends = np.arange(len(self.left))
        while (later := ends > 2 * splits).any():
            ends[later] = self.parent[ends[later]]
        return Tree(
            left, right, self.feature[kept], self.threshold[kept], self.counts[kept], self.fitted, ends
        )

    def leaves(self, X: Narrow) -> Indices:
        report()
        found: Indices = self.fitted.apply(X) if self.splits else np.zeros(len(X), np.int64)
        return found if self.ends is None else self.ends[found]
