"""LIBSVM's sparse rows. scikit-learn's reader names no lines, cannot be cancelled and is slow to import."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.data.tables import limits
from neuronscope.engine.data.tables.cells import is_gap
from neuronscope.engine.data.tables.delimited import count_lines
from neuronscope.engine.data.tables.grid import Grid, plain_numbers
from neuronscope.engine.data.tables.layout import Layout
from neuronscope.engine.data.tables.phrases import shortened
from neuronscope.engine.data.tables.splitting import Cursor
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.progress import report

_ROW = re.compile(r"([^\s:,;]+)(?:\s+qid:\d+)?((?:\s+\d+:[^\s:,;]+)*+)")
_CLOCKS = re.compile(r"\S+(\s+[0-2]?\d:[0-5]\d)+")
_BLOCK_ENTRIES = 50_000


class _Block(NamedTuple):
    lines: list[int]
    labels: list[str]
    # For each entry: its row in the block, its index and its value.
    rows: Indices
    indices: Indices
    values: Floats


def is_libsvm(text: str) -> bool:
    lines = list(islice(_data_lines(Cursor(text[: 2**18])), 20))
    # A row of zeros is a bare label, and says nothing either way.
    telling = [line for line in lines if len(line.split(maxsplit=1)) > 1]
    fitting = [line for line in telling if _ROW.fullmatch(line.rstrip(":")) and ":" in line]
    times = all(map(_CLOCKS.fullmatch, fitting)) and any(re.search(r"[\s:]0\d", line) for line in fitting)
    return bool(fitting) and 2 * len(fitting) >= len(telling) and not times


def read_libsvm(text: str) -> Grid:
    """The label is column 1. An index that a row leaves out is 0."""
    count_lines(text)
    blocks = []
    size, first, last = 0, 1, 1
    cursor = Cursor(text)
    while block := _next_block(cursor):
        blocks.append(block)
        size += len(block.lines)
        first, last = int(block.indices.min(initial=first)), int(block.indices.max(initial=last))
        limits.check_shape(size, last - first + 2)
    names = ("label", *(f"x{index}" for index in range(first, last + 1)))
    note = _("The file is in LIBSVM's form: the label is column 1, and an absent index is 0.")
    grid = Grid(Layout(names, (True,) * len(names), declared=True, label=1, notes=(note,)), size, ".")
    dense = np.zeros((len(names) - 1, size))
    for block in blocks:
        start = grid.extend(block.lines)
        grid.columns[0].put_texts(start, block.labels)
        dense[block.indices - first, start + block.rows] = block.values
        report()
    for column, values in zip(grid.columns[1:], dense, strict=True):
        column.numbers = values
    return grid


def _data_lines(cursor: Cursor) -> Iterator[str]:
    return filter(None, (line.partition("#")[0].strip() for line in cursor if not line.startswith("```")))


def _next_block(cursor: Cursor) -> _Block | None:
    lines, labels, counts = [], [], []
    parts: list[str] = []
    for line in _data_lines(cursor):
        limits.check_shape(0, line.count(":"))
        match = _ROW.fullmatch(line)
        if not match:
            raise _malformed(cursor.line, next(_odd_entries(line), line))
        entries = match[2].replace(":", " ").split()
        lines.append(cursor.line)
        labels.append(match[1])
        counts.append(len(entries) // 2)
        parts += entries
        if len(parts) + len(lines) > 2 * _BLOCK_ENTRIES:
            break
    if not lines:
        return None
    rows = np.repeat(np.arange(len(lines)), counts)
    # An index past the limit is refused by the caller, however far past.
    indices = np.fmin(plain_numbers(parts[::2]), limits.MAX_COLUMNS + 1).astype(np.int64)
    values = plain_numbers(parts[1::2])
    faults = [entry for entry in np.flatnonzero(np.isnan(values)) if not is_gap(parts[2 * entry + 1])]
    places = rows * (limits.MAX_COLUMNS + 2) + indices
    order = np.argsort(places, kind="stable")
    repeated = order[1:][np.diff(places[order]) == 0]
    faults += [entry for entry in repeated if indices[entry] <= limits.MAX_COLUMNS]
    if faults:
        entry = min(faults)
        raise _malformed(lines[rows[entry]], ":".join(parts[2 * entry : 2 * entry + 2]))
    return _Block(lines, labels, rows, indices, values)


def _odd_entries(line: str) -> Iterator[str]:
    return (entry for entry in line.split()[1:] if not re.fullmatch(r"(\d+|qid):[^:,;]+", entry))


def _malformed(line: int, entry: str) -> InputError:
    message = _(
        "“{value}” on line {line} does not fit LIBSVM's form: a label, then index:number with each index "
        "once. The file may be cut off or damaged."
    )
    return InputError(message.format(line=line, value=shortened(entry)))
