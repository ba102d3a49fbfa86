"""A draft as files: the instructor's own, and the students' copy."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from neuronscope.engine.errors import InputError
from neuronscope.engine.files import safe_name, write_bytes
from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.homework.handout import copy_path, students_copy
from neuronscope.engine.teaching.lessons.lesson import Lesson, naming
from neuronscope.engine.teaching.lessons.reading import ENDING, parse
from neuronscope.engine.teaching.lessons.working import rehearse
from neuronscope.engine.teaching.lessons.writing import save_lesson
from neuronscope.gui.state.preferences import add_recent
from neuronscope.gui.state.snapshot import stamp_of
from neuronscope.gui.views.base.asking import ask_save_path, confirm, in_background, inform, warn
from neuronscope.gui.views.base.exporting import may_write, write_in_background
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.window.lessons.vocabulary import VOCABULARY
from neuronscope.gui.window.lessons.writing import kinds
from neuronscope.gui.window.lessons.writing.draft import Draft


def to_try(draft: Draft) -> tuple[Lesson, Lesson | None]:
    """The lesson; and if it is homework, the students' copy. It is slow."""
    lesson = parse(draft.text(), draft.title, draft.path or draft.key, VOCABULARY)
    if lesson.is_assignment:
        return lesson, parse(students_copy(lesson), draft.title, "", VOCABULARY)
    rehearse(lesson)
    return lesson, None


def is_complete(context: Context, draft: Draft) -> bool:
    """If not, the instructor has been told what is missing."""
    try:
        if not draft.pages:
            raise InputError(_("Add a page first."))
        for number, page in enumerate(draft.pages, 1):
            if missing := kinds.missing(page.table, is_homework=draft.is_homework):
                with naming(_("page {number}").format(number=number)):
                    raise InputError(_("Still to fill in: {names}.").format(names=", ".join(missing)))
    except InputError as error:
        warn(context.frame, str(error))
        return False
    return True


def save(
    context: Context,
    draft: Draft,
    saved: Callable[[Draft], object],
    then: Callable[[Lesson], object] = lambda lesson: None,
    *,
    asks: bool = False,
) -> None:
    if not is_complete(context, draft) or not (path := _target(context, draft, asks=asks)):
        return

    def done(lesson: Lesson) -> None:
        saved(draft._replace(path=str(path), stamp=stamp_of(path)))
        add_recent(path)
        context.document.tell(_("Saved {path}").format(path=path))
        then(lesson)

    in_background(
        context,
        _("Checking the lesson…"),
        lambda: save_lesson(draft.text(), path, VOCABULARY),
        done,
        writes=True,
    )


def _target(context: Context, draft: Draft, *, asks: bool) -> Path | None:
    path = Path(draft.path) if draft.path else None
    if path and path.parent.is_dir() and not asks:
        question = _("“{name}” has changed on disk since it was opened or saved here. Replace it?")
        if stamp_of(path) in (None, draft.stamp) or confirm(context.frame, question.format(name=path.name)):
            return path
    stem = path.stem if path else safe_name(draft.title)
    path = ask_save_path(context, _("Save your own file, with the answers"), stem, {ENDING: _("Lessons")})
    return path.absolute() if path and may_write(context, path) else None


def hand_out(context: Context, lesson: Lesson) -> None:
    own = Path(lesson.key)
    context.memory["folder"] = str(own.parent)
    path = ask_save_path(context, _("Save the students' copy"), copy_path(own).stem, {ENDING: _("Lessons")})
    if not (path and may_write(context, own, path)):
        return
    said = _(
        "Give your students “{copy}”. It holds no answer and no solution.\n\n"
        "Keep “{own}” to yourself: you grade with it."
    )
    write_in_background(
        context,
        path,
        lambda path: write_bytes(path, students_copy(lesson).encode()),
        partial(inform, context.frame, said.format(copy=path.name, own=own.name)),
    )
