"""Softmax regression and backpropagation as NumPy classes. A layer's w has a row for each neuron."""

import re
from dataclasses import replace

from neuronscope.engine.arrays import Floats
from neuronscope.engine.export.code import optimisers
from neuronscope.engine.export.code.stepwise import (
    Program,
    class_source,
    fit_method,
    method,
    training_source,
)
from neuronscope.engine.literals import indented, wrapped
from neuronscope.engine.models.activations import LINEAR
from neuronscope.engine.models.network.export import decision
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.runs.timeline import Moment

SOFTMAX = (
    "shares = np.exp(z - z.max(axis=1, keepdims=True))",
    "return shares / shares.sum(axis=1, keepdims=True)",
)


def write(learner: Network, moment: Moment) -> Program:
    name, settings = type(learner).__name__, learner.settings
    is_layered = "hidden" in moment.experiment.kind.settings
    start = _start(learner) if is_layered else _single_start(learner)
    last_sums = "a, z = self.forward(X)" if is_layered else "z = self.weighted_sums(X)"
    definition = class_source(
        name,
        method(
            "__init__(self, rate)",
            "self.rate = rate",
            *start,
            *optimisers.creation(settings, layered=is_layered),
        ),
        method(
            "output(self, z)",
            *(SOFTMAX if learner.net.softmax else [f"return {learner.output.formula.code}"]),
        ),
        *(_backpropagation(learner) if is_layered else _single_layer(learner)),
        fit_method(learner, moment.step),
        method("predict(self, X)", last_sums, f"return {decision(learner)}"),
    )
    several = f"np.eye({learner.outputs})[y]" if learner.classifies else "y"
    targets = "y[:, None]" if learner.outputs == 1 else several
    return Program(
        optimisers.definition(settings) + definition,
        training_source(name, learner, moment.step, targets),
        ("w", "b"),
        f"start = {name}(rate={settings.rate!r})",
        loss=f"{last_sums.replace('self', 'model')}\nreturn {_mean_loss(learner, targets)}",
    )


def _mean_loss(learner: Network, targets: str) -> str:
    if learner.net.squared:
        return f"(({targets} - model.output(z)) ** 2).sum(axis=1).mean()"
    if learner.net.softmax:
        return "np.mean(np.logaddexp.reduce(z, axis=1) - z[np.arange(len(y)), y])"
    return "np.logaddexp(0, (1 - 2 * y) * z[:, 0]).mean()"


def _output_delta(learner: Network) -> str:
    factors = ["2"] * (learner.net.descent.factor == 2) + ["(out - y)"]
    if learner.net.squared and learner.output is not LINEAR:
        factors.append(re.sub(r"\ba\b", "out", learner.output.slope_formula.code))
    return " * ".join(factors) if len(factors) > 1 else "out - y"


def _descend(learner: Network, inputs: str, index: str = "") -> list[str]:
    for_w, for_b = f"delta.T @ {inputs}", "delta.sum(axis=0)"
    if not learner.net.descent.sums:
        for_w, for_b = f"{for_w} / len(delta)", "delta.mean(axis=0)"
    return optimisers.descend(replace(learner.settings, bias=learner.net.learns_bias), for_w, for_b, index)


def _single_layer(learner: Network) -> list[str]:
    return [
        method("weighted_sums(self, x)", "return x @ self.w.T + self.b"),
        method(
            "step(self, x, y)",
            "x = np.atleast_2d(x)",
            "delta = self.output(self.weighted_sums(x)) - y",
            *_descend(learner, "x"),
        ),
    ]


def _backpropagation(learner: Network) -> list[str]:
    activation, slope = learner.activation.formula.code, learner.activation.slope_formula.code
    update = _descend(learner, "a[k]", "[k]")
    return [
        method("activate(self, z)", f"return {activation}"),
        method("slope(self, a)", f"return {slope}"),
        method(
            "forward(self, x)",
            '"""What each layer receives, and the last z."""',
            "a = [np.atleast_2d(x)]",
            "for w, b in zip(self.w[:-1], self.b[:-1]):",
            "    a.append(self.activate(a[-1] @ w.T + b))",
            "return a, a[-1] @ self.w[-1].T + self.b[-1]",
        ),
        method(
            "step(self, x, y)",
            "a, z = self.forward(x)",
            "out = self.output(z)",
            f"delta = {_output_delta(learner)}",
            "for k in reversed(range(len(self.w))):",
            "    # Pass the blame down before w changes.",
            "    below = delta @ self.w[k] * self.slope(a[k])",
            indented("\n".join([*update, "delta = below"])),
        ),
    ]


def _start(learner: Network) -> list[str]:
    init = learner.settings.init
    if not isinstance(init, str):
        layers = learner.layers(learner.starting_weights)
        weights, biases = ([_array(layer[:, part]) for layer in layers] for part in (slice(-1), -1))
        return [wrapped("self.w = [", weights, "]", 48), wrapped("self.b = [", biases, "]", 48)]
    making = [f"w = np.{init}((neurons, inputs))"]
    if init == "random":
        making = ["bound = np.sqrt(6 / (inputs + neurons))"]
        if learner.settings.activation == "relu":
            making += ["if len(self.w) < len(sizes) - 2:", "    bound = np.sqrt(6 / inputs)  # for a ReLU"]
        making.append("w = random.uniform(-bound, bound, (neurons, inputs))")
    return [
        f"sizes = {list(learner.sizes)}",
        f"random = np.random.RandomState({learner.settings.seed})" if init == "random" else "",
        "self.w, self.b = [], []",
        "for inputs, neurons in zip(sizes, sizes[1:]):",
        indented("\n".join([*making, "self.w.append(w)", "self.b.append(np.zeros(neurons))"])),
    ]


def _single_start(learner: Network) -> list[str]:
    init, (inputs, classes) = learner.settings.init, learner.sizes
    if not isinstance(init, str):
        (layer,) = learner.layers(learner.starting_weights)
        return [f"self.w = {_array(layer[:, :-1])}", f"self.b = {_array(layer[:, -1])}"]
    making = [f"self.w = np.{init}(({classes}, {inputs}))"]
    if init == "random":
        making = [
            f"random = np.random.RandomState({learner.settings.seed})",
            f"bound = np.sqrt(6 / ({inputs} + {classes}))",
            f"self.w = random.uniform(-bound, bound, ({classes}, {inputs}))",
        ]
    return [*making, f"self.b = np.zeros({classes})"]


def _array(values: Floats) -> str:
    return wrapped("np.array([", map(repr, values.tolist()), "])", 48)
