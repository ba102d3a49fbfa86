"""The linear support vector machine: every sample within the margin pushes the line away."""

from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.formula import Formula
from neuronscope.engine.models.rule import Rule
from neuronscope.engine.models.settings import Settings


class SupportVectorMachine(Rule):
    activation_name = N_("identity")
    output_formula = Formula("[z]", code="z")

    def output(self, z: float) -> float:
        return z

    output_slope_formula = Formula("∂[z]/∂[z]")

    def output_slope(self, z: float) -> float:
        return 1.0

    margin = 1.0
    error_formula = Formula(
        N_("[y] if [y]·[z] ≤ 1, else 0"), code="np.where(y * z <= 1 + TINY, y, 0)", since="{y}·{z}"
    )

    def error(self, y: float, z: float, a: float) -> float:
        return y if y * z <= 1 + self.tolerance else 0.0

    loss_name = N_("hinge loss")
    reports_penalty = True

    def loss_formula(self, y: float, z: float) -> Formula:
        return Formula("max(0, 1 − {y·z})", code="np.maximum(0, 1 - y * z)")

    def loss(self, y: float, z: float) -> float:
        return max(1 - y * z, 0.0)

    def loss_slope_formula(self, y: float) -> str:
        return "= " + _("−[y] if [y]·[a] ≤ 1, else 0")

    curves = ("running", "updates")
    pencil_rates = ()

    @classmethod
    def under(cls, settings: Settings, tolerance: float = 0.0) -> Rule:
        return cls.with_conventions("plus-minus", settings.tie, tolerance)
