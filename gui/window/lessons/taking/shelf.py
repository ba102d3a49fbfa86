"""The homework that has been begun on this computer: each students' copy, and each student's answers."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from neuronscope.engine.errors import InputError
from neuronscope.engine.teaching.homework import submission as submissions
from neuronscope.engine.teaching.homework.submission import Submission
from neuronscope.engine.teaching.lessons.lesson import Lesson
from neuronscope.engine.teaching.lessons.reading import ENDING, parse
from neuronscope.engine.teaching.lessons.varying import digest, student_key
from neuronscope.gui.state import preferences
from neuronscope.gui.state.keeper import Keeper
from neuronscope.gui.state.lesson_switch import BEGUN_HOMEWORK
from neuronscope.gui.window.lessons.vocabulary import VOCABULARY


class Begun(NamedTuple):
    assignment: str  # its key
    title: str
    name: str
    id: str

    @property
    def copy_path(self) -> Path:
        return preferences.home() / BEGUN_HOMEWORK / f"{self.assignment}{ENDING}"

    @property
    def answers_path(self) -> Path:
        student = digest(student_key(self.id))[:16]
        return self.copy_path.with_name(f"{self.assignment}-{student}{submissions.ENDING}")

    def copy(self, keeper: Keeper) -> Lesson:
        return parse(
            (keeper.read(self.copy_path) or b"").decode(), self.title, str(self.copy_path), VOCABULARY
        )


def begun() -> list[Begun]:
    """The newest first."""
    return [Begun(*row) for row in preferences.rows(BEGUN_HOMEWORK, str, str, str, str)]


def shelve(keeper: Keeper, lesson: Lesson, work: Submission) -> Begun:
    entry = Begun(submissions.assignment_key(lesson), str(lesson.title), work.name, work.id)
    preferences.write(
        BEGUN_HOMEWORK, [entry, *(each for each in begun() if each.answers_path != entry.answers_path)]
    )
    keeper.keep(entry.copy_path, lesson.source.encode)
    return entry


def kept_work(keeper: Keeper, lesson: Lesson, student: str) -> Submission | None:
    """This student's answers to it, or else to an earlier edition of it."""
    own = Begun(submissions.assignment_key(lesson), str(lesson.title), "", student)
    alike = [
        each for each in begun() if (each.title, student_key(each.id)) == (own.title, student_key(student))
    ]
    for path in (each.answers_path for each in (own, *alike)):
        content = keeper.read(path)
        if content and (work := submissions.from_bytes(content, str(path)).fitted_to(lesson)):
            return work
    return None


def merged(path: Path, work: Submission, changed: Collection[int]) -> bytes:
    """What to keep there. Pages that this window has not changed stay as another may have left them."""
    with suppress(InputError, OSError):
        if (kept := submissions.from_bytes(path.read_bytes(), path.name)).asked == work.asked:
            pairs = enumerate(zip(work.answers, kept.answers, strict=True))
            answers = tuple(own if page in changed else other for page, (own, other) in pairs)
            work = replace(work, answers=answers, saved=work.saved * (answers == work.answers))
    return submissions.as_bytes(work)
