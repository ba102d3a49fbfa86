"""The rule of an exercise, as formulas: all that a student needs in order to work a step."""

from neuronscope.engine.i18n import _
from neuronscope.engine.models.learner import Learner
from neuronscope.engine.notation import Row, number
from neuronscope.engine.teaching.method import Method


def weight_symbols(learner: Learner) -> list[str]:
    """The numbers that training moves."""
    weights = [f"[w_{j + 1}]" for j in range(len(learner.problem.features))]
    return [*weights, "[b]"] if learner.settings.bias else weights


def formulas(learner: Learner) -> list[Row]:
    """One for each of z, a, e and the weights, in that order."""
    method, inputs = Method.of(learner), range(1, len(learner.problem.features) + 1)
    terms = [f"[w_{j}]·[x_{j}]" for j in inputs] + ["[b]"] * method.bias
    step = _("1 if {condition}, else {low}").format(
        condition="[z] ≥ 0" if method.tie == "positive" else "[z] > 0", low=number(method.low)
    )
    output = {"perceptron": step, "adaline": "[z]", "logistic": "1 / (1 + exp(−[z]))"}[method.model]
    rows = [
        Row("[z]", "= " + " + ".join(terms)),
        Row("[a]", f"= {output}"),
        Row("[e]", "= " + (_("[y] if [y]·[z] ≤ 0, else 0") if method.by_margin else "[y] − [a]")),
        *(Row(f"[w_{j}]", f"← [w_{j}] + [η]·[e]·[x_{j}]") for j in inputs),
    ]
    return [*rows, Row("[b]", "← [b] + [η]·[e]")] if method.bias else rows
