"""Makes a dataset of a table, or says why none can be made."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neuronscope.engine.arrays import Floats, Indices, Mask
from neuronscope.engine.data.dataset import LARGEST_VALUE, Dataset
from neuronscope.engine.data.tables import limits, notes
from neuronscope.engine.data.tables.cells import Kind, kind_of
from neuronscope.engine.data.tables.classes import (
    MAX_CLASSES,
    Levels,
    count_levels,
    is_measurement,
    levels_of,
    with_second_class,
)
from neuronscope.engine.data.tables.phrases import shortened, uncomputed
from neuronscope.engine.data.tables.roles import Roles, Unfit, unfit
from neuronscope.engine.data.tables.table import Column, Table
from neuronscope.engine.data.tables.targets import REGRESSION, split_levels
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _

_BLOCK_CELLS = 2**16


@dataclass(frozen=True, eq=False)
class Reading:
    dataset: Dataset
    notes: tuple[str, ...]
    # What a gap in a feature does, “drop” or “fill”; None if there are no gaps.
    missing: str | None
    # The reason for each unused column, by its number; None if it was only not chosen.
    left_out: dict[int, Unfit | None]
    # For each row of the table, whether it is a row of the dataset.
    labelled: Mask


def to_dataset(table: Table, roles: Roles, missing: str | None = None) -> Reading:
    """Unless `missing` says, rows with gaps are dropped where few are lost, and otherwise filled."""
    labels, features = ([*map(table.column, numbers)] for numbers in (roles.labels, roles.features))
    _check_roles(table, roles, labels, features)
    label, classes = labels[0], _classes(labels[0], roles)
    one_hot = {column: levels_of(column) for column in features if not column.numeric}
    names: list[str] = []
    groups = []
    for column in features:
        if column.numeric:
            names.append(column.name)
        else:
            groups.append(tuple(range(len(names), len(names) + len(one_hot[column].names))))
            names += [f"{column.name}={name}" for name in one_hot[column].names]
    limits.check_shape(len(table), len(names))
    labelled = reduce(np.logical_and, (~column.missing for column in labels))
    gappy = [column for column in features if (column.missing & labelled).any()]
    complete = reduce(np.logical_and, (~column.missing for column in gappy), labelled)
    if not gappy:
        missing = None
    elif missing is None:
        codes = classes.codes if classes else np.zeros(len(table), np.int64)
        missing = "fill" if _dropping_costs_much(codes[labelled], complete[labelled]) else "drop"
    X, fills = table.matrix, missing == "fill"
    if X is None or features != list(table.columns[: X.shape[1]]) or not labelled.all():
        X = _matrix(features, one_hot, labelled, len(names))
    y, class_names = _labels(labels, classes, labelled)
    targets = () if classes else tuple(column.name for column in labels)
    title = ", ".join(column.name for column in labels)
    is_test = (np.arange(len(table)) >= len(table) - table.test_rows)[labelled] if table.test_rows else None
    how: dict[str, Any] = {"one_hot": tuple(groups), "text_columns": tuple(column.name for column in one_hot)}
    how |= {"fills_gaps": fills, "targets": targets, "test_file": table.test_file, "is_test": is_test}
    try:
        dataset = Dataset(table.name, tuple(names), class_names, X, y, title, **how)
    except InputError as error:
        raise _too_large(table, [*features, *labels]) or error from None
    used = {*labels, *features}
    left_out = {column.number: unfit(column, table, label) for column in table.columns if column not in used}
    said = (
        *table.notes,
        *(notes.about_label(dataset, label, classes) if classes else notes.about_targets(labels)),
        *notes.about_other_tasks(label, roles),
        *notes.about_guess(table, roles),
        *notes.about_columns(table, label, left_out, one_hot),
        *notes.about_rows(table.lines[~labelled], table.lines[labelled & ~complete], gappy, fills=fills),
        *notes.about_leaks(features, label),
    )
    return Reading(dataset, said, missing, left_out, labelled)


def _classes(label: Column, roles: Roles) -> Levels | None:
    if roles.task == REGRESSION:
        return None
    return levels_of(label) if roles.split_at is None else split_levels(label, roles.split_at)


def _labels(
    labels: Sequence[Column], classes: Levels | None, kept: Mask
) -> tuple[NDArray[Any], tuple[str, ...]]:
    """A dataset's y, and its classes."""
    if classes is None:
        return np.column_stack([column.values[kept] for column in labels]), ()
    y = classes.codes if kept.all() else classes.codes[kept]
    if len(classes.names) > 1:
        return y, classes.names
    names = with_second_class(classes.names[0])
    return y + names.index(classes.names[0]), names


def _dropping_costs_much(classes: Indices, complete: Mask) -> bool:
    """Whether it would take a whole class, or over a third of the rows."""
    lost_class = len(np.unique(classes[complete])) < len(np.unique(classes))
    return lost_class or 3 * int(np.count_nonzero(~complete)) > len(complete)


def _check_roles(table: Table, roles: Roles, labels: Sequence[Column], features: Sequence[Column]) -> None:
    if len(table.columns) == 1:
        raise InputError(
            _(
                "Only one column was found, but training needs a feature and a label. "
                "If there are more, say what divides them with --delimiter."
            )
        )
    for column in (*labels, *features):
        if column.missing.all():
            if column.number in table.uncomputed:
                raise InputError(uncomputed(f"“{column.title}”"))
            message = _("Column “{column}” is empty. Choose others with --label and --features.")
            raise InputError(message.format(column=column.title))
    for label in labels:
        _check_label(label, roles)
        if label in features:
            message = _(
                "Column “{column}” cannot be both the label and a feature. Change --label or --features."
            )
            raise InputError(message.format(column=label.title))
    if not features:
        _check_not_lumped(table)
        raise InputError(
            _(
                "No column of numbers is left to be a feature. Choose columns with --features, "
                "or check --delimiter and --decimal."
            )
        )
    for column in features:
        if not column.numeric and count_levels(column) > limits.MAX_COLUMNS:
            message = _(
                "As one-hot features, “{column}” would pass the limit of {limit:,} columns. "
                "Leave it out of --features."
            )
            raise InputError(message.format(column=column.title, limit=limits.MAX_COLUMNS))


def _check_label(label: Column, roles: Roles) -> None:
    if roles.more_labels and roles.task != REGRESSION:
        message = _("Only regression takes several labels. Choose one with --label.")
    elif roles.task == REGRESSION or roles.split_at is not None:
        if label.numeric:
            return
        message = _("Column “{column}” holds text, not numbers. Change --label or --task.")
    elif not is_measurement(label):
        return
    elif label.numeric:
        message = _(
            "Column “{column}” holds measurements, not classes. Predict it as a number with --model linear, "
            "make two classes of it with --split-at, or choose another column with --label."
        )
    else:
        message = _(
            "Column “{column}” has too many different values to be the label. Classes repeat, and there may "
            "be up to {most}. Choose another column with --label."
        )
    raise InputError(message.format(column=label.title, most=MAX_CLASSES))


def _check_not_lumped(table: Table) -> None:
    for cell in table.head(1)[0]:
        parts = cell.split()
        if len(parts) > 1 and all(kind_of(part) is Kind.NUMBER for part in parts):
            message = _(
                "Line {line} has several numbers in one cell: “{value}”. Divide all columns in the same way, "
                "with no quotes around them, or choose the delimiter with --delimiter."
            )
            raise InputError(message.format(line=table.lines[0], value=shortened(cell)))


def _too_large(table: Table, features: Sequence[Column]) -> InputError | None:
    for column in features:
        for row in np.flatnonzero(np.abs(column.values) > LARGEST_VALUE)[:1]:
            message = _(
                "Line {line} has {value} in column “{column}”, but values must lie within ±{limit:g}."
            )
            where = {"line": table.lines[row], "column": column.title}
            return InputError(message.format(value=column.text(row), limit=LARGEST_VALUE, **where))
    return None


def _matrix(features: Sequence[Column], one_hot: dict[Column, Levels], kept: Mask, width: int) -> Floats:
    X = np.empty((np.count_nonzero(kept), width))
    # A block at a time, so that turning columns into rows stays in the processor's cache.
    step, done = max(256, _BLOCK_CELLS // width), 0
    for start in range(0, len(kept), step):
        rows = slice(start, start + step)
        parts = [
            column.values[None, rows] if column.numeric else _indicators(one_hot[column], rows)
            for column in features
        ]
        block = np.concatenate(parts).T
        block = block if kept[rows].all() else block[kept[rows]]
        X[done : done + len(block)] = block
        done += len(block)
    return X


def _indicators(levels: Levels, rows: slice) -> Floats:
    codes = levels.codes[rows]
    return np.where(codes < 0, np.nan, np.arange(len(levels.names))[:, None] == codes)
