"""Arrays, lists, Series and DataFrames as a table, whose cells are then understood as a file's are."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from neuronscope.engine.data.tables import limits
from neuronscope.engine.data.tables.assembly import assemble
from neuronscope.engine.data.tables.cells import MISSING_MARKS, number_text
from neuronscope.engine.data.tables.grid import Grid
from neuronscope.engine.data.tables.layout import Layout
from neuronscope.engine.data.tables.options import ReadOptions
from neuronscope.engine.data.tables.table import Table
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _

NUMERIC = "biuf"  # kinds of NumPy's types
# Python has None and NaN for a gap, so among words these are words, such as NA for North America.
_WORDS = tuple(mark for mark in MISSING_MARKS if mark.isalpha() and mark != "nan")
_BLOCK_CELLS = 2**16


class Given(NamedTuple):
    """One column. Its key is the user's own name for it, if it has one."""

    key: Any
    cells: np.ndarray


def has_names(data: Any) -> bool:
    fields = isinstance(data, np.ndarray) and data.dtype.names
    is_records = isinstance(data, list | tuple) and data and isinstance(data[0], Mapping)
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
        return np.where(np.ma.getmaskarray(data), None, data.data.astype(object))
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

    >>> [(key, cells.tolist()) for key, cells in columns_of({"a": [1, 2], "b": ["x", None]}, "X")]
    [('a', [1, 2]), ('b', ['x', None])]
    """
    if has_names(data):
        columns = [Given(key, np.atleast_1d(as_array(cells, what))) for key, cells in _items(data)]
    else:
        array = np.atleast_1d(as_array(data, what))
        key = getattr(data, "name", None) if array.ndim == 1 else None
        limits.check_shape(len(array), array[:1].size)
        columns = [Given(key, cells) for cells in _turned(array.reshape(len(array), array[:1].size))]
    if not columns or not len(columns[0].cells):
        raise InputError(_("There are no rows of data."))
    if any(cells.shape != (len(columns[0].cells),) for _key, cells in columns):
        raise InputError(_("The columns of {name} must be flat, and all of one length.").format(name=what))
    return columns


def _items(data: Any) -> Iterator[tuple[Any, Any]]:
    if hasattr(data, "items"):
        return iter(data.items())
    if isinstance(data, list | tuple):
        keys = dict.fromkeys(key for record in data for key in record)
        return ((key, [record.get(key) for record in data]) for key in keys)
    return ((key, data[key]) for key in (data.dtype.names if isinstance(data, np.ndarray) else data.columns))


def _turned(matrix: np.ndarray) -> np.ndarray:
    """A row for each column. A block at a time, the copy stays in the processor's cache."""
    if matrix.flags.f_contiguous:
        return matrix.T
    turned, step = np.empty(matrix.shape[::-1], matrix.dtype), max(64, _BLOCK_CELLS // matrix.shape[1])
    for start in range(0, len(matrix), step):
        turned[:, start : start + step] = matrix[start : start + step].T
    return turned


def names_of(columns: Sequence[Given], stem: str = "x") -> list[str]:
    """A column that has only a number is x1, x2 and so on."""
    return [
        f"{stem}{place}" if key is None or isinstance(key, Real) else cell_text(key)
        for place, (key, _cells) in enumerate(columns, 1)
    ]


def table_of(name: str, names: Sequence[str], columns: Sequence[Given]) -> Table:
    """It shares no memory with the columns, which their owner may go on to change."""
    rows = len(columns[0].cells)
    limits.check_shape(rows, len(columns))
    texts: dict[int, Sequence[str]] = {}
    grid = Grid(Layout(tuple(names), (True,) * len(names), declared=True, texts=texts), rows, ".")
    grid.extend(np.arange(1, rows + 1))
    for index, (raw, (_key, cells)) in enumerate(zip(grid.columns, columns, strict=True)):
        if cells.dtype.kind in NUMERIC:
            raw.put_numbers(0, cells)
            continue
        distinct, codes = distinct_cells(cells)
        written = list(map(cell_text, distinct))
        if all(isinstance(cell, Real) or not text for cell, text in zip(distinct, written, strict=True)):
            raw.put_numbers(0, np.array([float(text or "nan") for text in written])[codes])
            continue
        raw.put_texts(0, written, codes)
        if not any(letter.isdigit() for text in written[:100] for letter in text):
            texts[index] = _WORDS
    return assemble(name, grid, ReadOptions())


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
    if cell is None or (pandas and (cell is pandas.NA or cell is pandas.NaT)):
        return ""
    if isinstance(cell, Real | np.bool_):
        return "" if np.isnan(float(cell)) else number_text(float(cell))
    text = cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)
    return text.encode(errors="replace").decode()  # no file could hold half of a surrogate pair
