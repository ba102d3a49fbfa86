"""The distinct values of a column, as classes in their order."""

import re
from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Indices
from neuronscope.engine.data.tables.cells import folded, number_text, parse_number
from neuronscope.engine.data.tables.table import MISSING, Column

MAX_CLASSES = 100
# Each pair is a first class and its second.
_OPPOSITES = [
    pair.split("/")
    for pair in """
    no/yes false/true fail/pass failed/passed negative/positive neg/pos n/y f/t -/+ x/o off/on bad/good
    failure/success loss/win lose/win absent/present ng/ok rejected/accepted rejected/approved
    rejected/admitted denied/approved reject/accept reject/admit died/survived dead/alive
    불합격/합격 아니오/예 아니요/예 아니요/네 거짓/참 음성/양성 실패/성공 탈락/통과 부정/긍정
    없음/있음 무/유 사망/생존 거절/승인 반대/찬성 패/승
    """.split()  # noqa: SIM905
]
_NO, _YES = ({pair[side] for pair in _OPPOSITES} for side in (0, 1))
_NEGATION = re.compile(r"(not|non|no|un|불|비|미|안)[-_]?")
# 양성 is “positive” beside 음성, but “benign” beside 악성.
_AS_SORTED_IN_ENGLISH = ["양성", "악성"]


class Levels(NamedTuple):
    names: tuple[str, ...]
    # For each row, an index into the names, or -1.
    codes: Indices
    # Other spellings that were taken for one of the names.
    merged: tuple[str, ...] = ()


def levels_of(column: Column) -> Levels:
    if column.numeric:
        values = column.distinct
        codes = np.searchsorted(values, column.values)
        codes[column.missing] = MISSING
        return Levels(tuple(map(number_text, values)), codes)
    keys = [folded(text) for text in column.categories]
    counts = np.bincount(column.codes + 1, minlength=len(keys) + 1)[1:]
    spellings: dict[str, str] = {}
    for code in np.argsort(-counts, kind="stable"):
        spellings.setdefault(keys[code], column.categories[code])
    places = {key: place for place, key in enumerate(_in_class_order(list(spellings)))}
    return Levels(
        tuple(spellings[key] for key in places),
        np.array([*(places[key] for key in keys), MISSING])[column.codes],
        tuple(text for text, key in zip(column.categories, keys, strict=True) if text != spellings[key]),
    )


def count_levels(column: Column) -> int:
    """How many values differ. Far above MAX_CLASSES, the count is only a bound."""
    if not column.numeric:
        many = len(column.categories) > 10 * MAX_CLASSES
        return len(column.categories) if many else len(set(map(folded, column.categories)))
    early = len(np.unique(column.values[:10_000])) - 1
    return early if early > MAX_CLASSES else len(column.distinct)


@np.errstate(over="ignore", invalid="ignore")  # huge values are refused later, in words
def is_measurement(column: Column) -> bool:
    """Whether the values are too varied to be classes."""
    count, rows = count_levels(column), int((~column.missing).sum())
    if count <= 2 or count > MAX_CLASSES:
        return count > 2
    if not column.numeric:
        return rows >= 20 and 4 * count > 3 * rows
    values = column.distinct
    if (values % 1).any():
        return count > 10 or 2 * count > rows
    counted = values[0] in (-1, 0, 1) and values[-1] - values[0] == count - 1
    if counted:
        return count > 10 and 2 * count > rows
    scattered = count > 20 and 2 * count < values[-1] - values[0]
    return scattered or count > 40 or 4 * count > (2 if count > 5 else 3) * rows


def with_second_class(name: str) -> tuple[str, str]:
    """Both classes, in order, for data that holds only this one."""
    number = parse_number(name, ".")
    if number is not None:
        return ("0", name) if number > 0 else (name, "1")
    key = folded(name)
    for no, yes in _OPPOSITES:
        if key in (no, yes):
            return (name, yes) if key == no else (no, name)
    return f"not {name}", name


def _in_class_order(keys: list[str]) -> list[str]:
    numbers = {key: number for key in keys if (number := parse_number(key, ".")) is not None}
    if len(numbers) == len(keys):
        return sorted(keys, key=numbers.__getitem__)
    if set(keys) == set(_AS_SORTED_IN_ENGLISH):
        return _AS_SORTED_IN_ENGLISH

    def assent(key: str) -> int:
        negation = _NEGATION.match(key)
        if negation and key[negation.end() :] in keys:
            return -1
        # A lone letter means yes or no only beside its opposite: F may be female, and N normal.
        if (
            len(key) == 1
            and key.isascii()
            and not any(key in pair and {*pair} <= {*keys} for pair in _OPPOSITES)
        ):
            return 0
        return (key in _YES) - (key in _NO)

    return sorted(keys, key=lambda key: (assent(key), key))
