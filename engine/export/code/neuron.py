"""A single neuron as a NumPy class, with a line for each option that is in use and no others."""

import ast

from neuronscope.engine.data.regression import Regression
from neuronscope.engine.export.code import optimisers
from neuronscope.engine.export.code.stepwise import (
    Program,
    class_source,
    fit_method,
    method,
    training_source,
)
from neuronscope.engine.literals import wrapped
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.runs.timeline import Moment

TOLERANCE = "# A z this near to a threshold is on it, as on paper.\nTINY = {:.3g}\n\n\n"


def write(learner: Neuron, moment: Moment) -> Program:
    name, settings = type(learner).__name__, learner.settings
    definition = class_source(
        name,
        method(
            "__init__(self, rate)",
            "self.rate = rate",
            *_start(learner),
            *optimisers.creation(settings),
            "self.fewest_wrong = np.inf" if settings.pocket else "",
        ),
        method("weighted_sum(self, x)", "return (self.w * x).sum(axis=-1) + self.b"),
        _output(learner),
        method("step(self, x, y)", "z = self.weighted_sum(x)", *_error(learner), *_update(learner)),
        _pocket(learner) if settings.pocket else "",
        fit_method(learner, moment.step),
        _predict(learner),
    )
    training = training_source(name, learner, moment.step, "2 * y - 1" if learner.rule.low else "y")
    tolerance = TOLERANCE.format(learner.rule.tolerance) if "TINY" in definition else ""
    return Program(
        tolerance + optimisers.definition(settings) + definition,
        training + ("\nmodel.w, model.b = model.pocket" if settings.pocket else ""),
        ("w", "b"),
        loss=_loss(learner),
    )


def _loss(learner: Neuron) -> str:
    code = learner.rule.loss_formula(1.0, 0.0).code
    return (
        code
        and "y = 2 * y - 1\n" * bool(learner.rule.low) + f"z = model.weighted_sum(X)\nreturn np.mean({code})"
    )


def _predict(learner: Neuron) -> str:
    if learner.task.able(Regression):
        return method("predict(self, X)", "return self.weighted_sum(X)")
    answer = f"return ({_reaches(learner, learner.threshold)}).astype(int)"
    return method("predict(self, X)", "z = self.weighted_sum(X)", answer)


def _output(learner: Neuron) -> str:
    if "output" not in learner.rule.error_formula.code:
        return ""
    formula = learner.rule.output_formula.code.format(is_up=_reaches(learner, 0.0), low=learner.rule.low)
    return method("output(self, z)", f"return {formula}")


def _pocket(learner: Neuron) -> str:
    return method(
        "fill_pocket(self, X, y)",
        "z = self.weighted_sum(X)",
        f"wrong = np.sum(({_reaches(learner, 0.0)}) != (y == 1))",
        "if wrong < self.fewest_wrong:",
        "    self.fewest_wrong = wrong",
        "    self.pocket = self.w.copy(), self.b",
    )


def _reaches(learner: Neuron, threshold: float) -> str:
    if learner.settings.tie == "positive":
        return f"z >= {threshold!r} - TINY" if threshold else "z >= -TINY"
    return f"z > {threshold!r} + TINY" if threshold else "z > TINY"


def _start(learner: Neuron) -> list[str]:
    settings, inputs = learner.settings, learner.inputs
    *weights, bias = learner.starting_weights.tolist()
    if settings.init == "random":
        return [
            f"random = np.random.RandomState({settings.seed})",
            f"self.w = random.normal(0, 0.01, {inputs})",
            "self.b = random.normal(0, 0.01)" if settings.bias else "self.b = 0.0",
        ]
    if isinstance(settings.init, str):
        return [f"self.w = np.{settings.init}({inputs})", "self.b = 0.0"]
    return [wrapped("self.w = np.array([", map(repr, weights), "])", 72), f"self.b = {bias!r}"]


def _error(learner: Neuron) -> list[str]:
    rule = learner.rule
    if rule.keeps_slope:
        return [
            "a = self.output(z)",
            f"e = (y - a) * {_as_factor(rule.output_slope_formula.code)}  # times the slope",
        ]
    return [f"e = {rule.error_formula.code}"]


def _as_factor(code: str) -> str:
    product = ast.parse(code, mode="eval").body
    return code if isinstance(product, ast.BinOp) and isinstance(product.op, ast.Mult) else f"({code})"


def _update(learner: Neuron) -> list[str]:
    settings, two = learner.settings, "2 * " * (learner.loop.descent.factor == 2)
    batched = f"(e[:, None] * x).{settings.reduce}(axis=0)", f"e.{settings.reduce}()"
    for_w, for_b = (two + pull for pull in (("e * x", "e") if learner.batch == 1 else batched))
    if learner.loop.descent.is_plain:
        lines = [f"self.w += self.rate * {for_w}", f"self.b += self.rate * {for_b}" if settings.bias else ""]
    else:
        lines = optimisers.descend(settings, f"-{for_w}", f"-{for_b}")
    return [*lines, "return e" if settings.pocket else ""]
