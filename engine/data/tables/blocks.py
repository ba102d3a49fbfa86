"""The fast way through a long text: pandas parses each block that holds nothing but regular rows."""

import io
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd

from engine.data.tables.grid import Grid
from engine.data.tables.options import SPACES
from engine.data.tables.splitting import Cursor

_BLOCK_LETTERS = 2**22
# Footnotes and totals stand at the end; in a block of their own, they slow down nothing else.
_TAIL_LETTERS = 2**12
_WORKERS = 2
_COMMON_GAPS = ["", "?", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "#N/A"]


def add_blocks(grid: Grid, cursor: Cursor, delimiter: str) -> None:
    """Add all but the last lines. A block with anything odd in it is read row by row instead."""
    text = cursor.text
    waiting: deque[tuple[int, int, Future[Any]]] = deque()

    def add_next() -> None:
        start, end, future = waiting.popleft()
        frame = future.result()
        # A quoted line break can carry the cursor past the start of a block.
        if frame is not None and cursor.position == start:
            _add_frame(grid, frame, cursor.line + 1)
            cursor.position, cursor.line = end, cursor.line + len(frame)
        else:
            grid.add_rows(cursor.rows(delimiter, end))
        cursor.progress(cursor.position / len(text))

    with ThreadPoolExecutor(_WORKERS) as pool:
        for start, end in _spans(text, cursor.position, max(_BLOCK_LETTERS, 2000 * grid.width)):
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


def _parse(block: str, grid: Grid, delimiter: str) -> Any:
    """A frame with a row for each line, or None where pandas might read it otherwise than we do."""
    if "\0" in block or not delimiter.isascii() or delimiter == grid.decimal:
        return None
    data = block.encode(errors="replace")
    numeric = [index for index, parsed in enumerate(grid.parsed) if parsed]
    texts = [index for index, parsed in enumerate(grid.parsed) if not parsed]
    try:
        frame = pd.read_csv(
            io.BytesIO(data),
            sep=r"\s+" if delimiter == SPACES else delimiter,
            header=None,
            decimal=grid.decimal,
            # As a category, 007 would become 7.
            dtype=dict.fromkeys(texts, object),
            na_values=_COMMON_GAPS,
            keep_default_na=False,
            skipinitialspace=b" " in data,
            skip_blank_lines=False,
            low_memory=False,
        )
    except (ValueError, IndexError, OverflowError):
        return None
    # Only quotes can join lines.
    if frame.shape[1] != grid.width or (b'"' in data and len(frame) != data.count(b"\n")):
        return None
    no_number = np.ones(len(frame), bool)
    for index in numeric:
        values = frame[index].to_numpy()
        if values.dtype.kind not in "fiu" or np.isinf(values).any():
            return None
        no_number &= np.isnan(values)
    # Empty rows, remarks and a repeated header have no number in them.
    if not numeric:
        no_number = frame.isna().any(axis=1) | (frame[0] == grid.layout.names[0])
    if no_number.any():
        return None
    if b"#" in data and (data.startswith(b"#") or b"\n#" in data):
        return None
    # pandas pads a short row without a word.
    if frame[grid.width - 1].hasnans and (
        delimiter == SPACES or b'"' in data or block.count(delimiter) != len(frame) * (grid.width - 1)
    ):
        return None
    return frame


def _add_frame(grid: Grid, frame: Any, first_line: int) -> None:
    start = grid.extend(np.arange(first_line, first_line + len(frame)))
    for index, column in enumerate(grid.columns):
        cells = frame[index].to_numpy()
        if grid.parsed[index]:
            column.put_numbers(start, cells)
        else:
            codes, texts = pd.factorize(cells)
            # A gap has the code -1, which picks the last text.
            column.put_coded(start, [*texts.tolist(), ""], codes)
