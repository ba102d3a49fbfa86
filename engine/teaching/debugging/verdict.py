"""What debugging a program comes to: for each model that it trains, what was understood and a verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.teaching.debugging.trace import Loop
from neuronscope.engine.teaching.slips import Cause

Word = Literal["right", "wrong", "unsure"]
ROLES = ("weights", "inputs", "targets")


@dataclass(frozen=True, eq=False)
class Training:
    """One model's training, as understood. Arrays and lists have an entry for each recorded moment.

    Weights are in the order that the setting `init` takes: neuron by neuron, each with its bias last.
    """

    title: str  # tells it from the program's other models
    settings: Mapping[str, Any]  # what was understood, under the names of `Settings`
    experiment: Experiment | None  # the right run from their start, if Neuronscope has such a model
    roles: Mapping[str, str]  # the variables that play each of ROLES
    choices: Mapping[str, Sequence[str]]  # the variables that could
    steps: Indices  # from 0 up, with gaps where a long run was thinned
    weights: Floats  # theirs, after that step
    expected: Floats  # where the right rule goes from their weights before that step; NaN if not checked
    rows: Sequence[Indices]  # of the experiment's data, which that step took; empty if not checked
    lines: Sequence[int]  # that change the weights, in the order in which they run
    loop: Loop
    looks: Indices

    def variables(self, moment: int) -> dict[str, Floats]:
        """The program's variables at the end of that moment's step."""
        values = {name: each.at(self.looks[moment]) for name, each in self.loop.variables.items()}
        return {name: value for name, value in values.items() if value is not None}


class Difference(NamedTuple):
    step: int
    name: str  # of the weight in the program, such as w[1]
    before: float
    theirs: float
    right: float


@dataclass(frozen=True, eq=False)
class Verdict:
    word: Word
    sentences: Sequence[str]  # the first is the headline
    training: Training | None = None
    difference: Difference | None = None
    line: int | None = None  # that is wrong, or that crashed
    cause: Cause | None = None
    checked: int = 0  # steps
    rate: float | None = None  # as the program writes it, or as it was asked for
    notes: Sequence[str] = field(default_factory=tuple)  # on a right program that does not learn

    @property
    def explanation(self) -> str:
        return " ".join([*self.sentences, *self.notes])

    def as_json(self) -> dict[str, Any]:
        settings = self.training.settings if self.training else {}
        return {
            "verdict": self.word,
            "model": settings.get("model"),
            "rate": self.rate,
            "first_difference": self.difference.step if self.difference else None,
            "line": self.line,
            "cause": self.cause.name if self.cause else None,
            "explanation": self.explanation,
        }


def gravest(verdicts: Sequence[Verdict]) -> Verdict:
    """The one that stands for the whole program: it is right only if every model is."""
    return min(verdicts, key=lambda verdict: ("wrong", "unsure", "right").index(verdict.word))
