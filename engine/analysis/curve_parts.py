"""Which curves a plot of runs holds, how they are told apart, and the heights that it spans."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.problem import Problem
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.runs.swing import Swing

# Each part's word, dashes and colour. Dashes tell the parts apart, so that nothing rests on hue.
PARTS = {
    "train": (N_("training"), "solid", "loss"),
    "validation": (N_("validation"), "dash-dot", "sample"),
    "test": (N_("test"), "dash", "muted"),
}
POOREST_MERIT = -1.0  # R² has no floor, and a bad start would flatten all the rest


class Band(NamedTuple):
    """The stretches in which a curve leaves the range of its two points."""

    starts: Floats
    ends: Floats
    low: Floats
    high: Floats
    is_exact: bool

    @classmethod
    def of(cls, swing: Swing | None, steps: Floats, values: Floats, figure: int) -> "Band | None":
        if swing is None:
            return None
        low, high, count = swing.low[:, figure], swing.high[:, figure], len(swing.low)
        pairs = np.array([values[:count], values[1 : count + 1]])
        beyond = np.maximum(pairs.min(axis=0) - low, high - pairs.max(axis=0))
        kept = np.flatnonzero(beyond > 1e-9 * np.abs(high))
        return cls(steps[kept], steps[kept + 1], low[kept], high[kept], swing.is_exact) if len(kept) else None


def curve_name(run: str, part: str) -> str:
    return run if part == "train" else f"{run} · {_(PARTS[part][0])}"


def with_figure(problem: Problem, parts: Iterable[str], figure: int) -> list[str]:
    """Those that have a loss, which is figure 0, or a merit."""
    return [name for name in parts if not figure or problem.task.has_merit(problem.parts[name].sample.y)]


def pinned_parts(problem: Problem, live: Problem, *, covers_test: bool) -> list[str]:
    """A pinned run's test score stays covered for as long as the live run's could."""
    is_covered = covers_test or (problem.validates and not live.validates)
    return [name for name in problem.parts if name != "test" or not is_covered]


def heights(values: Sequence[float], *, is_merit: bool = False) -> tuple[float, float]:
    """From 0, where that costs little room or the curve is flat."""
    low, high = max(min(values), -1e300), min(max(values), 1e300)
    if is_merit and high > 0:
        low = max(low, POOREST_MERIT)
    if high - low <= 1e-6 * abs(high) or 0 < low < high / 4:
        return min(low, 0), max(high, 0) if low or high else 1
    return low, high


def powers(values: Sequence[float]) -> tuple[float, float]:
    """Of ten, for a logarithmic scale. A loss of 0 gets one of its own."""
    positive = [value for value in values if value > 0] or [1.0]
    top, bottom = math.ceil(math.log10(max(positive))), math.floor(math.log10(min(positive)))
    return max(min(bottom - (min(values) <= 0), top - 1), top - 60), top
