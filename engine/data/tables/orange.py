"""Orange's tables, which have a row of types and a row of flags under the names."""

import re
from collections.abc import Sequence

from neuronscope.engine.data.tables.cells import is_gap, tidy
from neuronscope.engine.data.tables.layout import Layout, Row
from neuronscope.engine.i18n import _

_NUMERIC = ("c", "continuous")
_TEXT = ("s", "string", "text", "t", "time")
# A list of its values also declares a discrete column.
_TYPE = re.compile(r"|[cdst]|continuous|discrete|string|text|time|basket|\S+( \S+)+")
_FLAG = re.compile(r"[cimw]|class|ignore|meta|weight|\S+=\S*")
# A second class column is no feature either.
_ASIDE = {"c", "class", "i", "ignore", "m", "meta", "w", "weight"}


def orange_layout(rows: Sequence[Row], header: int | None) -> Layout | None:
    """`rows` are the first rows that are not blank. `header` is the user's choice of line, if any."""
    starts = [start for start, row in enumerate(rows[:10]) if header in (None, row.line)]
    return next(filter(None, (_layout(rows[start:], rows[:start]) for start in starts)), None)


def _layout(rows: Sequence[Row], above: Sequence[Row]) -> Layout | None:
    if len(rows) < 3:
        return None
    names = [tidy(cell) for cell in rows[0].cells]
    # A row without any flag is blank, and so absent.
    flag_line = rows[2].line if "class" in rows[2].cells else rows[1].line + 1
    types, flags = (
        [cell.strip() for cell in (*cells, *[""] * len(names))][: len(names)]
        for cells in (rows[1].cells, rows[2].cells if rows[2].line == flag_line else [])
    )
    marks = [set(flag.split()) for flag in flags]
    if not (all(map(_TYPE.fullmatch, types)) and all(map(_FLAG.fullmatch, set().union(*marks)))):
        return None
    # Rows of single letters may be data, but then the flags leave no cell empty.
    typed = not {*_NUMERIC, "d", "discrete"}.isdisjoint(types)
    if not (("class" in flags and (typed or not above)) or (typed and not above and not all(flags))):
        return None

    def is_text(index: int, kind: str) -> bool:
        if kind in ("", *_NUMERIC, *_TEXT):
            return kind in _TEXT
        cells = {row.cells[index] for row in rows if row.line > flag_line and index < len(row.cells)}
        # Two values such as 0 and 1 serve as well as numbers; more have no order.
        return sum(not is_gap(cell.strip()) for cell in cells) > 2

    return Layout(
        tuple(names),
        tuple(kind in _NUMERIC for kind in types),
        first_line=flag_line + 1,
        header_line=rows[0].line,
        skipped=tuple(row.line for row in above),
        label=next((number for number, mark in enumerate(marks, 1) if mark & {"c", "class"}), None),
        texts={index: () for index, kind in enumerate(types) if is_text(index, kind)},
        ignored=frozenset(number for number, mark in enumerate(marks, 1) if mark & _ASIDE),
        notes=(_("The two lines under the names give each column's type and role, as in Orange."),),
    )
