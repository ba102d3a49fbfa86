"""The ways in which a log's columns may stand for the weights, likeliest first."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.checking.digits import Precision, precision_of
from neuronscope.engine.teaching.checking.log import Log, LogColumn
from neuronscope.engine.teaching.checking.names import is_old, names_feature, role_of, squeezed


class Layout:
    """`columns` hold the weights in order and then the bias, which may be missing.

    For a network, `turned` says of each layer whether its matrix is read with a column for each neuron.
    """

    def __init__(self, columns: Sequence[LogColumn], note: str = "", turned: tuple[bool, ...] = ()) -> None:
        self.columns, self.note, self.turned = columns, note, turned
        self.values = np.column_stack([column.values for column in columns])

    @property
    def is_guess(self) -> bool:
        """Numbers without a name may be anything, until some program gives them."""
        return not all(column.name for column in self.columns)

    @cached_property
    def precision(self) -> Precision:
        return precision_of(self.values, [column.written for column in self.columns])


def layouts(log: Log, features: Sequence[str]) -> list[Layout]:
    """Empty if the log has no weights for these features."""
    count = len(features)
    named = [column for column in log.columns if column.name]
    # The last of a name wins.
    named.sort(key=lambda column: (not is_old(column.name), column.name != "c"))
    by_name = {squeezed(column.name): column for column in named}
    if all(coefficients := [by_name.get(f"b{j}") for j in (*range(1, count + 1), 0)]):  # b0 + b1·x
        return [Layout(list(filter(None, coefficients)))]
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
    slope = [column for column in named if squeezed(column.name) in ("a", "m")][-1:]  # as in m·x + b
    if count == 1 and slope and bias and not weights:
        return [Layout(slope + bias)]
    return [] if weights else _by_position(_unnamed(log), count, bias)


def loss_layouts(log: Log) -> list[Layout]:
    named = sorted(log.named("loss"), key=lambda column: "err" in column.name.casefold())
    unnamed = _unnamed(log)
    changing = [column for column in unnamed if np.ptp(column.values)]  # so not a rate
    return [Layout([column]) for column in named[:1] or changing[:3] or unnamed[-1:]]


def no_weights(log: Log, count: int) -> InputError:
    columns = log.columns or next((part.columns for part in (log.final, log.losses, log.start) if part), [])
    if not columns:
        return InputError(
            _(
                "{name} holds no weights and no losses. Print them as in “step 1: w = [0.1 0.2], b = -0.1”."
            ).format(name=log.name)
        )
    return InputError(
        _(
            "The weights were not found in {name}. This experiment needs the columns {wanted}, and the log "
            "has: {found}."
        ).format(
            name=log.name,
            wanted=", ".join(["w1", "…", f"w{count}"] if count > 3 else [f"w{j + 1}" for j in range(count)])
            + ", b",
            found=", ".join(column.name or _("(no name)") for column in columns[:40]),
        )
    )


def _unnamed(log: Log) -> list[LogColumn]:
    """Without a first column that numbers the rows."""
    columns = [column for column in log.columns if not column.name]
    if (
        len(columns) > 1
        and len(log.lines) > 2
        and _counts(columns[0])
        and np.diff(columns[0].values).min() > 0
    ):
        return columns[1:]
    return columns


def _either_end(columns: Sequence[LogColumn]) -> list[Layout]:
    return [
        Layout(columns, _("The last of the weights is read as the bias.")),
        Layout([*columns[1:], columns[0]], _("The first of the weights is read as the bias.")),
    ]


def _by_position(columns: list[LogColumn], count: int, bias: list[LogColumn]) -> list[Layout]:
    """Counters may come before the weights, and a loss after them."""
    if len(columns) > 3 * count + 12:  # more than a step's inputs, changes and results could fill
        return []
    if bias or len(columns) == count:
        return [Layout(columns[-count:] + bias)] if len(columns) >= count else []
    starts = range(len(columns) - count)
    counters = next((place for place, column in enumerate(columns) if not _counts(column)), len(starts))
    likeliest = sorted(starts, key=lambda start: abs(start - counters))[:6]
    return [layout for start in likeliest for layout in _either_end(columns[start : start + count + 1])]


def _counts(column: LogColumn) -> bool:
    values = column.values
    return bool((values >= 0).all() and (values == values.round()).all() and values[-1] > values[0])
