"""What a learner may offer beyond its core. A view or a file asks `learner.able(Linear)`, and so on."""

from typing import Any, NamedTuple, Protocol, runtime_checkable

from neuronscope.engine.arrays import Matrix, Vector
from neuronscope.engine.data.problem import Scaling

WeightTable = list[
    tuple[str, str, float]
]  # each number's term, such as w1, what it belongs to, and its value


class Line(NamedTuple):
    """The boundary weights·x + bias = threshold."""

    weights: Vector
    bias: float
    threshold: float
    margin: float = 0.0  # the |z| within which a rightly classed sample still pushes it

    def unscaled(self, scaling: Scaling | None) -> "Line":
        if scaling is None:
            return self
        weights = self.weights / scaling.std
        return self._replace(weights=weights, bias=self.bias - float(weights @ scaling.mean))


@runtime_checkable
class Linear(Protocol):
    """Its boundary is flat over the prepared inputs."""

    def line(self, state: Vector) -> Line: ...

    def working_line(self, state: Vector) -> Line | None:
        """The line that training moves, where that is not the one that predicts."""


class Reader(NamedTuple):
    """A part of a model that looks at the inputs themselves."""

    title: str
    weights: Vector  # one for each input
    output: float | None  # for one row


@runtime_checkable
class Drawable(Protocol):
    """What it makes of each input can be laid out as a picture."""

    def readers(self, state: Vector, x: Matrix) -> list[Reader]:
        """With their outputs for the one row in `x`."""


@runtime_checkable
class Exportable(Protocol):
    def weight_table(self, state: Vector, *, in_full: bool = False) -> WeightTable:
        """`in_full` asks for enough to rebuild the model, where it is otherwise only summed up."""

    def exported(self, state: Vector) -> dict[str, Any]:
        """The model's own keys of the weights file."""

    def predictor_source(self, state: Vector) -> str:
        """Python that defines `classify(X)`, from prepared inputs to class numbers, with NumPy as np.

        For regression it is `estimate(X)`: a number for each row, or a row of them for several targets.
        """

    def trace_columns(self) -> list[str]: ...

    def trace_values(self, step: Any) -> list[float]: ...


@runtime_checkable
class SlowToMeasure(Protocol):
    """Its loss curve could cost more than its training."""

    def steps_between_points(self, rows: int, step: int) -> int:
        """The fewest after this step, within an epoch, where a point measures this many rows."""
