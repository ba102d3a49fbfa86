"""Works a page out: its runs, the figures of its text, the right prediction, and whether its task is done."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import number
from neuronscope.engine.progress import report
from neuronscope.engine.runs.timeline import Moment
from neuronscope.engine.teaching.hand_steps import steps_after
from neuronscope.engine.teaching.lessons import setups, varying
from neuronscope.engine.teaching.lessons.figures import FIGURES, MARKER_FIGURES
from neuronscope.engine.teaching.lessons.lesson import (
    Condition,
    Expected,
    Lesson,
    Name,
    Page,
    Text,
    Value,
    naming,
)

RUNS = ("start", "end", "goal")
NOW, VIEW, MARKER, GOAL_MARKER = "now", "view", "marker", "goal_marker"
MARKERS = (MARKER, GOAL_MARKER)
Views = Mapping[str, Value | None]
Written = Mapping[Name, str]
REHEARSED_STUDENTS = 8


class Moments(Mapping[str, Moment]):
    """A page's runs, each made when it is first asked for."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._made: dict[str, Moment] = {}

    def __iter__(self) -> Iterator[str]:
        return iter((*RUNS, *self._page.runs))

    def __len__(self) -> int:
        return len(RUNS) + len(self._page.runs)

    def __getitem__(self, name: str) -> Moment:
        if name not in self._made:
            self._made[name] = self._make(name)
        return self._made[name]

    def _make(self, name: str) -> Moment:
        page = self._page
        if name == "start":
            with naming("setup"):
                return varying.start_of(page)
        start = self["start"].experiment
        with naming({"end": "setup", "goal": "solution"}.get(name, f"runs.{name}")):
            if name == "goal":
                at = page.solution.get("at", page.setup.get("at", 0))
                return setups.reach(setups.changed(start, page.solution), at)
            return (
                setups.reach(start, setups.END) if name == "end" else setups.side_run(start, page.runs[name])
            )


@dataclass(frozen=True)
class Scene:
    """All that figures are read from."""

    page: Page
    moments: Mapping[str, Moment]
    views: Views
    now: Moment | None = None

    @classmethod
    def of(cls, page: Page) -> "Scene":
        """As the page opens."""
        return cls(page, Moments(page), page.show)

    @property
    def solved(self) -> "Scene":
        views = {**self.page.show, **self.page.reveal, **self.page.solution_views}
        return replace(self, views=views, now=self.moments["goal"])

    def check_solution(self) -> None:
        for condition in self.solved.unmet(self.page.done):
            message = _("The solution does not meet the condition “{condition}”.")
            raise InputError(message.format(condition=condition))

    def value_of(self, name: Name) -> Value | None:
        if name.subject == VIEW:
            value = self.views.get(name.item)
        elif name.subject in MARKERS:
            z = (self.views if name.subject == MARKER else self.page.solution_views).get(MARKER)
            value = MARKER_FIGURES[name.item].read(z) if isinstance(z, int | float) else None
        else:
            is_live = name.subject == NOW
            value = FIGURES[name.item].read(self.now if is_live else self.moments[name.subject])
        return value if value is None or isinstance(value, str) or math.isfinite(value) else None

    def unmet(self, conditions: Iterable[Condition]) -> list[Condition]:
        return [condition for condition in conditions if not condition.holds(self.value_of)]

    def right_choice(self) -> int:
        right = [
            index
            for index, choice in enumerate(self.page.choices)
            if choice.right_when is not None and not self.unmet(choice.right_when)
        ]
        if len(right) != 1:
            raise InputError(_("Exactly one choice must be right, but {count} are.").format(count=len(right)))
        return right[0]

    def right_number(self) -> float:
        key = self.page.number
        return _as_number(key, self.value_of(key) if isinstance(key, Name) else key)

    def written(self, texts: Iterable[Text]) -> dict[Name, str]:
        """The figures that these texts quote, other than absent ones."""
        given = {Name.of(name): text for name, text in self.page.quoted.items()}
        values = {name: self.value_of(name) for name in self.quoted(texts) if name not in given}
        return given | {name: write(name, value) for name, value in values.items() if value is not None}

    def quoted(self, texts: Iterable[Text]) -> list[Name]:
        subjects = (*self.moments, VIEW, *MARKERS, *[NOW] * bool(self.now))
        return sorted({name for text in texts for name in text.names if name.subject in subjects})

    def written_in_full(self, texts: list[Text]) -> dict[Name, str]:
        written = self.written(texts)
        if absent := [name for name in self.quoted(texts) if name not in written]:
            raise _valueless(absent[0])
        return written


def _as_number(name: object, value: Value | None) -> float:
    if value is None or isinstance(value, str):
        raise _valueless(name)
    return value


def _valueless(name: object) -> InputError:
    return InputError(_("“{name}” has no value on this page.").format(name=name))


def write(name: Name, value: Value) -> str:
    if isinstance(value, str):
        return value
    table = {VIEW: {}, **dict.fromkeys(MARKERS, MARKER_FIGURES)}.get(name.subject, FIGURES)
    writer: Callable[[float], str] = table[name.item].write if name.item in table else number
    return writer(value)


class Compared(NamedTuple):
    """Expected digits, and the run's own to as many places."""

    moment: Moment
    expected: list[str]
    found: list[str]


def _compare(start: Moment, row: Expected) -> Compared:
    moment, found = setups.reach(start.experiment, row.at), []
    for name, digits in row.digits.items():
        value = _as_number(name, FIGURES[name].read(moment))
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
        scene = Scene(self.page, self.moments, views, now)
        return None if scene.unmet(self.page.done) else scene.written([self.page.answer])


def work_out(page: Page) -> WorkedPage:
    with naming(page.place):
        scene = Scene(page, dict(Moments(page)), page.show)
        right = scene.right_choice() if page.choices and not page.is_copy else None
        figures = scene.written_in_full(page.opening_texts)
        with naming("expected"):
            compared = [_compare(scene.moments["start"], row) for row in page.expected]
        return WorkedPage(page, scene.moments, figures, right, compared)


def rehearse(lesson: Lesson, students: int = REHEARSED_STUDENTS) -> None:
    """Play every page without a window, so that a fault is found by its author and not in class."""
    for index, page in enumerate(lesson.pages):
        report(index / len(lesson.pages))
        _rehearse(page)
        for student in map(str, range(1, 1 + students * (page.vary and not page.is_copy))):
            whose = _("the numbers of student {id}").format(id=student)
            _rehearse(replace(page, student=student, place=f"{page.place} ▸ {whose}"))


def is_easily_copied(page: Page) -> bool:
    """Whether one student's number often passes as another's, as it does where all runs end alike."""
    if not (page.vary and page.tolerance):
        return False
    pages = (replace(page, student=str(student + 1)) for student in range(REHEARSED_STUDENTS))
    rights = [Scene.of(each).right_number() for each in pages]
    return fmean(page.tolerance.covers(*pair) for pair in combinations(rights, 2)) > 0.2


def _rehearse(page: Page) -> None:
    worked = work_out(page)
    views, start = {**page.show, **page.reveal}, worked.moments["start"]
    with naming(page.place):
        if page.done and worked.answer_if_done(start, views) is not None:
            raise InputError(_("The conditions of “done” hold before anything is done."))
        solved = Scene(page, worked.moments, views).solved
        solved.check_solution()
        with naming("answer"):
            solved.written_in_full([page.answer])
        if page.number is not None:
            with naming("number"):
                solved.right_number()
        if page.by_hand:
            with naming("by_hand"):
                steps_after(start, page.by_hand)
