"""Orange's tables, which have a row of types and a row of flags under the names."""

import re
from collections.abc import Sequence

from engine.data.tables.cells import is_gap, tidy
from engine.data.tables.layout import Layout, Row
from engine.i18n import _

_NUMERIC = ("c", "continuous")
_TEXT = ("s", "string", "text", "t", "time")
# A list of its values also declares a discrete column.
_TYPE = re.compile(r"|[cdst]|continuous|discrete|string|text|time|basket|\S+( \S+)+")
_FLAG = re.compile(r"[cimw]|class|ignore|meta|weight|\S+=\S*")
# A second class column is no feature either.
_ASIDE = {"c", "class", "i", "ignore", "m", "meta", "w", "weight"}


def orange_layout(rows: Sequence[Row]) -> Layout | None:
    """`rows` are the first rows that are not blank, so a row without any flag is absent."""
    if len(rows) < 3 or (rows[0].line, rows[1].line) != (1, 2):
        return None
    names = [tidy(cell) for cell in rows[0].cells]
    types, flags = (
        [cell.strip() for cell in (*cells, *[""] * len(names))][: len(names)]
        for cells in (rows[1].cells, rows[2].cells if rows[2].line == 3 else [])
    )
    marks = [set(flag.split()) for flag in flags]
    if not (all(map(_TYPE.fullmatch, types)) and all(map(_FLAG.fullmatch, set().union(*marks)))):
        return None
    # Rows of single letters may be data, but then the flags leave no cell empty.
    if (all(flags) and "class" not in flags) or not (
        "class" in flags or {*types} & {*_NUMERIC, "d", "discrete"}
    ):
        return None

    def is_text(index: int, kind: str) -> bool:
        if kind in ("", *_NUMERIC, *_TEXT):
            return kind in _TEXT
        cells = {row.cells[index] for row in rows if row.line > 3 and index < len(row.cells)}
        # Two values such as 0 and 1 serve as well as numbers; more have no order.
        return sum(not is_gap(cell.strip()) for cell in cells) > 2

    return Layout(
        tuple(names),
        tuple(kind in _NUMERIC for kind in types),
        first_line=4,
        header_line=1,
        label=next((number for number, mark in enumerate(marks, 1) if mark & {"c", "class"}), None),
        texts={index: () for index, kind in enumerate(types) if is_text(index, kind)},
        ignored=frozenset(number for number, mark in enumerate(marks, 1) if mark & _ASIDE),
        notes=(_("Lines 2 and 3 give each column's type and role, as in Orange."),),
    )
