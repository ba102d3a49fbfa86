"""Which rows are trained on, which choose between models, and which are kept for the final test."""

import math
import warnings
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Indices, Mask
from neuronscope.engine.data.task import Labels
from neuronscope.engine.i18n import _, ngettext
from neuronscope.engine.notation import Routine


class Plan(NamedTuple):
    """The settings of these names."""

    test_size: float = 0.0
    validation_size: float = 0.0
    folds: int = 0
    fold: int | None = None
    train_rows: int | None = None
    stratify: bool = True
    seed: int = 0

    @property
    def splits(self) -> bool:
        return bool(self.test_size or self.validation_size or self.folds)


class Division(NamedTuple):
    """Rows of the dataset."""

    train: Indices
    validation: Indices
    test: Indices
    folds: tuple[Indices, ...]  # what each holds out
    trainable: int  # rows, before a fold or a limit takes any


def divide(
    rows: Indices, is_test: Mask | None, strata: Labels | None, plan: Plan, notes: list[str]
) -> Division:
    """`is_test` marks a test file's rows in the dataset. Every part keeps the proportions of `strata`."""
    strata = strata if plan.stratify else None
    if is_test is None:
        train, test = _split(rows, math.ceil(plan.test_size * len(rows)), strata, plan.seed)
    else:
        test = rows[is_test[rows]]
        train = rows = rows[~is_test[rows]]
    if count := len(test):
        text = ngettext(
            "{count:,} row is held out for testing.", "{count:,} rows are held out for testing.", count
        )
        notes.append(Routine(text.format(count=count)))
    elif is_test is not None:
        notes.append(_("No row of the test file is left with these classes and features."))
    elif plan.test_size and len(rows):
        too_few = _("Nothing is held out: there are too few rows to split.")
        notes.append(too_few if strata is None else _("Nothing is held out: a class is too small to split."))
    train, validation = _split(train, math.ceil(plan.validation_size * len(rows)), strata, plan.seed)
    trainable = len(train)
    folds = _folds(train, strata, plan, notes) if plan.folds else ()
    if folds and plan.fold:
        validation = folds[plan.fold - 1]
        train = train[~np.isin(train, validation)]
    if count := len(validation):
        text = ngettext(
            "{count:,} row is held out for validation.", "{count:,} rows are held out for validation.", count
        )
        notes.append(Routine(text.format(count=count)))
    elif plan.validation_size and len(rows):
        notes.append(_("There are no validation rows: too few rows are left to split."))
    if plan.train_rows and plan.train_rows < len(train):
        text = _("Of {rows:,} training rows, a random {count:,} are used.")
        notes.append(Routine(text.format(rows=len(train), count=plan.train_rows)))
        train = train[np.sort(np.random.RandomState(plan.seed).permutation(len(train))[: plan.train_rows])]
    return Division(train, validation, test, folds, trainable)


def _split(rows: Indices, count: int, strata: Labels | None, seed: int) -> tuple[Indices, Indices]:
    """The rows that stay, and `count` that are held out; or none, if they cannot be."""
    if not 0 < count < len(rows):
        return rows, rows[:0]
    from sklearn.model_selection import train_test_split

    try:
        kept, held = train_test_split(
            rows, test_size=count, stratify=None if strata is None else strata[rows], random_state=seed
        )
    except ValueError:
        return rows, rows[:0]
    return kept, held


def _folds(rows: Indices, strata: Labels | None, plan: Plan, notes: list[str]) -> tuple[Indices, ...]:
    if len(rows) < plan.folds:
        notes.append(_("There are too few training rows for {count:,} folds.").format(count=plan.folds))
        return ()
    y = None if strata is None else strata[rows]
    if y is not None and np.bincount(y).max() < plan.folds:
        notes.append(_("The folds are not stratified: no class has a row for each."))
        y = None
    classes = b"" if y is None else y.astype(np.int64).tobytes()
    folds = tuple(rows[held] for held in _places(len(rows), classes, plan.folds, plan.seed))
    notes.append(Routine(_("The training rows form {count:,} folds.").format(count=plan.folds)))
    if y is not None and np.unique(y, return_counts=True)[1].min() < plan.folds:
        notes.append(_("A class is too small to have a row in each fold."))
    return folds


@lru_cache(maxsize=1)  # each fold's run asks again, and a split reads every row once for each fold
def _places(rows: int, classes: bytes, folds: int, seed: int) -> list[Indices]:
    from sklearn.model_selection import KFold, StratifiedKFold

    splitter = (StratifiedKFold if classes else KFold)(folds, shuffle=True, random_state=seed)
    y = np.frombuffer(classes, np.int64) if classes else None
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return [held for _kept, held in splitter.split(np.arange(rows), y)]
