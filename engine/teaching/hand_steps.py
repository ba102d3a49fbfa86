"""Several steps by hand, each from the one before. A slip costs once; what follows from it does not."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import NamedTuple

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.learner import Step
from neuronscope.engine.runs.run import Run
from neuronscope.engine.runs.timeline import Moment
from neuronscope.engine.teaching.exercises import obstacle
from neuronscope.engine.teaching.practice import MOST_ANSWERS, MOST_INPUTS, Mark, Question, read_answer
from neuronscope.engine.teaching.slips import Cause

EARNS: dict[Mark, float] = {"right": 1.0, "follows": 1.0, "rough": 0.5}


class Cell(NamedTuple):
    step: int  # of the run
    name: str
    typed: str
    right: str
    mark: Mark
    cause: Cause | None = None


def steps_after(start: Moment, count: int) -> list[Step]:
    """Fewer, if the run ends first."""
    if reason := obstacle(start.experiment, MOST_INPUTS, MOST_ANSWERS):
        raise InputError(reason)
    if not start.upcoming:
        raise InputError(_("The run has ended, so there is no step to work out."))
    return list(Run(start.experiment).steps(start.step + count))[start.step :]


def is_worth_working(start: Moment, count: int) -> bool:
    """Whether there are so many steps, and the weights move in one of them."""
    steps = steps_after(start, count) if start.upcoming else []
    return len(steps) == count and any(
        (each.after.parameters != each.before.parameters).any() for each in steps
    )


def mark_steps(steps: Sequence[Step], answers: Sequence[Sequence[str]]) -> list[Cell]:
    cells: list[Cell] = []
    carried: list[float] = []
    for step, given in zip_longest(steps, answers[: len(steps)], fillvalue=()):
        assert isinstance(step, Step)
        true = Question(step)
        texts = [*given, *[""] * len(true.answers)][: len(true.answers)]
        question, marks = true, true.marks(texts)
        if carried and set(marks) - {"right", "empty"}:
            own = Question(step, carried)
            if _earned(own_marks := own.marks(texts)) >= _earned(marks):
                has_slipped = any(cell.mark != "right" for cell in cells)  # or has only rounded
                marks = [
                    "follows" if has_slipped and mark == "right" != strict else mark
                    for mark, strict in zip(own_marks, marks, strict=True)
                ]
                question = own
        for place, (text, right, mark) in enumerate(zip(texts, true.written_answers, marks, strict=True)):
            cause = None
            if mark == "wrong":
                made = [cell.cause for cell in cells if cell.cause]
                again = next((each for each in made if question.shows(each, place, texts)), None)
                mark, cause = ("follows", None) if again else (mark, question.cause(place, texts))
            cells.append(Cell(step.number, true.name(place), text, right, mark, cause))
        carried = question.answers[question.first_weight :]
        for place, text in enumerate(texts[question.first_weight :]):
            with suppress(InputError):
                carried[place] = read_answer(text).value
    return cells


def _earned(marks: Sequence[Mark]) -> float:
    return sum(EARNS.get(mark, 0.0) for mark in marks)
