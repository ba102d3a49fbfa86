"""Reads a log, be it a table or what a program printed, into columns of numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.data import tables
from engine.data.tables.cells import parse_number
from engine.errors import InputError
from engine.i18n import _
from engine.teaching.checking.names import role_of

_NUMBER = r"(?<![\w.])(?:[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|-?(?:nan|inf)\b)"
_WRAPPING = re.compile(r"\b(?:np\.\w+|array|tensor)(?=\()|,\s*(?:dtype|requires_grad|grad_fn)=[\w.<>]+")
_NAME = r"[^\W\d][\w.]*(?:\[\d+\])?"
_FIELD = re.compile(
    rf"(?P<name>{_NAME})['\"]?(?:\s*[=:]\s*|\s+)"
    rf"(?P<value>[\[(](?:{_NUMBER}|[\s,\[\]()])*|{_NUMBER})"
)
_PRINTED = re.compile(rf"[^\W\d][\w\]]*['\"]?\s*[=:]\s*[\[(\s]*[-+.\d]|(?<![\w\"])[\[(]\s*{_NUMBER}[\s,\]]")
_SUMMARY = re.compile(r"\b(?:final|learned|trained|converged)\b|최종", re.IGNORECASE)


class LogColumn(NamedTuple):
    name: str  # empty if it has none
    values: Floats
    written: Sequence[str]  # the first cells, or all


class Log(NamedTuple):
    name: str
    columns: list[LogColumn]
    lines: list[int]
    notes: tuple[str, ...] = ()  # what was passed over


def read_log(path: Path) -> Log:
    try:
        table = tables.read_table(path)
    except InputError:
        if path.is_file() and (log := _printed_file(path, "utf-8")):
            return log
        raise
    encoding = table.options.encoding
    return (encoding and path.is_file() and _printed_file(path, encoding)) or _of_table(table, path.name)


def read_pasted(text: str) -> Log:
    name = _("Pasted text")
    return _printed(name, text) or _of_table(tables.read_text(text), name)


def _of_table(table: tables.Table, name: str) -> Log:
    columns: list[LogColumn] = []
    for place, column in enumerate(table.columns):
        title, written = column.name if column.named else "", [row[place] for row in table.written]
        if column.numeric:
            columns.append(LogColumn(title, column.values, written))
            continue
        cells = [column.text(row) for row in range(len(table))]
        if cells[0].startswith(("[", "(", "array", "tensor")):  # a whole array in each cell
            lists = [re.findall(_NUMBER, _WRAPPING.sub("", cell)) for cell in cells]
            columns += _spread(title, lists) if len(set(map(len, lists))) == 1 else []
        elif role_of(title)[0] or any(parse_number(cell, ".") is not None for cell in cells[:20]):
            values = [parse_number(cell, table.options.decimal or ".") for cell in cells]
            columns.append(LogColumn(title, np.array(values, dtype=float), written))
    lines = table.lines.tolist()
    # pandas heads the columns of a bare array with their numbers.
    numbers = [str(place) for place in range(len(columns))]
    if (
        len(lines) > 1
        and len(columns) > 1
        and list(table.written[0]) == numbers
        and "." in table.written[1][0]
    ):
        columns, lines = [LogColumn("", c.values[1:], c.written[1:]) for c in columns], lines[1:]
    # A log's encoding changes no number, and there is no option for it.
    return Log(name, columns, lines, tuple(note for note in table.notes if "--encoding" not in note))


def _printed_file(path: Path, encoding: str) -> Log | None:
    try:
        with path.open(encoding=encoding) as file:
            start = file.read(20_000)
            return _printed(path.name, start + file.read()) if _looks_printed(start) else None
    except (OSError, UnicodeError):
        return None


def _looks_printed(text: str) -> bool:
    lines = [
        line
        for line in _WRAPPING.sub("", text[:20_000]).splitlines()
        if re.search(r"\d", line) and line[0] != "#"
    ]
    printed = [line for line in lines if _PRINTED.search(line) and not re.search(r'"\[|,\[', line)]
    return bool(printed) and (2 * len(printed) > len(lines) or "[" in printed[0])


def _printed(name: str, text: str) -> Log | None:
    """Lines such as “epoch 3: w = [0.1 0.2], b = -0.1”. Those without weights are passed over."""
    if not _looks_printed(text):
        return None
    lines = [(number, line) for number, line in _whole_lines(text) if not _SUMMARY.search(line)]
    records = _records(lines) or [(number, {"": re.findall(_NUMBER, line)}) for number, line in lines]
    shapes = [tuple((key, len(cells)) for key, cells in fields.items() if cells) for _line, fields in records]
    counts = Counter(filter(None, (tuple(filter(_is_weight, shape)) for shape in shapes)))
    if not counts:
        return None
    weights = counts.most_common(1)[0][0]
    kept = [record for record, shape in zip(records, shapes, strict=True) if set(weights) <= set(shape)]
    columns = []
    for key, cells in kept[-1][1].items():
        lists = [fields.get(key, []) for _line, fields in kept]
        columns += _spread(key, [each if len(each) == len(cells) else ["nan"] * len(cells) for each in lists])
    return Log(name, columns, [line for line, _fields in kept])


def _is_weight(field: tuple[str, int]) -> bool:
    return role_of(field[0])[0] not in ("step", "epoch", "sample")


def _whole_lines(text: str) -> list[tuple[int, str]]:
    """NumPy wraps a long array over several lines."""
    lines: list[tuple[int, str]] = []
    depth = 0
    for number, line in enumerate(_WRAPPING.sub("", text.replace("−", "-")).splitlines(), 1):
        if depth > 0:
            lines[-1] = lines[-1][0], f"{lines[-1][1]} {line}"
        else:
            lines.append((number, line))
        depth = max(depth, 0) + line.count("[") - line.count("]")
    return lines


def _records(lines: list[tuple[int, str]]) -> list[tuple[int, dict[str, list[str]]]]:
    """The named numbers of each entry. An entry may take several lines, and ends with its last weight."""
    found = []
    for number, line in lines:
        fields = {
            field["name"].casefold(): re.findall(_NUMBER, field["value"])
            for field in _FIELD.finditer(line)
            if role_of(field["name"])[0] or field["name"] == "a"
        }
        found.append((number, fields))
    counts = Counter(key for _line, fields in found for key in fields if _is_weight((key, 0)))
    wanted = {key for key, count in counts.items() if 2 * count > max(counts.values())}
    records = []
    entry: dict[str, list[str]] = {}
    for number, fields in found if wanted else []:
        entry |= fields
        if wanted <= entry.keys():
            records.append((number, entry))
            entry = {}
    return records


def _spread(name: str, lists: list[list[str]]) -> list[LogColumn]:
    """A column for each place in a list: w0, w1 and so on for weights."""
    columns = list(zip(*lists, strict=True))
    is_weights = role_of(name) == ("weight", None)
    return [
        LogColumn(name if len(columns) == 1 else f"w{place}" * is_weights, np.array(cells, float), cells)
        for place, cells in enumerate(columns)
    ]
