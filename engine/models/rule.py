"""What the rule of a single neuron has to say. Each rule is a file beside this one.

    z = w·x + b        a = output(z)        e = error(y, z, a)
    w ← w + η·e·x      b ← b + η·e

The functions of z are compiled into the training loop, so they use only numbers, `math` and each other.
The formula beside each is what the arithmetic, the chain rule, worksheets and generated code show for it.
"""

import math
from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple, Self

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.models.formula import Formula
from neuronscope.engine.models.settings import Settings


class Conventions(NamedTuple):
    """What textbooks choose differently."""

    low: float = 0.0  # the first class's target, 0 or −1; the second's is 1
    tolerance: float = 0.0  # a z this near to a threshold is on it, as it would be on paper
    ties_go_up: bool = True
    zero: float = 0.0  # the least z that counts as above 0


class Rule(Conventions, ABC):
    activation_name: ClassVar[str]
    output_formula: ClassVar[Formula]
    output_slope_formula: ClassVar[Formula]
    loss_name: ClassVar[str]

    @abstractmethod
    def output(self, z: float) -> float: ...

    @abstractmethod
    def output_slope(self, z: float) -> float:
        """∂a/∂z"""

    @abstractmethod
    def loss(self, y: float, z: float) -> float: ...

    @abstractmethod
    def loss_formula(self, y: float, z: float) -> Formula: ...

    # The rest holds for most rules.

    error_formula: ClassVar[Formula] = Formula("{y} − {a}", code="y - self.output(z)")

    def error(self, y: float, z: float, a: float) -> float:
        return y - a

    def pull(self, e: float, a: float) -> float:
        """−∂L/∂z. A rule whose loss does not cancel the output's slope multiplies e by it here."""
        return e

    def descended_formula(self) -> str:
        return "[L]"

    def descended(self, y: float, z: float) -> float:
        """The loss that a step goes down, which need not be the one that is reported."""
        return self.loss(y, z)

    def loss_slope_formula(self, y: float) -> str:
        return "= −([y] − [a])"

    def loss_slope(self, y: float, z: float) -> float:
        """∂L/∂a, of the loss that is descended."""
        return -self.error(y, z, self.output(z))

    def course_loss(self, y: float, z: float) -> float:
        """What a sample adds to the running loss."""
        return self.loss(y, z)

    def has_converged(self, updates_in_epoch: float) -> bool:
        return False

    @property
    def threshold(self) -> float:
        """The z at which the output is half way between the targets."""
        return 0.0

    def confidence(self, beyond_threshold: Floats) -> Floats:
        """0 at the boundary, up to 1."""
        return np.asarray(np.minimum(np.abs(beyond_threshold) / (1 - self.threshold), 1.0))

    swing: ClassVar[float] = 1.0  # a change of z that takes the output from one target to the other
    margin: ClassVar[float] = 0.0  # the |z| within which a rightly classed sample still has an error
    is_convex_and_smooth: ClassVar[bool] = False  # so a search is sure to end at the minimum
    reports_penalty: ClassVar[bool] = False
    curves: ClassVar[tuple[str, ...]] = ("running",)  # see `Learner.curves`
    pencil_rates: ClassVar[tuple[float, ...]] = (0.1,)  # for exercises; with none, there are none

    @classmethod
    def under(cls, settings: Settings, tolerance: float = 0.0) -> "Rule":
        """The rule, or the variant of it, that these settings choose."""
        return cls.with_conventions(settings.convention, settings.tie, tolerance)

    @classmethod
    def with_conventions(cls, convention: str, tie: str, tolerance: float) -> Self:
        rule = cls(0.0 if convention == "zero-one" else -1.0, tolerance, tie == "positive")
        return rule._replace(zero=rule.cutoff(0.0))

    def cutoff(self, threshold: float) -> float:
        """The least z that is on the second class's side of a threshold."""
        if self.ties_go_up:
            return threshold - self.tolerance
        return math.nextafter(threshold + self.tolerance, math.inf)

    @property
    def keeps_slope(self) -> bool:
        """Whether the update is η·e·(∂a/∂z)·x."""
        return type(self).pull is not Rule.pull

    @property
    def is_squared(self) -> bool:
        """Whether the loss is a squared error, of which a step descends half unless told otherwise."""
        return self.descended_formula().startswith("½")

    @property
    def jumps(self) -> bool:
        """Whether the output is a step, which has no slope for the chain rule to use."""
        return not self.keeps_slope and self.output_slope(self.threshold) == 0

    @property
    def passes_sum(self) -> bool:
        """Whether the output is z itself."""
        return self.output_formula.code == "z"
