"""A table of labelled points, and the edits that make a new one from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neuronscope.engine.arrays import Floats, Indices, Mask, frozen, largest_sizes, rows_of
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import as_shown
from neuronscope.engine.progress import report

# Beyond this, squares and sums of a run could overflow.
LARGEST_VALUE = 1e30
# In a choice of classes: every class that is not named.
REST = -1
COMPACT_FROM = 2**19  # cells


@dataclass(frozen=True, eq=False)
class Dataset:
    """`y` indexes `classes`; or there are none, and `y` has a column of numbers for each of `targets`.

    `X` may be held in bytes, so compute with `values`. NaN is a gap.
    While its column is used, a gap costs its row; or, if `fills_gaps`, the training rows give it a value.
    """

    name: str
    features: tuple[str, ...]
    classes: tuple[str, ...]
    X: NDArray[Any]
    y: NDArray[Any]
    label: str = "class"
    fills_gaps: bool = False
    # The 0/1 features that each text column became.
    one_hot: tuple[tuple[int, ...], ...] = ()
    targets: tuple[str, ...] = ()
    # The name of a file of test rows, and which rows came from it.
    test_file: str = ""
    is_test: Mask | None = None
    # The name of each column in `one_hot`. Where none are kept, each ends at its features' first “=”.
    text_columns: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "X", _compact(self.X).reshape(len(self.y), len(self.features)))
        if self.targets:
            object.__setattr__(self, "y", frozen(self.y, np.float64).reshape(len(self.y), len(self.targets)))
        else:
            object.__setattr__(self, "y", frozen(self.y, np.int64))
        if self.largest_values.max(initial=0.0) > LARGEST_VALUE or not self.largest_target <= LARGEST_VALUE:
            raise InputError(_("Values must lie within ±{limit:g}.").format(limit=LARGEST_VALUE))

    @classmethod
    def of_numbers(
        cls, name: str, features: tuple[str, ...], targets: tuple[str, ...], X: Floats, y: Floats
    ) -> "Dataset":
        return cls(name, features, (), X, y, ", ".join(targets), targets=targets)

    def __len__(self) -> int:
        return len(self.y)

    def values(self, rows: Indices | slice | int) -> Floats:
        return np.asarray(self.X[rows], np.float64)

    @cached_property
    def largest_values(self) -> Floats:
        return largest_sizes(self.X).astype(np.float64)

    @cached_property
    def largest_target(self) -> float:
        """In size. A class counts as 1."""
        return float(np.abs(self.y).max(initial=0.0)) if self.targets else 1.0

    @cached_property
    def class_counts(self) -> Indices:
        return np.bincount(np.arange(0) if self.targets else self.y, minlength=len(self.classes))

    @cached_property
    def texts(self) -> dict[int, tuple[str, str]]:
        """For each one-hot feature, its column and the value that it stands for."""
        names = self.text_columns or [self.features[group[0]].partition("=")[0] for group in self.one_hot]
        return {
            feature: (name, self.features[feature][len(name) + 1 :])
            for name, group in zip(names, self.one_hot, strict=True)
            for feature in group
        }

    @property
    def sources(self) -> list[str]:
        """For each feature, the column that it was made from."""
        return [self.texts.get(place, (name,))[0] for place, name in enumerate(self.features)]

    def commonest(self, count: int) -> tuple[int, ...]:
        """That many classes, in class order. A test file has no say in it."""
        counts = self.class_counts
        if self.is_test is not None and not self.targets:
            counts = np.bincount(self.y[~self.is_test], minlength=len(self.classes))
        return tuple(sorted(np.argsort(-counts, kind="stable")[:count].tolist()))

    def find_classes(self, names: Sequence[str]) -> tuple[int, ...]:
        """Class numbers for labels as a user writes them. `rest` stands for all the others."""
        return tuple(self._find_class(name.strip()) for name in names)

    def _find_class(self, name: str) -> int:
        for spelling in (str, as_shown, str.casefold, _as_number):
            known = [spelling(label) for label in self.classes]
            if spelling(name) in known:
                return known.index(spelling(name))
        if name.casefold() == "rest":
            return REST
        raise InputError(
            _("There is no class “{name}”. The classes are: {classes}.").format(
                name=name, classes=", ".join(self.classes[:20])
            )
        )

    def means(self, rows: Indices | slice) -> Floats:
        """Each feature's mean over those of these rows that have it, or 0 if none has."""
        X = self.values(rows)
        counts = np.sum(~np.isnan(X), axis=0)
        low, high = (find.reduce(X, axis=0, initial=np.nan) for find in (np.fmin, np.fmax))
        # Rounding must not put a constant feature's mean beside its value.
        return np.asarray(np.where(low == high, low, np.nansum(X, axis=0) / np.maximum(counts, 1)))

    def with_points(self, columns: Sequence[int], values: ArrayLike, label: ArrayLike) -> "Dataset":
        """New rows with these values in these columns, and any other column at its mean.

        The label is a class, or the targets: one for all the rows, or one for each.
        """
        values = np.reshape(values, (-1, len(columns)))
        added = np.zeros((len(values), len(self.features)))
        if len(columns) < len(self.features):
            added += self.means(slice(None))
        added[:, list(columns)] = values
        each = self.y.shape[1:]
        labels = np.broadcast_to(np.reshape(label, (-1, *each)), (len(added), *each))
        is_test = None if self.is_test is None else np.pad(self.is_test, (0, len(added)))
        return replace(
            self, X=np.vstack([self.X, added]), y=np.concatenate([self.y, labels]), is_test=is_test
        )

    def with_values(self, row: int, columns: Sequence[int], values: ArrayLike) -> "Dataset":
        X = self.X.astype(np.float64)
        X[row, list(columns)] = values
        return replace(self, X=X)

    def with_label(self, row: int, label: ArrayLike) -> "Dataset":
        y = self.y.copy()
        y[row] = label
        return replace(self, y=y)

    def with_target(self, row: int, target: int, value: float) -> "Dataset":
        return self.with_label(row, np.where(np.arange(len(self.targets)) == target, value, self.y[row]))

    def with_rows(self, rows: Indices) -> "Dataset":
        """These rows only, in this order."""
        if self.is_test is None or not (is_test := self.is_test[rows]).any():
            return replace(self, X=rows_of(self.X, rows), y=self.y[rows], test_file="", is_test=None)
        return replace(self, X=rows_of(self.X, rows), y=self.y[rows], is_test=is_test)

    def without_test_file(self) -> "Dataset":
        return self if self.is_test is None else self.with_rows(np.flatnonzero(~self.is_test))


def _compact(cells: ArrayLike) -> NDArray[Any]:
    """Much data that bytes hold exactly, as pixels are, is kept in them: an eighth of the memory."""
    X = np.asarray(cells)
    if X.size < COMPACT_FROM:
        return frozen(X, np.float64)
    if X.dtype == np.uint8:
        return frozen(X, np.uint8)
    small, step = np.empty(X.shape, np.uint8), 1 + 2**16 * len(X) // X.size
    for rows in (slice(start, start + step) for start in range(0, len(X), step)):
        report()
        with np.errstate(invalid="ignore"):
            small[rows] = X[rows]
        if not np.array_equal(small[rows], X[rows]):
            return frozen(X, np.float64)
    return frozen(small, np.uint8)


def _as_number(label: str) -> float | str:
    try:
        return float(label)
    except ValueError:
        return label


def with_class(chosen: tuple[int, ...], place: int, label: int) -> tuple[int, ...]:
    """A choice of classes with `label` at this place. If it had another place, the two change places."""
    return tuple(
        label if index == place else chosen[place] if each == label else each
        for index, each in enumerate(chosen)
    )
