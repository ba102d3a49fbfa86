"""Round numbers for axes."""

import math
from collections.abc import Sequence

from neuronscope.engine.notation import digits_to_tell_apart, number


def round_up(value: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(max(value, 1e-300)))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= value * (1 - 1e-9))


def multiples(unit: float, low: float, high: float) -> list[float]:
    return [count * unit for count in range(math.ceil(low / unit), math.floor(high / unit) + 1)]


def tick_labels(values: Sequence[float], spacing: float) -> list[str]:
    ticks = [round(value / spacing) * spacing for value in values]
    extra = max((digits_to_tell_apart(tick, tick + spacing / 2) for tick in ticks), default=0)
    return [number(tick, extra) for tick in ticks]


def power_labels(powers: Sequence[float]) -> list[str]:
    return [number(10.0 ** min(power, 308)).removeprefix("1×") for power in powers]
