"""Which column is the label, and which are features."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from engine.data.tables.classes import count_levels, is_measurement
from engine.data.tables.ids import is_row_id
from engine.data.tables.table import Column, Table

# From the surest down: a passenger's “class” gives way to “survived”.
_LABEL_NAMES = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(class[\s_]?)?labels?|target([\s_]?(class|variable))?|레이블|라벨|타깃|타겟|정답",
        r"outcome|survived|diagnosis|species|variety|churn|exited|attrition|admit(ted)?|pass(ed)?|purchased"
        r"|합격(\s?여부)?|생존(\s?여부)?|품종|진단",
        r"class(es)?|클래스|y",
        r"result|output|결과|판정",
    )
)
_CALENDAR = re.compile(r"year|month|day|date|연도|년도|년|월|일|날짜|fold|split|set", re.IGNORECASE)
_FEW_CATEGORIES = 20


@dataclass(frozen=True)
class Roles:
    """Columns by their numbers from 1. A text column among the features becomes one-hot."""

    label: int
    features: tuple[int, ...]


class Unfit(Enum):
    """Why a column is no feature unless it is asked for."""

    EMPTY = auto()
    ROW_ID = auto()
    TEXT = auto()
    MOSTLY_MISSING = auto()


def guess_roles(table: Table, label: str | None = None, features: Sequence[str] | None = None) -> Roles:
    """A guess is always made, so that a preview can show it; `to_dataset` says if it cannot be used."""
    chosen = None if features is None else list(dict.fromkeys(map(table.column, features)))
    target = _guess_label(table, chosen or []) if label is None else table.column(label)
    if chosen is None:
        chosen = _guess_features(table, target)
    return Roles(target.number, tuple(column.number for column in chosen))


def unfit(column: Column, table: Table) -> Unfit | None:
    missing = int(column.missing.sum())
    if missing == len(table):
        return Unfit.EMPTY
    if is_row_id(column, table):
        return Unfit.ROW_ID
    if not column.numeric:
        return Unfit.TEXT
    return Unfit.MOSTLY_MISSING if 2 * missing > len(table) else None


def _guess_features(table: Table, label: Column) -> list[Column]:
    reasons = {column: unfit(column, table) for column in table.columns if column is not label}
    if measurements := [column for column, reason in reasons.items() if reason is None]:
        return measurements
    # Without any measurement, the table is one of categories.
    return [
        column
        for column, reason in reasons.items()
        if (reason is Unfit.TEXT and count_levels(column) <= min(_FEW_CATEGORIES, len(table) - 1))
        or reason is Unfit.MOSTLY_MISSING
    ]


def _guess_label(table: Table, features: Sequence[Column]) -> Column:
    if table.declared_label:
        return table.column(table.declared_label)
    free = [column for column in table.columns if column not in features] or list(table.columns)
    filled = [column for column in free if not column.missing.all()] or free
    if named := _named_label(filled):
        return named
    usable = [column for column in filled if unfit(column, table) in (None, Unfit.TEXT)] or filled
    # Names and remarks after the label are not it.
    while len(usable) > 2 and not usable[-1].numeric and _is_remark(usable[-1], table):
        usable.pop()
    first, last = usable[0], usable[-1]
    texts = [column for column in reversed(usable) if not column.numeric]
    if _holds_classes(last):
        graded = last.numeric and count_levels(last) > 10
        return first if graded and texts == [first] and not first.named and _holds_classes(first) else last
    if count_levels(last) == 1 and (len(table) < 20 or len(usable) < 3):
        return last
    beside = usable[-2:-1] if count_levels(last) == 1 or _CALENDAR.fullmatch(last.name) else []
    # The last pixel of a picture is constant too, and the one before it is no label either.
    others = [*(column for column in beside if count_levels(column) <= 10), *texts, first]
    return next(filter(_holds_classes, others), last)


def _named_label(columns: Sequence[Column]) -> Column | None:
    coordinates = any(column.name.casefold() == "x" for column in columns)
    for pattern in _LABEL_NAMES:
        for column in reversed(columns):
            if coordinates and column.name.casefold() == "y":
                continue
            if pattern.fullmatch(column.name) and not is_measurement(column):
                last = columns[-1]
                also_last = any(names.fullmatch(last.name) for names in _LABEL_NAMES)
                surest = pattern is _LABEL_NAMES[0]
                return last if also_last and not surest and _holds_classes(last) else column
    return None


def _holds_classes(column: Column) -> bool:
    return count_levels(column) > 1 and not is_measurement(column) and not _CALENDAR.fullmatch(column.name)


def _is_remark(column: Column, table: Table) -> bool:
    return (
        is_measurement(column)
        or 2 * column.missing.sum() > len(table)
        or 4 < len(table) == count_levels(column)
    )
