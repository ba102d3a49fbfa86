"""Finds a row on screen in newer data, whose run is not ready to be shown yet."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from neuronscope.engine.arrays import Indices
from neuronscope.engine.data.dataset import Dataset


class RowTags:
    """Each row gets a number that stays with it through edits."""

    def __init__(self) -> None:
        self._tags: WeakKeyDictionary[Dataset, Indices] = WeakKeyDictionary()
        self._used = 0

    def follow(self, old: Dataset, new: Dataset, kept: Indices | None = None) -> None:
        """`new` has the `kept` rows of `old` (all, unless given), and then any added ones."""
        tags = self._of(old) if kept is None else self._of(old)[kept]
        self._tags[new] = np.append(tags, self._fresh(len(new) - len(tags)))

    def find(self, rows: Sequence[int] | Indices, old: Dataset, new: Dataset) -> list[int]:
        """Where these rows of `old` are in `new`, in rising order. Those that are gone are left out."""
        if old is new:
            return sorted(map(int, rows))
        found: list[int] = np.flatnonzero(np.isin(self._of(new), self._of(old)[list(rows)])).tolist()
        return found

    def _of(self, data: Dataset) -> Indices:
        if data not in self._tags:
            self._tags[data] = self._fresh(len(data))
        return self._tags[data]

    def _fresh(self, count: int) -> Indices:
        self._used += count
        return np.arange(self._used - count, self._used)
