"""How well a model classifies a set: the confusion matrix, its scores, and the ROC curve."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.data.builtins import BUILTINS
from neuronscope.engine.data.problem import Part
from neuronscope.engine.models.learner import Model
from neuronscope.engine.runs.experiment import Experiment


class ClassScores(NamedTuple):
    """None where the definition would divide by zero."""

    precision: float | None
    recall: float | None
    f1: float | None


class Roc(NamedTuple):
    """From (0, 0) to (1, 1). Each point calls every z on one side of its threshold positive."""

    rates: Floats  # false positive rate, true positive rate
    thresholds: Floats  # midway between neighbouring values of z, so that none is a tie
    area: float


def _share(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


@dataclass(frozen=True, eq=False)
class Results:
    part: Part
    z: Floats
    predicted: Indices
    classes: int
    positive: int = 1  # of two classes, the one that is looked for

    @classmethod
    def of(cls, model: Model, part: Part, positive: int = 1) -> "Results":
        response = model.respond_to(part)
        return cls(part, response.z, response.predicted, len(model.learner.problem.classes), positive)

    def worked_out(self) -> "Results":
        """With its slow parts done now, for a caller in the background."""
        _cached = self.matrix, self.roc
        return self

    @cached_property
    def matrix(self) -> Indices:
        """A row for each true class, a column for each predicted one."""
        cells = np.bincount(self.part.y * self.classes + self.predicted, minlength=self.classes**2)
        return cells.reshape(self.classes, self.classes)

    @property
    def accuracy(self) -> float | None:
        return _share(self.matrix.trace(), len(self.part))

    @property
    def false_positives(self) -> int:
        return int(self.matrix[1 - self.positive, self.positive])

    @property
    def false_negatives(self) -> int:
        return int(self.matrix[self.positive, 1 - self.positive])

    def scores(self, place: int) -> ClassScores:
        """Of one class against all the others."""
        matrix = self.matrix
        hits, called, present = matrix[place, place], matrix[:, place].sum(), matrix[place].sum()
        return ClassScores(_share(hits, called), _share(hits, present), _share(2 * hits, called + present))

    def rows_in(self, actual: int, predicted: int) -> Indices:
        """The dataset's rows that one cell of the matrix counts."""
        return self.part.rows.compress((self.part.y == actual) & (self.predicted == predicted))

    def cell_of(self, rows: Collection[int]) -> tuple[int, int] | None:
        """The one cell that counts those of the dataset's rows, if there is one."""
        among = np.isin(self.part.rows, list(rows))
        cells = set(zip(self.part.y[among].tolist(), self.predicted[among].tolist(), strict=True))
        return cells.pop() if len(cells) == 1 else None

    @property
    def roc_point(self) -> Floats:
        """Where the model's own threshold lies on the curve."""
        called = self.matrix[:, self.positive] / np.maximum(self.matrix.sum(axis=1), 1)
        return np.asarray(called[[1 - self.positive, self.positive]])

    @cached_property
    def roc(self) -> Roc | None:
        """None unless there are two classes, and the set holds both."""
        if self.classes != 2 or not self.matrix.sum(axis=1).all():
            return None
        side = 1 if self.positive else -1  # a low z speaks for the first class
        order = np.argsort(-side * self.z)
        z, positives = side * self.z[order], np.cumsum(self.part.y[order] == self.positive)
        ends = np.append(np.flatnonzero(z[1:] != z[:-1]), len(z) - 1)
        counts = np.vstack([(0, 0), np.column_stack([ends + 1 - positives[ends], positives[ends]])])
        rates = counts / counts[-1]
        spare = (z[0] - z[-1]) / 50 or max(abs(z[0]), 1) / 2
        thresholds = np.concatenate([[z[0] + spare], (z[ends[:-1]] + z[ends[:-1] + 1]) / 2, [z[-1] - spare]])
        return Roc(rates, side * thresholds, float(np.trapezoid(rates[:, 1], rates[:, 0])))

    def histogram(self, low: float, high: float, bins: int) -> Indices:
        """For each class, how many rows have their z in each of `bins` equal stretches."""
        places = np.clip((self.z - low) / (high - low) * bins, 0, bins - 1).astype(np.int64)
        return np.bincount(self.part.y * bins + places, minlength=self.classes * bins).reshape(-1, bins)


def usual_positive(experiment: Experiment) -> int:
    """The second class, unless a built-in dataset is about finding the first."""
    label = BUILTINS[experiment.origin.name].positive if experiment.origin else None
    place = None if label is None else experiment.place_of(label)
    return 1 if place is None else place


def threshold_of(model: Model) -> float:
    """The z at which the second class begins."""
    line = model.trained_line
    return line.threshold if line else model.learner.settings.threshold or 0.0
