"""CSV, TSV and text aligned with spaces."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from neuronscope.engine.data.tables import limits
from neuronscope.engine.data.tables.grid import Grid
from neuronscope.engine.data.tables.layout import SAMPLE_ROWS, Layout, Row, find_layout, is_blank, is_comment
from neuronscope.engine.data.tables.options import SPACES, ReadOptions
from neuronscope.engine.data.tables.orange import orange_layout
from neuronscope.engine.data.tables.splitting import Cursor, count_line_ends, find_delimiter, first_lines
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _

# Below this, importing pandas takes longer than reading without it.
_LONG_TEXT = 2**21
_FOOTER_LINES = 10
_EXCEL_HINT = re.compile(r'"?sep=([^\n"])"?[,;\t]*\r?\n', re.IGNORECASE)
_WIDE_GAP = re.compile(r"\s{2,}|\t")


def read_delimited(text: str, options: ReadOptions) -> tuple[Grid, ReadOptions]:
    lines = count_lines(text)
    hint = _EXCEL_HINT.match(text)
    delimiter = options.delimiter or (hint[1] if hint else find_delimiter(first_lines(Cursor(text))))
    cursor = Cursor(text)
    if hint:
        next(cursor)
    rows = (row for row in cursor.rows(delimiter, len(text)) if not is_blank(row.cells))
    sample = take_sample(rows, options.header)
    layout = orange_layout(sample, options.header) or find_layout(sample, options.header)
    if delimiter == SPACES and layout.header_line:
        layout = _with_spaced_names(layout, sample, text)
    if layout.unnamed > 1 and options.header is None:
        raise InputError(
            _(
                "Line {line} has fewer names than the rows have cells, as when numbers hold unquoted commas. "
                "If the rows are right, say --header {line}, or --header 0 if that line is a title."
            ).format(line=layout.header_line)
        )
    _check_size(text, lines, layout, delimiter)
    doubtful = (delimiter != "," and "," in text) or (delimiter == ";" and "." in text)
    grid = Grid(layout, lines, options.decimal, aligned=delimiter == SPACES, doubtful_marks=doubtful)
    grid.add_rows(sample)
    if len(text) > _LONG_TEXT and not grid.keeps_all:
        from neuronscope.engine.data.tables.blocks import add_blocks

        add_blocks(grid, cursor, delimiter)
    grid.add_rows(cursor.rows(delimiter, len(text)))
    _check_ends(grid, cursor)
    return grid, replace(options, delimiter=delimiter)


def count_lines(text: str) -> int:
    lines = count_line_ends(text) + 1
    # The exact count comes later. This allows for an empty line after every row.
    limits.check_shape(lines // 2 - SAMPLE_ROWS, 1)
    return lines


def _check_size(text: str, lines: int, layout: Layout, delimiter: str) -> None:
    """Refuses at once what is plainly too large. A table near a limit is counted as it is read."""
    width = len(layout.names)
    if lines > limits.MAX_ROWS or lines * width > limits.MAX_CELLS:
        rows = lines - text.count("\n\n") - text.count("\n\r\n")
        if delimiter != SPACES and width > 1:
            rows = min(rows, text.count(delimiter) // (width - 1))
        limits.check_shape(rows - layout.first_line - _FOOTER_LINES, width)


def take_sample(rows: Iterator[Row], header: int | None) -> list[Row]:
    """The first rows, reaching past the given header and any long run of comments."""
    sample: list[Row] = []
    for row in islice(rows, 50 * SAMPLE_ROWS):
        sample.append(row)
        if row.line >= (header or 0) and not is_comment(row.cells):
            break
    return sample + list(islice(rows, SAMPLE_ROWS))


def _with_spaced_names(layout: Layout, sample: list[Row], text: str) -> Layout:
    """Names may hold single spaces where wider gaps divide them."""
    width = max(len(row.cells) for row in sample if row.line >= layout.first_line)
    if len(layout.names) <= width and layout.unnamed < 2:
        return layout
    header = next(islice(Cursor(text), layout.header_line - 1, None))
    names = _WIDE_GAP.split(header.strip().removeprefix("#").strip())
    if len(names) == width - 1 and header[0].isspace():
        names.insert(0, "")
    if len(names) != width:
        # A title and a header look alike here, but no value depends on which it is.
        skipped = tuple(sorted((*layout.skipped, layout.header_line)))
        layout, names = replace(layout, header_line=0, skipped=skipped), [""] * width
    return replace(layout, names=tuple(names), numeric=layout.numeric[:width], unnamed=0)


def _check_ends(grid: Grid, cursor: Cursor) -> None:
    unfinished = grid.size > 1 and not cursor.text.endswith("\n")
    if unfinished and (grid.short_rows == [cursor.line] or _ends_mid_word(grid)):
        message = _("The file seems cut off: line {line} ends early. Get it again, or delete that line.")
        raise InputError(message.format(line=cursor.line))
    if grid.aligned and len(grid.short_rows) > max(1, grid.size // 4):
        raise InputError(
            _(
                "The lines have different numbers of cells, as line {line} shows, so this is no table. "
                "If it is one, say what divides the cells with --delimiter."
            ).format(line=grid.short_rows[0])
        )


def _ends_mid_word(grid: Grid) -> bool:
    """Whether the last cell is only the start of one of the few words that fill its column."""
    *others, newest = [*grid.columns[-1].texts] or [""]
    if grid.layout.numeric[-1] or not newest.strip() or 10 * len(others) > grid.size:
        return False
    rows, codes = grid.columns[-1].coded_rows()
    only_last = rows[codes == len(others)].tolist() == [grid.size - 1]
    words, start = {word.strip(" .") for word in others}, newest.strip()
    return only_last and start not in words and any(word.startswith(start) for word in words)
