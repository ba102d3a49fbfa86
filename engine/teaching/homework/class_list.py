"""A class list, as a registrar, Moodle or Canvas gives it, or as someone types it."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from neuronscope.engine.data.tables import limits
from neuronscope.engine.data.tables.layout import Row
from neuronscope.engine.data.tables.packed import ZIP_MARK
from neuronscope.engine.data.tables.reader import XLS_MARK, check_is_table, read_bytes
from neuronscope.engine.errors import InputError
from neuronscope.engine.files import guess_text
from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.lessons.lesson import naming
from neuronscope.engine.teaching.lessons.varying import student_key

MOST_ROWS = 5000
CODE, WORDS = r"(?=.{1,40}$)[\W\d]*[A-Za-z]{0,12}[\W\d]*\d[A-Za-z\d\"-]*", r"[^@\d]+"
# Headings, without spaces or signs, the surest first. Canvas's own “ID” is not the one that students know.
IDS = (
    r"학번.*|.*학번|학생번호|(student|matric(ulation)?|registration|roll)(id|number|no|nr)(number)?",
    r"idnumber|id번호|sisuserid|sid",
    r"sisloginid|username|userid|아이디",
    r"id",
)
FULL_NAME = r"(student|full)?name|student|(학생|한글)?(성명|이름).*|학생명?|수강생명?"
GIVEN_NAME, FAMILY_NAME = r"(first|given)names?|forename|이름", r"(last|family)name|surname|성"
UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\0-\x1f\x7f\u200b\u202a-\u202e\ufeff]")
NO_STUDENT = re.compile(r"points possible|student, test|test student|total|합계|총원?|계", re.IGNORECASE)


class Student(NamedTuple):
    name: str
    id: str


class Columns(NamedTuple):
    first_row: int  # of students
    id: int
    name: list[int]


def tidied(typed: str) -> str:
    """A name or an id on one line, without what cannot be seen."""
    return " ".join(UNSEEN.sub(" ", unicodedata.normalize("NFC", typed)).split())


def read_class_list(path: Path) -> list[Student]:
    """From every sheet that has ids. The reader of tables would skip a row that it took for a remark."""
    content, students = read_bytes(path), dict[str, Student]()
    with naming(path.name):
        for sheet in _sheets(content):
            rows = [row for row in islice(sheet, MOST_ROWS + 1) if any(cell.strip() for cell in row.cells)]
            if rows and rows[-1].line > MOST_ROWS:
                raise InputError(_("A class list has up to {most:,} rows.").format(most=MOST_ROWS))
            for line, student in _students(rows, needs_heading=bool(students)):
                with naming(_("line {number}").format(number=line)):
                    _check(student, students.setdefault(student_key(student.id), student))
        if not students:
            raise InputError(_("No column holds students' ids. Head it “id”, and that of the names “name”."))
    return list(students.values())


def _sheets(content: bytes) -> Iterator[Iterator[Row]]:
    if content.startswith((ZIP_MARK, XLS_MARK)):
        from neuronscope.engine.data.tables.workbook import visible_sheets

        return visible_sheets(content)
    text, _encoding = guess_text(content) or ("\0\0", "")
    check_is_table(text)
    lines = text.removeprefix("\ufeff").rstrip().splitlines(keepends=True)
    del lines[MOST_ROWS:-1]  # the last is kept, to show that there are too many
    delimiter = max("\t;|,", key=lambda sign: sum(sign in line for line in lines))
    if 2 * sum(delimiter in line for line in lines) > sum(bool(line.strip()) for line in lines):
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            return iter([iter([Row(reader.line_num, cells) for cells in reader])])
        except csv.Error:
            raise InputError(_("A quotation mark has no partner.")) from None
    # It is typed with spaces, which names hold too.
    first = next((place for place, line in enumerate(lines) if re.search(r"\d{3}", line)), 0)
    rows = (
        [cell for cell in re.split(r"(?<!\S)(?=\S*\d)(\S+)", line) if cell.strip()] for line in lines[first:]
    )
    return iter([(Row(line, cells) for line, cells in enumerate(rows, first + 1))])


def _students(sheet: list[Row], *, needs_heading: bool) -> Iterator[tuple[int, Student]]:
    """Each with their line."""
    width = max((place for row in sheet for place, cell in enumerate(row.cells, 1) if cell), default=0)
    limits.check_shape(len(sheet), width)
    rows = [[tidied(cell) for cell in [*row.cells, *[""] * width][:width]] for row in sheet]
    if not (columns := _by_heading(rows) or (None if needs_heading else _by_content(rows))):
        return
    first, of_id, of_name = columns
    for (line, _cells), row in zip(sheet[first:], rows[first:], strict=True):
        student = Student(_joined([row[each] for each in of_name]), _as_issued(row[of_id]))
        is_remark = (first and row == rows[first - 1]) or (width > 1 and not any(row[1:]) and " " in row[0])
        if (
            student_key(student.name + student.id)
            and not is_remark
            and not any(map(NO_STUDENT.fullmatch, student))
        ):
            yield line, student


def _check(student: Student, first_with_id: Student) -> None:
    if not student_key(student.id):
        raise InputError(_("“{name}” has no id.").format(name=student.name))
    if re.fullmatch(r"\d[.,]\d+E\+?\d+", student.id, re.IGNORECASE):
        message = _("A spreadsheet has rounded the id to {id}. Format the ids as text, and save them again.")
        raise InputError(message.format(id=student.id))
    if first_with_id.name != student.name:
        message = _("“{name}” has the same id as “{other}”.")
        raise InputError(message.format(name=student.name, other=first_with_id.name))


def _as_issued(cell: str) -> str:
    """Without what a spreadsheet has added, to keep it as text or to show it as a number."""
    text = re.sub(r'^(?:\'|=")(.*?)"?$', r"\1", unicodedata.normalize("NFKC", cell))
    text = re.sub(r"^(\d[\d,]*)[.,]00?$", r"\1", text)
    return re.sub(r"\D", "", text) if re.fullmatch(r"\d{1,3}([, ]\d{3})+", text) else text


def _joined(names: Sequence[str]) -> str:
    """From the given name and the family name. In Hangul, the family's comes first."""
    return "".join(reversed(names)) if re.fullmatch("[가-힣]+", "".join(names)) else " ".join(names).strip()


def _by_heading(rows: list[list[str]]) -> Columns | None:
    for first, row in enumerate(rows[:20], 1):
        used = [place for place in range(len(row)) if any(each[place] for each in rows[first:])]
        headings = {place: student_key(row[place]) for place in used if not re.search(r"\d", row[place])}
        ids = [place for pattern in IDS for place in _headed(headings, pattern)]
        given, family = _headed(headings, GIVEN_NAME), _headed(headings, FAMILY_NAME)
        names = [given[0], family[0]] if given and family else _headed(headings, FULL_NAME)[:1]
        is_title = len(row) > 1 and sum(map(bool, row)) == 1
        if (ids or names) and not is_title and (guessed := _by_content(rows[first:], ids)):
            return Columns(first, guessed.id, names or guessed.name)
    return None


def _headed(headings: dict[int, str], pattern: str) -> list[int]:
    return [place for place, heading in headings.items() if re.fullmatch(pattern, heading)]


def _by_content(rows: list[list[str]], ids: Sequence[int] = ()) -> Columns | None:
    """Ids are the longest codes that tell the rows apart; names, the most varied words."""
    columns = list(zip(*rows, strict=True))

    def share(place: int, pattern: str) -> float:
        return len({cell for cell in columns[place] if re.fullmatch(pattern, cell)}) / len(rows)

    codes = [place for place in range(len(columns)) if share(place, CODE) >= 0.5]
    if not (ids := ids or sorted(codes, key=lambda place: -len("".join(columns[place])))):
        return None
    words = [place for place in range(len(columns)) if place != ids[0] and share(place, WORDS) > 0.5]
    first = next((place for place, cell in enumerate(columns[ids[0]]) if re.fullmatch(CODE, cell)), 0)
    return Columns(first, ids[0], sorted(words, key=lambda place: -share(place, WORDS))[:1])
