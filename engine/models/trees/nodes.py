"""A fitted tree as plain arrays. The root is node 0. Grown best first, split k makes nodes 2k − 1 and 2k."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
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


@dataclass(frozen=True, eq=False)
class Tree:
    """A row goes left where its `feature` is at most `threshold`."""

    left: Indices
    right: Indices
    feature: Indices
    threshold: Floats
    rows: Floats  # that reach each node, each as often as it was drawn
    answers: Floats  # each node's share of each class, or its mean target
    draws: NDArray[np.uint8]  # how often its sample holds each training row
    fitted: Any = None  # scikit-learn's own, which may have grown further
    ends: Indices | None = None  # if so, where the rows of each of its nodes end in this tree

    @classmethod
    def of(cls, estimator: Any, draws: NDArray[np.uint8], classes: int) -> "Tree":
        """With no classes, it predicts a number."""
        fitted = estimator.tree_
        rows, answers = fitted.weighted_n_node_samples, np.ascontiguousarray(fitted.value[:, 0])
        if answers.shape[1] < classes:  # some are not among the training rows
            answers = answers @ np.eye(classes)[estimator.classes_]
        splits = fitted.children_left, fitted.children_right, fitted.feature, fitted.threshold
        return cls(*splits, rows, answers, draws, fitted)

    @classmethod
    def root(cls, targets: Floats) -> "Tree":
        none, rows = np.array([LEAF]), len(targets)
        answers = targets.sum(axis=0, keepdims=True) / max(rows, 1)
        return cls(none, none, none, np.zeros(1), np.array([float(rows)]), answers, np.ones(rows, np.uint8))

    @property
    def splits(self) -> int:
        return len(self.left) // 2

    @property
    def counts(self) -> Indices:
        """Of each class's rows, at each node."""
        return np.asarray(np.rint(self.answers * self.rows[:, None]), np.int64)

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
        questions, leaves = (self.feature[kept], self.threshold[kept]), (self.rows[kept], self.answers[kept])
        return Tree(left, right, *questions, *leaves, self.draws, self.fitted, ends)

    def rows_at(self, node: int, X: Narrow) -> Indices:
        """Those of the training rows X that reach a node, each as often as it was drawn."""
        path = [node]
        while path[-1]:
            path.append(int(self.parent[path[-1]]))
        rows = np.repeat(np.arange(len(X)), self.draws)
        for above, below in pairwise(reversed(path)):
            goes_left = X[rows, self.feature[above]] <= self.threshold[above]
            rows = rows[goes_left == (below == self.left[above])]
        return rows

    @cached_property
    def _remembered(self) -> list[tuple[Narrow, Indices]]:
        return []

    def remember(self, X: Narrow) -> None:
        """For this very array, `leaves` then answers at once."""
        self._remembered.append((X, self.leaves(X).astype(np.int32)))

    def leaves(self, X: Narrow) -> Indices:
        report()
        for rows, known in self._remembered:
            if rows is X:
                return known
        found: Indices = self.fitted.apply(X) if self.splits else np.zeros(len(X), np.int64)
        return found if self.ends is None else self.ends[found]
