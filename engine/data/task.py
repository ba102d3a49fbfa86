"""What is to be predicted. A task owns the targets, the split, the scores and the words for them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, TypeVar

from numpy.typing import NDArray

from neuronscope.engine.arrays import Floats, Indices, Mask, Matrix
from neuronscope.engine.data.dataset import Dataset

# A label or a prediction for each row, in the task's own form: a class's place, or a row of numbers.
Labels = NDArray[Any]
Kind = TypeVar("Kind", bound="Task")


class Response(NamedTuple):
    """What a model makes of some points, one value for each."""

    z: Floats
    output: Floats
    predicted: Labels
    confidence: Floats  # 0 at the boundary, up to 1
    loss: Floats


@dataclass(frozen=True)
class Score(ABC):
    rows: int
    loss: float
    merit: float  # the task's figure beyond the loss, 1 at best
    has_merit: bool = True  # if not, `merit` is only a convention, for files and searches

    @abstractmethod
    def merit_text(self) -> str: ...

    def merit_figure(self) -> str:
        """For a table, whose heading names it."""
        return self.merit_text()

    @abstractmethod
    def in_words(self, *, brief: bool = False) -> str:
        """The merit as a phrase, such as “3 of 4 correct”."""

    def headline(self) -> str:
        """What stands beside the loss where there is room for one figure."""
        return self.in_words()


class Code(NamedTuple):
    """The task's part of a generated program."""

    columns: str  # a comment on what a row of `table` holds
    labels: str  # y, out of `table`
    report: str  # prints the merit on X and y, under a `title`
    answer: str  # what a predictor returns, from the model's `predicted`


class Task(ABC):
    """An immutable value. What only one task has is reached by `task.able(Classification)`."""

    score_type: ClassVar[type[Score]]
    merit_name: ClassVar[str]  # in a legend; untranslated, its key in the weights file
    merit_title: ClassVar[str]
    merit_hint: ClassVar[str]
    code: ClassVar[Code]

    def able(self, kind: type[Kind]) -> Kind | None:
        return self if isinstance(self, kind) else None

    @abstractmethod
    def labels(self, data: Dataset, notes: list[str]) -> tuple[Labels, Indices]:
        """Every row's label, and the rows that take part."""

    def strata(self, y: Labels) -> Labels | None:
        """What a split keeps in proportion, if anything."""
        return None

    @property
    @abstractmethod
    def outputs(self) -> int:
        """The fewest that a model needs."""

    @abstractmethod
    def blank(self, rows: int) -> Labels:
        """Stands in for the labels of points that have none."""

    @abstractmethod
    def targets(self, y: Labels, outputs: int, low: float = 0.0) -> Matrix:
        """What a loop trains towards: a column for each output. `low` is the number for “no”."""

    @abstractmethod
    def decide(self, z: Floats, a: Floats, cutoff: float = 0.0) -> Labels:
        """The predictions, from the sums and outputs: a column for each output."""

    @abstractmethod
    def respond(self, z: Floats, a: Floats, loss: Floats) -> Response: ...

    @abstractmethod
    def wrong(self, predicted: Labels, y: Labels) -> Mask: ...

    @abstractmethod
    def merit(self, predicted: Labels, y: Labels) -> float: ...

    def has_merit(self, y: Labels) -> bool:
        """Whether the merit means anything on these labels."""
        return True

    def score(self, y: Labels, loss: float, merit: float) -> Score:
        return self.score_type(len(y), loss, merit, self.has_merit(y))

    @abstractmethod
    def baseline(self, y: Labels) -> tuple[float, str]:
        """The merit of the best constant guess, and the sentence for a model that does no better."""

    @abstractmethod
    def title(self, label: Any, beside: str = "") -> str:
        """One label or prediction in words; nothing, if that would repeat the number `beside` it."""

    @abstractmethod
    def output_names(self, outputs: int) -> tuple[str, ...]: ...

    @abstractmethod
    def described(self) -> dict[str, list[str]]:
        """Its keys in the weights file, which are constants in generated code."""

    @abstractmethod
    def summary(self) -> str: ...

    @abstractmethod
    def special_case(self, y: Labels, sample_X: Matrix, sample_y: Labels) -> str:
        """What is peculiar about a training set that has rows; empty if nothing is."""
