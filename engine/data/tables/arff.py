"""Weka's ARFF, dense or sparse. SciPy's reader refuses sparse rows, strings and non-ASCII classes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from neuronscope.engine.data.tables import limits
from neuronscope.engine.data.tables.cells import parse_number, tidy
from neuronscope.engine.data.tables.delimited import count_lines
from neuronscope.engine.data.tables.grid import Grid
from neuronscope.engine.data.tables.layout import Layout, Row
from neuronscope.engine.data.tables.phrases import listed, shortened
from neuronscope.engine.data.tables.splitting import Cursor
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.progress import report

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_VALUE = re.compile(rf"\s*+((?:\d++\s++)?(?:{_QUOTED})|[^,]*+)\s*+(,|$)")
_SPACED_VALUE = re.compile(rf"{_QUOTED}|\S+")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|\\['\"]|[^%])*+")
_ROW_WEIGHT = re.compile(r"(?<=.)\{\s*[\d.]+\s*\}$")
_NUMERIC = ("numeric", "real", "integer")


class _Attribute(NamedTuple):
    name: str
    numeric: bool
    values: list[str]

    @property
    def is_text(self) -> bool:
        """Two values such as {0, 1} serve as well as numbers; more have no order."""
        numbers = all(parse_number(value, ".") is not None for value in self.values)
        return not self.numeric and not (numbers and len(self.values) in (1, 2))


def is_arff(text: str) -> bool:
    first = next(_statements(Cursor(text[: 2**20])), "")
    return first.lower().startswith(("@relation", "@attribute"))


def read_arff(text: str) -> Grid:
    cursor = Cursor(text)
    attributes, outputs = _attributes(cursor)
    names, numeric, _values = zip(*attributes, strict=True)
    # In a market basket, an item has one value and is otherwise “?”.
    items = [
        index
        for index, found in enumerate(attributes[:-1])
        if len(found.values) == 1 and (found.is_text or found.values == ["1"])
    ]
    layout = Layout(
        names,
        numeric,
        declared=True,
        label=names.index(outputs) + 1 if outputs in names else None,
        texts={
            index: found.values
            for index, found in enumerate(attributes)
            if found.is_text and index not in items
        },
    )
    grid = Grid(layout, count_lines(text) - cursor.line, ".")
    not_rows = sum(text.count(start, cursor.position) for start in ("\n\n", "\n\r\n", "\n%", "\n "))
    limits.check_shape(text.count("\n", cursor.position) - 2 * not_rows, grid.width)
    weighted: list[int] = []
    grid.add_rows(_rows(cursor, attributes, items, weighted))
    notes = []
    if items:
        message = _("Attributes with a single value are 1 where it is given, and 0 for “?”: {columns}.")
        notes.append(message.format(columns=listed([names[index] for index in items])))
    if weighted:
        message = _("Row weights are not used, so every row counts alike. Lines with one: {lines}.")
        notes.append(message.format(lines=listed(weighted)))
    grid.layout = replace(layout, notes=tuple(notes))
    return grid


def _statements(cursor: Cursor) -> Iterator[str]:
    for line in cursor:
        line = line.strip()
        if "%" in line and (before := _BEFORE_COMMENT.match(line)):
            line = before[0].strip()
        if line:
            yield line


def _attributes(cursor: Cursor) -> tuple[list[_Attribute], str]:
    """With the name of the class, which KEEL's files state."""
    outputs = ""
    attributes: list[_Attribute] = []
    statements = _statements(cursor)
    for line in statements:
        if line.lower().startswith("@data") and attributes:
            return attributes, outputs
        if line.lower().startswith("@output"):
            outputs = line.split(maxsplit=1)[-1]
        if line.lower().startswith(("@relation", "@input", "@output")):
            continue
        match = _ATTRIBUTE.match(line)
        if not match or match[2].lower().startswith("relational"):
            message = _(
                "Line {line} is not an ARFF attribute that can be read: “{value}”. Is the file cut off?"
            )
            raise InputError(message.format(line=cursor.line, value=shortened(line)))
        kind = match[2]
        while kind.startswith("{") and "}" not in kind:
            kind += next(statements, "}")
        values = _values(kind[1 : kind.rindex("}")]) if kind.startswith("{") else []
        numeric = kind.lower().startswith(_NUMERIC)
        attributes.append(_Attribute(tidy(_unquoted(match[1])), numeric, values))
        limits.check_shape(0, len(attributes))
    raise InputError(_("The ARFF file ends before its @data line. It may be cut off."))


def _rows(
    cursor: Cursor, attributes: list[_Attribute], items: list[int], weighted: list[int]
) -> Iterator[Row]:
    """`weighted` gains the line of each row that has a weight."""
    # What a sparse row leaves out is 0, which for a nominal attribute is its first value.
    absent = [found.values[0] if found.values else "0" if found.numeric else "" for found in attributes]
    for count, line in enumerate(_statements(cursor)):
        # Sparse rows are short to read, but long to fill in.
        if count % 32 == 0:
            report(cursor.position / len(cursor.text))
        if line.endswith("}") and (weight := _ROW_WEIGHT.search(line)):
            line = line[: weight.start()].rstrip(", \t")
            weighted.append(cursor.line)
        if line.startswith("{"):
            cells = _sparse_cells(line, absent)
        elif "'" in line or '"' in line:
            cells = _values(line)
        else:
            cells = line.removesuffix(",").split("," if "," in line else None, len(attributes))
        if len(cells) != len(attributes):
            message = _(
                "Line {line} does not fit the {count} attributes. The file may be cut off or damaged."
            )
            raise InputError(message.format(line=cursor.line, count=len(attributes)))
        for index in items:
            cells[index] = "0" if cells[index].strip() == "?" else "1"
        yield Row(cursor.line, cells)


def _sparse_cells(line: str, absent: list[str]) -> list[str]:
    """The cells of a row such as {0 1.5, 3 yes}, or none if it is malformed."""
    cells = absent.copy()
    for entry in filter(None, _split(line[1:-1])):
        index, *value = entry.split(maxsplit=1)
        if not (value and index.isdecimal() and len(index) < 9 and int(index) < len(cells)):
            return []
        cells[int(index)] = _unquoted(value[0])
    return cells if line.endswith("}") else []


def _values(line: str) -> list[str]:
    """Commas divide them, or else spaces."""
    values = _split(line)
    return list(map(_unquoted, values if len(values) > 1 else _SPACED_VALUE.findall(line)))


def _split(line: str) -> list[str]:
    values = []
    for match in _VALUE.finditer(line):
        values.append(match[1].rstrip())
        if not match[2] or len(values) > 100 * limits.MAX_COLUMNS:
            break
    return values


def _unquoted(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(r"\\(.)", lambda match: " " if match[1] in "nrt" else match[1], value[1:-1])
    return value
