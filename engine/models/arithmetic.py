"""Rows of arithmetic that several model families write alike."""

import math
from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Vector
from neuronscope.engine.data.problem import Problem
from neuronscope.engine.i18n import N_, _, ngettext
from neuronscope.engine.models.training import descent
from neuronscope.engine.models.training.descent import Descent
from neuronscope.engine.notation import Row, digits_to_tell_apart, factor, number

LISTED_TERMS = 5
NOT_PLAIN_DESCENT = N_(
    "Each weight's gradient goes through the penalty or the optimiser, which sets its step."
)


def listed(values: Vector, most: int = 4) -> str:
    """
    >>> listed([0.5, -1.0]), listed([1, 2, 3], most=2), listed([7])
    ('(0.5, −1)', '(1, 2, …)', '7')
    """
    text = ", ".join(number(value) for value in values[:most]) + (", …" if len(values) > most else "")
    return f"({text})" if len(values) > 1 else text


def largest(values: Vector, count: int) -> list[int]:
    """The places of those furthest from 0, in order of place. In a tie, the earlier wins.

    >>> largest([1, -3, 1, 2, 1], 3), largest([1, 2], 5), largest([1, 2], 0)
    ([0, 1, 3], [0, 1], [])
    """
    sizes = np.abs(values)
    if count >= len(sizes):
        return list(range(len(sizes)))
    cut = np.partition(sizes, -count)[-count]  # sorting all of a large network's weights would be slow
    above = np.flatnonzero(sizes > cut).tolist()
    return sorted(above + np.flatnonzero(sizes == cut)[: count - len(above)].tolist()) if count else []


def term_rows(problem: Problem, row: int, *, in_full: bool) -> list[Row]:
    """How the feature map makes its inputs from this training row."""
    if not problem.terms:
        return []
    points, first = problem.points(problem.train.rows[row : row + 1]), len(problem.features) + 1
    terms = problem.terms if in_full else problem.terms[:LISTED_TERMS]
    remark = _("before scaling") if problem.scaling else ""
    rows = [
        Row(
            f"[x_{j}]",
            f"= {term.formula()} = {term.with_numbers(points[0])}",
            f"= {number(term.of(points)[0])}",
            remark,
        )
        for j, term in enumerate(terms, first)
    ]
    if others := len(problem.terms) - len(terms):
        more = ngettext("{count:,} more term", "{count:,} more terms", others).format(count=others)
        rows.append(Row("", "", remark=more))
    return rows


def smaller_changes(count: int) -> list[Row]:
    """Stands for the weights whose updates are not written out, if there are any."""
    remark = ngettext("{count} smaller change", "{count} smaller changes", count).format(count=count)
    return [Row("", "", remark=remark)] if count else []


def outweighed() -> str:
    return _("The penalty or the optimiser's memory outweighs this sample's pull on the weights.")


def over_batch(how: Descent, term: str, samples: int) -> str:
    """The formula that combines a term of each sample."""
    if samples == 1:
        return term
    return f"Σ({term})" if how.sums else _("mean({term})").format(term=term)


def moved_once(how: Descent, samples: int) -> str:
    if how.sums:
        return _("The weights move once, by the sum over {count:,} samples.").format(count=samples)
    return _("The weights move once, by the mean over {count:,} samples.").format(count=samples)


def cost_rows(how: Descent, descended: str, losses: Vector, weights: Vector) -> list[Row]:
    """The cost that a step descends. `losses` are its samples', before any ½ that `descended` opens with."""
    half, samples = "½·" * descended.startswith("½"), len(losses)
    loss = float(losses.sum() if how.sums else losses.mean())
    terms = [(half + over_batch(how, descended.removeprefix("½"), samples), half + factor(loss))]
    if how.l2:
        terms.append(("½·[λ_2]·Σ [w_j][^2]", f"½·{factor(how.l2)}·{factor(np.square(weights).sum())}"))
    if how.l1:
        terms.append(("[λ_1]·Σ |[w_j]|", f"{factor(how.l1)}·{factor(np.abs(weights).sum())}"))
    symbols, numbers = (" + ".join(each) for each in zip(*terms, strict=True))
    result = f"= {number(loss / (2 if half else 1) + how.penalty(weights))}"
    if how.is_penalised:
        return [Row("[J]", f"= {symbols}"), Row("", f"= {numbers}", result)]
    return [Row("[J]", f"= {symbols}" + f" = {numbers}" * bool(half), result)]


class Update(NamedTuple):
    """What `descent.descend` did in one step: the parameters and its memory, before and after."""

    how: Descent
    old: Vector
    new: Vector
    old_memory: Vector
    memory: Vector

    def without_the_loss(self) -> str:
        """What moves the weights where the loss does not; otherwise empty."""
        has_gradient = descent.parts(self.memory)[descent.GRADIENT].any()
        if self.how.is_plain or has_gradient or (self.old == self.new).all():
            return ""
        if descent.parts(self.old_memory)[descent.M].any():
            return _("The loss has no gradient here, but the optimiser's memory still moves the weights.")
        return _("The loss has no gradient here, so only the penalty moves the weights, towards 0.")

    def why_still(self) -> str:
        """Why no weight moves, though the loss pulls on some."""
        parts = descent.parts(self.memory)
        direction = parts[descent.PENALISED if self.how.optimiser == descent.PLAIN else descent.M]
        if parts[descent.GRADIENT].any() and not direction.any():
            return _("Nothing changes: the penalty or the optimiser's memory cancels the gradient.")
        return _("Nothing changes: the step is too small to alter the weights' last digit.")

    def formulas(self, gradient: str) -> list[Row]:
        """The rule in symbols. `gradient` is the formula of the loss's own gradient."""
        how = self.how
        if how.is_plain:
            return [Row("[w]", f"← [w] − [η]·{gradient}")]
        penalties = " + [λ_2]·[w]" * bool(how.l2) + " + [λ_1]·sign([w])" * bool(how.l1)
        rows = [Row("[g]", f"= {gradient}{penalties}")]
        if how.optimiser == descent.MOMENTUM:
            return [*rows, Row("[m]", "← [μ]·[m] + [g]", remark=_("momentum")), Row("[w]", "← [w] − [η]·[m]")]
        if how.optimiser == descent.ADAM:
            return [
                *rows,
                Row("[m]", "← 0.9·[m] + 0.1·[g],  [v] ← 0.999·[v] + 0.001·[g][^2]"),
                Row("[m̂]", "= [m] / (1 − 0.9[^t]),  [v̂] = [v] / (1 − 0.999[^t])"),
                Row("[w]", "← [w] − [η]·[m̂] / (√[v̂] + 10⁻⁸)", remark=_("Adam")),
            ]
        return [*rows, Row("[w]", "← [w] − [η]·[g]")]

    def numbers(self, symbol: str, j: int, name: str = "") -> list[Row]:
        """The same for parameter j, with its numbers."""
        how, w = self.how, self.old[j]
        gradient, g, _next, m, v, is_weight = descent.parts(self.memory)[:, j].tolist()
        old_m, old_v = descent.parts(self.old_memory)[[descent.M, descent.V], j].tolist()
        rows, direction = [], factor(g)
        if is_weight and (how.l1 or how.l2):
            l2, l1 = f" + {factor(how.l2)}·{factor(w)}", f" + {factor(how.l1)}·{factor(descent.sign(w))}"
            body = f"= {number(gradient)}{l2 * bool(how.l2)}{l1 * bool(how.l1)}"
            rows.append(Row("[g]", body, f"= {number(g)}"))
        if how.optimiser == descent.MOMENTUM:
            rows.append(
                Row("[m]", f"← {number(how.momentum)}·{factor(old_m)} + {factor(g)}", f"= {number(m)}")
            )
            direction = factor(m)
        elif how.optimiser == descent.ADAM:
            rows.append(Row("[m]", f"← 0.9·{factor(old_m)} + 0.1·{factor(g)}", f"= {number(m)}"))
            rows.append(Row("[v]", f"← 0.999·{factor(old_v)} + 0.001·{factor(g)}[^2]", f"= {number(v)}"))
            size = math.sqrt(v / (1 - self.memory[1])) + descent.EPSILON
            direction = f"{factor(m / (1 - self.memory[0]))} / {factor(size)}"
        extra = digits_to_tell_apart(w, self.new[j], most=4)
        body = f"← {number(w, extra)} − {factor(how.rate)}·{direction}"
        return [*rows, Row(symbol, body, f"= {number(self.new[j], extra)}", name)]
