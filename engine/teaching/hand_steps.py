"""Several steps by hand, each from the one before. A slip costs once; what follows from it does not."""

import math
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.learner import Step
from neuronscope.engine.notation import number, plain
from neuronscope.engine.runs.run import Run
from neuronscope.engine.runs.timeline import Moment
from neuronscope.engine.teaching.exercises import obstacle
from neuronscope.engine.teaching.practice import MOST_ANSWERS, MOST_INPUTS, Mark, Question, readings_of
from neuronscope.engine.teaching.slips import Cause

Way = Mapping[str, Any]  # a change to the right method
EARNS: dict[Mark, float] = {"right": 1.0, "follows": 1.0, "rough": 0.5}


class Cell(NamedTuple):
    step: int  # of the run
    name: str
    typed: str
    right: str
    mark: Mark
    cause: Cause | None
    given: str  # the numbers that the step begins from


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
    charged: list[Way] = []
    questions = list(map(Question, steps))
    typed = [
        [*given, *[""] * len(each.answers)][: len(each.answers)]
        for each, given in zip(questions, [*answers, *[()] * len(steps)], strict=False)
    ]
    is_page_filler = _is_filler(list(chain(*typed)), [right for each in questions for right in each.answers])
    may_be_zeros = not steps[0].before.parameters.any()  # so a slip may well fill a step with them
    for step, true, texts in zip(steps, questions, typed, strict=True):
        question, marks = true, true.marks(texts)
        stated = " · ".join(plain(row.body) for section in true.given for row in section.rows)
        is_working = not is_page_filler and (may_be_zeros or not _is_filler(texts, true.answers))
        if carried and all(map(math.isfinite, carried)) and is_working and set(marks) - {"right", "empty"}:
            has_slipped = any(cell.mark != "right" for cell in cells)  # or has only rounded
            own = Question(step, carried)
            if _earned(own, texts, charged) >= _earned(true, texts, charged):  # or the right ones were used
                pairs = zip(own.marks(texts), marks, strict=True)
                question = own
                marks = [
                    "follows" if has_slipped and mine == "right" != strict else mine for mine, strict in pairs
                ]
        for place, (text, right, mark) in enumerate(zip(texts, true.written_answers, marks, strict=True)):
            cause = None
            if not is_working:
                mark = "wrong" if mark == "follows" else mark
            elif _is_paid_for(question, place, mark, texts, charged):
                mark = "follows"
            elif mark == "wrong":
                cause, ways = _cause(question, place, texts)
                charged += ways
            cells.append(Cell(step.number, true.name(place), text, right, mark, cause, stated))
        carried = question.answers[question.first_weight :]
        for place, text in enumerate(texts[question.first_weight :]):
            carried[place] = [*readings_of(text), carried[place]][0]
    return cells


def _is_filler(texts: Sequence[str], answers: Sequence[float]) -> bool:
    """A number or two in box after box follow from themselves, but work nothing out."""
    pairs = [
        (own, right) for text, right in zip(texts, answers, strict=True) for own in readings_of(text)[:1]
    ]
    typed, needed = (len({round(pair[side], 4) for pair in pairs}) for side in (0, 1))
    return typed**2 < needed


def _is_paid_for(question: Question, place: int, mark: Mark, texts: list[str], charged: list[Way]) -> bool:
    return mark in ("wrong", "rough") and any(question.shows(way, place, texts) for way in charged)


def _cause(question: Question, place: int, texts: list[str]) -> tuple[Cause | None, list[Way]]:
    if cause := question.cause(place, texts):
        return cause, question.ways_to(place, texts)
    if place < question.first_weight or (rate := question.other_rate(texts)) is None:
        return None, []
    text = _("The weights move as if the rate were {rate}.").format(rate=number(rate))
    return Cause("rate", text), [{"rate": rate}]


def _earned(question: Question, texts: list[str], charged: list[Way]) -> float:
    return sum(
        1.0 if _is_paid_for(question, place, mark, texts, charged) else EARNS.get(mark, 0.0)
        for place, mark in enumerate(question.marks(texts))
    )
