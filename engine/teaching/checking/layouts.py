"""The ways in which a log's columns may stand for the weights, likeliest first."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from engine.errors import InputError
from engine.i18n import _
from engine.teaching.checking.digits import Precision, precision_of
from engine.teaching.checking.names import is_old, names_feature, role_of, squeezed
from engine.teaching.checking.reading import Log, LogColumn


class Layout:
    """`columns` hold the weights in order and then the bias, which may be missing."""

    def __init__(self, columns: Sequence[LogColumn], note: str = "") -> None:
        self.columns, self.note = columns, note
        self.values = np.column_stack([column.values for column in columns])

    @cached_property
    def precision(self) -> Precision:
        return precision_of(self.values, [column.written for column in self.columns])


def layouts(log: Log, features: Sequence[str]) -> list[Layout]:
    count = len(features)
    named = [column for column in log.columns if column.name]
    named.sort(key=lambda column: not is_old(column.name))  # the last of a name wins
    roles = {role_of(column.name): column for column in named}
    bias = [roles["bias", None]] if ("bias", None) in roles else []
    numbers = sorted(number for _role, number in roles if number is not None)
    weights = [roles["weight", number] for number in numbers]
    if count == 1 and not weights and (lone := roles.get(("weight", None))):
        weights = [lone]
    if len(weights) == count + 1 and not bias:
        either = _either_end(weights)
        return either[::-1] if numbers[0] == 0 else either
    if len(weights) == count:
        return [Layout(weights + bias)]
    by_feature = [
        next((c for c in reversed(named) if names_feature(c.name, name)), None) for name in features
    ]
    if all(by_feature) and numbers in ([], [0]):
        return [Layout([*filter(None, by_feature), *(bias or weights)])]
    slope = [column for column in named if squeezed(column.name) == "a"]  # as in a·x + b
    if count == 1 and slope and bias and not weights:
        return [Layout(slope + bias)]
    unnamed = [column for column in log.columns if not column.name]
    if not weights and (found := _by_position(unnamed, count, bias)):
        return found
    if not log.columns:
        raise InputError(_("{name} holds no numbers.").format(name=log.name))
    raise InputError(
        _(
            "The weights were not found in {name}. This experiment needs the columns {wanted}, and the log "
            "has: {found}."
        ).format(
            name=log.name,
            wanted=", ".join(["w1", "…", f"w{count}"] if count > 3 else [f"w{j + 1}" for j in range(count)])
            + ", b",
            found=", ".join(column.name or _("(no name)") for column in log.columns[:40]),
        )
    )


def _either_end(columns: Sequence[LogColumn]) -> list[Layout]:
    return [
        Layout(columns, _("The last of the weights is read as the bias.")),
        Layout([*columns[1:], columns[0]], _("The first of the weights is read as the bias.")),
    ]


def _by_position(columns: list[LogColumn], count: int, bias: list[LogColumn]) -> list[Layout]:
    """Counters may come before the weights, and a loss after them."""
    if bias or len(columns) == count:
        return [Layout(columns[-count:] + bias)] if len(columns) >= count else []
    starts = range(len(columns) - count)
    counters = next((place for place, column in enumerate(columns) if not _counts(column)), len(starts))
    likeliest = sorted(starts, key=lambda start: abs(start - counters))[:6]
    return [layout for start in likeliest for layout in _either_end(columns[start : start + count + 1])]


def _counts(column: LogColumn) -> bool:
    values = column.values
    return bool((values >= 0).all() and (values == values.round()).all() and values[-1] > values[0])
