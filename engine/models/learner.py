"""The little that every model must provide: start, advance, predict and explain."""

import copy
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from neuronscope.engine.arrays import Floats, Indices, Matrix, OutMatrix, OutVector, Vector
from neuronscope.engine.data.problem import Part, Problem
from neuronscope.engine.data.task import Labels, Response, Score
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.abilities import Exportable, Line, Linear, WeightTable
from neuronscope.engine.models.compiled import Kernel
from neuronscope.engine.models.settings import WHOLE_SET, Settings
from neuronscope.engine.models.training import tally
from neuronscope.engine.models.training.order import Order
from neuronscope.engine.notation import Explanation, digits_to_tell_apart

Ability = TypeVar("Ability")

# Work is counted in multiplications. Plain Python does about this many while Numba loads.
WORTH_COMPILING = 1_000_000


class Learner(ABC):
    """A way of learning, bound to a problem and its settings. It keeps no state: each method is given one."""

    loss_name: str
    step_name, epoch_name = N_("steps"), N_("epochs")
    single_precision: ClassVar[bool] = False  # whether it tells inputs apart only as float32 does
    curves: tuple[str, ...] = ("running",)  # that it tallies for each epoch: its running loss, its updates

    def __init__(self, problem: Problem, settings: Settings, *, running_loss: bool = False) -> None:
        self.problem, self.task = problem, problem.task
        self.settings = settings
        self.running_loss = running_loss
        rows = max(len(problem.train), 1)
        self.batch = rows if settings.batch == WHOLE_SET else min(settings.batch, rows)
        self.steps_per_epoch = -(-rows // self.batch)

    @abstractmethod
    def start(self) -> OutVector:
        """The state at step 0: the tally, then the parameters, then anything else that it remembers."""

    @abstractmethod
    def advance(self, state: OutVector, rows: Indices, record: OutMatrix) -> int:
        """Train on whole batches of these training rows, in place. Returns the steps taken.

        The last step leaves its arithmetic in `record`.
        """

    @abstractmethod
    def predict(self, state: Vector, X: Matrix, y: Labels) -> Response: ...

    @abstractmethod
    def explain(self, step: "Step", *, in_full: bool) -> Explanation: ...

    def able(self, ability: type[Ability]) -> Ability | None:
        """Itself, if it has this ability (see `abilities.py`) or is of this family."""
        return self if issubclass(type(self), ability) else None  # type: ignore[return-value]

    @property
    def exporter(self) -> Exportable:
        if exportable := self.able(Exportable):
            return exportable
        raise InputError(_("This model has no weights that a file could hold."))

    # The rest suits most models.

    def advance_through(self, states: OutMatrix, rows: Indices, ends: Indices, record: OutMatrix) -> int:
        """Go on from `states[0]`. Each `states[k]` gets the state after `rows[: ends[k]]`, if it comes."""
        steps, state = 0, states[0]
        for k, stretch in enumerate(np.split(rows, ends[:-1])):
            states[k] = state
            steps += self.advance(state := states[k], stretch, record)
            if state[tally.STATUS] != tally.TRAINING:
                break
        return steps

    def parameters(self, state: Vector) -> Vector:
        """The numbers that the setting `init` would take to start from this state."""
        return state[tally.PARAMETERS :]

    def with_parameters(self, parameters: Vector) -> "Model":
        return Model(self, self.start()).with_parameters(parameters)

    def measure(self, states: Matrix, part: Part) -> Floats:
        """For each state, the mean loss and the task's merit."""
        responses = (self.predict(state, part.X, part.y) for state in states)
        return np.array([(each.loss.mean(), self.task.merit(each.predicted, part.y)) for each in responses])

    def cost(self, state: Vector, part: Part) -> float | None:
        """What the steps descend, over these rows, if a half, a sum or a penalty parts it from the loss."""
        return None

    @property
    def targets(self) -> Floats:
        """The number that stands for each class."""
        return np.arange(len(self.problem.classes), dtype=np.float64)

    @classmethod
    def wiring(cls, settings: Settings, classes: int) -> object:
        """Equal wherever a list of starting weights for the same inputs means the same thing."""
        return cls, settings.hidden, classes

    def new_record(self) -> OutMatrix:
        return np.zeros((self.batch, 3))

    # How its steps go

    @property
    def length(self) -> int:
        """The steps that the settings ask for."""
        asked = self.settings.steps
        if not len(self.problem.train):
            return 0
        return self.settings.epochs * self.steps_per_epoch if asked is None else asked

    def lengthened(self, settings: Settings) -> "Learner | None":
        """For settings that differ in length alone; None if its earlier steps would not be the same."""
        longer = copy.copy(self)
        longer.settings = settings
        return longer

    def new_order(self) -> Order:
        shuffled = self.settings.order == "shuffled"
        return Order(len(self.problem.train), self.batch, shuffled=shuffled, seed=self.settings.seed)

    def rows_of(self, step: int, rows: Indices) -> Indices:
        """The training rows that a step learns from, of those that it is offered."""
        return rows

    def samples_among(self, rows: Indices) -> Indices:
        """Those of a step's rows that it works through one by one."""
        return rows

    def position(self, step: int) -> str:
        """Where a run stands, if epochs and samples do not say it."""
        return ""

    def ending(self, step: int) -> str:
        """Why a run stops at its last step, if epochs and updates do not say it."""
        return ""

    # What it costs

    quick_values: ClassVar[tuple[int, int]] = 2_000, 400_000  # it starts on within a frame: plain, compiled

    @property
    def work_per_row(self) -> int:
        return 1000

    @property
    def work_per_step(self) -> int:
        return self.batch * self.work_per_row

    def steps_within(self, work: int) -> int:
        return work // self.work_per_step

    @classmethod
    def kernels_under(cls, settings: Settings) -> tuple[Kernel[..., Any], ...]:
        return ()

    def compile(self) -> None:
        for kernel in self.kernels_under(self.settings):
            kernel.compile()

    def is_compiled(self) -> bool:
        return all(kernel.compiled for kernel in self.kernels_under(self.settings))

    def get_ready_for(self, rows: int) -> None:
        if rows * self.work_per_row > WORTH_COMPILING:
            self.compile()


@dataclass(frozen=True, eq=False)
class Model:
    """A learner in one state. It takes points in the user's own units."""

    learner: Learner
    state: Vector

    def respond(self, points: Floats, labels: Labels | None = None) -> Response:
        return self.respond_to_inputs(self.learner.problem.inputs(points), labels)

    def respond_to(self, part: Part) -> Response:
        """Worked out once for as long as the part lasts, so a job can do it ahead of the views."""
        if part not in self._responses:
            self._responses[part] = self.respond_to_inputs(part.X, part.y)
        return self._responses[part]

    @cached_property
    def _responses(self) -> WeakKeyDictionary[Part, Response]:
        return WeakKeyDictionary()

    def respond_to_inputs(self, X: Matrix, y: Labels | None = None) -> Response:
        self.learner.get_ready_for(len(X))
        return self.learner.predict(self.state, X, self.learner.task.blank(len(X)) if y is None else y)

    def score(self, part: Part) -> Score | None:
        if not len(part):
            return None
        self.learner.get_ready_for(len(part))
        loss, merit = self.learner.measure(self.state[None], part)[0].tolist()
        return self.learner.task.score(part.y, loss, merit)

    def digits_for(self, z: float) -> int:
        """The extra digits that show which side of the threshold z is on."""
        return digits_to_tell_apart(z, self.line.threshold, most=6) if self.line else 0

    def blended(self, other: "Model", share: float) -> "Model":
        """Part of the way from this state to another, for a picture that glides."""
        return Model(self.learner, self.state + share * (other.state - self.state))

    def with_parameters(self, parameters: Vector) -> "Model":
        state = self.state.copy()
        state[tally.PARAMETERS : tally.PARAMETERS + len(parameters)] = parameters
        return Model(self.learner, state)

    @property
    def parameters(self) -> Vector:
        return self.learner.parameters(self.state)

    def weight_table(self) -> WeightTable:
        exportable = self.learner.able(Exportable)
        return exportable.weight_table(self.state) if exportable else []

    @cached_property
    def trained_line(self) -> Line | None:
        """The boundary over the prepared inputs, if it is flat there."""
        linear = self.learner.able(Linear)
        return linear.line(self.state) if linear else None

    @cached_property
    def line(self) -> Line | None:
        """The boundary in the user's own units, if it is flat there."""
        problem = self.learner.problem
        return (
            self.trained_line.unscaled(problem.scaling) if self.trained_line and not problem.terms else None
        )


@dataclass(frozen=True, eq=False)
class Step:
    """One step of training, as the loop recorded it."""

    number: int
    before: Model
    after: Model
    rows: Indices  # places in the training set
    record: Matrix

    @property
    def samples(self) -> Indices:
        return self.before.learner.samples_among(self.rows)

    def explain(self, *, in_full: bool = False) -> Explanation:
        return self.before.learner.explain(self, in_full=in_full)
