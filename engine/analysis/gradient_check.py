"""Nudges one weight of a network, and sets the slope that this measures beside the chain rule's."""

import copy
from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Mask, Vector
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.activations import RELU, STEP
from neuronscope.engine.models.learner import Step
from neuronscope.engine.models.network.layout import Weight, is_bias, weight_symbol
from neuronscope.engine.models.network.training import NetworkTraining
from neuronscope.engine.models.training import descent, tally
from neuronscope.engine.notation import Row, Section, factor, number

POWERS = range(4, 10)  # the nudge is the largest 10⁻ⁿ that is small enough
CLOSE = 1e-6  # of the slope's size
ROUNDING = 1e-14  # of the cost's size
MOST_PRODUCTS = 4_000_000  # a larger batch is checked on its last rows

AGREES = N_("The nudge and the chain rule agree.")
CORNER = N_("The cost has a corner here: its slope differs on the two sides, so no one slope is right.")
JUMP = N_("The nudge flips a step function, so the cost jumps. The chain rule sees only the flat part.")
TOO_FINE = N_("The cost is too flat or too sharply bent here for a nudge to measure its slope.")


class Check(NamedTuple):
    power: int
    costs: tuple[float, float, float]  # with the weight nudged down, as it is, and nudged up
    chain: float
    verdict: str = AGREES

    @property
    def nudge(self) -> float:
        return 10.0**-self.power

    @property
    def measured(self) -> float:
        return (self.costs[2] - self.costs[0]) / (2 * self.nudge)

    @property
    def sides(self) -> tuple[float, float]:
        low, own, high = self.costs
        return (own - low) / self.nudge, (high - own) / self.nudge

    def is_near(self, slope: float, share: float = CLOSE) -> bool:
        lost = ROUNDING * max(*self.costs, 0.1) / self.nudge
        return abs(slope - self.chain) <= share * abs(self.chain) + lost


class GradientCheck:
    """Of the cost that the step descends, at the weights before it."""

    def __init__(self, network: NetworkTraining, step: Step, weight: Weight) -> None:
        self.network, self.step, self.weight = network, step, weight
        self.rows = step.rows[-max(MOST_PRODUCTS // network.net.parameters, 1) :]
        self._batch, self._place = network.problem.train.take(self.rows), network.place_of(weight)
        self.result = self._check()

    def _chain(self) -> float:
        """The loop again, as it notes no gradient for a bias that does not learn."""
        probe, state = copy.copy(self.network), self.step.before.state.copy()
        probe.net = probe.net._replace(learns_bias=True, batch=len(self.rows))
        state[tally.ROWS_SEEN], record = 0, probe.new_record()
        probe.advance(state, self.rows, record)
        part = descent.GRADIENT if probe.net.descent.is_plain else descent.PENALISED
        return float(descent.parts(probe.parts_of(record).memory)[part, self._place])

    def _nudged(self, by: float) -> Vector:
        state = self.step.before.state.copy()
        state[tally.PARAMETERS + self._place] += by
        return state

    def _cost(self, state: Vector) -> float:
        return self.network.cost_of_step(state, self._batch, len(self._batch))

    def _switches(self, state: Vector) -> Mask:
        """Which side of its corner each ReLU or step is on, and the weight under an L1 penalty."""
        network = self.network
        is_penalised = network.net.descent.l1 and not is_bias(network.sizes, self.weight)
        found = np.array([bool(is_penalised) and network.parameters(state)[self._place] > 0])
        if network.activation not in (RELU, STEP):
            return found
        outputs = network.every_output(state, self._batch.X)
        return np.append(found, outputs[:, : None if network.output is STEP else sum(network.hidden)] > 0)

    def _check(self) -> Check:
        chain, own, tried = self._chain(), self._cost(self._nudged(0.0)), []
        for power in POWERS:
            down, up = self._nudged(-(10.0**-power)), self._nudged(10.0**-power)
            check = Check(power, (self._cost(down), own, self._cost(up)), chain)
            is_smooth = bool((self._switches(down) == self._switches(up)).all())
            if not is_smooth:
                if all(check.is_near(side, 1e-3) for side in check.sides) and check.is_near(check.measured):
                    return check  # nothing depends on what switched
            elif check.is_near(check.measured):
                is_readable = abs(check.measured - chain) <= 1e-3 * abs(chain) or abs(chain) < 1e-300
                return check if is_readable else check._replace(verdict=TOO_FINE)
            tried.append(check)
        if is_smooth:
            return tried[-1]._replace(verdict=TOO_FINE)
        has_jumped = self.network.activation is STEP and max(map(abs, np.diff(check.costs))) > 1e-6
        return tried[1]._replace(verdict=JUMP if has_jumped else CORNER)

    @property
    def sentence(self) -> str:
        sentences = [_(self.result.verdict)]
        if is_bias(self.network.sizes, self.weight) and not self.network.net.learns_bias:
            sentences.append(_("This bias does not learn, so its gradient goes unused."))
        if len(self.rows) < len(self.step.rows):
            sentences.append(_("Rows checked, from the batch's end: {count:,}.").format(count=len(self.rows)))
        return " ".join(sentences)

    @property
    def section(self) -> Section:
        check, w = self.result, weight_symbol(self.network.sizes, self.weight)
        (low, own, high), nudge = (factor(cost, check.power + 2) for cost in check.costs), factor(check.nudge)
        rows = [Row("", f"[J]({w} + {nudge}) = {high}"), Row("", f"[J]({w} − {nudge}) = {low}")]
        if check.verdict in (CORNER, JUMP):
            left, right = map(number, check.sides)
            rows.append(Row("", f"({own} − {low}) / {nudge}", f"= {left}", _("from below")))
            rows.append(Row("", f"({high} − {own}) / {nudge}", f"= {right}", _("from above")))
        else:
            rows.append(Row("", f"({high} − {low}) / (2·{nudge})", f"= {number(check.measured)}"))
        rows.append(Row("", f"∂[J]/∂{w}", f"= {number(check.chain)}", _("by the chain rule")))
        return Section("check", _("Nudge"), rows)
