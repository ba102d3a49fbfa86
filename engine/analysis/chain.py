"""One step of a neuron as a chain: the numbers going forward, and the derivatives coming back."""

import math
from typing import NamedTuple

import numpy as np

from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.arithmetic import NOT_PLAIN_DESCENT
from neuronscope.engine.models.learner import Step
from neuronscope.engine.models.neuron import narration
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.models.neuron.working import Working
from neuronscope.engine.notation import digits_to_tell_apart, factor, number, own_name

MOST_INPUTS = 3


class Phase(NamedTuple):
    key: str
    stage: str
    section: str  # of the arithmetic


STAGES = {"forward": N_("Forward"), "loss": N_("Loss"), "backward": N_("Backward"), "update": N_("Update")}
PHASES = (
    Phase("sample", "forward", "sample"),
    Phase("sum", "forward", "sum"),
    Phase("activation", "forward", "activation"),
    Phase("prediction", "forward", "prediction"),
    Phase("error", "loss", "error"),
    Phase("loss", "loss", "loss"),
    Phase("by-output", "backward", "gradient"),
    Phase("by-sum", "backward", "gradient"),
    Phase("by-weight", "backward", "gradient"),
    Phase("update", "update", "update"),
)


class Link(NamedTuple):
    """An input and its weight, or the constant 1 and the bias."""

    input: str  # symbols, as formulas
    weight: str
    name: str
    x: float
    old: float
    new: float


class Chain(Working):
    """A batch is told by its first sample, except for the update, which is the whole batch's."""

    def __init__(self, neuron: Neuron, step: Step) -> None:
        super().__init__(neuron, step)
        self.is_right = self.predicted == self.label
        self.by_output = self.update.how.factor * self.rule.loss_slope(self.y, self.z)  # ∂L/∂a
        self.by_sum = self.rule.output_slope(self.z)  # ∂a/∂z
        names, old, new = neuron.problem.input_names, self.old, self.new
        self.links = [
            Link(f"[x_{j + 1}]", f"[w_{j + 1}]", own_name(names[j]), self.x[j], old[j], new[j])
            for j in self.largest_terms(MOST_INPUTS)
        ]
        self.hidden_inputs = neuron.inputs - len(self.links)
        self.followed = max(self.links, key=lambda link: abs(link.x))
        if neuron.loop.has_bias:
            self.links.append(Link("", "[b]", "", 1.0, old[-1], new[-1]))

    def by_weight(self, link: Link) -> float:
        """∂L/∂w: the product of the whole chain."""
        return 0.0 if self.rule.jumps else float(-self.neuron.pulls(self.step.record[:1])[0] * link.x)

    @property
    def glyph(self) -> list[tuple[float, float]]:
        """The activation's shape, within ±1."""
        across = sorted([*np.linspace(-1, 1, 12).tolist(), -1e-3, 1e-3])
        up = np.array([self.rule.output(place * self.rule.swing) for place in across])
        return list(zip(across, (2 * (up - up.min()) / (np.ptp(up) or 1) - 1).tolist(), strict=True))

    # As text

    @property
    def z_text(self) -> str:
        return number(self.z, self.z_digits(most=4))

    @property
    def a_text(self) -> str:
        return self.z_text if self.rule.passes_sum else number(self.a, self.a_digits(most=2))

    @property
    def decision(self) -> str:
        """The test that predicts the second class; empty where the activation is that very test."""
        rule, threshold = self.rule, self.neuron.threshold
        if self.neuron.problem.data.targets:
            return ""
        sign = "≥" if rule.ties_go_up else ">"
        if rule.output_slope(threshold) > 9e-4:  # or else the output's digits would not show the edge
            return f"[a] {sign} {number(rule.output(threshold))}?"
        return f"[z] {sign} {number(threshold)}?" if threshold or not rule.jumps else ""

    @property
    def verdict(self) -> tuple[str, str, bool]:
        """The prediction, a word on it, and whether it is right."""
        if self.neuron.problem.data.targets:
            word = _("too low") if self.e > 0 else _("too high") if self.e else _("right")
            return self.a_text, word, not self.e
        word = _("right") if self.is_right else _("wrong")
        return number(self.neuron.targets[self.predicted]), word, self.is_right

    @property
    def descended(self) -> str:
        return "[L]" if self.rule.jumps else self.neuron.descended_formula

    @property
    def slope_texts(self) -> tuple[str, str]:
        """∂L/∂a and ∂a/∂z. Past the range of floats they are written as powers of e."""
        if (
            abs(self.z) > 700
            and not (self.rule.keeps_slope or self.rule.jumps)
            and self.by_sum < math.exp(-700)
        ):
            size = number(abs(self.z))
            huge = f"{'−' if self.y else ''}exp({size})"
            return huge if self.e else number(self.by_output), f"exp(−{size})"
        return number(self.by_output), number(self.by_sum)

    def formulas(self, phase: str) -> tuple[str, str]:
        """Two lines on the backward pass or the update: in symbols, then in numbers."""
        rule, link, (by_output, by_sum) = self.rule, self.followed, self.slope_texts
        loss, w = self.descended, link.weight
        if phase == "by-output":
            slope = rule.loss_slope_formula(self.y).replace("−", f"−{self.two}", 1)
            return f"∂{loss}/∂[a] {slope}", f"= {by_output}"
        if phase == "by-sum":
            return f"∂[a]/∂[z] = {rule.output_slope_formula.in_symbols()}", f"= {by_sum}"
        if phase == "update":
            extra = digits_to_tell_apart(link.old, link.new, most=4)
            moved = f"{number(link.old, extra)} + {factor(link.new - link.old)} = {number(link.new, extra)}"
            return self._update_formula(link), f"= {moved}"
        error = "[e]" if rule.error_formula.since else f"({rule.error_formula.in_symbols()})"
        closed = "" if rule.jumps or rule.keeps_slope else f" = −{self.two}{error}·{link.input}"
        return (
            f"∂{loss}/∂{w} = ∂{loss}/∂[a] · ∂[a]/∂[z] · ∂[z]/∂{w}{closed}",
            f"= {by_output} · {by_sum} · {factor(link.x)} = {number(self.by_weight(link))}",
        )

    def _update_formula(self, link: Link) -> str:
        if self.update.how.is_plain:
            return f"{link.weight} ← {link.weight} + [η]·{self.pull_on(link.input)}"
        return f"{link.weight} {self.update.formulas('')[-1].body.replace('[w]', link.weight)}"

    def sentence(self, phase: str) -> str:
        """What happens in a phase; with none, how to read the whole diagram."""
        if phase == "update" and not self.update.how.is_plain:
            return _(NOT_PLAIN_DESCENT)
        if phase == "by-output" and self.two:
            return _("Going back: how the squared error changes with the output; the square gives it a 2.")
        if phase == "prediction" and self.neuron.problem.data.targets:
            return _("Nothing is decided: the prediction ŷ is the output itself.")
        return narration.sentence(self.rule, phase, plainly=phase == "prediction" and bool(self.decision))
