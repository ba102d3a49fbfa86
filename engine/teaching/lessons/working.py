"""Works a page out: its runs, the figures of its text, the right prediction, and whether its task is done."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import number
from neuronscope.engine.progress import report
from neuronscope.engine.runs.timeline import Moment
from neuronscope.engine.teaching.lessons import setups
from neuronscope.engine.teaching.lessons.figures import FIGURES, MARKER_FIGURES
from neuronscope.engine.teaching.lessons.lesson import Expected, Lesson, Name, Page, Text, Value, naming

RUNS = ("start", "end", "goal")
NOW, VIEW, MARKER, GOAL_MARKER = "now", "view", "marker", "goal_marker"
MARKERS = (MARKER, GOAL_MARKER)
Views = Mapping[str, Value | None]
Written = Mapping[Name, str]


@dataclass(frozen=True)
class Scene:
    """All that figures are read from."""

    page: Page
    moments: Mapping[str, Moment]
    views: Views

    def value_of(self, name: Name) -> Value | None:
        if name.subject == VIEW:
            value = self.views.get(name.item)
        elif name.subject in MARKERS:
            z = (self.views if name.subject == MARKER else self.page.solution_views).get(MARKER)
            value = MARKER_FIGURES[name.item].read(z) if isinstance(z, int | float) else None
        else:
            value = FIGURES[name.item].read(self.moments[name.subject])
        return value if value is None or isinstance(value, str) or math.isfinite(value) else None

    def written(self, texts: Iterable[Text]) -> dict[Name, str]:
        """The figures that these texts quote, other than absent ones."""
        values = {name: self.value_of(name) for name in self.quoted(texts)}
        return {name: _write(name, value) for name, value in values.items() if value is not None}

    def quoted(self, texts: Iterable[Text]) -> list[Name]:
        subjects = (*self.moments, VIEW, *MARKERS)
        return sorted({name for text in texts for name in text.names if name.subject in subjects})

    def written_in_full(self, texts: list[Text]) -> dict[Name, str]:
        written = self.written(texts)
        if absent := [name for name in self.quoted(texts) if name not in written]:
            raise InputError(_("“{name}” has no value on this page.").format(name=absent[0]))
        return written


def _write(name: Name, value: Value) -> str:
    if isinstance(value, str):
        return value
    table = {VIEW: {}, **dict.fromkeys(MARKERS, MARKER_FIGURES)}.get(name.subject, FIGURES)
    write: Callable[[float], str] = table[name.item].write if name.item in table else number
    return write(value)


class Compared(NamedTuple):
    """Expected digits, and the run's own to as many places."""

    moment: Moment
    expected: list[str]
    found: list[str]


def _compare(start: Moment, row: Expected) -> Compared:
    moment, found = setups.reach(start.experiment, row.at), []
    for name, digits in row.digits.items():
        value = FIGURES[name].read(moment)
        if value is None or isinstance(value, str):
            raise InputError(_("“{name}” has no value on this page.").format(name=name))
        found.append(f"{value:z.{len(digits.partition('.')[2])}f}".replace("-", "−"))
    return Compared(moment, [digits.replace("-", "−") for digits in row.digits.values()], found)


@dataclass(frozen=True, eq=False)
class WorkedPage:
    page: Page
    moments: Mapping[str, Moment]
    figures: Written  # of the texts before the answer
    right_choice: int | None
    compared: list[Compared]  # for each of the page's expected rows

    def answer_if_done(self, now: Moment, views: Views) -> Written | None:
        """The answer's figures, if the real state meets every condition of the task."""
        scene = Scene(self.page, {**self.moments, NOW: now}, views)
        if all(condition.holds(scene.value_of) for condition in self.page.done):
            return scene.written([self.page.answer])
        return None


def work_out(page: Page) -> WorkedPage:
    with naming(page.place):
        scene = Scene(page, _moments(page), page.show)
        right = [
            index
            for index, choice in enumerate(page.choices)
            if choice.right_when is not None and all(each.holds(scene.value_of) for each in choice.right_when)
        ]
        if page.choices and len(right) != 1:
            raise InputError(_("Exactly one choice must be right, but {count} are.").format(count=len(right)))
        figures = scene.written_in_full(page.opening_texts)
        with naming("expected"):
            compared = [_compare(scene.moments["start"], row) for row in page.expected]
        return WorkedPage(page, scene.moments, figures, right[0] if right else None, compared)


def _moments(page: Page) -> dict[str, Moment]:
    with naming("setup"):
        start = setups.reach(setups.set_up(page.setup), page.setup.get("at", 0))
        moments = {"start": start, "end": setups.reach(start.experiment, setups.END)}
    with naming("solution"):
        solved = setups.changed(start.experiment, page.solution)
        moments["goal"] = setups.reach(solved, page.solution.get("at", page.setup.get("at", 0)))
    for name, table in page.runs.items():
        with naming(f"runs.{name}"):
            moments[name] = setups.side_run(start.experiment, table)
    return moments


def rehearse(lesson: Lesson) -> None:
    """Play every page without a window, so that a fault is found by its author and not in class."""
    for index, page in enumerate(lesson.pages):
        report(index / len(lesson.pages))
        worked = work_out(page)
        views = {**page.show, **page.reveal}
        with naming(page.place):
            if page.done and worked.answer_if_done(worked.moments["start"], views) is not None:
                raise InputError(_("The conditions of “done” hold before anything is done."))
            solved = Scene(
                page, {**worked.moments, NOW: worked.moments["goal"]}, {**views, **page.solution_views}
            )
            for condition in page.done:
                if not condition.holds(solved.value_of):
                    message = _("The solution does not meet the condition “{condition}”.")
                    raise InputError(message.format(condition=" ".join(map(str, condition))))
            with naming("answer"):
                solved.written_in_full([page.answer])
