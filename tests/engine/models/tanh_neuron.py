"""A rule that the product does not have: a tanh output, trained by the squared error."""

import math

from neuronscope.engine.models.formula import Formula
from neuronscope.engine.models.rule import Rule


class TanhNeuron(Rule):
    activation_name = "tanh"
    output_formula = Formula("tanh({z})", code="np.tanh(z)")

    def output(self, z):
        return math.tanh(z)

    output_slope_formula = Formula("(1 − {a}[^2])", code="1 - a * a")

    def output_slope(self, z):
        return 1 - self.output(z) ** 2

    loss_name = "half the squared error"

    def loss_formula(self, y, z):
        return Formula("({y} − {a})[^2] / 2")

    def loss(self, y, z):
        return (y - self.output(z)) ** 2 / 2

    def pull(self, e, a):
        return e * (1 - a * a)

    @classmethod
    def under(cls, settings, tolerance=0.0):
        return cls.with_conventions("plus-minus", settings.tie, tolerance)
