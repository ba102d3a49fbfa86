"""The students' copy of an assignment. It is built anew from what may be seen, so no comment leaks."""

import tomllib
from pathlib import Path
from typing import Any

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.lessons.lesson import Lesson, Page, naming
from neuronscope.engine.teaching.lessons.reading import COPY
from neuronscope.engine.teaching.lessons.working import GOAL_MARKER, Scene, rehearse
from neuronscope.engine.teaching.lessons.writing import lesson_text

SEEN = ("title", "text", "setup", "show", "question", "by_hand", "program", "starter", "task", "controls")
SEEN_WITH_A_TASK = ("reveal", "compare")  # without one, they are there only to show the answer


def students_copy(lesson: Lesson) -> str:
    """The text of its file. It is slow, as the assignment is rehearsed first."""
    require_answers(lesson)
    rehearse(lesson)
    table = tomllib.loads(lesson.source)
    heading: dict[str, Any] = {key: table[key] for key in ("title", "summary", "setup") if key in table}
    if all("data" in entry.get("setup", {}) for entry in table["page"]):
        heading.pop("setup", None)
    pages = [_page(entry, page) for entry, page in zip(table["page"], lesson.pages, strict=True)]
    return lesson_text({**heading, COPY: True, "page": pages})


def copy_path(path: Path) -> Path:
    return path.with_name(f"{path.stem}-students{path.suffix}")


def require_answers(lesson: Lesson) -> None:
    if lesson.is_copy:
        raise InputError(_("This is the students' copy, which holds no answers. Use your own file."))
    if not any(page.parts for page in lesson.pages):
        raise InputError(_("This lesson asks nothing. Add a question or a task."))


def _page(entry: dict[str, Any], page: Page) -> dict[str, Any]:
    table = {key: entry[key] for key in (*SEEN, *SEEN_WITH_A_TASK * bool(page.task)) if key in entry}
    if page.choices:
        table["choices"] = [{key: each[key] for key in each if key != "right"} for each in entry["choices"]]
    if page.tolerance:
        table["tolerance"] = str(page.tolerance) if page.tolerance.is_share else page.tolerance.amount
    if page.task:
        table["allow"] = page.allow
    if "compare" in table:
        table["runs"] = {name: page.runs[name] for name in page.compare}
    if quoted := _quoted(page, hidden={"goal", GOAL_MARKER, *page.runs} - table.get("runs", {}).keys()):
        table["quoted"] = quoted
    return table | {"vary": page.vary} | ({"points": page.points} if page.parts else {})


def _quoted(page: Page, hidden: set[str]) -> dict[str, str]:
    """The figures that the text takes from the solution, or from a run that might be it."""
    texts = [page.title, page.text, page.question, page.task, *(choice.text for choice in page.choices)]
    written = Scene.of(page).written(texts)
    quoted = {str(name): text for name, text in written.items() if name.subject in hidden}
    if quoted and page.vary:
        message = _(
            "To work out “{name}” for each student, their copy would need the solution. "
            "Quote “start” or “end”, or write vary = false."
        )
        with naming(page.place):
            raise InputError(message.format(name=next(iter(quoted))))
    return quoted
