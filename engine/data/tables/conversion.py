"""Makes a dataset of a table, and says everything that was done to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from neuronscope.engine.arrays import Floats, Indices, Mask
from neuronscope.engine.data.dataset import LARGEST_VALUE, Dataset
from neuronscope.engine.data.tables import limits
from neuronscope.engine.data.tables.cells import Kind, kind_of
from neuronscope.engine.data.tables.classes import (
    Levels,
    count_levels,
    is_measurement,
    levels_of,
    with_second_class,
)
from neuronscope.engine.data.tables.phrases import listed, shortened, uncomputed
from neuronscope.engine.data.tables.roles import Roles, Unfit, repeats, unfit
from neuronscope.engine.data.tables.table import Column, Table
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _, ngettext
from neuronscope.engine.notation import column_title

MISSING_CHOICES = ("drop", "fill")
_LEFT_OUT = {
    Unfit.EMPTY: N_("Left out as empty: {columns}."),
    Unfit.IGNORED: N_("Left out because the file marks them so: {columns}."),
    Unfit.ROW_ID: N_("Left out as row ids: {columns}."),
    Unfit.RESULT: N_("Left out as the results of an earlier run: {columns}."),
    Unfit.LABEL_COPY: N_("Left out as a copy of the label: {columns}. --features can bring it back."),
    Unfit.TEXT: N_("Left out as text: {columns}. With --features all, text becomes one-hot features."),
    Unfit.FREE_TEXT: N_("Left out as text with too many different values: {columns}."),
    Unfit.MOSTLY_MISSING: N_("Left out because most values are missing: {columns}."),
    None: N_("Left out because they were not chosen: {columns}."),
}
_BLOCK_CELLS = 2**16
_MOST_GRADES = 10


@dataclass(frozen=True, eq=False)
class Reading:
    dataset: Dataset
    notes: tuple[str, ...]
    # What a gap in a feature does, of MISSING_CHOICES; None if there are no gaps.
    missing: str | None
    # For each row of the table, whether it has a label and is not dropped for a gap.
    kept: Mask
    # The reason for each unused column, by its number; None if it was only not chosen.
    left_out: dict[int, Unfit | None]


def to_dataset(table: Table, roles: Roles, missing: str | None = None) -> Reading:
    """Unless `missing` says, rows with gaps are dropped where few are lost, and otherwise filled."""
    label, features = table.column(roles.label), [table.column(number) for number in roles.features]
    _check_roles(table, label, features)
    classes = levels_of(label)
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
    labelled = ~label.missing
    gappy = [column for column in features if (column.missing & labelled).any()]
    complete = reduce(np.logical_and, (~column.missing for column in gappy), labelled)
    if not gappy:
        missing = None
    elif missing is None:
        missing = "fill" if _dropping_costs_much(classes.codes[labelled], complete[labelled]) else "drop"
    X, y, class_names = (
        _matrix(features, one_hot, labelled, len(names)),
        classes.codes if labelled.all() else classes.codes[labelled],
        classes.names,
    )
    if len(class_names) == 1:
        class_names = with_second_class(classes.names[0])
        y = y + class_names.index(classes.names[0])
    fills = missing == "fill"
    try:
        dataset = Dataset(table.name, tuple(names), class_names, X, y, label.name, fills, tuple(groups))
    except InputError as error:
        raise _too_large(table, features) or error from None
    used = {label, *features}
    left_out = {column.number: unfit(column, table, label) for column in table.columns if column not in used}
    notes = (
        *table.notes,
        *_label_notes(dataset, label, classes),
        *_guess_notes(table, roles),
        *_column_notes(table, label, left_out, one_hot),
        *_row_notes(table.lines[~labelled], table.lines[labelled & ~complete], gappy, fills=fills),
        *_leak_notes(features, label),
    )
    return Reading(dataset, notes, missing, labelled if fills else complete, left_out)


def _dropping_costs_much(classes: Indices, complete: Mask) -> bool:
    """Whether it would take a whole class, or over a third of the rows."""
    lost_class = len(np.unique(classes[complete])) < len(np.unique(classes))
    return lost_class or 3 * int(np.count_nonzero(~complete)) > len(complete)


def _check_roles(table: Table, label: Column, features: Sequence[Column]) -> None:
    if len(table.columns) == 1:
        raise InputError(
            _(
                "Only one column was found, but training needs a feature and a label. "
                "If there are more, say what divides them with --delimiter."
            )
        )
    for column in (label, *features):
        if column.missing.all():
            if column.number in table.uncomputed:
                raise InputError(uncomputed(f"“{column_title(column.name)}”"))
            message = _("Column “{column}” is empty. Choose others with --label and --features.")
            raise InputError(message.format(column=column_title(column.name)))
    if is_measurement(label):
        if label.numeric:
            message = _(
                "Column “{column}” holds measurements, not classes, so it cannot be the label. "
                "Choose a column of classes with --label."
            )
        else:
            message = _(
                "Column “{column}” has too many different values to be the label. "
                "Choose a column of classes with --label."
            )
        raise InputError(message.format(column=column_title(label.name)))
    if label in features:
        message = _("Column “{column}” cannot be both the label and a feature. Change --label or --features.")
        raise InputError(message.format(column=column_title(label.name)))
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
            raise InputError(message.format(column=column_title(column.name), limit=limits.MAX_COLUMNS))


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
            where = {"line": table.lines[row], "column": column_title(column.name)}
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


def _label_notes(dataset: Dataset, label: Column, classes: Levels) -> Iterator[str]:
    counts = [
        f"{name} ({count:,})" for name, count in zip(dataset.classes, dataset.class_counts, strict=True)
    ]
    if label.named:
        message = _("The label is “{column}” (column {number}), with the classes {classes}.")
    else:
        message = _("The label is column {number}, with the classes {classes}.")
    yield message.format(column=column_title(label.name), number=label.number, classes=listed(counts))
    if label.numeric and len(classes.names) > _MOST_GRADES:
        message = _(
            "“{column}” looks like a number to predict, but only classes can be learned here: "
            "each of its {count} values counts as a class of its own, in no order."
        )
        yield message.format(column=column_title(label.name), count=len(classes.names))
    if len(classes.names) == 1:
        yield _("Every row is of the class “{name}”, so the other class is empty.").format(
            name=classes.names[0]
        )
    if classes.merged:
        message = _("Labels that differ only in letter case, spacing or a full stop are one class: {labels}.")
        yield message.format(labels=listed(classes.merged))


def _guess_notes(table: Table, roles: Roles) -> Iterator[str]:
    if roles.candidates:
        message = _("That label is a guess. It could also be: {columns}. Choose with --label.")
        yield message.format(columns=_titles([table.column(number) for number in roles.candidates]))
    elif roles.guessed:
        yield _("That label is a guess: no other column seems to hold classes.")


def _titles(columns: Sequence[Column]) -> str:
    return listed([column_title(column.name) for column in columns])


def _column_notes(
    table: Table, label: Column, left_out: dict[int, Unfit | None], one_hot: dict[Column, Levels]
) -> Iterator[str]:
    for kind, message in _LEFT_OUT.items():
        if columns := [table.column(number) for number, reason in left_out.items() if reason is kind]:
            yield _(message).format(columns=_titles(columns))
    for column in table.columns:
        if not column.numeric and column is not label and (row := _word_among_numbers(column)) is not None:
            message = _(
                "Column “{column}” counts as text because of values such as “{value}” on line {line}."
            )
            yield message.format(
                column=column_title(column.name), value=shortened(column.text(row)), line=table.lines[row]
            )
    for column, levels in one_hot.items():
        message = _("The text column “{column}” becomes a 0/1 feature for each of: {values}.")
        yield message.format(column=column_title(column.name), values=listed(levels.names))


def _word_among_numbers(column: Column) -> int | None:
    """The first row with a word, in a text column that a reader would take for numbers."""
    kinds = [kind_of(text) for text in column.categories[:1000]]
    if 2 * kinds.count(Kind.NUMBER) < len(kinds):
        return None
    words = (code for code, text in enumerate(column.categories) if kind_of(text) is Kind.WORD)
    word = next(words, None)
    return None if word is None else int(np.argmax(column.codes == word))


def _row_notes(unlabelled: Indices, lines: Indices, gappy: Sequence[Column], *, fills: bool) -> Iterator[str]:
    if len(unlabelled):
        message = ngettext(
            "{count:,} row has no label and is dropped: line {lines}.",
            "{count:,} rows have no label and are dropped: lines {lines}.",
            len(unlabelled),
        )
        yield message.format(count=len(unlabelled), lines=listed(unlabelled))
    if not gappy:
        return
    if fills:
        message = ngettext(
            "{count:,} row is kept, with its gaps in {columns} filled: line {lines}.",
            "{count:,} rows are kept, with their gaps in {columns} filled: lines {lines}.",
            len(lines),
        )
    else:
        message = ngettext(
            "{count:,} row is dropped for a missing value in {columns}: line {lines}.",
            "{count:,} rows are dropped for a missing value in {columns}: lines {lines}.",
            len(lines),
        )
    said = message.format(count=len(lines), columns=_titles(gappy), lines=listed(lines))
    yield said + " " + _("--missing changes that.")


def _leak_notes(features: Sequence[Column], label: Column) -> Iterator[str]:
    for column in features:
        if repeats(column, label):
            message = _(
                "The feature “{column}” only repeats the label, so a model can copy the answer from it. "
                "Leave it out with --features."
            )
            yield message.format(column=column_title(column.name))
