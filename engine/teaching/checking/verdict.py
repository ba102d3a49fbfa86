"""What checking a log can come to."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats, Mask
from neuronscope.engine.data.dataset import LARGEST_VALUE
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.learner import Model
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.timeline import Moment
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

    @property
    def step(self) -> int | None:
        """The step that is worth a look."""
        return self.difference.step if self.difference else self.parting

    def long_enough(self) -> Experiment:
        """The experiment, made to reach that step, or else the log's last."""
        learner, step = self.experiment.learner(), self.step or self.steps
        if step <= learner.length:
            return self.experiment
        return self.experiment.with_settings(steps=None, epochs=-(-step // learner.steps_per_epoch))

    def logged_model(self, moment: Moment) -> Model | None:
        """With the log's weights, at the step where they first differ."""
        difference = self.difference
        if difference is None or self.compared == "losses" or moment.step != difference.step:
            return None
        can_show = (np.abs(difference.logged) <= LARGEST_VALUE).all()
        return moment.model.with_parameters(difference.logged) if can_show else None


class UndecidedError(InputError):
    """A right program and a wrong one could both have written the log. The message says what would tell."""

    def __init__(self, advice: str) -> None:
        super().__init__(f"{self.headline()} {advice}")
        self.advice = advice

    @staticmethod
    def headline() -> str:
        return _("This log cannot tell whether your program is right.")
