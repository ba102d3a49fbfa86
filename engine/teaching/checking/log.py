"""What a log holds, whichever form it came in."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.teaching.checking.names import role_of


class LogColumn(NamedTuple):
    name: str  # empty if it has none
    values: Floats
    written: Sequence[str]  # the first cells, or all


class Log(NamedTuple):
    name: str
    columns: list[LogColumn]
    lines: list[int]
    notes: tuple[str, ...] = ()  # what was passed over
    # What a program printed beside its rows of weights.
    start: "Log | None" = None
    final: "Log | None" = None
    losses: "Log | None" = None

    def named(self, role: str) -> list[LogColumn]:
        return [column for column in self.columns if role_of(column.name)[0] == role]


def spread(name: str, lists: list[list[str]]) -> list[LogColumn]:
    columns = list(zip(*lists, strict=True))
    names = spread_names(name, len(columns))
    return [LogColumn(own, np.array(cells, float), cells) for own, cells in zip(names, columns, strict=True)]


def spread_names(name: str, count: int) -> list[str]:
    """For each place in a list: w0, w1 and so on for weights."""
    if count == 1 or role_of(name) != ("weight", None):
        return [name if count == 1 else name and f"{name} list"] * count
    return [f"w{place}" for place in range(count)]
