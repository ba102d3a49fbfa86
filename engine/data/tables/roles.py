"""Which columns are features, beside the label."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from neuronscope.engine.data.tables.classes import count_levels, is_measurement, levels_of
from neuronscope.engine.data.tables.ids import FEWEST_ROWS, is_row_id
from neuronscope.engine.data.tables.label import guess_label
from neuronscope.engine.data.tables.table import Column, Table
from neuronscope.engine.data.tables.targets import CLASSIFICATION, REGRESSION, holds

# As a choice of features: text columns too.
ALL_FEATURES = ("all",)
# What an export of the points adds after the label.
_RESULTS = ("set", "z", "output", "loss")
_FEW_CATEGORIES = 20


@dataclass(frozen=True)
class Roles:
    """Columns by their numbers from 1. A text column among the features becomes one-hot."""

    label: int
    features: tuple[int, ...]
    guessed: bool = field(default=False, compare=False)
    # Where the label is only a guess: the other columns that could be it, the likeliest first.
    candidates: tuple[int, ...] = field(default=(), compare=False)
    task: str = CLASSIFICATION
    more_labels: tuple[int, ...] = ()  # further targets of a regression
    split_at: float | None = None  # makes two classes of a number: below it, and from it up
    task_given: bool = field(default=False, compare=False)

    @property
    def labels(self) -> tuple[int, ...]:
        return self.label, *self.more_labels


class Unfit(Enum):
    """Why a column is no feature unless it is asked for."""

    EMPTY = auto()
    IGNORED = auto()
    ROW_ID = auto()
    RESULT = auto()
    LABEL_COPY = auto()
    MOSTLY_MISSING = auto()
    FREE_TEXT = auto()
    TEXT = auto()


def guess_roles(
    table: Table,
    label: str | Sequence[str] | None = None,
    features: Sequence[str] | None = None,
    task: str | None = None,
) -> Roles:
    """A guess is always made, so that a preview can show it; `to_dataset` says if it cannot be used."""
    every = tuple(features or ()) == ALL_FEATURES and all(column.name != "all" for column in table.columns)
    chosen = None if features is None or every else list(dict.fromkeys(map(table.column, features)))
    results = _results(table)
    more: list[Column] = []
    if label is not None:
        target, *more = dict.fromkeys(map(table.column, [label] if isinstance(label, str) else label))
        rivals = None
    elif results:
        target, rivals = table.columns[table.columns.index(results[0]) - 1], None
    else:
        target, rivals = guess_label(table, [*results, *(chosen or [])], task)
    if chosen is None:
        chosen = _guess_features(table, target, more, with_text=every)
    numbers, candidates = (tuple(column.number for column in each) for each in (chosen, rivals or ()))
    found = task or (REGRESSION if more else holds(target).task)
    further = tuple(each.number for each in more)
    return Roles(
        target.number, numbers, rivals is not None, candidates, found, further, task_given=bool(task)
    )


def unfit(column: Column, table: Table, label: Column) -> Unfit | None:
    missing = int(column.missing.sum())
    if missing == len(table):
        return Unfit.EMPTY
    if column.number in table.ignored:
        return Unfit.IGNORED
    if is_row_id(column, table):
        return Unfit.ROW_ID
    if column in _results(table):
        return Unfit.RESULT
    # In a truth table, a column may match the label by chance.
    if len(table) >= FEWEST_ROWS and repeats(column, label):
        return Unfit.LABEL_COPY
    if 2 * missing > len(table):
        return Unfit.MOSTLY_MISSING
    if column.numeric:
        return None
    return Unfit.FREE_TEXT if is_measurement(column) or 2 < count_levels(column) == len(table) else Unfit.TEXT


def repeats(column: Column, label: Column) -> bool:
    """Whether the column's values and the label's match one to one."""
    # The first rows clear nearly every column.
    early = column.values[:1000] if column.numeric else column.codes[:1000]
    known = label.values[:1000] if label.numeric else label.codes[:1000]
    present = ~column.missing[:1000] & ~label.missing[:1000]
    if column.numeric and not _decides(known[present], early[present]):
        return False
    if count_levels(column) != count_levels(label) or is_measurement(label):
        return False
    present = ~column.missing & ~label.missing
    values, classes = (levels_of(each).codes[present] for each in (column, label))
    matched = _decides(classes, values) and _decides(values, classes)
    return matched and 2 <= len(np.unique(classes)) <= len(classes) // 2


def _decides(causes: np.ndarray, effects: np.ndarray) -> bool:
    """Whether rows that agree in the first also agree in the second."""
    _found, first, inverse = np.unique(causes, return_index=True, return_inverse=True)
    return bool((effects == effects[first][inverse]).all())


def _results(table: Table) -> tuple[Column, ...]:
    """The model's own answers, in a table that this program wrote. Columns may have been added since."""
    last = table.columns[2:][-10:]
    # A name that was already taken has its column's number added.
    names = tuple(column.name.partition(" (")[0] for column in last)
    for wanted in (_RESULTS, _RESULTS[1:]):
        for start in range(len(names)):
            if names[start : start + len(wanted)] == wanted:
                return last[start : start + len(wanted)]
    return ()


def _guess_features(table: Table, label: Column, more: list[Column], *, with_text: bool) -> list[Column]:
    reasons = {
        column: unfit(column, table, label) for column in table.columns if column not in (label, *more)
    }
    wanted = (None, Unfit.TEXT) if with_text else (None,)
    if fit := [column for column, reason in reasons.items() if reason in wanted]:
        return fit
    # Without any measurement, the table is one of categories; and a lone column is all that there is.
    return [
        column
        for column, reason in reasons.items()
        if reason in (Unfit.TEXT, Unfit.MOSTLY_MISSING)
        and (column.numeric or count_levels(column) <= min(_FEW_CATEGORIES, len(table) - 1))
    ] or [column for column, reason in reasons.items() if reason is Unfit.LABEL_COPY]
