"""From a dataset to what is trained on: a task and features chosen, rows split, terms added, scaled."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from neuronscope.engine.arrays import Floats, Indices, Matrix, Vector, frozen, largest_sizes, rows_of
from neuronscope.engine.data.classification import Classification
from neuronscope.engine.data.dataset import LARGEST_VALUE, Dataset
from neuronscope.engine.data.feature_maps import Term, mapped
from neuronscope.engine.data.holding_out import Plan, divide
from neuronscope.engine.data.precision import resolving
from neuronscope.engine.data.task import Labels, Task
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _, ngettext
from neuronscope.engine.notation import Routine

SAMPLE_ROWS = 2000
SAMPLE_WORK = 250_000_000  # multiplications to score a sample: some ten milliseconds
MOST_MAPPED_VALUES = 100_000_000
MOST_IDLE_CELLS = 10_000_000
PART_TITLES = {"train": N_("Training set"), "validation": N_("Validation set"), "test": N_("Test set")}
SHORT_TITLES = {"train": N_("Training"), "validation": N_("Validation"), "test": N_("Test")}


class Preparation(NamedTuple):
    features: tuple[int, ...]
    task: Task
    plan: Plan
    scale: str
    terms: tuple[Term, ...] = ()
    single_precision: bool = False  # as scikit-learn's trees compare
    sample_rows: int = SAMPLE_ROWS


class Scaling(NamedTuple):
    mean: Vector
    std: Vector

    @classmethod
    def of(cls, X: Matrix) -> "Scaling":
        # Rounding leaves a constant column a deviation of 1e-17, which must not be divided by.
        std = X.std(axis=0)
        constant = (X.min(axis=0) == X.max(axis=0)) | (std < 1e-60)
        return cls(np.where(constant, X[0], X.mean(axis=0)), np.where(constant, 1.0, std))

    @classmethod
    def to_unit(cls, X: Matrix) -> "Scaling":
        """One range for all the columns, so that a pixel that is seldom inked is not magnified."""
        low, span = X.min(), np.ptp(X)
        return cls(np.full(X.shape[1], low), np.full(X.shape[1], span if span >= 1e-60 else 1.0))

    def described(self) -> dict[str, list[float]]:
        """In the weights file."""
        return {"mean": self.mean.tolist(), "std": self.std.tolist()}


@dataclass(frozen=True, eq=False)
class Part:
    """The training, the validation or the test set. `rows` are its places in the dataset."""

    X: Matrix
    y: Labels
    rows: Indices
    sample_rows: int = SAMPLE_ROWS

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def sample(self) -> "Part":
        """A fixed choice of at most `sample_rows` rows, for whatever must stay quick."""
        if len(self) <= self.sample_rows:
            return self
        return self.take(np.sort(np.random.default_rng(0).choice(len(self), self.sample_rows, replace=False)))

    def take(self, chosen: Indices) -> "Part":
        return Part(self.X[chosen], self.y[chosen], self.rows[chosen], self.sample_rows)


@dataclass(frozen=True, eq=False)
class Problem:
    data: Dataset
    preparation: Preparation
    train: Part
    validation: Part  # the share that is held out, or the fold that is picked
    test: Part
    folds: tuple[Indices, ...]  # the rows of the dataset that each holds out
    trainable: int  # the rows that are left after the test share and the validation share
    scaling: Scaling | None
    notes: tuple[str, ...]  # all that was done to the data, in words
    fill: Vector | None = None  # what a gap in each feature becomes

    @property
    def task(self) -> Task:
        return self.preparation.task

    @cached_property
    def parts(self) -> dict[str, Part]:
        """Those that have rows, by their keys in PART_TITLES."""
        return {name: part for name in PART_TITLES if len(part := getattr(self, name))}

    @property
    def validates(self) -> bool:
        """Whether there are validation rows or folds to choose a model on."""
        return bool(len(self.validation) or self.folds)

    @property
    def classes(self) -> tuple[str, ...]:
        """Their names, for code that is about classes by nature and is offered for no other task."""
        if not (task := self.task.able(Classification)):
            raise TypeError("This task has no classes.")
        return task.names

    def special_case(self) -> str:
        """What is peculiar about the training set; empty if nothing is."""
        if not len(train := self.train):
            return _("There are no points to learn from yet.")
        return self.task.special_case(train.y, train.sample.X, train.sample.y)

    @cached_property
    def features(self) -> tuple[str, ...]:
        return tuple(self.data.features[column] for column in self.preparation.features)

    @property
    def terms(self) -> tuple[Term, ...]:
        """The inputs that a feature map adds after the features."""
        return self.preparation.terms

    @cached_property
    def input_names(self) -> tuple[str, ...]:
        """A name for each column of a part's X."""
        return (*self.features, *(term.name(self.features) for term in self.terms))

    @cached_property
    def largest_input(self) -> float:
        """The largest size of any input, held-out rows included; at least 1."""
        held_out = (np.abs(part.X).max(initial=1.0) for part in (self.validation, self.test))
        return float(max(self.largest_inputs.max(), *held_out))

    @cached_property
    def largest_inputs(self) -> Vector:
        """The largest size of each input in the training set."""
        is_all = self.train.X.shape == self.data.X.shape and np.may_share_memory(self.train.X, self.data.X)
        return self.data.largest_values if is_all else largest_sizes(self.train.X)

    def points(self, rows: Indices) -> Matrix:
        """These rows of the dataset, in the user's own units, with any gaps filled."""
        return self.filled(_select(self.data, rows, self.preparation.features))

    def filled(self, points: Floats) -> Floats:
        return _filled(points, self.fill)

    def values(self, rows: Indices, column: int) -> Floats:
        """One column of the dataset, which must be among the features, with any gaps filled."""
        fill = None if self.fill is None else self.fill[self.preparation.features.index(column)]
        return _filled(self.data.X[rows, column].astype(np.float64, copy=False), fill)

    def inputs(self, points: Floats) -> Matrix:
        """Points in the user's own units, as the model receives them."""
        return _scaled(frozen(mapped(points, self.terms), np.float64), self.scaling)


def sample_rows_for(weights: int) -> int:
    """Fewer for a model so large that scoring them would hold a frame up.

    >>> sample_rows_for(65), sample_rows_for(440_000), sample_rows_for(10**8)
    (2000, 500, 250)
    """
    return next((rows for rows in (SAMPLE_ROWS, 1000, 500) if rows * weights <= SAMPLE_WORK), 250)


def prepare_afresh(data: Dataset, preparation: Preparation) -> Problem:
    features = preparation.features
    if not features or len(set(features) & set(range(len(data.features)))) < len(features):
        raise InputError(_("Choose at least one feature, and each only once."))
    notes: list[str] = []
    labels, rows = preparation.task.labels(data, notes)
    rows = _usable_rows(data, rows, features, notes)
    division = divide(rows, data.is_test, preparation.task.strata(labels), preparation.plan, notes)
    train_rows = division.train
    fill = _fill_values(data, train_rows, preparation.features) if data.fills_gaps else None
    train_points = _unscaled_inputs(data, train_rows, preparation, fill)
    if count := len(preparation.terms):
        message = ngettext(
            "{count:,} further input is made from the features.",
            "{count:,} further inputs are made from the features.",
            count,
        )
        notes.append(Routine(message.format(count=count)))
    scaling = None
    if preparation.scale == "unit" and len(train_rows):
        scaling = Scaling.to_unit(train_points)
        notes.append(Routine(_("The model's inputs are scaled, all alike, to lie from 0 to 1.")))
    elif preparation.scale == "standard" and len(train_rows):
        scaling = Scaling.of(train_points)
        notes.append(Routine(_("The model's inputs are scaled to mean 0 and deviation 1.")))
    elif preparation.single_precision and (moved := resolving(train_points)):
        scaling = Scaling(*moved)
        notes.append(_("Features whose values lie too close for a tree to tell apart are spread out first."))

    def part(rows: Indices, points: Floats) -> Part:
        return Part(_scaled(points, scaling), labels[rows], rows, preparation.sample_rows)

    held = division.validation, division.test
    train = part(train_rows, train_points)
    validation, test = (part(rows, _unscaled_inputs(data, rows, preparation, fill)) for rows in held)
    folds, trainable = division.folds, division.trainable
    return Problem(data, preparation, train, validation, test, folds, trainable, scaling, tuple(notes), fill)


_in_use: WeakValueDictionary[tuple[Dataset, Preparation], Problem] = WeakValueDictionary()


@lru_cache(maxsize=2)
def prepare(data: Dataset, preparation: Preparation) -> Problem:
    if (problem := _in_use.get((data, preparation))) is None:
        if data.X.size > MOST_IDLE_CELLS:  # those that nothing uses make room first
            prepare.cache_clear()
        problem = _in_use[data, preparation] = prepare_afresh(data, preparation)
    return problem


def forget_prepared() -> None:
    prepare.cache_clear()
    _in_use.clear()


def _select(data: Dataset, rows: Indices, columns: tuple[int, ...]) -> Matrix:
    X = rows_of(data.X, rows)
    return np.asarray(X if columns == tuple(range(X.shape[1])) else X.take(columns, axis=1), np.float64)


def _unscaled_inputs(data: Dataset, rows: Indices, preparation: Preparation, fill: Vector | None) -> Matrix:
    if len(rows) * len(preparation.terms) > MOST_MAPPED_VALUES:
        raise InputError(
            _("That is too many inputs for so many rows. Choose a lower degree or fewer features.")
        )
    inputs = mapped(_filled(_select(data, rows, preparation.features), fill), preparation.terms)
    if preparation.terms and np.abs(inputs).max(initial=0.0) > LARGEST_VALUE:
        raise InputError(
            _("A product of the features is beyond ±{limit:g}. Choose a lower degree.").format(
                limit=LARGEST_VALUE
            )
        )
    return inputs


def _scaled(points: Floats, scaling: Scaling | None) -> Matrix:
    """In place, unless the points are read-only, as a dataset's are: they may fill much of the memory."""
    if scaling:
        points = np.subtract(points, scaling.mean, out=points if points.flags.writeable else None)
        points /= scaling.std
    return frozen(points, np.float64)


def _usable_rows(data: Dataset, rows: Indices, features: tuple[int, ...], notes: list[str]) -> Indices:
    if not np.isnan(data.X.sum()):
        return rows
    missing = np.isnan(_select(data, rows, features)).any(axis=1)
    if not (count := int(missing.sum())):
        return rows
    if data.fills_gaps:
        notes.append(_("A gap takes the training rows' mean, or their commonest value for text."))
        return rows
    message = ngettext(
        "{count:,} row with a missing value is left out.",
        "{count:,} rows with a missing value are left out.",
        count,
    )
    notes.append(message.format(count=count))
    return rows[~missing]


def _fill_values(data: Dataset, train_rows: Indices, features: tuple[int, ...]) -> Vector:
    """Of equally common texts, the first. A feature that no training row has is filled with 0."""
    fill = data.means(train_rows)
    for group in map(list, data.one_hot):
        fill[group] = np.arange(len(group)) == fill[group].argmax()
    return frozen(fill[list(features)], np.float64)


def _filled(points: Floats, fill: Floats | None) -> Floats:
    return points if fill is None else np.where(np.isnan(points), fill, points)
