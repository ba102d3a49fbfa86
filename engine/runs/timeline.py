"""What the cursor moves along, and the views show: a moment for every step."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from neuronscope.engine.arrays import Floats, Indices, Matrix, Vector
from neuronscope.engine.data.task import Score
from neuronscope.engine.models.learner import Learner, Model, Step
from neuronscope.engine.models.training import tally
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.history import Curves
from neuronscope.engine.runs.swing import Swing

Status = Literal["finished", "converged", "diverged"]


@dataclass(frozen=True, eq=False)
class Moment:
    """All that is true at one step of a run."""

    experiment: Experiment
    step: int
    model: Model
    last: Step | None  # the step that led here
    upcoming: Step | None
    status: Status | None  # set at the run's end only
    departs: bool = False  # `model` is a program's, and is not where the rule's step, `last`, leads

    @property
    def shown(self) -> Step | None:
        """The step whose arithmetic is on screen: step 0 previews the first."""
        return self.last or self.upcoming

    @property
    def epochs(self) -> float:
        return self.step / self.model.learner.steps_per_epoch

    @property
    def updates(self) -> int:
        return int(self.model.state[tally.UPDATES])

    @cached_property
    def train(self) -> Score | None:
        return self.model.score(self.model.learner.problem.train)

    @cached_property
    def validation(self) -> Score | None:
        return self.model.score(self.model.learner.problem.validation)

    @cached_property
    def test(self) -> Score | None:
        return self.model.score(self.model.learner.problem.test)

    @property
    def scores(self) -> dict[str, Score]:
        """For each of the problem's parts."""
        return {name: getattr(self, name) for name in self.model.learner.problem.parts}

    @cached_property
    def sampled_scores(self) -> dict[str, Score]:
        parts = self.model.learner.problem.parts
        return {name: score for name, part in parts.items() if (score := self.model.score(part.sample))}


class Timeline(ABC):
    """The defaults suit one that holds all its steps already."""

    experiment: Experiment
    learner: Learner
    end: int  # the last step, as far as is known
    frontier: int  # the furthest step reached
    right: "Timeline | None" = None  # of a wrong program: where the rule goes from the last step that agrees

    @abstractmethod
    def at(self, step: int) -> Moment:
        """The moment after `step` steps, or the last if it ends sooner."""

    @abstractmethod
    def curves(self) -> Curves:
        """Up to the frontier."""

    def states_at(self, steps: Iterable[int]) -> Iterator[Vector]:
        """At these steps, which rise, and which it has reached."""
        return (self.at(step).model.state for step in steps)

    @abstractmethod
    def swing(self, points: Floats, known: Swing | None = None) -> Swing:
        """Between the curve's points. It is slow, and may be asked in any thread."""

    @property
    def is_sampled(self) -> bool:
        """Whether the curves, and scores while things move, are from a sample of the rows."""
        problem = self.learner.problem
        return any(part.sample is not part for part in problem.parts.values())

    def nearest(self, step: int, direction: int) -> int:
        """This step; or, where steps are left out, the first in this direction that is not."""
        return step

    def path(self, step: int) -> tuple[Indices, Matrix] | None:
        """Steps up to this one, and the parameters after each, where training again would not give them."""
        return None

    @abstractmethod
    def next_update(self, step: int) -> int | None:
        """The first step after this one that has an error to correct."""

    def work_towards(self, step: int, seconds: float) -> int:
        """Spend a little time on making `at(step)` quick. Returns the steps that are still to do."""
        return 0

    def extended(self, experiment: Experiment, *, running_loss: bool) -> "Timeline | None":
        """That of an experiment that is merely longer, if it can take over this one's work."""
        return None
