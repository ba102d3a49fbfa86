"""All the numbers that a program may work out in one step of a rule. Signs and order are left aside."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats, Mask
from neuronscope.engine.teaching.debugging.feeds import Batches
from neuronscope.engine.teaching.debugging.fitting import Fit, Seen
from neuronscope.engine.teaching.debugging.ways import SLOPES, Way, layers_of, work

MOST_BY_ROW = 50_000  # gradients of single rows, or terms of their sums
FEW_TERMS = 2000  # of a network. Among more, a wrong number would be found by chance.


class Quantities(NamedTuple):
    plain: Floats
    scaled: Floats  # these may carry the rate, a 2, or the count of rows


def sizes_of(parts: Iterable[Any]) -> Floats:
    return np.unique(np.abs(np.nan_to_num(np.concatenate([[0], *map(np.ravel, parts)]))))


def losses_of(stages: dict[str, list[Floats]], y: Floats) -> list[Floats]:
    a = stages["a"][-1]
    return [stages["sent"][-1] ** 2, y * np.log(a), y * np.log(a) + (1 - y) * np.log(1 - a)]


def quantities(fit: Fit, seen: Seen, batches: Batches, chosen: Mask) -> tuple[Quantities, Quantities]:
    """For the chosen weights: all of them, and the totals over the rows."""
    way = fit.slip[1] if fit.slip else fit.way
    worked = work(way, seen.before, seen.after, batches)
    stages, X, y = worked.stages, batches.X[0], batches.y
    z, a, error = stages["z"][-1], stages["a"][-1], stages["sent"][-1]
    losses = losses_of(stages, y)
    penalty = fit.strength / fit.rate * seen.pull(fit.pull)
    moves = [each[..., chosen] for each in (worked.move, worked.move + penalty)]
    totals = Quantities(
        sizes_of([1, seen.before, z.max()]), sizes_of([*moves, penalty, *map(np.sum, losses)])
    )
    plain = [y, y * z, np.log(a), np.log(1 - a), *stages["z"], *stages["a"], *stages["slope"]]
    for place, (sums, outputs) in enumerate(zip(stages["z"], stages["a"], strict=True), 2):
        plain += _within(way.last if place == len(way.sizes) else way.hidden, sums, outputs, way)
    scaled = [*stages["sent"], *stages["delta"], *losses, *(each.sum(axis=-1) for each in losses)]
    scaled.append(error / (a * (1 - a)))
    if len(X) * len(chosen) <= MOST_BY_ROW:
        apart = Batches._make(each[0][:, None] for each in batches)
        by_row = work(way.but(rows=(None, None)), seen.before, seen.after, apart).move[:, chosen]
        scaled += [by_row, by_row.cumsum(axis=0)]
        plain.append(X)
    for layer, inputs, sums in zip(
        layers_of(way.sizes, seen.before[0]), [X, *stages["a"]], stages["z"], strict=False
    ):
        plain.append(sums - layer[:, -1])  # the bias may be added on a later line
        if len(X) * len(chosen) <= (MOST_BY_ROW if way.sizes[1:] == (1,) else FEW_TERMS):
            terms = inputs[..., None, :] * layer[:, :-1]
            plain += [terms, terms.cumsum(axis=-1), terms.cumsum(axis=-1) + layer[:, -1:]]
    return Quantities(sizes_of([totals.plain, *plain]), sizes_of([totals.scaled, *scaled])), totals


def _within(name: str, z: Floats, a: Floats, way: Way) -> list[Floats]:
    """On the way to an activation and its slope."""
    z = -z if way.output == "mirrored" else z
    if name == "softmax":
        shifted = [z, z - z.max(axis=-1, keepdims=True), z - z.max()]
        sums = [np.exp(each).sum(axis=axis) for each in shifted for axis in (-1, -2)[: 1 + bool(way.output)]]
        return [*shifted, *map(np.exp, shifted), *sums, *map(np.log, sums)]
    if name == "sigmoid":
        return [np.exp(-z), 1 + np.exp(-z), SLOPES[name](a)]
    return [np.exp(z), np.exp(-z), np.exp(2 * z), np.exp(-2 * z), a * a] if name == "tanh" else []
