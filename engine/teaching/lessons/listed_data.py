"""Data that a lesson file lists itself: a few points in `add`, or a whole table in `rows`."""

import csv
import io
import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from neuronscope.engine.data import builtins
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.declaring import typed
from neuronscope.engine.models.parsing import parse_number, read_fraction

NAMING_KEYS = ("columns", "labels", "targets")
# What reading the user's file decided, by the fields of a dataset.
READING = {
    "data_name": ("name", str),
    "label": ("label", str),
    "fill_gaps": ("fills_gaps", bool),
    "one_hot": ("one_hot", tuple[tuple[int, ...], ...]),
    "test_file": ("test_file", str),
}
READING_KEYS = (*READING, "test_rows")
MOST_CELLS = 250_000


def dataset(table: Mapping[str, Any]) -> Dataset:
    columns, labels, targets = (_names(table, key) for key in NAMING_KEYS)
    columns = columns or builtins.PLANE_FEATURES
    X, y = np.empty((0, len(columns))), np.empty(0)
    if targets:
        data = Dataset.of_numbers("points", columns, targets, X, y)
    else:
        data = Dataset("points", columns, labels or builtins.PLANE_CLASSES, X, y)
    data = with_rows(data, table.get("rows", ""))
    read = {field: typed(table[key], kind, key) for key, (field, kind) in READING.items() if key in table}
    if not all(group and set(group) <= set(range(len(columns))) for group in read.get("one_hot", ())):
        raise InputError(_("“{key}” cannot be {value}.").format(key="one_hot", value=table["one_hot"]))
    is_test = np.isin(
        np.arange(len(data)) + 1, typed(table.get("test_rows", []), tuple[int, ...], "test_rows")
    )
    read["test_file"] = (read.get("test_file") or "test") if is_test.any() else ""
    return replace(data, **read, is_test=is_test if is_test.any() else None)


def described(data: Dataset) -> dict[str, Any]:
    """The reverse of `dataset`."""
    table: dict[str, Any] = {"columns": list(map(str, data.features))}
    table["targets" if data.targets else "labels"] = list(map(str, data.targets or data.classes))
    blank = dataset(table)
    for key, (field, _kind) in READING.items():
        if getattr(data, field) != getattr(blank, field):
            table[key] = getattr(data, field)
    if data.is_test is not None:
        table["test_rows"] = (np.flatnonzero(data.is_test) + 1).tolist()
    return table | {"rows": rows_of(data)}


def _names(table: Mapping[str, Any], key: str) -> tuple[str, ...]:
    names, fewest = table.get(key, []), 2 if key == "labels" else 1
    is_list = isinstance(names, list) and all(isinstance(name, str) and name for name in names)
    if key in table and not (is_list and fewest <= len(names) == len(set(names))):
        message = _("“{key}” is a list of different names, at least {count}.")
        raise InputError(message.format(key=key, count=fewest))
    return tuple(names)


def points_of(data: Dataset, first: int = 0) -> list[list[Any]]:
    """From this row on, as `add` lists them."""
    ends = data.y[first:].tolist() if data.targets else [[str(data.classes[y])] for y in data.y[first:]]
    return [[*x, *end] for x, end in zip(data.X[first:].tolist(), ends, strict=True)]


def rows_of(data: Dataset) -> str:
    """A line for each point, with every digit. A gap is an empty cell."""

    def cell(value: float | str) -> str:
        return (
            value if isinstance(value, str) else "" if math.isnan(value) else repr(value).removesuffix(".0")
        )

    if data.X.size > MOST_CELLS:
        message = _("A page holds up to {most:,} numbers of data, and this has {count:,}. Use a part of it.")
        raise InputError(message.format(most=MOST_CELLS, count=data.X.size))
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(cell, point) for point in points_of(data))
    return text.getvalue()


def with_rows(data: Dataset, text: object) -> Dataset:
    """With these in place of its own."""
    width, numbers, count = _shape(data)
    places, rows = {name: place for place, name in enumerate(data.classes)}, []
    lines = csv.reader(io.StringIO(typed(text, str, "rows"), newline=""), skipinitialspace=True)
    try:
        for cells in (cells for cells in lines if "".join(cells).strip()):
            if len(cells) != count:
                raise InputError(_("A row needs {count} cells, with commas between.").format(count=count))
            values = [parse_number(cell) if cell.strip() else math.nan for cell in cells[:numbers]]
            if not data.targets:
                values.append(places[cells[-1]] if cells[-1] in places else _class(data, cells[-1]))
            rows.append(values)
    except (InputError, csv.Error) as error:
        raise InputError("rows ▸ " + _("row {number}").format(number=len(rows) + 1) + f" ▸ {error}") from None
    table = np.reshape(rows, (-1, count))
    kept = data if len(rows) == len(data) else data.with_rows(np.arange(0))
    return replace(kept, X=table[:, :width], y=table[:, width:] if data.targets else table[:, width])


def with_points(data: Dataset, points: object) -> Dataset:
    width, numbers, count = _shape(data)
    listed: list[Any] = points if isinstance(points, list) else [points]
    rows = []
    for point in listed:
        fits = isinstance(point, list) and len(point) == count
        values = [read_fraction(value) for value in point[:numbers]] if fits else []
        if not fits or not all(type(value) in (int, float) and abs(value) < 1e99 for value in values):
            message = (
                _("“add” is a list of points, each with {count} numbers: its features, then its targets.")
                if data.targets
                else _("“add” is a list of points, each with {count} numbers and then its class.")
            )
            raise InputError(message.format(count=numbers))
        rows.append(values if data.targets else [*values, _class(data, str(point[-1]))])
    table = np.reshape(rows, (-1, count))
    return data.with_points(range(width), table[:, :width], table[:, width:]) if rows else data


def _shape(data: Dataset) -> tuple[int, int, int]:
    """A point's features, its numbers and all its cells, of which a class is one."""
    width = len(data.features)
    return width, width + len(data.targets), width + max(len(data.targets), 1)


def _class(data: Dataset, name: str) -> int:
    if (label := data.find_classes([name])[0]) < 0:
        raise InputError(_("A point needs a class of its own, not “rest”."))
    return label
