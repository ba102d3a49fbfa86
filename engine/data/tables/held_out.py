"""A second table as the test rows of a dataset. Columns, classes and texts are matched by name."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from neuronscope.engine.arrays import Floats, Matrix
from neuronscope.engine.data.dataset import REST, Dataset
from neuronscope.engine.data.tables import limits
from neuronscope.engine.data.tables.cells import folded, parse_number
from neuronscope.engine.data.tables.classes import levels_of
from neuronscope.engine.data.tables.phrases import listed, shortened
from neuronscope.engine.data.tables.table import Column, Table, loosely
from neuronscope.engine.data.tables.targets import split_of
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _, ngettext


def with_test_rows(data: Dataset, table: Table, needed: Sequence[int]) -> tuple[Dataset, list[str]]:
    """They follow the others, in place of any earlier ones. Only the `needed` features must be there."""
    data = data.without_test_file()
    limits.check_shape(len(data) + len(table), len(data.features))
    notes = [*table.notes]
    columns = _columns(data, table, needed)
    labels = [columns[name] for name in data.targets or (data.label,)]
    labelled = ~np.logical_or.reduce([column.missing for column in labels])
    if not labelled.any():
        message = _("The test file has no value in “{column}”, so there is nothing to score.")
        raise InputError(message.format(column=labels[0].title))
    if count := int((~labelled).sum()):
        text = ngettext(
            "{count:,} test row has no label, and is left out.",
            "{count:,} test rows have no label, and are left out.",
            count,
        )
        notes.append(text.format(count=count))
    y = (
        np.column_stack([_numbers(each, table) for each in labels])
        if data.targets
        else _classes(data, *labels)
    )
    X = features_from(data, columns, table, notes)[labelled]
    if 2 * (count := _repeated(X, data)) > len(X):
        text = _("Of {rows:,} test rows, {count:,} are also in the training data.")
        notes.append(text.format(rows=len(X), count=count))
    is_test = np.arange(len(data) + len(X)) >= len(data)
    joined = np.vstack([data.X, X]), np.concatenate([data.y, y[labelled]])
    return replace(data, X=joined[0], y=joined[1], test_file=table.name, is_test=is_test), notes


def _columns(data: Dataset, table: Table, needed: Sequence[int]) -> dict[str, Column]:
    sources, labels = data.sources, data.targets or (data.label,)
    wanted = list(dict.fromkeys([*sources, *labels]))
    exact = {column.name: column for column in table.columns}
    loose = {loosely(column.name): column for column in table.columns}
    found = {name: column for name in wanted if (column := exact.get(name) or loose.get(loosely(name)))}
    required = dict.fromkeys([*(sources[feature] for feature in needed), *labels])
    if not (absent := [name for name in required if name not in found]):
        return found
    if table.declared_label and labels == (data.label,) == (*absent,):  # the format has named it otherwise
        return found | {data.label: table.column(table.declared_label)}
    if not any(column.named for column in table.columns):
        message = _("The test file has no line of column names. Give it the data's own: {columns}.")
        raise InputError(message.format(columns=listed(list(required))))
    message = _("The test file lacks columns that the data has: {absent}. Its own are: {columns}.")
    raise InputError(message.format(absent=listed(absent), columns=listed(list(exact))))


def _classes(data: Dataset, column: Column) -> Floats:
    if column.numeric and (at := split_of(data)) is not None:
        return (column.values >= at).astype(np.float64)
    levels, known = levels_of(column), [folded(name) for name in data.classes]
    places = []
    for name in levels.names:
        place = known.index(folded(name)) if folded(name) in known else REST
        if place == REST:
            with suppress(InputError):
                (place,) = data.find_classes([name])
        if place == REST:
            message = _("The test file has the class “{name}”, but the data's classes are: {classes}.")
            raise InputError(message.format(name=shortened(name), classes=listed(list(data.classes))))
        places.append(place)
    return np.asarray(np.array(places)[levels.codes])


def features_from(data: Dataset, columns: dict[str, Column], table: Table, notes: list[str]) -> Matrix:
    X, sources = np.full((len(table), len(data.features)), np.nan), data.sources
    for feature in sorted(set(range(len(sources))) - data.texts.keys()):
        if column := columns.get(sources[feature]):
            X[:, feature] = _numbers(column, table)
    for group in data.one_hot:
        if not (column := columns.get(sources[group[0]])) or column.missing.all():
            continue
        levels, known = levels_of(column), [folded(data.texts[each][1]) for each in group]
        indicators = np.array([[folded(name) == each for each in known] for name in levels.names], float)
        X[:, list(group)] = np.where(column.missing[:, None], np.nan, indicators[levels.codes])
        if new := [name for name in levels.names if folded(name) not in known]:
            text = _("In “{column}”, only the test file has {values}, which counts as none of the others.")
            notes.append(text.format(column=column.title, values=listed(new)))
    return X


def _numbers(column: Column, table: Table) -> Floats:
    if column.numeric:
        return column.values
    if column.missing.all():
        return np.full(len(table), np.nan)
    rows = np.flatnonzero(~column.missing).tolist()
    row = next((row for row in rows if parse_number(column.text(row), ".") is None), rows[0])
    message = _("Line {line} of the test file has “{value}” in “{column}”, where the data has numbers.")
    raise InputError(
        message.format(line=table.lines[row], value=shortened(column.text(row)), column=column.title)
    )


def _repeated(rows: Matrix, among: Dataset) -> int:
    known = {hash(among.values(row).tobytes()) for row in range(len(among))}
    return sum(hash(row.tobytes()) in known for row in rows)
