"""Collects the cells of any format into columns, without keeping a string for every number."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice

import numpy as np

from neuronscope.engine.arrays import Floats, Mask
from neuronscope.engine.data.tables import limits
from neuronscope.engine.data.tables.cells import Kind, folded, is_gap, kind_of, proven_mark, tidy
from neuronscope.engine.data.tables.layout import SAMPLE_ROWS, Layout, Row, is_blank, is_comment, is_rule
from neuronscope.engine.data.tables.table import Codes
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _

# The code of a cell that is held as a number.
PARSED = -1
_BATCH_CELLS = 20_000
_WRITTEN_ROWS = 10_000
_WRITTEN_CELLS = 1_000_000
_SWAP_MARKS = str.maketrans(",.", ".,")


class RawColumn:
    """Each cell is either a code into `texts`, or already parsed into `numbers`."""

    def __init__(self, room: Floats) -> None:
        self._room = room
        self.texts: defaultdict[str, int] = defaultdict(count().__next__)
        self.numbers: Floats = np.empty(0)
        # In blocks, each with its first row, so that a stretch of plain numbers needs none.
        self._codes: list[tuple[int, Codes]] = []

    def put_numbers(self, start: int, values: Floats) -> None:
        if not len(self.numbers):
            self.numbers = self._room
        self.numbers[start : start + len(values)] = values

    def put_texts(self, start: int, texts: Sequence[str], codes: Codes | slice = slice(None)) -> None:
        """With `codes`, each row picks one of the texts."""
        self._codes.append((start, self._encode(texts)[codes]))

    def put_mixed(self, start: int, cells: Sequence[str], decimal: str) -> None:
        """Parse what is a plain number, and keep the rest as text."""
        values = plain_numbers(cells, decimal)
        self.put_numbers(start, values)
        odd = np.flatnonzero(np.isnan(values))
        if len(odd):
            codes = np.full(len(cells), PARSED, np.int32)
            codes[odd] = self._encode([cells[index] for index in odd.tolist()])
            self._codes.append((start, codes))

    def coded_rows(self) -> tuple[Codes, Codes]:
        """The rows that are held as text, and their codes."""
        rows, codes = [np.empty(0, np.int32)], [np.empty(0, np.int32)]
        for start, block in self._codes:
            coded = block != PARSED
            rows.append(np.arange(start, start + len(block), dtype=np.int32)[coded])
            codes.append(block[coded])
        return np.concatenate(rows), np.concatenate(codes)

    def keep(self, kept: Mask) -> None:
        rows, codes = self.coded_rows()
        every = np.full(len(kept), PARSED, np.int32)
        every[rows] = codes
        self._codes = [(0, every[kept])]
        if len(self.numbers):
            self.numbers = self.numbers[: len(kept)][kept]

    def _encode(self, cells: Sequence[str]) -> Codes:
        return np.fromiter(map(self.texts.__getitem__, cells), np.int32, len(cells))


class Grid:
    """The rows under a layout. The first ones stay text, so that they can show how numbers are written."""

    def __init__(
        self,
        layout: Layout,
        most_rows: int,
        decimal: str | None,
        *,
        aligned: bool = False,
        doubtful_marks: bool = False,
    ) -> None:
        """`aligned` says that spaces divide the cells, so that an empty cell leaves no trace.

        `doubtful_marks` says that later rows may yet show a point to mark thousands.
        """
        self.layout = layout
        self.width = len(layout.names)
        limits.check_shape(0, self.width)
        capacity = min(most_rows, limits.MAX_ROWS, limits.MAX_CELLS // self.width)
        # One block costs nothing where it is unused, and goes back to the system whole.
        self.columns = [RawColumn(room) for room in np.zeros((self.width, capacity))]
        self.size = 0
        self._lines = np.zeros(capacity, np.int64)
        self.written: list[list[str]] = []
        self.keeps_all = capacity <= _WRITTEN_ROWS + SAMPLE_ROWS and capacity * self.width <= _WRITTEN_CELLS
        # The mark with which cells are parsed on the way in, and the columns where they are.
        self.decimal = decimal or "."
        self.parsed = [False] * self.width
        self.remarks: list[int] = []
        self.short_rows: list[int] = []
        self.aligned = aligned
        self._decimal_given = decimal is not None
        self._doubtful_marks = doubtful_marks
        self._header = [folded(name) for name in layout.names]
        # The line of a row of new names, which must not have data below it.
        self._other_header = 0
        self._numeric = [index for index, numeric in enumerate(layout.numeric) if numeric]

    @property
    def lines(self) -> np.typing.NDArray[np.int64]:
        return self._lines[: self.size]

    def add_rows(self, rows: Iterable[Row]) -> None:
        data = iter(rows) if self.layout.declared else self._data_rows(rows)
        if not self.keeps_all and not self.size:
            self._add_batch(
                list(islice(data, min(SAMPLE_ROWS, _WRITTEN_CELLS // 10 // self.width))), as_written=True
            )
            self._choose_parsed()
        while batch := list(islice(data, max(50, _BATCH_CELLS // self.width))):
            self._add_batch(batch, as_written=self.keeps_all)

    def extend(self, lines: Sequence[int] | np.typing.NDArray[np.int64]) -> int:
        """Make room for rows from these lines, and return the place of the first."""
        start = self.size
        limits.check_shape(start + len(lines), self.width)
        if len(lines) and 0 < self._other_header < lines[-1]:
            message = _(
                "Line {line} seems to begin a second table. Keep one table in the file, "
                "or read the second with --header {line}."
            )
            raise InputError(message.format(line=self._other_header))
        self.size += len(lines)
        self._lines[start : self.size] = lines
        return start

    def drop(self, rows: Sequence[int]) -> None:
        kept = np.ones(self.size, bool)
        kept[list(rows)] = False
        for column in self.columns:
            column.keep(kept)
        self.written = [cells for cells, keep in zip(self.written, kept, strict=False) if keep]
        self._lines = self.lines[kept]
        self.size = len(self._lines)

    def _add_batch(self, batch: Sequence[Row], *, as_written: bool) -> None:
        start = self.extend([row.line for row in batch])
        rows = [row.cells for row in batch]
        if as_written:
            self.written += rows
        for column, parsed, cells in zip(self.columns, self.parsed, zip(*rows, strict=True), strict=False):
            if parsed:
                column.put_mixed(start, cells, self.decimal)
            else:
                column.put_texts(start, cells)

    def _choose_parsed(self) -> None:
        """A column is parsed on the way in if its numbers are plain, and their decimal mark is certain."""
        texts = {
            index: [cell for cell in map(str.strip, self.columns[index].texts) if not is_gap(cell)]
            for index in self._numeric
        }
        proofs = {
            index: {proven_mark(cell) for cell in cells[:50]} - {None} for index, cells in texts.items()
        }
        marks = set().union(*proofs.values())
        if not self._decimal_given and marks == {","}:
            self.decimal = ","
        certain = self._decimal_given or marks == {self.decimal} or not (marks or self._doubtful_marks)
        for index, cells in texts.items():
            if certain or proofs[index] == {self.decimal}:
                self.parsed[index] = bool(
                    20 * np.isnan(plain_numbers(cells, self.decimal)).sum() <= len(cells)
                )

    def _data_rows(self, rows: Iterable[Row]) -> Iterator[Row]:
        probe = self._numeric[-1] if self._numeric else None
        for row in rows:
            cells = row.cells
            if row.line < self.layout.first_line:
                continue
            # Nearly every row passes this first test, which is cheap.
            whole = len(cells) == self.width and not cells[0].startswith("#")
            if whole and probe is not None and cells[probe].lstrip(" -")[:1].isdigit():
                yield row
            elif is_blank(cells):
                continue
            elif self._is_remark(cells):
                self.remarks.append(row.line)
                if self._has_other_names(cells):
                    self._other_header = self._other_header or row.line
            elif len(cells) >= self.width:
                yield self._trimmed(row)
            else:
                self.short_rows.append(row.line)
                if not self.aligned:
                    yield Row(row.line, cells + [""] * (self.width - len(cells)))

    def _is_remark(self, cells: list[str]) -> bool:
        """Whether the row is a comment, a footnote or a header once more."""
        if is_rule(cells) or [folded(tidy(cell)) for cell in cells] == self._header:
            return True
        if is_comment(cells) and (self.layout.numeric[0] or len(cells) != self.width):
            return True
        kinds = [kind_of(cells[index]) for index in self._numeric if index < len(cells)]
        if Kind.NUMBER in kinds or not self.layout.common_words.isdisjoint(cells):
            return False
        filled = [cell for cell in cells if cell.strip()]
        if len(filled) == 1 and (self.width > 2 or len(cells) < self.width):
            return kind_of(filled[0]) is Kind.WORD
        return kinds.count(Kind.WORD) >= (2 if len(cells) == self.width else 1)

    def _has_other_names(self, cells: list[str]) -> bool:
        names = [folded(tidy(cell)) for cell in cells]
        distinct = len(set(names) - {""})
        plain = not (is_rule(cells) or is_comment(cells))
        return (
            plain
            and names != self._header
            and distinct >= max(2, sum(map(bool, self._header)), len(self._numeric))
        )

    def _trimmed(self, row: Row) -> Row:
        if not is_blank(row.cells[self.width :]):
            raise InputError(
                _(
                    "Line {line} has {found} cells, but the table has {width} columns. Put quotes around "
                    "any value that holds the delimiter, or choose another with --delimiter."
                ).format(line=row.line, found=len(row.cells), width=self.width)
            )
        return Row(row.line, row.cells[: self.width])


def plain_numbers(cells: Sequence[str], decimal: str = ".") -> Floats:
    """Each cell as `float` reads it, and NaN where that is not a finite number."""
    cells = cells if decimal == "." else [cell.translate(_SWAP_MARKS) for cell in cells]
    try:
        values = np.fromiter(map(float, cells), np.float64, len(cells))
    except ValueError:
        values = np.fromiter(map(_float_or_nan, cells), np.float64, len(cells))
    values[np.isinf(values)] = np.nan
    # Python would read the code 12_3 as 123.
    if "_" in "".join(cells):
        values[["_" in cell for cell in cells]] = np.nan
    return values


def _float_or_nan(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return np.nan
