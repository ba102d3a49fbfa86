"""What a worksheet says and what its key holds, as plain text and numbers. `gui.printing` draws it."""

from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.models.abilities import Line

NOT_ASKED = "–"  # a cell that is printed on the worksheet too


class Axis(NamedTuple):
    title: str
    ticks: list[float]


@dataclass(frozen=True, eq=False)
class Worksheet:
    title: str
    version: str
    origin: str  # for the key alone: where to find the exercise in the window
    given: str
    data: list[list[str]]  # with its heading, as is `steps`
    steps: list[list[str]]
    given_columns: int  # of `steps`: the rest are left empty for the student
    tasks: list[str]
    closing: tuple[str, str]  # a last question, and its answer
    _: KW_ONLY
    name: str = ""  # this and the id come from a class list
    id: str = ""


@dataclass(frozen=True, eq=False)
class NetworkSheet(Worksheet):
    """Its `steps` have a row for each answer: the formula, and then a column for each step."""

    start: list[str]  # a line for each neuron


@dataclass(frozen=True, eq=False)
class NeuronSheet(Worksheet):
    """Its `steps` have a row for each sample."""

    rule: list[str]
    axes: tuple[Axis, Axis]
    points: Floats
    labels: Indices
    classes: tuple[str, ...]
    lines: tuple[Line, ...]  # at the start and at the end, over the two axes; or none

    def crossings(self, line: Line) -> list[tuple[float, float]]:
        """Where a boundary meets the edges of the grid, in order along it."""
        (w1, w2), level = line.weights.tolist(), line.threshold - line.bias
        (left, *_inner, right), (bottom, *_inner, top) = (axis.ticks for axis in self.axes)
        sides = [(x, (level - w1 * x) / w2) for x in (left, right) if w2]
        ends = [((level - w2 * y) / w1, y) for y in (bottom, top) if w1]
        slack = 1e-9 * (top - bottom)
        return sorted(
            [(x, y) for x, y in sides if bottom - slack <= y <= top + slack]
            + [(x, y) for x, y in ends if left <= x <= right]
        )
