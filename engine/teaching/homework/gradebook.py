"""What grading leaves: the gradebook, a folder of feedback, and a lesson of the commonest slips."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from neuronscope.engine.errors import InputError
from neuronscope.engine.files import as_cell, check_targets, write_bytes, write_csv
from neuronscope.engine.i18n import _, ngettext
from neuronscope.engine.teaching.homework.feedback import MARK, feedback_page
from neuronscope.engine.teaching.homework.folders import distinct_names, write_into
from neuronscope.engine.teaching.homework.grading import CommonSlip, Grades, Row
from neuronscope.engine.teaching.lessons import reading
from neuronscope.engine.teaching.lessons.capturing import setup_of
from neuronscope.engine.teaching.lessons.writing import lesson_text

# A spreadsheet would drop the zeros of 007, round a long id, or make a date or a truth value of it.
ALTERED = re.compile(r"(?i)(?![1-9]\d{0,10}$)([-+]?[\s.,:/%-]*\d[\d\s.,:/%-]*(e[-+]?\d+)?|true|false)")


class Outputs(NamedTuple):
    gradebook: Path
    feedback: Path  # a folder
    slips: Path


def outputs(path: Path) -> Outputs:
    """Beside the gradebook, and named after it."""
    return Outputs(path, path.with_name(f"{path.stem}-feedback"), path.with_name(f"{path.stem}-slips.toml"))


def check_outputs(path: Path, inputs: Iterable[Path]) -> Outputs:
    """Refuse, before any grading, what could not be written."""
    if path.suffix.lower() != ".csv":
        raise InputError(_("A gradebook is a CSV file, so {path} must end in .csv.").format(path=path))
    check_targets(found := outputs(path), inputs)
    return found


def write_grades(grades: Grades, path: Path) -> None:
    asking = [number for number, page in enumerate(grades.lesson.pages, 1) if page.parts]
    heading = ["id", "name", "points", "out_of", *(f"page_{number}" for number in asking), "status", "notes"]

    def cells(row: Row) -> list[object]:
        pages = [page.points for page in row.pages] or [None] * len(asking)
        return [row.id, row.name, row.points, grades.lesson.points, *pages, row.status, " ".join(row.notes)]

    rows = [[*cells(row), row.file, row.sender] for row in grades.rows]
    pages = {
        place: (f"{row.id}-{row.name}", feedback_page(grades.lesson, row))
        for place, row in enumerate(grades.rows)
        if row.pages
    }
    write_all(path, [*heading, "file", "sender"], rows, pages, grades.slips)


def write_all(
    path: Path,
    heading: list[str],
    rows: Sequence[Sequence[object]],
    pages: Mapping[int, tuple[str, str]],
    slips: Sequence[CommonSlip],
) -> None:
    """`pages` holds, by row, whose the feedback is and its HTML."""
    written = outputs(path)
    names = dict(zip(pages, distinct_names([whose for whose, _page in pages.values()], ".html"), strict=True))
    table = [[*map(_cell, row), _cell(names.get(place))] for place, row in enumerate(rows)]
    write_csv(path, [[*heading, "feedback"], *table], names=(str(cell) for row in table for cell in row))
    write_into(written.feedback, {names[place]: page.encode() for place, (_whose, page) in pages.items()})
    _drop_stale(written.feedback, set(names.values()))
    write_bytes(written.slips, slips_lesson(slips).encode())


def _drop_stale(folder: Path, kept: set[str]) -> None:
    """Feedback that the last grading left here would pass for this one's. Other files stay."""
    ours = {unicodedata.normalize("NFC", name).casefold() for name in kept}
    for path in folder.glob("*.html"):
        with suppress(OSError):
            if (
                unicodedata.normalize("NFC", path.name).casefold() not in ours
                and MARK.encode() in path.read_bytes()
            ):
                path.unlink()


def _cell(value: object) -> str:
    if isinstance(value, str):
        return "'" + value if ALTERED.fullmatch(value) else as_cell(value)
    return "" if value is None else f"{value:.10g}"


def slip_title(common: CommonSlip) -> str:
    many = ngettext("{count} student", "{count} students", common.students).format(count=common.students)
    step = _("Step {number}").format(number=common.slip.step) * bool(common.slip.step)
    return " · ".join(filter(None, [many, common.where, step]))


def slips_lesson(slips: Sequence[CommonSlip]) -> str:
    """A page for each, which opens at its step."""
    pages: list[dict[str, object]] = []
    room = reading.MOST_BYTES // 2
    for common in slips:
        texts = slip_title(common), common.slip.text
        title, text = (each.translate(str.maketrans("{}", "()")) for each in texts)
        page: dict[str, object] = {"title": title, "text": text, "show": {"tab": "step"}}
        with suppress(InputError):  # the data is too large for a lesson
            setup = setup_of(common.slip.experiment, common.slip.step)
            if (room := room - len(setup.get("rows", ""))) > 0:
                pages.append(page | {"setup": setup})
    nothing = {"title": _("No slips"), "text": _("There is no slip to show."), "setup": {"data": "and"}}
    return lesson_text({"title": _("The commonest slips"), "page": pages or [nothing]})
