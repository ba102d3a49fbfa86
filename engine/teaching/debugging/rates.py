"""Reads a fitted factor as one of the program's own numbers, with what textbooks put beside it."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from neuronscope.engine.teaching.debugging.fitting import Fit
from neuronscope.engine.teaching.debugging.stretches import Stretch


class Reading(NamedTuple):
    rate: float  # as Neuronscope's setting
    reduce: str
    half: bool
    factor: float  # exactly, on the mean move
    own: float  # the number in the program
    is_odd: bool


def own_numbers(stretch: Stretch, *, only_near: bool = False) -> list[float]:
    """Its constants, those first that the lines of its updates use."""
    lines = {stretch.lines[each.name] for each in stretch.movers + stretch.changers}
    read = {symbol for line in lines if line in stretch.source.at for symbol in stretch.source.at[line].reads}
    starts = [(each, each.at(stretch.looks[0])) for each in stretch.loop.variables.values()]
    scalars = [
        (stretch.symbol(each) not in read, abs(float(value.item())))
        for each, value in starts
        if value is not None and value.size == 1 and ".params[" not in each.name
        if each in stretch.constants or stretch.symbol(each) not in stretch.derived
        if each in stretch.constants or value.item() % 1
    ]
    ranked = [(value > 1, 2 * is_far, value) for is_far, value in scalars]
    ranked += [(value >= 1, 1 if line in lines else 3, value) for line, value in stretch.source.literals]
    ranked.append((False, 2, 1.0))
    ranked.sort(key=lambda each: each[:2])
    return list(
        dict.fromkeys(
            value
            for _is_large, distance, value in ranked
            if 0 < value < math.inf and distance < 4 - only_near
        )
    )


def readings(fit: Fit, factor: float, numbers: list[float], within: float = 1e-6) -> Iterator[Reading]:
    """The likeliest first."""
    way, rows = fit.way, fit.batch if fit.way.reduce == "mean" else 1
    reductions = {way.reduce: 1} | ({"sum": rows} if rows > 1 else {})
    halves = {True: 1} | ({False: 2} if way.loss == "squared" and not way.jumps else {})
    # These have no setting, so they go into the rate: a mean over outputs or over all rows, a ½, a 2.
    odd = dict.fromkeys(
        [1 / way.sizes[-1], 0.5, 2, 1 / len(fit.feed.inputs[0].table.start), 0.5 / way.sizes[-1]]
    )
    for others in ([1.0], odd):
        for own, other in ((own, other) for own in numbers for other in others):
            for reduce, count in reductions.items():
                for half, two in halves.items():
                    if math.isclose(exact := own * other * count * two, abs(factor), rel_tol=within):
                        yield Reading(own * other, reduce, half, exact, own, other != 1)


def own_rate(fit: Fit) -> float | None:
    """The program's rate, where ours must differ: it adds η·y·x on mistakes, or averages over the outputs."""
    reading = next(readings(fit, fit.rate, own_numbers(fit.stretch)), None)
    share = 0.5 if fit.way.last == "step" and fit.way.low else 1 / fit.way.sizes[-1]
    numbers = own_numbers(fit.stretch, only_near=True)
    if (
        reading
        and reading.is_odd
        and reading.own in numbers
        and math.isclose(reading.rate, reading.own * share)
    ):
        return reading.own
    return None


def own_strength(fit: Fit, strength: float, numbers: list[float], within: float) -> float | None:
    """A penalty's or momentum's factor exactly, if the program's numbers make it."""
    rows = fit.batch, len(fit.feed.inputs[0].table.start), *(each for each in numbers if each > 2)
    shares = [two / count for count in (1, *dict.fromkeys(rows)) for two in (1, 2)]
    rates = [1.0, *(each.own for each in readings(fit, fit.rate, numbers)), fit.rate]
    made = (rate * own * share for share in shares for rate in rates for own in numbers[:30])
    tried = numbers if fit.pull.startswith("momentum") else made
    return next((each for each in tried if math.isclose(each, abs(strength), rel_tol=within)), None)
