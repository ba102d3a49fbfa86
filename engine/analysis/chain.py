"""One step of a neuron as a chain: the numbers going forward, and the derivatives coming back."""

import math
from typing import NamedTuple

import numpy as np

from neuronscope.engine.analysis import loss_surface
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.arithmetic import NOT_PLAIN_DESCENT
from neuronscope.engine.models.learner import Step
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.models.training import neuron_loop
from neuronscope.engine.notation import digits_to_tell_apart, factor, number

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


class Chain:
    """A batch is told by its first sample, except for the update, which is the whole batch's."""

    def __init__(self, neuron: Neuron, step: Step) -> None:
        self.neuron, self.size = neuron, len(step.rows)
        rule, train = neuron.rule, neuron.problem.train
        label = int(train.y[step.rows[0]])
        self.y = neuron_loop.target(rule, label)
        z, self.a, self.e = (float(value) for value in step.record[0, :3])
        self.predicted = int(z >= rule.cutoff)
        self.is_right = self.predicted == label
        self.z = neuron.paper_z(z, self.y)
        self.loss = neuron_loop.loss(rule, self.y, self.z if neuron.margin else z)
        self.is_step, self.is_linear = (
            rule.kind == neuron_loop.PERCEPTRON,
            rule.kind in (neuron_loop.ADALINE, neuron_loop.SVM),
        )
        self.is_hinge, self._is_log = (
            rule.kind == neuron_loop.SVM,
            rule.kind == neuron_loop.LOGISTIC and not rule.squared,
        )
        self._pull = float(neuron.pulls(step.record[:1])[0])
        self._step = step
        if self.is_linear:
            self.a = self.z
        self.links = self._links(step)
        self.hidden_inputs = neuron.inputs + rule.has_bias - len(self.links)
        self.followed = max(self.links[: min(neuron.inputs, MOST_INPUTS)], key=lambda link: abs(link.x))

    def _links(self, step: Step) -> list[Link]:
        neuron = self.neuron
        x = neuron.problem.train.X[step.rows[0]]
        old, new = (neuron.paper_weights(model.state) for model in (step.before, step.after))
        terms = np.abs(old[:-1] * x if old[:-1].any() else x)
        shown = sorted(np.argsort(-terms, kind="stable")[:MOST_INPUTS].tolist())
        links = [
            Link(f"[x_{j + 1}]", f"[w_{j + 1}]", loss_surface.input_name(neuron, j), x[j], old[j], new[j])
            for j in shown
        ]
        return [*links, Link("", "[b]", "", 1.0, old[-1], new[-1])] if neuron.rule.has_bias else links

    @property
    def by_output(self) -> float:
        """∂L/∂a. It is infinite where the sigmoid is further from its target than a float can tell."""
        if not self._is_log:
            return -self.e
        sign = 2 * self.y - 1
        chance = neuron_loop.sigmoid(sign * self.z)  # of the true class
        return -sign / chance if chance else -sign * math.inf

    @property
    def by_sum(self) -> float:
        """∂a/∂z"""
        if self.is_step or self.is_linear:
            return float(self.is_linear)
        return neuron_loop.sigmoid(self.z) * neuron_loop.sigmoid(-self.z)

    def by_weight(self, link: Link) -> float:
        """∂L/∂w: the product of the whole chain."""
        return 0.0 if self.is_step else float(-self._pull * link.x)

    @property
    def glyph(self) -> list[tuple[float, float]]:
        """The activation's shape, within ±1."""
        if self.is_step:
            return [(-1, -1), (0, -1), (0, 1), (1, 1)]
        if self.is_linear:
            return [(-1, -1), (1, 1)]
        return [(place / 6, 2 * neuron_loop.sigmoid(place) - 1) for place in range(-6, 7)]

    # As text

    @property
    def z_text(self) -> str:
        return number(self.z, digits_to_tell_apart(self.z, self.neuron.threshold, most=4))

    @property
    def a_text(self) -> str:
        if self.is_linear:
            return self.z_text
        return number(self.a, max(digits_to_tell_apart(self.a, edge, most=2) for edge in (0.5, 1.0)))

    @property
    def activation_name(self) -> str:
        return _("threshold") if self.is_step else _("identity") if self.is_linear else _("sigmoid")

    @property
    def decision(self) -> str:
        """The test that predicts the second class; empty where the activation is that very test."""
        neuron = self.neuron
        sign = "≥" if neuron.settings.tie == "positive" else ">"
        if self.is_step:
            return f"[z] {sign} {number(neuron.threshold)}?" if neuron.threshold else ""
        edge = neuron_loop.output(neuron.rule, neuron.threshold)
        is_readable = self.is_linear or abs(neuron.threshold) < 7
        return f"[a] {sign} {number(edge)}?" if is_readable else f"[z] {sign} {number(neuron.threshold)}?"

    @property
    def descended(self) -> str:
        return "½[L]" if self.neuron.descends_half else "[L]"

    @property
    def slope_texts(self) -> tuple[str, str]:
        """∂L/∂a and ∂a/∂z. Past the range of floats they are written as powers of e."""
        if self._is_log and abs(self.z) > 700:
            size = number(abs(self.z))
            huge = f"{'−' if self.y else ''}exp({size})"
            return huge if self.e else number(self.by_output), f"exp(−{size})"
        return number(self.by_output), number(self.by_sum)

    def formulas(self, phase: str) -> tuple[str, str]:
        """Two lines on the backward pass or the update: in symbols, then in numbers."""
        link, (by_output, by_sum) = self.followed, self.slope_texts
        loss, w, x = self.descended, link.weight, link.input
        if phase == "by-output":
            return f"∂{loss}/∂[a] {self._by_output_formula}", f"= {by_output}"
        if phase == "by-sum":
            slope = "step′([z])" if self.is_step else "∂[z]/∂[z]" if self.is_linear else "[a]·(1 − [a])"
            return f"∂[a]/∂[z] = {slope}", f"= {by_sum}"
        if phase == "update":
            extra = digits_to_tell_apart(link.old, link.new, most=4)
            moved = f"{number(link.old, extra)} + {factor(link.new - link.old)} = {number(link.new, extra)}"
            return self._update_formula(link), f"= {moved}"
        closed = "" if self.is_step or self.neuron.rule.squared else f" = −([y] − [a])·{x}"
        if self.is_hinge:
            closed = f" = −[e]·{x}"
        return (
            f"∂{loss}/∂{w} = ∂{loss}/∂[a] · ∂[a]/∂[z] · ∂[z]/∂{w}{closed}",
            f"= {by_output} · {by_sum} · {factor(link.x)} = {number(self.by_weight(link))}",
        )

    @property
    def _by_output_formula(self) -> str:
        if self._is_log:
            return "= −1/[a]" if self.y else "= 1/(1 − [a])"
        if self.is_hinge:
            return "= " + _("−[y] if [y]·[a] ≤ 1, else 0")
        return "≈ −[e]" if self.is_step else "= −([y] − [a])"

    def _update_formula(self, link: Link) -> str:
        if not self.neuron.rule.descent.is_plain:
            optimised = self.neuron.update(self._step).formulas("")[-1].body
            return f"{link.weight} {optimised.replace('[w]', link.weight)}"
        pull = f"[e]·[σ]′·{link.input}" if self.neuron.rule.squared else f"[e]·{link.input}"
        mean = pull if self.size == 1 else _("mean({term})").format(term=pull)
        return f"{link.weight} ← {link.weight} + [η]·{mean}"

    def sentence(self, phase: str) -> str:
        """What happens in a phase; with none, how to read the whole diagram."""
        if phase == "update" and not self.neuron.rule.descent.is_plain:
            return _(NOT_PLAIN_DESCENT)
        column = 0 if self.is_step else 1 if self.is_linear else 2
        if phase == "prediction" and self.decision:  # a moved threshold is no longer the step's own
            column = 1
        said = (_SENTENCES | _OF_THE_HINGE if self.is_hinge else _SENTENCES)[phase]
        return _(said if isinstance(said, str) else said[column])


# One sentence, or one each for a step, a line and a sigmoid.
_SENTENCES: dict[str, str | tuple[str, ...]] = {
    "": (
        N_("Read left to right: the perceptron takes its error after the threshold, as just right or wrong."),
        N_("Read left to right: Adaline takes its error before the threshold, so it knows how far off z is."),
        N_("Read left to right: logistic regression takes its error after the sigmoid, from a probability."),
    ),
    "sample": N_("The sample's features come in at the left."),
    "sum": N_("Each input is multiplied by its weight, and the products and the bias add up to z."),
    "activation": (
        N_("The threshold keeps only the side of 0 that z is on."),
        N_("The activation changes nothing: the output a is z itself."),
        N_("The sigmoid squeezes z into a probability a, between 0 and 1."),
    ),
    "prediction": (
        N_("The threshold has already chosen the class."),
        N_("A threshold chooses the class; learning never looks at this branch."),
        N_("A threshold chooses the class; learning never looks at this branch."),
    ),
    "error": (
        N_("The error is taken after the threshold, so a near miss counts as much as a wide one."),
        N_("The error is taken before the threshold, so even a right answer has one."),
        N_("The error is taken after the sigmoid: the target less the probability."),
    ),
    "loss": N_("The loss puts one number on how bad this output is."),
    "by-output": (
        N_("Going back, the error says which way the output should move."),
        N_(
            "Going back: how half the squared error changes with the output; the half cancels the square's 2."
        ),
        N_("Going back: how the loss changes with the output."),
    ),
    "by-sum": (
        N_("The step is flat on both sides of its jump, so its slope is 0 and the chain stops here."),
        N_("The output is z itself, so its slope is 1 and the error passes through unchanged."),
        N_("The sigmoid's slope says how the output changes with z."),
    ),
    "by-weight": (
        N_(
            "With a 0 in it, the chain gives no weight a gradient; the rule skips the step and uses e itself."
        ),
        N_("z changes with each weight by that weight's input, and the three slopes multiply."),
        N_("z changes with each weight by that weight's input, and the three slopes multiply."),
    ),
    "update": (
        N_("Each weight moves by the rate times the error times its input."),
        N_("Each weight moves against its gradient, by the rate times its size."),
        N_("Each weight moves against its gradient, by the rate times its size."),
    ),
}
_OF_THE_HINGE: dict[str, str | tuple[str, ...]] = {
    "": N_("Read left to right: the SVM takes its error from z, and has one until z clears the margin."),
    "error": N_("The error is y for a sample on or inside the margin, and 0 for any other."),
    "by-output": N_("Going back: the hinge has a slope inside the margin, and is flat beyond it."),
}
