"""What a student hands in: one JSON file of answers and states. It holds no score."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, get_args

from neuronscope.engine.data.tables.reader import read_bytes
from neuronscope.engine.errors import InputError
from neuronscope.engine.files import guess_text, safe_name, write_bytes
from neuronscope.engine.i18n import _
from neuronscope.engine.models.declaring import typed
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.saving import DAMAGE, require_format
from neuronscope.engine.teaching.homework.class_list import tidied
from neuronscope.engine.teaching.homework.collecting import MOST_BYTES
from neuronscope.engine.teaching.lessons import setups
from neuronscope.engine.teaching.lessons.lesson import Lesson, Page, Part, Value
from neuronscope.engine.teaching.lessons.varying import digest, student_key

FORMAT = "neuronscope-submission"
VERSION = 1
ENDING = ".nswork"
LONGEST_NAME = 200


class Reached(NamedTuple):
    """A state, as changes to the page's start. Grading replays it."""

    changes: Mapping[str, Any]
    step: int
    views: Mapping[str, Value]

    def experiment(self, start: Experiment) -> Experiment:
        return setups.changed(start, self.changes)

    def forbidden(self, page: Page) -> list[str]:
        """Its changes that the page does not allow."""
        return [key for key in self.changes if key not in page.allow]


@dataclass(frozen=True)
class Answer:
    choice: int | None = None
    number: str = ""
    by_hand: tuple[tuple[str, ...], ...] = ()  # what was typed in each step
    program: str = ""
    program_name: str = "program.py"  # its ending tells a notebook
    task: Reached | None = None

    def has(self, part: Part) -> bool:
        """Whether anything is given for it."""
        given = getattr(self, part)
        text = "".join(map("".join, given)) if part == "by_hand" else given
        return bool(text.strip()) if isinstance(text, str) else text is not None


class Asked(NamedTuple):
    """Tells a page again, though the file is renamed or edited. It is made of what students can see."""

    problem: str
    wording: str
    choices: tuple[str, ...]

    @classmethod
    def of(cls, page: Page) -> "Asked":
        problem = page.setup, page.parts, page.by_hand, page.vary
        wording = [text.versions for text in (page.title, page.question, page.task)]
        choices = tuple(_first(choice.text.versions) for choice in page.choices)
        return cls(digest(*problem)[:16], digest(wording, sorted(choices))[:16], choices)


@dataclass(frozen=True)
class Submission:
    assignment: str  # its title
    name: str
    id: str
    asked: tuple[Asked, ...]
    answers: tuple[Answer, ...]  # one for each page
    saved: str = ""  # when, by the student's clock
    saved_as: str = ""

    @classmethod
    def begin(cls, lesson: Lesson, name: str, student: str) -> "Submission":
        name, student = tidied(name), tidied(student)
        if not (name and student_key(student)) or len(name + student) > LONGEST_NAME:
            raise InputError(_("Give your name and your student id."))
        return cls(title_of(lesson), name, student, asked_by(lesson), (Answer(),) * len(lesson.pages))

    def with_answer(self, page: int, **given: Any) -> "Submission":
        changed = replace(self.answers[page], **given)
        return replace(self, answers=(*self.answers[:page], changed, *self.answers[page + 1 :]))

    @property
    def is_blank(self) -> bool:
        return not any(answer.has(part) for answer in self.answers for part in get_args(Part))

    @property
    def file_name(self) -> str:
        return safe_name(f"{self.id}-{self.name}") + ENDING

    def places_in(self, asked: tuple[Asked, ...], title: str) -> dict[int, int] | None:
        """Its own page for each of these that it has; or None, if it is of another assignment."""
        places: dict[int, int] = {}

        def pair(fields: int) -> int:
            for page, one in enumerate(asked):
                alike = [own for own, other in enumerate(self.asked) if other[:fields] == one[:fields]]
                free = [own for own in alike if own not in places.values()]
                if free and page not in places:
                    places[page] = page if page in free else free[0]
            return len(places)

        same, reworded = pair(2), pair(1)  # the same problem in the same words; then in any
        pages = max(len(self.asked), len(asked))
        # Two weeks may share a title and their data, so a title alone proves little.
        is_an_edition = title == self.assignment and (same or reworded == pages)
        return places if is_an_edition or same == pages else None

    def answer_to(self, asked: Asked, place: int) -> Answer:
        """A choice is found by its words, in case the choices were reordered."""
        answer, own = self.answers[place], self.asked[place].choices
        if answer.choice is None or own == asked.choices:
            return answer
        if own[answer.choice] in asked.choices:
            return replace(answer, choice=asked.choices.index(own[answer.choice]))
        is_reworded = len(own) == len(asked.choices) and asked.choices[answer.choice] not in own
        return answer if is_reworded else replace(answer, choice=None)

    def fitted_to(self, lesson: Lesson) -> "Submission | None":
        """With an answer for each page of this edition of its assignment; None for another assignment."""
        asked = asked_by(lesson)
        if (places := self.places_in(asked, title_of(lesson))) is None:
            return None
        answers = (
            self.answer_to(each, places[at]) if at in places else Answer() for at, each in enumerate(asked)
        )
        return replace(self, assignment=title_of(lesson), asked=asked, answers=tuple(answers))


def asked_by(lesson: Lesson) -> tuple[Asked, ...]:
    return tuple(map(Asked.of, lesson.pages))


def title_of(lesson: Lesson) -> str:
    return _first(lesson.title.versions)


def assignment_key(lesson: Lesson) -> str:
    """The same for the instructor's file and the students' copy, whatever they are called."""
    return digest(title_of(lesson), asked_by(lesson))[:16]


def _first(versions: Mapping[str, str]) -> str:
    """The same in whatever language the program runs."""
    return versions.get("en") or versions[min(versions)]


def as_bytes(submission: Submission) -> bytes:
    def given(answer: Answer) -> dict[str, Any]:
        entries = {key: value for key, value in vars(answer).items() if value != getattr(Answer, key)}
        return entries | ({"task": answer.task._asdict()} if answer.task else {})

    pages = [
        asked._asdict() | given(answer)
        for asked, answer in zip(submission.asked, submission.answers, strict=True)
    ]
    heading = {key: value for key, value in vars(submission).items() if isinstance(value, str)}
    content = {"format": FORMAT, "version": VERSION, **heading, "pages": pages}
    return json.dumps(content, indent=1, ensure_ascii=False).encode(errors="replace")


def write_submission(submission: Submission, path: Path) -> None:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    content = as_bytes(replace(submission, saved=now, saved_as=path.name))
    if len(content) > MOST_BYTES:
        raise InputError(
            _("The work is larger than the limit of {limit} MB.").format(limit=MOST_BYTES // 2**20)
        )
    write_bytes(path, content)


def read_submission(path: Path) -> Submission:
    return from_bytes(read_bytes(path), path.name)


def from_bytes(content: bytes, name: str) -> Submission:
    try:
        text, _encoding = guess_text(content) or ("", "")
        table = json.loads(text)
        require_format(table, FORMAT, VERSION, Path(name))
        json.dumps(table, ensure_ascii=False).encode()  # half of a letter could be written nowhere
        return _submission(table)
    except DAMAGE as error:
        raise InputError(_("“{name}” is damaged, or is not a submission.").format(name=name)) from error


def _submission(table: dict[str, Any]) -> Submission:
    try:
        words = {
            key: typed(table[key], str, key) for key in ("assignment", "name", "id", "saved", "saved_as")
        }
        asked = tuple(
            Asked(
                str(page["problem"]), str(page["wording"]), typed(page["choices"], tuple[str, ...], "choices")
            )
            for page in table["pages"]
        )
        answers = tuple(map(_answer, table["pages"]))
    except InputError as error:
        raise ValueError(error) from error
    if not student_key(words["id"]) or len(words["name"] + words["id"]) > LONGEST_NAME:
        raise ValueError(words)
    return Submission(
        **words | {key: tidied(words[key]) for key in ("name", "id")}, asked=asked, answers=answers
    )


def _answer(page: dict[str, Any]) -> Answer:
    kinds = {key: kind for key, kind in Answer.__annotations__.items() if key in page and key != "task"}
    answer = Answer(**{key: typed(page[key], kind, key) for key, kind in kinds.items()})
    if answer.choice not in (None, *range(len(page["choices"]))):
        raise ValueError(answer.choice)
    if not (task := page.get("task")):
        return answer
    views = {  # the top speed is infinite
        name: value if value == math.inf else typed(value, str | float, name)
        for name, value in task["views"].items()
    }
    return replace(answer, task=Reached(dict(task["changes"]), typed(task["step"], int, "step"), views))
