"""Adaline: the sum z itself is pulled towards the target, by the squared error."""

from neuronscope.engine.i18n import N_
from neuronscope.engine.models.formula import Formula
from neuronscope.engine.models.rule import Rule


class Adaline(Rule):
    activation_name = N_("identity")
    output_formula = Formula("[z]", code="z")

    def output(self, z: float) -> float:
        return z

    output_slope_formula = Formula("∂[z]/∂[z]")

    def output_slope(self, z: float) -> float:
        return 1.0

    loss_name = N_("mean squared error")

    def loss_formula(self, y: float, z: float) -> Formula:
        return Formula("({y} − {z})[^2]", code="(y - z) ** 2")

    def loss(self, y: float, z: float) -> float:
        return (y - z) * (y - z)

    def descended_formula(self) -> str:
        return "½[L]"

    def descended(self, y: float, z: float) -> float:
        """The half cancels the 2 that the square gives its slope."""
        return self.loss(y, z) / 2

    @property
    def threshold(self) -> float:
        return (self.low + 1) / 2

    is_convex_and_smooth = True
