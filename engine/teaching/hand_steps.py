"""Several steps by hand, each from the one before. A slip costs once; what follows from it does not."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, repeat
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


class _Marked(NamedTuple):
    """One step."""

    cells: list[Cell]
    excess: float  # of wrong cells, over what a step that is really worked may have
    is_filler: bool  # it has a number or two in box after box
    is_unexplained: bool  # such filler is not what the rule gives, with or without one known slip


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
    """Guesses follow from each other by chance, and filler from itself, so there only a right cell earns."""
    marked = list(_followed_through(steps, answers))
    is_all_guessed = sum(step.excess for step in marked) > 0
    is_filled_in = any(step.is_unexplained for step in marked)
    return [
        _strictly(cell) if is_all_guessed or step.excess > 0 or (step.is_filler and is_filled_in) else cell
        for step in marked
        for cell in step.cells
    ]


def _followed_through(steps: Sequence[Step], answers: Sequence[Sequence[str]]) -> Iterator[_Marked]:
    """Each is marked from the student's own numbers where that earns more."""
    carried: list[float] = []
    charged: list[Way] = []
    has_slipped = False  # or has only rounded
    questions = list(map(Question, steps))
    typed = [
        [*given, *[""] * len(each.answers)][: len(each.answers)]
        for each, given in zip(questions, chain(answers, repeat(())), strict=False)
    ]
    is_page_filler = _is_filler(list(chain(*typed)), [right for each in questions for right in each.answers])
    for true, texts in zip(questions, typed, strict=True):
        question, marks = true, true.marks(texts)
        stated = " · ".join(plain(row.body) for section in true.given for row in section.rows)
        if carried and all(map(math.isfinite, carried)) and set(marks) - {"right", "empty"}:
            own = Question(true.step, carried)
            if _earned(own, texts, charged) >= _earned(true, texts, charged):  # or the right ones were used
                pairs = zip(own.marks(texts), marks, strict=True)
                question = own
                marks = [
                    "follows" if has_slipped and mine == "right" != strict else mine for mine, strict in pairs
                ]
        cells = []
        for place, (text, right, mark) in enumerate(zip(texts, true.written_answers, marks, strict=True)):
            cause = None
            if _is_paid_for(question, place, mark, texts, charged):
                mark = "follows"
            elif mark == "wrong":
                cause, ways = _cause(question, place, texts)
                charged += ways
            cells.append(Cell(true.step.number, true.name(place), text, right, mark, cause, stated))
            has_slipped |= mark != "right"
        is_filler = is_page_filler or _is_filler(texts, true.answers)
        is_unexplained = is_filler and not any(question.is_worked_by(way, texts) for way in [{}, *charged])
        yield _Marked(cells, _excess(cells, true.first_weight), is_filler, is_unexplained)
        carried = question.answers[question.first_weight :]
        for place, text in enumerate(texts[question.first_weight :]):
            carried[place] = [*readings_of(text), carried[place]][0]


def _excess(cells: list[Cell], first_weight: int) -> float:
    """Half of what is typed may be wrong; or all the weights, by one wrong formula."""
    typed = [cell.mark != "empty" for cell in cells]
    return sum(cell.mark == "wrong" for cell in cells) - max(sum(typed) / 2, sum(typed[first_weight:]))


def _is_filler(texts: Sequence[str], answers: Sequence[float]) -> bool:
    boxes = zip(texts, answers, strict=True)
    pairs = [(own, right) for text, right in boxes for own in readings_of(text)[:1]]
    typed, needed = (len({round(pair[side], 4) for pair in pairs}) for side in (0, 1))
    return typed**2 < needed


def _strictly(cell: Cell) -> Cell:
    return cell._replace(mark="wrong" if cell.mark in ("follows", "rough") else cell.mark, cause=None)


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
