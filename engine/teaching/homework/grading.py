"""Grades a class: a row for every file, whatever is wrong with it, and the slips that many made."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Literal, NamedTuple

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.progress import report, stage, without_share
from neuronscope.engine.teaching.homework import submission as submissions
from neuronscope.engine.teaching.homework.class_list import Student
from neuronscope.engine.teaching.homework.collecting import Found, collect
from neuronscope.engine.teaching.homework.handout import require_answers
from neuronscope.engine.teaching.homework.marking import Marked, Marker, Slip
from neuronscope.engine.teaching.homework.submission import Answer, Submission
from neuronscope.engine.teaching.lessons.lesson import Lesson, Page
from neuronscope.engine.teaching.lessons.varying import for_student, start_of, student_key
from neuronscope.engine.teaching.lessons.working import rehearse

Status = Literal["graded", "renamed", "doubled", "empty", "damaged", "other-assignment", "missing"]
STATUSES: dict[Status, str] = {
    "graded": N_("graded"),
    "renamed": N_("renamed"),
    "doubled": N_("doubled"),
    "empty": N_("empty"),
    "damaged": N_("damaged"),
    "other-assignment": N_("another assignment"),
    "missing": N_("not handed in"),
}
MOST_SLIPS = 10


class PageGrade(NamedTuple):
    """Its texts have this student's figures."""

    number: int
    title: str
    question: str
    explanation: str
    out_of: float
    parts: tuple[Marked, ...]

    @property
    def points(self) -> float | None:
        """None while no part of it is marked."""
        shares = [part.share for part in self.parts if part.share is not None]
        return round(self.out_of * sum(shares) / len(self.parts), 2) if shares else None


@dataclass(eq=False)
class Row:
    file: str = ""
    status: Status = "graded"
    name: str = ""
    id: str = ""
    sender: str = ""  # by Moodle or Canvas
    notes: list[str] = field(default_factory=list)  # for the instructor alone: they may name other files
    pages: list[PageGrade] = field(default_factory=list)  # none, if the file does not count

    @property
    def points(self) -> float | None:
        return round(sum(page.points or 0 for page in self.pages), 2) if self.pages else None


class CommonSlip(NamedTuple):
    """`slip` has the numbers of one who made it, and nobody's name."""

    students: int
    where: str
    slip: Slip


class Grades(NamedTuple):
    lesson: Lesson
    rows: list[Row]
    slips: list[CommonSlip]


class Grader:
    def __init__(self, lesson: Lesson, *, run: bool = False) -> None:
        require_answers(lesson)
        self._lesson, self._run = lesson, run
        self._asked, self._title = submissions.asked_by(lesson), submissions.title_of(lesson)
        self._marker = partial(Marker, vocabulary=lesson.vocabulary)
        self._shared_marker = cache(self._marker)

    def get_ready_for(self, students: int) -> None:
        """Runs that are each too short to be worth compiling for may be worth it together."""
        for page in self._lesson.pages:
            if page.task or (page.vary and (page.choices or page.tolerance)):
                learner = start_of(page).model.learner
                rows = learner.length * learner.work_per_step // learner.work_per_row
                learner.get_ready_for(2 * students * rows)  # the loss curve takes as many again

    def places(self, submission: Submission) -> dict[int, int] | None:
        return submission.places_in(self._asked, self._title)

    def grade(self, submission: Submission, row: Row | None = None) -> Row:
        row = row or Row(name=submission.name, id=submission.id)
        places = self.places(submission) or {}
        for index, page in enumerate(for_student(self._lesson, submission.id).pages):
            if not page.parts:
                continue
            asked, place = self._asked[index], places.get(index)
            graded = self._page(
                index + 1, page, Answer() if place is None else submission.answer_to(asked, place)
            )
            remarks = [part.remark for part in graded.parts if part.needs_a_look]
            if place is None:
                remarks.append(_("The student's copy did not have this page as it is now."))
            elif submission.asked[place].wording != asked.wording:
                remarks.append(_("The student's copy worded this page differently."))
            row.notes += [
                _("Page {number}: {remark}").format(number=index + 1, remark=each) for each in remarks
            ]
            row.pages.append(graded)
        return row

    def _page(self, number: int, page: Page, answer: Answer) -> PageGrade:
        marker = self._marker(page) if page.vary else self._shared_marker(page)
        parts = tuple(marker.mark(part, answer, run=self._run) for part in page.parts)
        texts = [text for text in (page.question, page.task) if text] or [page.text]
        question = "\n\n".join(map(marker.filled, texts))
        title, explanation = marker.filled(page.title), marker.filled(page.answer)
        return PageGrade(number, title, question, explanation, page.points, parts)


def grade(
    lesson: Lesson,
    source: Path,
    *,
    run: bool = False,
    students: Sequence[Student] = (),
    skip: Collection[Path] = (),
) -> Grades:
    """`students` is the class list, if there is one. No program is run unless `run` says so."""
    grader, rows = Grader(lesson, run=run), []
    with stage(0, 0.05):
        rehearse(lesson, students=0)
    handed: dict[Row, Submission] = {}
    with stage(0.05, 0.15):
        for found in collect(source, [*skip, Path(lesson.key)]):
            rows.append(row := Row(found.path, sender=found.sender, notes=found.notes))
            if submission := _read(found, row, grader):
                handed[row] = submission
    counted = _without_doubles(handed)
    grader.get_ready_for(len(counted))
    for index, row in enumerate(counted):
        report(0.15 + 0.85 * index / len(counted))
        try:
            with without_share():
                grader.grade(handed[row], row)
        except Exception as error:  # whatever a file holds, it must not stop the rest
            row.pages.clear()
            _flag(row, "damaged", unforeseen(error))
    rows += _against_list(rows, students)
    rows.sort(key=lambda row: (not row.id, student_key(row.id).rjust(30), not row.pages))
    slips = (
        (row, f"{page.number}. {page.title}", slip)
        for row in rows
        for page in row.pages
        for part in page.parts
        for slip in part.slips
    )
    return Grades(lesson, rows, commonest(slips))


def commonest(slips: Iterable[tuple[object, str, Slip]]) -> list[CommonSlip]:
    """From who made which slip where. Each opens at the earliest step at which it was made."""
    made: dict[tuple[str, str], dict[object, tuple[str, Slip]]] = defaultdict(dict)
    for student, where, slip in slips:
        made[where.partition(" ")[0], slip.name].setdefault(student, (where, slip))
    counted = [
        CommonSlip(len(each), *min(each.values(), key=lambda one: one[1].step)) for each in made.values()
    ]
    return sorted(counted, key=lambda each: -each.students)[:MOST_SLIPS]


def unforeseen(error: Exception) -> str:
    return _("This file could not be worked through: {reason}").format(reason=repr(error))


def _flag(row: Row, status: Status, note: str) -> None:
    row.status = status
    row.notes.append(note)


def _read(found: Found, row: Row, grader: Grader) -> Submission | None:
    if not (found.content.strip() or found.fault):
        _flag(row, "empty", _("The file is empty."))
        return None
    try:
        if found.fault:
            raise InputError(found.fault)
        submission = submissions.from_bytes(found.content, found.name)
    except InputError as error:
        _flag(row, "damaged", str(error))
        return None
    row.name, row.id = submission.name, submission.id
    if grader.places(submission) is None:
        note = _("It answers another assignment, “{title}”.").format(title=submission.assignment)
        _flag(row, "other-assignment", note)
        return None
    stem, ending = Path(submission.saved_as).stem, Path(submission.saved_as).suffix
    if student_key(stem) not in student_key(found.name) or not found.name.lower().endswith(ending.lower()):
        note = _("It was saved as “{name}”, and is graded by the name and id within.")
        _flag(row, "renamed", note.format(name=submission.saved_as))
    if submission.is_blank:
        _flag(row, "empty", _("It holds no answer."))
    return submission


def _without_doubles(handed: dict[Row, Submission]) -> list[Row]:
    """Of one student's files, the last that was saved with answers counts."""
    by_id: dict[str, dict[object, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in handed:
        by_id[student_key(row.id)][_name_key(row.name), row.sender].append(row)
    counted = []
    for by_name in by_id.values():
        for own in by_name.values():
            last = max(
                own,
                key=lambda row: (
                    row.status != "empty",
                    handed[row].saved,
                    row.status == "graded",
                    -len(row.file),
                ),
            )
            counted.append(last)
            for row in (row for row in own if row is not last):
                _flag(row, "doubled", _("Not graded: “{file}” counts in its place.").format(file=last.file))
                last.notes.append(_("It counts in place of “{file}”.").format(file=row.file))
            if len(by_name) > 1:
                _flag(last, "doubled", _("Another name or sender has this id too. Both are graded."))
    return counted


def _name_key(name: str) -> str:
    return "".join(sorted(student_key(name)))  # so that the family name may stand first or last


def _against_list(rows: list[Row], students: Sequence[Student]) -> list[Row]:
    """A row for each who handed nothing in. Those who are not on the list get a note."""
    listed = {student_key(student.id): student for student in students}
    for row in (row for row in rows if row.id and listed):
        if (student := listed.get(student_key(row.id))) is None:
            row.notes.append(_("This id is not on the class list."))
            continue
        row.id = student.id
        if student.name and _name_key(student.name) != _name_key(row.name):
            row.notes.append(_("The class list has the name “{name}” for this id.").format(name=student.name))
    _find_owners(rows, students)
    present = {student_key(row.id) for row in rows}
    note = _("No file that can be read has this id.")
    return [
        Row("", "missing", each.name, each.id, notes=[note])
        for key, each in listed.items()
        if key not in present
    ]


def _find_owners(rows: list[Row], students: Sequence[Student]) -> None:
    """A file that cannot be read is still somebody's, by the id in its name or by who sent it."""
    present = {student_key(row.id) for row in rows}
    absent = [each for each in students if student_key(each.id) not in present]
    namesakes = Counter(_name_key(each.name) for each in students)
    by_id = {student_key(each.id): each for each in absent}
    by_name = {key: each for each in absent if (key := _name_key(each.name)) and namesakes[key] == 1}
    for row in (row for row in rows if not row.id):
        named = (by_id.get(student_key(word)) for word in re.findall(r"([^\W_]+)-", Path(row.file).name))
        if student := by_name.get(_name_key(row.sender.rpartition(" (")[0])) or next(
            filter(None, named), None
        ):
            row.name, row.id = student.name, student.id
