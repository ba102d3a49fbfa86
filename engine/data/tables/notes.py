"""Says everything that was done to a table to make a dataset of it."""

from collections.abc import Iterator, Sequence

import numpy as np

from neuronscope.engine.arrays import Indices
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.data.tables.cells import Kind, kind_of, number_text
from neuronscope.engine.data.tables.classes import Levels
from neuronscope.engine.data.tables.phrases import listed, shortened
from neuronscope.engine.data.tables.roles import Roles, Unfit, repeats
from neuronscope.engine.data.tables.table import Column, Table
from neuronscope.engine.data.tables.targets import REGRESSION, Holds, even_split, holds
from neuronscope.engine.i18n import N_, _, ngettext
from neuronscope.engine.notation import Routine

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


def about_label(dataset: Dataset, label: Column, classes: Levels) -> Iterator[str]:
    counts = [
        f"{name} ({count:,})" for name, count in zip(dataset.classes, dataset.class_counts, strict=True)
    ]
    if label.named:
        message = _("The label is “{column}” (column {number}), with the classes {classes}.")
    else:
        message = _("The label is column {number}, with the classes {classes}.")
    yield Routine(message.format(column=label.title, number=label.number, classes=listed(counts)))
    if len(classes.names) == 1:
        yield _("Every row is of the class “{name}”, so the other class is empty.").format(
            name=classes.names[0]
        )
    if classes.merged:
        message = _("Labels that differ only in letter case, spacing or a full stop are one class: {labels}.")
        yield message.format(labels=listed(classes.merged))


def about_targets(labels: Sequence[Column]) -> Iterator[str]:
    for label in labels:
        low, high = (number_text(find(label.values)) for find in (np.nanmin, np.nanmax))
        if low == high:
            message = _("The label is “{column}”, which is {low} in every row.")
        elif label.named:
            message = _("The label is “{column}” (column {number}), with numbers from {low} to {high}.")
        else:
            message = _("The label is column {number}, with numbers from {low} to {high}.")
        yield Routine(message.format(column=label.title, number=label.number, low=low, high=high))


def about_other_tasks(label: Column, roles: Roles) -> Iterator[str]:
    """What else a label of numbers could be taken for."""
    held = holds(label)
    if held is Holds.CLASSES or roles.more_labels or roles.split_at is not None or len(label.distinct) < 2:
        return
    if held is Holds.MEASUREMENTS:
        message = _(
            "“{column}” holds measurements, so this is regression. For two classes, use --split-at {value}."
        )
    elif roles.task == REGRESSION:
        message = _(
            "“{column}” is taken as a number to predict, but could also be classes. "
            "Use --task classification for a class for each value, or --split-at {value} for two."
        )
    else:
        message = _(
            "Each value of “{column}” is taken as a class of its own, in no order. "
            "Use --task regression to predict it as a number, or --split-at {value} for two classes."
        )
    text = message.format(column=label.title, value=number_text(even_split(label)))
    yield text if not roles.task_given and held in (Holds.GRADES, Holds.NUMBERS) else Routine(text)


def about_guess(table: Table, roles: Roles) -> Iterator[str]:
    if roles.candidates:
        message = _("That label is a guess. It could also be: {columns}. Choose with --label.")
        yield message.format(columns=_titles([table.column(number) for number in roles.candidates]))
    elif roles.guessed and roles.task == REGRESSION:
        yield _("That label is a guess. Choose another with --label.")
    elif roles.guessed:
        yield _("That label is a guess: no other column seems to hold classes.")


def _titles(columns: Sequence[Column]) -> str:
    return listed([column.title for column in columns])


def about_columns(
    table: Table, label: Column, left_out: dict[int, Unfit | None], one_hot: dict[Column, Levels]
) -> Iterator[str]:
    for kind, message in _LEFT_OUT.items():
        if columns := [table.column(number) for number, reason in left_out.items() if reason is kind]:
            text = _(message).format(columns=_titles(columns))
            yield text if kind else Routine(text)
    for column in table.columns:
        if not column.numeric and column is not label and (row := _word_among_numbers(column)) is not None:
            message = _(
                "Column “{column}” counts as text because of values such as “{value}” on line {line}."
            )
            yield message.format(
                column=column.title, value=shortened(column.text(row)), line=table.lines[row]
            )
    for column, levels in one_hot.items():
        message = _("The text column “{column}” becomes a 0/1 feature for each of: {values}.")
        yield message.format(column=column.title, values=listed(levels.names))


def _word_among_numbers(column: Column) -> int | None:
    """The first row with a word, in a text column that a reader would take for numbers."""
    kinds = [kind_of(text) for text in column.categories[:1000]]
    if 2 * kinds.count(Kind.NUMBER) < len(kinds):
        return None
    words = (code for code, text in enumerate(column.categories) if kind_of(text) is Kind.WORD)
    word = next(words, None)
    return None if word is None else int(np.argmax(column.codes == word))


def about_rows(unlabelled: Indices, lines: Indices, gappy: Sequence[Column], *, fills: bool) -> Iterator[str]:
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


def about_leaks(features: Sequence[Column], label: Column) -> Iterator[str]:
    for column in features:
        if repeats(column, label):
            message = _(
                "The feature “{column}” only repeats the label, so a model can copy the answer from it. "
                "Leave it out with --features."
            )
            yield message.format(column=column.title)
