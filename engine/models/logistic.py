"""Logistic regression: the sum becomes a probability, and each step lowers the cross-entropy."""

import math

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.i18n import N_
from neuronscope.engine.models.activations import SIGMOID, sigmoid, softplus
from neuronscope.engine.models.formula import Formula
from neuronscope.engine.models.rule import Rule
from neuronscope.engine.models.settings import Settings

# Courses clip the probability to [1e-10, 1 − 1e-10] when they plot the running loss.
LEAST_LOSS, MOST_LOSS = -math.log(1 - 1e-10), -math.log(1e-10)


class SigmoidNeuron(Rule):
    activation_name = N_("sigmoid")
    output_formula = Formula("1 / (1 + exp({−z}))", code=SIGMOID.formula.code, name="[σ]([z])")

    def output(self, z: float) -> float:
        return sigmoid(z)

    output_slope_formula = SIGMOID.slope_formula._replace(name="[σ]′")

    def output_slope(self, z: float) -> float:
        return sigmoid(z) * sigmoid(-z)  # a·(1 − a), with its digits kept where a rounds to 1

    def confidence(self, beyond_threshold: Floats) -> Floats:
        return np.asarray(np.abs(np.tanh(beyond_threshold / 2)))

    swing = 6.0


class Logistic(SigmoidNeuron):
    loss_name = N_("cross-entropy")

    def loss_formula(self, y: float, z: float) -> Formula:
        if abs(y - sigmoid(z)) > 1 - 1e-8:  # a has rounded to the wrong end, and only z still tells how far
            return Formula("ln(1 + exp({−z}))" if y else "ln(1 + exp({z}))")
        return Formula("−ln {a}" if y else "−ln(1 − {a})", code="np.logaddexp(0, (1 - 2 * y) * z)")

    def loss(self, y: float, z: float) -> float:
        return softplus(-z if y else z)

    def loss_slope_formula(self, y: float) -> str:
        return "= −1/[a]" if y else "= 1/(1 − [a])"

    def loss_slope(self, y: float, z: float) -> float:
        chance = sigmoid(z if y else -z)  # of the true class
        return (1 - 2 * y) * (1 / chance if chance else math.inf)

    def course_loss(self, y: float, z: float) -> float:
        return min(max(self.loss(y, z), LEAST_LOSS), MOST_LOSS)

    is_convex_and_smooth = True
    pencil_rates = (1.0, 0.5, 0.1)

    @classmethod
    def under(cls, settings: Settings, tolerance: float = 0.0) -> Rule:
        variant = SquaredLogistic if settings.loss == "squared" else Logistic
        return variant.with_conventions("zero-one", settings.tie, tolerance)


class SquaredLogistic(SigmoidNeuron):
    """With Adaline's loss, nothing cancels the sigmoid's slope."""

    loss_name = N_("mean squared error")

    def loss_formula(self, y: float, z: float) -> Formula:
        return Formula("({y} − {a})[^2]", code="(y - model.output(z)) ** 2")

    def loss(self, y: float, z: float) -> float:
        return (y - sigmoid(z)) * (y - sigmoid(z))

    def descended_formula(self) -> str:
        return "½[L]"

    def descended(self, y: float, z: float) -> float:
        return self.loss(y, z) / 2

    def pull(self, e: float, a: float) -> float:
        return e * a * (1 - a)
