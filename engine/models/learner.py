"""What every model family provides, and all that the rest of the program knows of models."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats, Indices, Matrix, OutMatrix, OutVector, Vector
from neuronscope.engine.data.problem import Part, Problem
from neuronscope.engine.i18n import N_
from neuronscope.engine.models.settings import WHOLE_SET, Settings
from neuronscope.engine.models.training import tally
from neuronscope.engine.models.training.compiled import Kernel
from neuronscope.engine.models.training.order import Order
from neuronscope.engine.notation import Explanation

# Work is counted in multiplications. Plain Python does about this many while Numba loads.
WORTH_COMPILING = 1_000_000


class Response(NamedTuple):
    """What a model makes of some points, one value for each."""

    z: Floats
    output: Floats
    predicted: Indices
    confidence: Floats  # 0 at the boundary, up to 1
    loss: Floats


class Line(NamedTuple):
    """The boundary weights·x + bias = threshold."""

    weights: Vector
    bias: float
    threshold: float


class Reader(NamedTuple):
    """A part of a model that looks at the inputs themselves."""

    title: str
    weights: Vector  # one for each input
    output: float | None  # for one row


class Score(NamedTuple):
    rows: int
    loss: float
    correct: int

    @property
    def accuracy(self) -> float:
        return self.correct / self.rows


class Learner(ABC):
    """A rule bound to a problem and its settings. It keeps no state: each method is given one."""

    kernels: ClassVar[tuple[Kernel[..., Any], ...]] = ()
    loss_name: str
    margin: ClassVar[float | None] = None  # the |z| within which a rightly classed sample still pulls
    gives_probability: ClassVar[bool] = False  # the output is σ(z)
    has_epochs: ClassVar[bool] = True  # or else every step takes the whole set, and counts as one
    can_overtrain: ClassVar[bool] = True  # whether more steps can fit the training set's noise
    steps_name: ClassVar[str] = N_("steps")
    counts_updates: ClassVar[bool] = False  # whether updates per epoch say something about the rule

    def __init__(self, problem: Problem, settings: Settings, *, running_loss: bool = False) -> None:
        self.problem = problem
        self.settings = settings
        self.running_loss = running_loss
        rows = max(len(problem.train), 1)
        self.batch = rows if settings.batch == WHOLE_SET else min(settings.batch, rows)
        self.steps_per_epoch = -(-rows // self.batch)

    @classmethod
    def compile(cls) -> None:
        for kernel in cls.kernels:
            kernel.compile()

    @classmethod
    def is_compiled(cls) -> bool:
        return all(kernel.compiled for kernel in cls.kernels)

    def get_ready_for(self, rows: int) -> None:
        if rows * self.work_per_row > WORTH_COMPILING and not self.is_compiled():
            self.compile()

    @property
    def length(self) -> int:
        """The steps that the settings ask for."""
        if not len(self.problem.train):
            return 0
        return (
            self.settings.epochs * self.steps_per_epoch
            if self.settings.steps is None
            else self.settings.steps
        )

    @property
    def targets(self) -> Floats:
        """The number that stands for each class."""
        return np.arange(len(self.problem.classes), dtype=np.float64)

    @property
    @abstractmethod
    def work_per_row(self) -> int: ...

    @property
    def work_per_step(self) -> int:
        return self.batch * self.work_per_row

    @abstractmethod
    def start(self) -> OutVector:
        """The state at step 0: the tally, then the parameters, then any memory of the optimiser."""

    def new_order(self) -> Order:
        shuffled = self.settings.order == "shuffled"
        return Order(len(self.problem.train), self.batch, shuffled=shuffled, seed=self.settings.seed)

    @abstractmethod
    def new_record(self) -> OutMatrix: ...

    @abstractmethod
    def advance(self, state: OutVector, rows: Indices, record: OutMatrix) -> int:
        """Train on whole batches of these training rows, in place. Returns the steps taken.

        The last step leaves its arithmetic in `record`.
        """

    @abstractmethod
    def respond(self, state: Vector, X: Matrix, y: Indices) -> Response: ...

    @abstractmethod
    def measure(self, states: Matrix, part: Part) -> Floats:
        """For each state, the mean loss and the number of rows that are predicted rightly."""

    @abstractmethod
    def explain(self, step: "Step", *, in_full: bool) -> Explanation: ...

    @abstractmethod
    def parameters(self, state: Vector) -> Vector:
        """The numbers that the setting `init` would take to start from this state."""

    @abstractmethod
    def readers(self, state: Vector, x: Matrix) -> list[Reader]:
        """With their outputs for the one row in `x`."""

    @abstractmethod
    def weight_table(self, state: Vector) -> list[tuple[str, str, float]]:
        """Each exported number: its term, such as w1, what it belongs to, and its value."""

    @abstractmethod
    def trace_columns(self) -> list[str]: ...

    @abstractmethod
    def trace_values(self, step: "Step") -> list[float]: ...

    @abstractmethod
    def exported(self, state: Vector) -> dict[str, Any]:
        """The model's own keys of the weights file."""

    @abstractmethod
    def predictor_source(self, state: Vector) -> str:
        """Python that defines `classify(X)`, from prepared inputs to class numbers, with NumPy as np."""

    def line(self, state: Vector) -> Line | None:
        """The boundary over the prepared inputs, if it is flat there."""
        return None

    def working_line(self, state: Vector) -> Line | None:
        """The line that training moves, where that is not the one that predicts."""
        return None

    def full_table(self, state: Vector) -> list[tuple[str, str, float]]:
        """Enough to rebuild the model, where `weight_table` only sums it up."""
        return self.weight_table(state)

    def rows_of(self, step: int, rows: Indices) -> Indices:
        """The training rows that a step learns from, of those that it is offered."""
        return rows

    def position(self, step: int) -> str:
        """Where a run stands, if epochs and samples do not say it."""
        return ""

    def ending(self, step: int) -> str:
        """Why a run stops at its last step, if epochs and updates do not say it."""
        return ""


@dataclass(frozen=True, eq=False)
class Model:
    """A learner in one state. It takes points in the user's own units."""

    learner: Learner
    state: Vector

    def respond(self, points: Floats, labels: Indices | None = None) -> Response:
        labels = np.zeros(len(points), np.int64) if labels is None else labels
        return self.respond_to(Part(self.learner.problem.inputs(points), labels, labels))

    def respond_to(self, part: Part) -> Response:
        self.learner.get_ready_for(len(part))
        return self.learner.respond(self.state, part.X, part.y)

    def score(self, part: Part) -> Score | None:
        if not len(part):
            return None
        self.learner.get_ready_for(len(part))
        loss, correct = self.learner.measure(self.state[None], part)[0]
        return Score(len(part), float(loss), int(correct))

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

    @cached_property
    def line(self) -> Line | None:
        """The boundary in the user's own units, if it is flat there."""
        line = None if self.learner.problem.terms else self.learner.line(self.state)
        return unscaled(line, self.learner.problem) if line else None


def unscaled(line: Line, problem: Problem) -> Line:
    if problem.scaling is None:
        return line
    weights = line.weights / problem.scaling.std
    return Line(weights, line.bias - float(weights @ problem.scaling.mean), line.threshold)


@dataclass(frozen=True, eq=False)
class Step:
    """One step of training, as the loop recorded it."""

    number: int
    before: Model
    after: Model
    rows: Indices  # places in the training set
    record: Matrix

    def explain(self, *, in_full: bool = False) -> Explanation:
        return self.before.learner.explain(self, in_full=in_full)
