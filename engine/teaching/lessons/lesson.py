"""What a lesson is made of."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _, language

Value = float | str
Part = Literal["choice", "number", "by_hand", "program", "task"]
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Name(NamedTuple):
    """A figure, such as end.loss, or a control, such as tab.neuron."""

    subject: str
    item: str

    @classmethod
    def of(cls, text: str) -> "Name":
        subject, _dot, item = text.strip().partition(".")
        return cls(subject, item)

    def __str__(self) -> str:
        return f"{self.subject}.{self.item}"


@dataclass(frozen=True)
class Text:
    versions: Mapping[str, str]  # by language

    def __bool__(self) -> bool:
        return bool(self.versions)

    def __str__(self) -> str:
        """In the language that is set; failing that in English, or in whichever there is."""
        versions = self.versions
        return versions.get(language()) or versions.get("en") or next(iter(versions.values()), "")

    @property
    def names(self) -> set[Name]:
        return {Name.of(found) for text in self.versions.values() for found in PLACEHOLDER.findall(text)}


class Condition(NamedTuple):
    left: Name
    comparison: str
    right: Name | Value

    def __str__(self) -> str:
        return " ".join(f"{each:.12g}" if isinstance(each, float) else str(each) for each in self)

    def holds(self, value_of: Callable[[Name], Value | None]) -> bool:
        """A figure that is absent meets no condition, and words have no order."""
        left = value_of(self.left)
        right = value_of(self.right) if isinstance(self.right, Name) else self.right
        if left is None or right is None:
            return False
        if isinstance(left, str) or isinstance(right, str):
            return self.comparison in ("==", "!=") and COMPARISONS[self.comparison](left, right)
        if abs(left - right) <= 1e-9 * max(abs(left), abs(right)):  # equal on paper
            left = right
        return COMPARISONS[self.comparison](left, right)


class Choice(NamedTuple):
    text: Text
    right_when: tuple[Condition, ...] | None  # None is never; no conditions is always


class Expected(NamedTuple):
    """Numbers as a book or a pencil gives them, to hold against the run at one step."""

    title: Text
    at: object
    digits: Mapping[str, str]  # by figure


class Tolerance(NamedTuple):
    amount: float
    is_share: bool = False  # of the right answer

    def __str__(self) -> str:
        return f"{100 * self.amount:g}%" if self.is_share else f"{self.amount:g}"

    def covers(self, given: float, right: float) -> bool:
        reach = self.amount * abs(right) if self.is_share else self.amount
        return abs(given - right) <= reach + 1e-9 * max(abs(right), reach, 1e-3)  # equal on paper


@dataclass(frozen=True, kw_only=True, eq=False)
class Page:
    place: str  # the file and the page's number, for messages
    title: Text
    text: Text
    setup: Mapping[str, Any]
    runs: Mapping[str, Mapping[str, Any]]  # further runs to quote, as changes to the setup
    compare: tuple[str, ...]  # those of them that are pinned for the task
    show: Mapping[str, Value]  # the views when the page opens
    question: Text
    choices: tuple[Choice, ...]
    reveal: Mapping[str, Value]  # the views once the prediction is made
    task: Text
    controls: tuple[str, ...]  # settings that are offered beside the task
    done: tuple[Condition, ...]
    solution: Mapping[str, Any]  # changes to the setup that do the task
    solution_views: Mapping[str, Value]
    answer: Text
    expected: tuple[Expected, ...]
    source: Text
    number: Name | float | None  # the answer to a question that has a tolerance
    is_percent: bool  # so that 75 means 75%
    tolerance: Tolerance | None
    by_hand: int  # the steps to work out
    program: tuple[str, ...]  # the settings that a program to write must keep to
    starter: str  # the code that it begins from
    points: float  # shared equally by its parts
    allow: tuple[str, ...]  # what may be changed for the task
    vary: bool  # whether each student has numbers of their own
    student: str = ""  # whose they are, by id
    is_copy: bool = False  # the students' copy knows no answer
    quoted: Mapping[str, str]  # in the copy, the figures of its text that come from runs that it lacks

    @property
    def parts(self) -> list[Part]:
        """What it asks for: at most one question, and then perhaps a task."""
        asked: dict[Part, object] = {
            "choice": self.choices,
            "number": self.tolerance,
            "by_hand": self.by_hand,
            "program": self.program,
            "task": self.task,
        }
        return [part for part, is_asked in asked.items() if is_asked]

    @property
    def opening_texts(self) -> list[Text]:
        """Those that are shown before the task is done."""
        listed = *(choice.text for choice in self.choices), *(row.title for row in self.expected)
        return [self.title, self.text, self.question, *listed, self.task, self.source]


@dataclass(frozen=True, eq=False)
class Lesson:
    key: str  # under which progress is remembered
    title: Text
    summary: Text
    pages: tuple[Page, ...]
    source: str  # the file's text
    vocabulary: "Vocabulary"
    is_assignment: bool  # some page has points, or a question that only homework asks

    @property
    def is_copy(self) -> bool:
        return self.pages[0].is_copy

    @property
    def points(self) -> float:
        return sum(page.points for page in self.pages)


class Vocabulary(NamedTuple):
    """What the window has to offer a lesson."""

    controls: Mapping[str, Mapping[str, str]]  # untranslated titles, by kind and name
    views: Mapping[str, tuple[Value, ...] | range]  # the choices of each; a range is any number within it

    def title(self, name: Name) -> str:
        """Of a control, as it reads on screen."""
        return re.sub(r"\(&.\)|&", "", _(self.controls[name.subject][name.item]))


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Put the place before the message of any fault within."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place} ▸ {error}") from None
