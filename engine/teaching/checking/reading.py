"""Reads a log, be it a table or what a program printed, into columns of numbers."""

import re
from pathlib import Path

import numpy as np

from neuronscope.engine.data import tables
from neuronscope.engine.data.tables import limits
from neuronscope.engine.data.tables.cells import parse_number
from neuronscope.engine.data.tables.reader import read_bytes, read_content
from neuronscope.engine.errors import InputError
from neuronscope.engine.files import guess_text
from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.checking.log import Log, LogColumn, spread
from neuronscope.engine.teaching.checking.names import role_of
from neuronscope.engine.teaching.checking.printed_lines import (
    NUMBER,
    WRAPPING,
    looks_printed,
    without_colours,
)
from neuronscope.engine.teaching.checking.printed_log import printed_log


def read_log(path: Path) -> Log:
    return log_of(path.name, read_bytes(path))


def log_of(name: str, content: bytes) -> Log:
    if (found := guess_text(content)) and found[0] and "\0" not in found[0]:
        return _of_text(found[0], name)
    return _of_table(read_content(name, content), name)  # such as a workbook


def read_pasted(text: str) -> Log:
    limits.check_bytes(len(text))
    return _of_text(text, _("Pasted text"))


def _of_text(text: str, name: str) -> Log:
    text = re.sub(r"\r*\n|\r", "\n", without_colours(text).removeprefix("\ufeff"))
    if looks_printed(text):
        return printed_log(name, text)
    try:
        return _of_table(tables.read_text(text), name)
    except InputError:
        if (log := printed_log(name, text)).columns:  # one row, or one column
            return log
        raise


def _of_table(table: tables.Table, name: str) -> Log:
    columns: list[LogColumn] = []
    for place, column in enumerate(table.columns):
        title, written = column.name if column.named else "", [row[place] for row in table.written]
        if column.numeric:
            columns.append(LogColumn(title, column.values, written))
            continue
        cells = [column.text(row) for row in range(len(table))]
        if cells[0].startswith(("[", "(", "array", "tensor")):  # a whole array in each cell
            lists = [re.findall(NUMBER, WRAPPING.sub("", cell)) for cell in cells]
            columns += spread(title, lists) if len(set(map(len, lists))) == 1 else []
        elif role_of(title)[0] or any(parse_number(cell, ".") is not None for cell in cells[:20]):
            values = [parse_number(cell, table.options.decimal or ".") for cell in cells]
            columns.append(LogColumn(title, np.array(values, dtype=float), written))
    lines = table.lines.tolist()
    # pandas heads the columns of a bare array with their numbers.
    numbers = [str(place) for place in range(len(columns))]
    if (
        len(table.written) > 1
        and len(columns) > 1
        and list(table.written[0]) == numbers
        and "." in table.written[1][0]
    ):
        columns, lines = [LogColumn("", c.values[1:], c.written[1:]) for c in columns], lines[1:]
    # A log's encoding changes no number, and there is no option for it.
    return Log(name, columns, lines, tuple(note for note in table.notes if "--encoding" not in note))
