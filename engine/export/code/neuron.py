"""A single neuron as a NumPy class, with a line for each option that is in use and no others."""

from engine.export.code.stepwise import Program, class_source, fit_method, method, training_source
from engine.export.literals import wrapped
from engine.models.neuron import rules
from engine.models.neuron.learner import Neuron
from engine.run import Moment

SIGMOID = "1 / (1 + np.exp(-np.maximum(z, -709)))"
OUTPUTS = {
    rules.PERCEPTRON: "np.where({is_up}, 1, {low:g})",
    rules.ADALINE: "z",
    rules.LOGISTIC: SIGMOID,
}


def write(moment: Moment) -> Program:
    learner = moment.model.learner
    assert isinstance(learner, Neuron)
    name = type(learner).__name__
    output = OUTPUTS[learner.kind].format(is_up=_reaches(learner, 0.0), low=learner.low_target)
    definition = class_source(
        name,
        method("__init__(self, rate)", "self.rate = rate", *_start(learner)),
        method("weighted_sum(self, x)", "return (self.w * x).sum(axis=-1) + self.b"),
        "" if learner.rule.by_margin else method("output(self, z)", f"return {output}"),
        method("step(self, x, y)", "z = self.weighted_sum(x)", _error(learner), *_update(learner)),
        fit_method(learner, moment.step),
        method(
            "predict(self, X)",
            "z = self.weighted_sum(X)",
            f"return ({_reaches(learner, learner.threshold)}).astype(int)",
        ),
    )
    tolerance = "# Rounding must not decide a tie: a z this near\n# to the threshold is on it, as on paper.\n"
    targets = "2 * y - 1" if learner.low_target else "y"
    return Program(
        f"{tolerance}TINY = {learner.rule.tolerance:.3g}\n\n\n{definition}",
        training_source(name, learner, moment.step, targets),
        ("w", "b"),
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


def _error(learner: Neuron) -> str:
    return "e = np.where(y * z <= TINY, y, 0)" if learner.rule.by_margin else "e = y - self.output(z)"


def _update(learner: Neuron) -> list[str]:
    for_w, for_b = ("e * x", "e") if learner.batch == 1 else ("(e @ x / len(x))", "e.mean()")
    return [
        f"self.w += self.rate * {for_w}",
        f"self.b += self.rate * {for_b}" if learner.settings.bias else "",
    ]
