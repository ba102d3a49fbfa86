"""The perceptron: the line moves only when a point is on the wrong side of it."""

from neuronscope.engine.arrays import Floats
from neuronscope.engine.i18n import N_
from neuronscope.engine.models.formula import Formula
from neuronscope.engine.models.rule import Rule
from neuronscope.engine.models.settings import Settings


class Perceptron(Rule):
    activation_name = N_("threshold")
    output_formula = Formula(
        "step({z})", code="np.where({is_up}, 1, {low:g})", definition=N_("1 if {condition}, else {low}")
    )

    def output(self, z: float) -> float:
        return 1.0 if z >= self.zero else self.low

    output_slope_formula = Formula("step′([z])")

    def output_slope(self, z: float) -> float:
        return 0.0

    loss_name = N_("share wrong")

    def loss_formula(self, y: float, z: float) -> Formula:
        return Formula(N_("1 if [a] ≠ [y], else 0"))

    def loss(self, y: float, z: float) -> float:
        return 1.0 if self.output(z) != y else 0.0

    def loss_slope_formula(self, y: float) -> str:
        return "≈ −[e]"

    def descended_formula(self) -> str:
        return "2·" * (self.error(1.0, -1.0, self.low) == 2) + "max(0, −[y]·[z]), [y] = ±1"

    def descended(self, y: float, z: float) -> float:
        """The share wrong is flat almost everywhere. What a step lowers is how far wrong."""
        return max(0.0, -self.error(y, z, self.output(z)) * z)

    def has_converged(self, updates_in_epoch: float) -> bool:
        return updates_in_epoch == 0

    def confidence(self, beyond_threshold: Floats) -> Floats:
        return 0 * beyond_threshold + 0.6  # a step knows no degrees

    curves = ("running", "updates")
    pencil_rates = (1.0, 0.5, 0.1, 0.2)

    @classmethod
    def under(cls, settings: Settings, tolerance: float = 0.0) -> Rule:
        variant = MarginPerceptron if settings.convention == "margin" else Perceptron
        return variant.with_conventions(settings.convention, settings.tie, tolerance)


class MarginPerceptron(Perceptron):
    """As scikit-learn has it: y = ±1, and z = 0 is a mistake for both classes."""

    error_formula = Formula(
        N_("[y] if [y]·[z] ≤ 0, else 0"), code="np.where(y * z <= TINY, y, 0)", since="{y}·{z}"
    )

    def error(self, y: float, z: float, a: float) -> float:
        return y if y * z <= self.tolerance else 0.0
