"""What checking a log can come to."""

from dataclasses import dataclass
from typing import NamedTuple

from neuronscope.engine.arrays import Floats, Mask
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.teaching.slips import Cause


class Difference(NamedTuple):
    step: int
    line: int
    before: Floats
    right: Floats
    logged: Floats
    agreeing: Mask
    cause: Cause | None


@dataclass(frozen=True, eq=False)
class Verdict:
    experiment: Experiment  # from the log's own start, if it has one
    rows: int  # that agree
    steps: int  # that those rows cover
    difference: Difference | None
    notes: tuple[str, ...]
    parting: int | None = None  # the step at which a right program's rounding took it another way
    short_of: int | None = None  # the steps that were asked for, if the log stops before them
    compared: str = "weights"  # or final-weights, or losses

    @property
    def matches(self) -> bool:
        return self.difference is None and self.short_of is None


class UndecidedError(InputError):
    """A right program and a wrong one could both have written the log. The message says what would tell."""

    def __init__(self, advice: str) -> None:
        super().__init__(f"{self.headline()} {advice}")
        self.advice = advice

    @staticmethod
    def headline() -> str:
        return _("This log cannot tell whether your program is right.")
