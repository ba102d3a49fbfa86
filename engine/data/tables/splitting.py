"""Splits text into rows of cells, and finds the delimiter."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from neuronscope.engine.data.tables import limits
from neuronscope.engine.data.tables.cells import Kind, kind_of
from neuronscope.engine.data.tables.layout import Row, is_blank, is_comment
from neuronscope.engine.data.tables.options import SPACES
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.progress import report

# Of equals, the first wins: a comma is the likeliest to be part of a value.
_DELIMITERS = ("\t", ";", "|", ",", SPACES)
_TOKEN = re.compile(r'"([^"]*)"(?!\S)|(\S+)')
_FILLED = re.compile(r"\S")
_LONGEST_LINE = 1000 * limits.MAX_COLUMNS
_REPORT_LETTERS = 2**16
_SAMPLE_LINES = 120
_SAMPLE_LETTERS = 30_000


class Cursor:
    """Walks through the lines of a text, and knows where it is."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._reported = 0
        self.position = 0
        # The number of the line that was read last.
        self.line = 0

    def __iter__(self) -> "Cursor":
        return self

    def __next__(self) -> str:
        start = self.position
        if start >= len(self.text):
            raise StopIteration
        self.position = self.text.find("\n", start) + 1 or len(self.text)
        self.line += 1
        if start > self._reported + _REPORT_LETTERS:
            self._reported = start
            report(start / len(self.text))
        if self.position - start > _LONGEST_LINE:
            message = _("Line {line} is far too long for a table of at most {limit:,} columns.")
            raise InputError(message.format(line=self.line, limit=limits.MAX_COLUMNS))
        return self.text[start : self.position]

    def rows(self, delimiter: str, end: int) -> Iterator[Row]:
        """The rows that begin before the position `end`."""
        while self.position < end:
            start, text = self.position, next(self)
            if len(text) > limits.MAX_COLUMNS:
                _refuse_wide(text, delimiter)
            line = self.line
            if '"' in text and delimiter != SPACES and not text.startswith(("# ", "%")):
                self.position, self.line = start, line - 1
                try:
                    cells = self._quoted_row(delimiter)
                except InputError:
                    # Tab-separated text is often written with no quoting at all.
                    if delimiter != "\t":
                        raise
                    self.position, self.line = start + len(text), line
                    cells = text.rstrip("\r\n").split(delimiter)
                yield Row(line, cells)
            else:
                yield Row(line, split_line(text.rstrip("\r\n"), delimiter))

    def _quoted_row(self, delimiter: str) -> list[str]:
        start, line = self.position, self.line + 1
        try:
            cells = next(csv.reader(self, delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            raise _open_quote(line) from None
        record = self.text[start : self.position]
        if self.line > line or self.position == len(self.text):
            # A stray quote swallows whole rows, up to the next one or to the end.
            counts = {part.count(delimiter) for part in record.strip().split("\n")}
            swallowed = self.line > line and len(counts) == 1 and 0 not in counts and len(cells) > 1
            unclosed = record.count('"') % 2 and f'"{cells[-1]}' in record.replace('""', '"')
            if unclosed or (swallowed and counts == {len(cells) - 1}):
                raise _open_quote(line)
        return cells


def count_line_ends(text: str) -> int:
    """For ASCII, NumPy counts twice as fast as `str.count`."""
    if not text.isascii():
        return text.count("\n")
    pieces = (text[start : start + 2**18].encode() for start in range(0, len(text), 2**18))
    return sum(int(np.count_nonzero(np.frombuffer(piece, np.uint8) == ord("\n"))) for piece in pieces)


def split_line(line: str, delimiter: str) -> list[str]:
    if '"' not in line:
        return line.split() if delimiter == SPACES else line.split(delimiter)
    if delimiter == SPACES:
        return [quoted or bare for quoted, bare in _TOKEN.findall(line)]
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return [line]


def first_lines(cursor: Cursor) -> list[str]:
    """Enough lines to show the delimiter, each cut to a length that is quick to split."""
    lines: list[str] = []
    letters = 0
    for line in cursor:
        if _FILLED.search(line):
            lines.append(line[: 10 * _SAMPLE_LETTERS].rstrip("\r\n"))
            letters += len(line)
        if len(lines) >= _SAMPLE_LINES or (letters > _SAMPLE_LETTERS and len(lines) > 8):
            break
    return lines


def find_delimiter(lines: Sequence[str]) -> str:
    """The delimiter that gives most lines the same number of cells, and leaves the most numbers whole."""
    lines = [line for line in lines if not is_comment([line])] or lines
    lines = [line for line in lines[len(lines) // 3 :] if len(line) < 10 * _SAMPLE_LETTERS][-30:] or lines[:1]
    splits = {delimiter: [split_line(line, delimiter) for line in lines] for delimiter in _DELIMITERS}
    evenness = {delimiter: _evenness(rows) for delimiter, rows in splits.items()}
    if not any(evenness.values()):
        return ","
    best = max(evenness.values())
    fitting = [delimiter for delimiter in _DELIMITERS if evenness[delimiter] >= 0.6 * best]
    if SPACES in fitting and len(fitting) > 1:
        # Tabs that only line up columns come in uneven numbers.
        padded = fitting[0] == "\t" and evenness["\t"] < evenness[SPACES] and "\t\t" in "".join(lines)
        if padded:
            return SPACES
        partly_tabbed = fitting[0] == "\t" and _holds_several_numbers(splits["\t"])
        if not (partly_tabbed or _only_in_numbers(fitting[0], splits[SPACES])):
            fitting.remove(SPACES)
    if len(fitting) == 1:
        return fitting[0]
    return max(fitting, key=lambda delimiter: (_digits_kept(splits[delimiter]), evenness[delimiter]))


def _evenness(rows: Sequence[list[str]]) -> int:
    """How many rows share the commonest number of cells above one."""
    widths = Counter(len(cells) for cells in rows if len(cells) > 1 and not is_blank(cells))
    return max(widths.values(), default=0)


def _digits_kept(rows: Sequence[list[str]]) -> int:
    cells = (cell for cells in rows for cell in cells[:100] if kind_of(cell) is Kind.NUMBER)
    return sum(len(cell.strip()) for cell in cells)


def _only_in_numbers(delimiter: str, rows: Sequence[list[str]]) -> bool:
    """Whether this is a decimal comma between spaces, and no delimiter."""
    holders = [cell for cells in rows for cell in cells[:100] if delimiter in cell]
    return bool(holders) and all(kind_of(cell) is Kind.NUMBER and cell[-1].isdigit() for cell in holders)


def _holds_several_numbers(rows: Sequence[list[str]]) -> bool:
    def several(cell: str) -> bool:
        parts = cell.split()[:100]
        return kind_of(cell) is Kind.WORD and sum(kind_of(part) is Kind.NUMBER for part in parts) > max(
            1, len(parts) // 2
        )

    return 2 * sum(any(map(several, cells[:100])) for cells in rows) > len(rows)


def _refuse_wide(line: str, delimiter: str) -> None:
    """Counts the cells without making them all."""
    if delimiter == SPACES:
        limits.check_shape(0, len(line.split(maxsplit=limits.MAX_COLUMNS + 1)))
    elif line.count(delimiter) >= limits.MAX_COLUMNS:
        unquoted = re.sub(r'"[^"]*"', "", line)
        limits.check_shape(0, unquoted.rstrip(delimiter + "\r\n").count(delimiter) + 1)


def _open_quote(line: int) -> InputError:
    message = _("A quote opens on line {line} and is not closed. The file may be cut off or damaged there.")
    return InputError(message.format(line=line))
