"""Whether a label holds classes or numbers, and its split into two classes at a value."""

import re
from enum import IntEnum, auto

import numpy as np

from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.data.tables.cells import number_text, parse_number
from neuronscope.engine.data.tables.classes import Levels, count_levels, is_measurement
from neuronscope.engine.data.tables.table import MISSING, Column
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _

CLASSIFICATION, REGRESSION = "classification", "regression"
_MOST_GRADES = 10
_CLASS_NAME = re.compile(
    r"(.*[\s_.-])?(class(es)?|species|variety|cultivar|digit|letter|type|category|group|cluster)"
    r"|클래스|품종|종류",
    re.IGNORECASE,
)
_LABEL_NAME = re.compile(r"labels?|target|레이블|라벨|column \d+", re.IGNORECASE)
_GRADE_NAME = re.compile(
    r"(.*[\s_.-])?(grade|rating|quality|score|stars|marks?|count)|g3|성적|점수|평점|학점", re.IGNORECASE
)


class Holds(IntEnum):
    """From surely classes to surely numbers."""

    CLASSES = auto()  # text, or two values
    CODES = auto()  # classes that are numbered
    GRADES = auto()  # a few numbers that seem to be in an order
    NUMBERS = auto()  # too many to be likely classes, or hardly any twice
    MEASUREMENTS = auto()  # which cannot be classes

    @property
    def task(self) -> str:
        return REGRESSION if self >= Holds.GRADES else CLASSIFICATION


@np.errstate(over="ignore", invalid="ignore")  # huge values are refused later, in words
def holds(label: Column) -> Holds:
    if not label.numeric or label.missing.all():
        return Holds.CLASSES
    if is_measurement(label):
        return Holds.MEASUREMENTS
    values, count, rows = label.distinct, count_levels(label), int((~label.missing).sum())
    if _CLASS_NAME.fullmatch(label.name):
        return Holds.CODES if count > 2 else Holds.CLASSES
    if count <= 2:
        return Holds.NUMBERS if count == rows and not {*values.tolist()} <= {-1, 0, 1, 2} else Holds.CLASSES
    if 3 * count > 2 * rows or (values % 1).any():
        return Holds.NUMBERS
    is_counted = values[0] in (-1, 0, 1)
    if count > _MOST_GRADES:
        is_coded = is_counted and values[-1] - values[0] == count - 1 and _LABEL_NAME.fullmatch(label.name)
        return Holds.CODES if is_coded else Holds.NUMBERS
    return Holds.CODES if is_counted and not _GRADE_NAME.fullmatch(label.name) else Holds.GRADES


def even_split(label: Column) -> float:
    """The value at which the two classes come nearest in size. The label must have two values or more."""
    values, counts = np.unique(label.values[~label.missing], return_counts=True)
    below = np.cumsum(counts)[:-1]
    return float(values[1 + np.abs(2 * below - counts.sum()).argmin()])


def split_levels(label: Column, at: float) -> Levels:
    low, high = label.distinct[[0, -1]]
    if not low < at <= high:
        message = _(
            "A split at {value} leaves a class empty: “{column}” runs from {low} to {high}. "
            "Change --split-at."
        )
        ends = {"low": number_text(low), "high": number_text(high)}
        raise InputError(message.format(value=number_text(at), column=label.title, **ends))
    return Levels(_sides(label.name, at), np.where(label.missing, MISSING, label.values >= at))


def _sides(label: str, at: float) -> tuple[str, ...]:
    return tuple(f"{label} {sign} {number_text(at)}" for sign in "<≥")


def split_of(data: Dataset) -> float | None:
    """The value at which its label was split, which its classes' names hold in full."""
    at = parse_number(data.classes[0].rpartition(" ")[2], ".")
    return at if at is not None and data.classes == _sides(data.label, at) else None
