"""Arrays, lists, Series and DataFrames as a table, whose cells are then understood as a file's are."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from neuronscope.engine.arrays import Indices, Matrix
from neuronscope.engine.data.dataset import LARGEST_VALUE
from neuronscope.engine.data.tables import limits
from neuronscope.engine.data.tables.cells import MISSING_MARKS, as_text, number_text, tidy
from neuronscope.engine.data.tables.columns import type_columns, unique_names
from neuronscope.engine.data.tables.grid import Grid
from neuronscope.engine.data.tables.layout import Layout
from neuronscope.engine.data.tables.options import ReadOptions
from neuronscope.engine.data.tables.table import Column, Table
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _

NUMERIC = "biuf"  # kinds of NumPy's types
# Python has None and NaN for a gap, so among words these are words, such as NA for North America.
_WORDS = tuple(mark for mark in MISSING_MARKS if mark.isalpha() and mark != "nan")
_NO_CODES = np.empty(0, np.int32)


class Given(NamedTuple):
    """One column. Its key is the user's own name for it, if it has one."""

    key: Any
    cells: np.ndarray
    matrix: Matrix | None = None  # the copy that it is a column of


def has_names(data: Any) -> bool:
    fields = isinstance(data, np.ndarray) and data.dtype.names
    is_records = isinstance(data, list | tuple) and data and all(isinstance(row, Mapping) for row in data)
    return bool(isinstance(data, Mapping) or hasattr(data, "columns") or fields or is_records)


def as_array(data: Any, what: str) -> np.ndarray:
    """Numbers stay numbers beside text, and what is masked becomes a gap."""
    if hasattr(data, "toarray"):  # a sparse matrix
        limits.check_cells(int(np.prod(data.shape)))
        data = data.toarray()
    elif hasattr(data, "detach"):  # a tensor
        data = data.detach().cpu()
    elif isinstance(data, Iterator):
        data = list(data)
    if np.ma.isMaskedArray(data):
        data = data.tolist()
    try:
        array = np.asarray(data)
    except ValueError:
        raise InputError(_("The rows of {name} are not all of one length.").format(name=what)) from None
    if array.dtype.kind == "c" or (array.dtype == object and not array.ndim):
        message = _("{name} must be an array, a list or a DataFrame of real numbers or text.")
        raise InputError(message.format(name=what))
    return np.asarray(data, object) if array.dtype.kind == "U" and array is not data else array


def columns_of(data: Any, what: str) -> list[Given]:
    """A flat list is one column. A picture's pixels are laid in a row.

    >>> [(each.key, each.cells.tolist()) for each in columns_of({"a": [1, 2], "b": ["x", None]}, "X")]
    [('a', [1, 2]), ('b', ['x', None])]
    """
    if has_names(data):
        columns = [Given(key, np.atleast_1d(as_array(cells, what))) for key, cells in _items(data)]
    else:
        array = np.atleast_1d(as_array(data, what))
        key = getattr(data, "name", None) if array.ndim == 1 else None
        limits.check_shape(len(array), array[:1].size)
        array, matrix = array.reshape(len(array), array[:1].size), None
        if array.dtype.kind in NUMERIC and array.shape[1] > 1:
            array = matrix = np.array(array, np.float64, order="C")
        columns = [Given(key, cells, matrix) for cells in array.T]
    if not columns or not len(columns[0].cells):
        raise InputError(_("There are no rows of data."))
    if any(each.cells.shape != (len(columns[0].cells),) for each in columns):
        raise InputError(_("The columns of {name} must be flat, and all of one length.").format(name=what))
    return columns


def _items(data: Any) -> Iterator[tuple[Any, Any]]:
    if hasattr(data, "items"):
        return ((key, cells) for key, cells in data.items())
    if isinstance(data, list | tuple):
        keys = dict.fromkeys(key for record in data for key in record)
        return ((key, [record.get(key) for record in data]) for key in keys)
    return ((key, data[key]) for key in (data.dtype.names if isinstance(data, np.ndarray) else data.columns))


def names_of(columns: Sequence[Given], stem: str = "x") -> list[str]:
    """A column that has only a number is x1, x2 and so on."""
    return [
        f"{stem}{place}" if each.key is None or isinstance(each.key, Real) else tidy(cell_text(each.key))
        for place, each in enumerate(columns, 1)
    ]


def table_of(name: str, names: Sequence[str], given: Sequence[Given]) -> Table:
    """Its columns may share memory with the user's, so it is to be made into a dataset at once."""
    lines, matrix = np.arange(1, len(given[0].cells) + 1), given[0].matrix
    limits.check_shape(len(lines), len(given))
    with np.errstate(invalid="ignore", over="ignore"):
        no_gaps = None if matrix is None or np.isnan(matrix.sum()) else np.zeros(len(lines), bool)
    columns, notes = [], list[str]()
    for number, (title, each) in enumerate(zip(unique_names(names), given, strict=True), 1):
        if each.cells.dtype.kind in NUMERIC:
            column = Column(title, number, True, np.asarray(each.cells, np.float64), (), _NO_CODES)
        else:
            try:
                column = replace(_typed(title, each.cells, lines, notes), number=number)
            except OverflowError:  # Python's whole numbers have no bound
                raise InputError(
                    _("Values must lie within ±{limit:g}.").format(limit=LARGEST_VALUE)
                ) from None
        if no_gaps is not None and each.matrix is matrix:
            vars(column)["missing"] = no_gaps  # to look down each column of a wide matrix is slow
        columns.append(column)
    return Table(name, tuple(columns), lines, ReadOptions(), (), tuple(notes), matrix=matrix)


def _typed(name: str, cells: np.ndarray, lines: Indices, notes: list[str]) -> Column:
    if cells.dtype == object and all(issubclass(kind, Real | None) for kind in set(map(type, cells))):
        return Column(name, 1, True, cells.astype(np.float64), (), _NO_CODES)
    distinct, codes = distinct_cells(cells)
    texts = list(map(cell_text, distinct))
    are_words = not any(letter.isdigit() for text in texts for letter in text)
    grid = Grid(
        Layout((name,), (True,), declared=True, texts={0: _WORDS} if are_words else {}), len(lines), "."
    )
    grid.extend(lines)
    grid.columns[0].put_texts(0, texts, codes)
    typed = type_columns(grid, ReadOptions())
    notes += typed.notes
    return typed.columns[0]


def distinct_cells(cells: np.ndarray) -> tuple[list[Any], np.ndarray]:
    """The values that occur, and for each cell its place among them."""
    places: dict[Any, int] = {}
    values = (cells.astype(str) if cells.dtype.kind in "mM" else cells).tolist()
    try:
        codes = np.array([places.setdefault(value, len(places)) for value in values], np.int32)
    except TypeError:
        raise InputError(_("A cell holds a list or an array, where one value is wanted.")) from None
    return list(places), codes


def cell_text(cell: Any) -> str:
    """
    >>> [cell_text(cell) for cell in (2.0, True, "yes", b"no", None, float("nan"))]
    ['2', '1', 'yes', 'no', '', '']
    """
    pandas = sys.modules.get("pandas")
    if pandas and (cell is pandas.NA or cell is pandas.NaT):
        return ""
    if isinstance(cell, Real | np.bool_):
        return "" if np.isnan(float(cell)) else number_text(float(cell))
    return as_text(cell)
