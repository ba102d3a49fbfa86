"""What someone who sets the weights by hand needs: a range for each, and the loss along it."""

from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Matrix, Vector
from neuronscope.engine.data.problem import Part
from neuronscope.engine.i18n import _
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.notation import number, plain

POINTS = 81


class Midpoint(NamedTuple):
    """With one input: where the output passes from one class to the other."""

    x: float
    output: float
    slope: float | None  # of the output there; None at a jump

    def tangent(self, outputs: Vector) -> Matrix:
        """Its points at these heights, where there is a slope."""
        return np.column_stack([self.x + (outputs - self.output) / (self.slope or np.inf), outputs])


def natural_sizes(neuron: Neuron) -> Vector:
    """For each parameter, a size at which it alone takes the output across the targets' range."""
    X = neuron.problem.train.sample.X
    spread = np.where(np.ptp(X, axis=0) > 1e-60, X.std(axis=0), np.maximum(np.abs(X[0]), 1))
    swing, level = neuron.rule.swing, 0.0
    if neuron.problem.data.targets:
        level = abs(float(neuron.y.mean()))
        swing = float(neuron.y.std()) if np.ptp(neuron.y) else level or 1.0
    weights = swing / spread
    return np.append(weights, level + swing + float((weights * np.abs(X.mean(axis=0))).max()))


def loss_along(neuron: Neuron, parameters: Vector, index: int, reach: float, part: Part) -> Matrix:
    """Pairs of one parameter's value, from −reach to reach, and the loss with the others held."""
    values = np.linspace(-reach, reach, POINTS)
    varied = np.tile(parameters, (POINTS, 1))
    varied[:, index] = values
    losses = np.nan_to_num(neuron.scores(varied, part)[:, 0], nan=1e300, posinf=1e300)
    return np.column_stack([values, losses])


def midpoint(neuron: Neuron, w: float, b: float) -> Midpoint | None:
    if abs(w) < 1e-100:
        return None
    slope = None if neuron.rule.jumps else w * neuron.rule.output_slope(neuron.rule.threshold)
    return Midpoint((neuron.rule.threshold - b) / w, float(neuron.targets.mean()), slope)


def input_range(neuron: Neuron) -> tuple[float, float]:
    """With one input: its values and 0, with room to spare."""
    x = neuron.problem.train.sample.X
    low, high = float(x.min(initial=0)), float(x.max(initial=0))
    spare = (high - low) / 4 or 1.0
    return low - spare, high + spare


def output_curve(neuron: Neuron, w: float, b: float, left: float, right: float) -> Matrix:
    """Pairs of input and output, closer together where the output turns."""
    inputs = np.linspace(left, right, 30)
    if middle := midpoint(neuron, w, b):
        near = middle.x + np.append(np.linspace(-5, 5, 20) / w, (right - left) * np.array([-1e-4, 1e-4]))
        inputs = np.sort(np.append(inputs, near[(near > left) & (near < right)]))
    return np.column_stack([inputs, [neuron.rule.output(z) for z in (w * inputs + b).tolist()]])


def shape_in_words(neuron: Neuron, middle: Midpoint | None) -> str:
    """A formula."""
    if middle is None:
        return _("With [w] = 0 the output is flat, and has no midpoint.")
    shift = f"({number(neuron.rule.threshold)} − [b])/[w]" if neuron.rule.threshold else "−[b]/[w]"
    where = _("scaled midpoint {value}") if neuron.problem.scaling else _("midpoint {value}")
    where = where.format(value=f"{shift} = {number(middle.x)}")
    if middle.slope is None:
        return where
    steepness = neuron.rule.output_slope(neuron.rule.threshold)
    slope = "[w]" if steepness in (0, 1) else f"[w]/{number(1 / steepness)}"
    return where + "      " + _("slope there {value}").format(value=f"{slope} = {number(middle.slope)}")


def output_formula(neuron: Neuron) -> str:
    formula = neuron.rule.output_formula
    return plain((formula.name or formula.in_symbols()).replace("[z]", "w·x + b"))
