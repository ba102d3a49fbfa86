"""Lays named arrays, such as X and y, side by side as the columns of one table."""

import math
import re

import numpy as np

from neuronscope.engine.data.pixels import square_side
from neuronscope.engine.data.tables import limits
from neuronscope.engine.data.tables.cells import as_text
from neuronscope.engine.data.tables.grid import Grid
from neuronscope.engine.data.tables.layout import Layout
from neuronscope.engine.data.tables.phrases import listed
from neuronscope.engine.data.tables.variables import Variables
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.progress import report

_HELD_OUT = re.compile(r"[xy]_?(test|val|valid|cv)|(.*_)?(test|val|valid)(_.*)?", re.IGNORECASE)
_COLUMN_NAMES = ("feature_names", "columns")
_NO_COLUMNS = (*_COLUMN_NAMES, "target_names", "index")
_TARGET = re.compile(r"(train_)?(y|t|labels?|targets?)(_?train)?", re.IGNORECASE)


def read_arrays(variables: Variables) -> Grid:
    if {"format", "model", "classes"} <= variables.keys():
        raise InputError(_("This file holds a model's weights, not a table."))
    arrays = _with_same_rows(variables)
    rows = len(next(iter(arrays.values())))
    limits.check_shape(rows, sum(math.prod(array.shape[1:]) for array in arrays.values()))
    titles = next((variables[name].ravel() for name in _COLUMN_NAMES if name in variables), ())
    columns: list[tuple[str, np.ndarray]] = []
    # The label follows the features, in whichever order they were saved.
    for name, array in sorted(arrays.items(), key=lambda item: item[1].size == rows):
        matrix = array.reshape(rows, -1)
        if _TARGET.fullmatch(name) and is_one_hot(matrix):
            matrix = _ones(matrix).argmax(axis=1)[:, None]
        width = matrix.shape[1]
        stem = name if sum(each.size > rows for each in arrays.values()) > 1 else "x"
        numbered = [f"{stem}{number}" for number in range(1, width + 1)]
        names = [name] if width == 1 else list(map(as_text, titles)) if len(titles) == width else numbered
        columns += zip(names, matrix.T.copy() if matrix.itemsize == 1 else matrix.T, strict=True)
    vectors = sum(array.size == rows for array in arrays.values())
    targets = [place for place, (name, _cells) in enumerate(columns, 1) if _TARGET.fullmatch(name)]
    label = len(columns) if vectors == 1 < len(arrays) else targets[0] if targets and not vectors else None
    unused = [name for name in variables if name not in arrays and name not in _NO_COLUMNS]
    notes = (_("Not read from the file: {names}.").format(names=listed(unused)),) if unused else ()
    names = [name for name, _cells in columns]
    grid = Grid(
        Layout(tuple(names), (True,) * len(names), declared=True, label=label, notes=notes), rows, "."
    )
    grid.extend(np.arange(1, rows + 1))
    for index, (raw, (_name, cells)) in enumerate(zip(grid.columns, columns, strict=True)):
        report(index / len(columns))
        if cells.dtype.kind in "biuf":
            raw.put_numbers(0, cells)
        else:
            raw.put_texts(0, list(map(as_text, cells.tolist())))
    return grid


def with_test_pictures(variables: Variables) -> tuple[Variables, int]:
    """Pictures come with their test set, as x_test beside x_train. Its rows are put last, and counted."""
    pairs = {
        own: name
        for name in variables
        for own in (name.replace("test", "train"), re.sub("_?test_?", "", name))
        if own != name and own in variables and variables[own].ndim and variables[name].ndim
    }
    train, test = ([variables[name] for name in names] for names in (pairs, pairs.values()))
    if (
        len(pairs) != 2
        or len(variables) != 4
        or not any(square_side(math.prod(array.shape[1:])) for array in train)
        or any(len(first) != len(second) for first, second in (train, test))
        or not all(map(_are_alike, train, test))
    ):
        return variables, 0
    joined = {own: np.concatenate([variables[own], variables[held]]) for own, held in pairs.items()}
    return joined, len(test[0])


def _are_alike(one: np.ndarray, other: np.ndarray) -> bool:
    kinds = {one.dtype.kind, other.dtype.kind}
    return one.shape[1:] == other.shape[1:] and kinds <= set("biufOSU")


def _with_same_rows(variables: Variables) -> Variables:
    """The largest array, and those that have a value for each of its rows."""
    arrays = {
        name: array.ravel() if array.size == max(array.shape) and array.dtype != object else array
        for name, array in variables.items()
        if array.ndim and array.size and array.dtype.kind not in "cV"
    }
    # Among plain columns, “test” and “index” are names like any other.
    if any(array.ndim > 1 for array in arrays.values()) or len(set(map(len, arrays.values()))) > 1:
        arrays = {name: array for name, array in arrays.items() if name not in _NO_COLUMNS}
        arrays = {name: array for name, array in arrays.items() if not _HELD_OUT.fullmatch(name)} or arrays
    if not arrays:
        raise InputError(_("There are no rows of data."))
    name = max(arrays, key=lambda name: arrays[name].size)
    lengths = {len(array) for array in arrays.values() if array.ndim == 1}
    # Some courses keep each sample in a column.
    if arrays[name].ndim == 2 and len(arrays[name]) not in lengths and arrays[name].shape[1] in lengths:
        arrays[name] = arrays[name].T
    rows = len(arrays[name])
    for other, array in arrays.items():
        if len(array) != rows and (_TARGET.fullmatch(other) or arrays[name].ndim == 1):
            message = _("“{name}” has {rows:,} rows, but “{other}” has {count:,}.")
            raise InputError(message.format(name=name, rows=rows, other=other, count=len(array)))
    return {name: array for name, array in arrays.items() if len(array) == rows}


def is_one_hot(matrix: np.ndarray) -> bool:
    return matrix.shape[1] > 1 and bool((_ones(matrix).sum(axis=1) == 1).all())


def _ones(matrix: np.ndarray) -> np.ndarray:
    return np.asarray((matrix == 1) | (matrix == "1") if matrix.dtype == object else matrix == 1)
