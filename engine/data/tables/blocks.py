"""The fast way through a long text: pandas parses each block that holds nothing but regular rows."""

import io
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.tables.grid import Grid
from neuronscope.engine.data.tables.options import SPACES
from neuronscope.engine.data.tables.splitting import Cursor, count_line_ends
from neuronscope.engine.data.tables.table import Codes
from neuronscope.engine.progress import report

_BLOCK_LETTERS = 2**22
# Footnotes and totals stand at the end; in a block of their own, they slow down nothing else.
_TAIL_LETTERS = 2**12
_WORKERS = 2
_COMMON_GAPS = ["", "?", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "#N/A"]
# Before 3.1, pandas may miss a number's last bit unless it is asked. Since then, it warns of being asked.
_EXACTLY = {"float_precision": "round_trip"} if np.lib.NumpyVersion(pd.__version__) < "3.1.0" else {}


class _Block(NamedTuple):
    """Columns by their indices."""

    rows: int
    numbers: dict[int, Floats]
    texts: dict[int, tuple[Codes, Any]]  # codes into distinct texts


def add_blocks(grid: Grid, cursor: Cursor, delimiter: str) -> None:
    """Add all but the last lines. A block with anything odd in it is read row by row instead."""
    text = cursor.text
    waiting: deque[tuple[int, int, Future[_Block | None]]] = deque()

    def add_next() -> None:
        start, end, future = waiting.popleft()
        block = future.result()
        # A quoted line break can carry the cursor past the start of a block.
        if block is not None and cursor.position == start:
            _add_block(grid, block, cursor.line + 1)
            cursor.position, cursor.line = end, cursor.line + block.rows
        else:
            grid.add_rows(cursor.rows(delimiter, end))
        report(cursor.position / len(text))

    # Larger blocks are quicker, but pandas needs many times a block's size to parse it.
    letters = min(_BLOCK_LETTERS, max(_BLOCK_LETTERS // 4, len(text) // 16))
    with ThreadPoolExecutor(_WORKERS) as pool:
        for start, end in _spans(text, cursor.position, max(letters, 2000 * grid.width)):
            waiting.append((start, end, pool.submit(_parse, text[start:end], grid, delimiter)))
            if len(waiting) > _WORKERS:
                add_next()
        while waiting:
            add_next()


def _spans(text: str, start: int, letters: int) -> Iterator[tuple[int, int]]:
    last = text.rfind("\n", 0, len(text) - _TAIL_LETTERS) + 1
    while start < last:
        end = text.find("\n", start + letters, last) + 1 or last
        yield start, end
        start = end


def _parse(block: str, grid: Grid, delimiter: str) -> _Block | None:
    """A row for each line, or None where pandas might read the lines otherwise than we do."""
    data = block.encode(errors="replace")
    if b"\0" in data or (b"#" in data and (data.startswith(b"#") or b"\n#" in data)):
        return None
    frame = _frame(data, grid, delimiter)
    # Only quotes can join lines.
    quoted = b'"' in data
    if frame is None or frame.shape[1] != grid.width or (quoted and len(frame) != count_line_ends(block)):
        return None
    columns = [cells for _index, cells in frame.items()]
    # pandas pads a short row without a word.
    if columns[-1].hasnans and (
        delimiter == SPACES or quoted or block.count(delimiter) != len(frame) * (grid.width - 1)
    ):
        return None
    numbers = {index: cells.to_numpy() for index, cells in enumerate(columns) if grid.parsed[index]}
    if any(values.dtype.kind not in "fiu" or np.isinf(values).any() for values in numbers.values()):
        return None
    # Empty rows, remarks and a repeated header have no number in them.
    if numbers:
        doubtful = np.flatnonzero(np.isnan(next(iter(numbers.values()))))
        for values in numbers.values():
            doubtful = doubtful[np.isnan(values[doubtful])]
    else:
        doubtful = np.flatnonzero(frame.isna().any(axis=1) | (columns[0] == grid.layout.names[0]))
    if len(doubtful):
        return None
    texts = {
        index: pd.factorize(cells.to_numpy()) for index, cells in enumerate(columns) if index not in numbers
    }
    return _Block(len(frame), numbers, texts)


def _frame(data: bytes, grid: Grid, delimiter: str) -> Any:
    if not delimiter.isascii() or delimiter == grid.decimal:
        return None
    try:
        return pd.read_csv(
            io.BytesIO(data),
            sep=r"\s+" if delimiter == SPACES else delimiter,
            header=None,
            decimal=grid.decimal,
            # As a category, 007 would become 7.
            dtype={index: object for index, parsed in enumerate(grid.parsed) if not parsed},
            na_values=_COMMON_GAPS,
            keep_default_na=False,
            skipinitialspace=b" " in data and (delimiter + " ").encode() in data,
            skip_blank_lines=False,
            low_memory=False,
            **_EXACTLY,
        )
    except (ValueError, IndexError, OverflowError):
        return None


def _add_block(grid: Grid, block: _Block, first_line: int) -> None:
    start = grid.extend(np.arange(first_line, first_line + block.rows))
    for index, values in block.numbers.items():
        grid.columns[index].put_numbers(start, values)
    for index, (codes, texts) in block.texts.items():
        # A gap has the code -1, which picks the last text.
        grid.columns[index].put_texts(start, [*texts.tolist(), ""], codes)
