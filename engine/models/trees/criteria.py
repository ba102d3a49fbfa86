"""How mixed a node's rows are. Each measure stands beside the arithmetic that is shown for it."""

from abc import ABC, abstractmethod

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.task import Labels
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import Row, digits_to_tell_apart, factor, number

LISTED_TARGETS = 4


class Criterion(ABC):
    """It needs only sums over the rows, so one running total weighs every threshold of a feature."""

    key: str  # in scikit-learn, and in the trace
    symbol: str

    @abstractmethod
    def tallies(self, y: Labels) -> Floats:
        """For each row, a 1 and then whatever else it adds to its node's totals."""

    @abstractmethod
    def impurity(self, totals: Floats) -> Floats:
        """From totals along the last axis."""

    @abstractmethod
    def working(self, y: Labels) -> list[Row]: ...

    def of(self, y: Labels) -> float:
        return float(self.impurity(self.tallies(y).sum(axis=0)))


class OfClasses(Criterion):
    def __init__(self, classes: int) -> None:
        self.classes = classes

    @abstractmethod
    def formula(self, shares: list[str]) -> str: ...

    def tallies(self, y: Labels) -> Floats:
        return np.column_stack([np.ones(self.classes), np.eye(self.classes)]).take(y, axis=0)

    def working(self, y: Labels) -> list[Row]:
        counts = np.bincount(y, minlength=self.classes).tolist()
        shares = [f"{count}/{len(y)}" for count in counts if count]
        return [
            Row("[n]", f"= {' + '.join(map(str, counts))}", f"= {len(y)}", _("rows by class")),
            Row(self.symbol, f"= {self.formula(shares)}", f"= {number(self.of(y))}"),
        ]


class Gini(OfClasses):
    """G = 1 − Σp²: the chance that two rows drawn from a node differ in class."""

    key, symbol = "gini", "[G]"

    def impurity(self, totals: Floats) -> Floats:
        return np.asarray(1 - np.square(totals[..., 1:]).sum(axis=-1) / totals[..., 0] ** 2)

    def formula(self, shares: list[str]) -> str:
        return "1" + "".join(f" − ({share})[^2]" for share in shares)


class Entropy(OfClasses):
    """H = −Σp·log₂p: the bits that it takes to tell a row's class."""

    key, symbol = "entropy", "[H]"

    def impurity(self, totals: Floats) -> Floats:
        shares = totals[..., 1:] / totals[..., :1]
        return np.asarray(0.0 - (shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=-1))

    def formula(self, shares: list[str]) -> str:
        return "−" + " − ".join(f"{share}·log₂({share})" for share in shares)


class Variance(Criterion):
    """V = mean((y − ȳ)²): the squared error that is left when a node answers with its mean."""

    key, symbol = "squared_error", "[V]"

    def tallies(self, y: Labels) -> Floats:
        apart = y[:, 0] - y[0, 0]  # or the squares of large targets would drown their spread
        return np.column_stack([np.ones(len(y)), apart, apart * apart])

    def impurity(self, totals: Floats) -> Floats:
        mean, mean_square = (totals[..., k] / totals[..., 0] for k in (1, 2))
        return np.asarray(np.maximum(mean_square - mean * mean, 0.0))

    def working(self, y: Labels) -> list[Row]:
        rows, mean, spread = len(y), float(y.mean()), self.of(y)
        extra = digits_to_tell_apart(mean, mean + spread**0.5 / 100)
        total, squares = number(float(y.sum()), extra), number(spread * rows)
        if 1 < rows <= LISTED_TARGETS:
            first, *rest = y[:, 0].tolist()
            total = f"({' + '.join([number(first, extra), *(factor(each, extra) for each in rest)])})"
        return [
            Row("[ȳ]", f"= Σ [y] / [n] = {total} / {rows}", f"= {number(mean, extra)}"),
            Row(self.symbol, f"= Σ([y] − [ȳ])[^2] / [n] = {squares} / {rows}", f"= {number(spread)}"),
        ]
