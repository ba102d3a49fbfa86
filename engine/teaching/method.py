"""A neuron's step as a person or their program works it, with a switch for each way of going astray.

It serves only to explain an answer. The right answer always comes from the training loop.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.models.activations import SIGMOID, slope
from neuronscope.engine.models.catalogue import MODELS
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.models.perceptron import Perceptron
from neuronscope.engine.models.rule import Rule
from neuronscope.engine.models.settings import SETTINGS, Settings
from neuronscope.engine.runs.experiment import Experiment

_PLAIN = {"rate", "epochs", "steps", "init", "order", "batch", "convention", "tie", "bias", "threshold"}
_FOLLOWED = {"l1", "l2", "degree", "terms", "pocket"}


def further_options(experiment: Experiment) -> set[str]:
    """The settings in use that add to the plain rule."""
    names = (
        experiment.kind.settings - experiment.ignores - _PLAIN - {"momentum"}
    )  # which the optimiser turns on
    return {name for name in names if getattr(experiment.settings, name) != SETTINGS[name].default}


def has_method(experiment: Experiment) -> bool:
    """Whether a `Method` can take this experiment's steps."""
    return experiment.kind.rule is not None and further_options(experiment) <= _FOLLOWED


class Worked(NamedTuple):
    z: float
    a: float
    e: float
    weights: Floats  # the new ones, then the bias


@dataclass(frozen=True, kw_only=True)
class Method:
    # These seven mean what they do in Settings.
    model: str
    rate: float
    convention: str
    tie: str
    bias: bool
    l1: float
    l2: float

    tolerance: float

    bias_in_sum: bool = True
    output: str = ""  # step, sum or mirrored, in place of the rule's own
    error: str = ""  # reversed, thresholded, target, or target-if-wrong
    factor: float = 1.0  # on every update
    slope: bool = False  # the update is multiplied by a·(1 − a)
    bias_rate: float | None = None
    uses_inputs: bool = True
    penalises_bias: bool = False
    refreshes: str = ""  # when z is worked out again: before-bias, after-bias, each, or afterwards
    sums_batch: bool = False
    swaps_classes: bool = False
    input_scale: float = 1.0
    still: tuple[int, ...] = ()  # the places of weights that never move

    # Whoever takes one step after another sees to these two.
    resets: bool = False  # each epoch begins from the starting weights
    keeps_gradients: str = ""  # for how long they add up: run or epoch

    # Ways in which right programs differ.
    weight_type: Any = np.float64
    input_type: Any = np.float64
    adding: str = "bias-last"  # or bias-first, dot, dot-bias-first, dot-bias-last
    decimals: int | None = None  # the weights are rounded after each step

    @classmethod
    def of(cls, learner: Neuron) -> "Method":
        shared = {name: getattr(learner.settings, name) for name in SETTINGS if name in cls.__annotations__}
        return cls(**shared, tolerance=learner.rule.tolerance)

    @property
    def has_ties(self) -> bool:
        """Whether the last digit of z can decide a step."""
        return self.rule.jumps or bool(self.rule.margin)

    def but(self, **changes: Any) -> "Method":
        return replace(self, **changes)

    @cached_property
    def rule(self) -> Rule:
        rule = MODELS[self.model].rule
        assert rule
        return rule.under(Settings(convention=self.convention, tie=self.tie), self.tolerance)

    def work(self, weights: Floats, x: Floats, label: int, given: Mapping[str, float] = {}) -> Worked:
        """One sample's step. A z, a or e in `given` is carried on in place of the one worked out."""
        x = (x * self.input_scale).astype(self.input_type)
        z, a, e = self._forward(weights, x, label, given)
        new, count = weights.copy(), len(x)
        orders: dict[str, list[Any]] = {
            "before-bias": [slice(count), count],
            "after-bias": [count, slice(count)],
            "each": list(range(count + 1)),
        }
        for turn, places in enumerate(orders.get(self.refreshes, [slice(None)])):
            output, error = self._forward(new, x, label, {})[1:] if turn else (a, e)
            new[places] += self._change(x, output, error)[places]
        if self.l1 or self.l2:
            penalised = slice(None if self.penalises_bias else count)
            new[penalised] -= self.rate * (self.l2 * weights + self.l1 * np.sign(weights))[penalised]
        for place in self.still:
            new[:count][place] = weights[:count][place]
        if self.refreshes == "afterwards":
            z, a, e = self._forward(new, x, label, {})
        return Worked(z, a, e, new if self.decimals is None else new.round(self.decimals))

    def work_batch(self, weights: Floats, X: Floats, labels: Indices) -> Worked:
        """A step on any number of samples. Its z, a and e are those of the sample with the largest error."""
        each = [self.work(weights, x, label) for x, label in zip(X, labels.tolist(), strict=True)]
        if len(each) == 1:
            return each[0]
        total = sum(working.weights - weights for working in each)
        new = weights + total / (1 if self.sums_batch else len(each))
        return max(each, key=lambda working: abs(working.e))._replace(weights=new)

    def _forward(
        self, weights: Floats, x: Floats, label: int, given: Mapping[str, float]
    ) -> tuple[float, float, float]:
        y = 1.0 if bool(label) != self.swaps_classes else self.rule.low
        z = given.get("z", self._sum(weights[:-1], weights[-1] * self.bias_in_sum, x))
        a = given.get("a", self._output(z))
        return z, a, given.get("e", self._error(y, z, a))

    def _sum(self, w: Floats, b: Any, x: Floats) -> float:
        one = np.ones(1, x.dtype) if self.adding.startswith("dot-") else x[:0]
        match self.adding:
            case "bias-first":
                return float(sum(w * x, b))
            case "dot":
                return float(w @ x + b)
            case "dot-bias-first":
                return float(np.append(b, w) @ np.append(one, x))
            case "dot-bias-last":
                return float(np.append(w, b) @ np.append(x, one))
        return float(sum(w * x) + b)

    def _output(self, z: float) -> float:
        if self.output == "step":
            return Perceptron(*self.rule).output(z - self.rule.threshold)
        return z if self.output == "sum" else self.rule.output(-z if self.output == "mirrored" else z)

    def _error(self, y: float, z: float, a: float) -> float:
        if self.error == "thresholded":
            return y - self.but(output="step")._output(z)
        if self.error == "target":
            return y
        if self.error == "target-if-wrong":
            return y if a != y else 0.0
        e = y - a if self.output else self.rule.error(y, z, a)
        return -e if self.error == "reversed" else e

    def _change(self, x: Floats, a: float, e: float) -> Floats:
        pull = self.rule.pull(e, a) * self.factor * (slope(SIGMOID.number, a) if self.slope else 1)
        change = np.empty(len(x) + 1, x.dtype)
        change[:-1] = self.rate * pull * (x if self.uses_inputs else 1)
        change[-1] = (self.rate if self.bias_rate is None else self.bias_rate) * pull * self.bias
        return change
