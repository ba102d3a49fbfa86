"""The ways into homework: writing it, trying it, and doing it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.homework.feedback import feedback_page
from neuronscope.engine.teaching.homework.grading import Grader
from neuronscope.engine.teaching.homework.submission import Submission, read_submission
from neuronscope.engine.teaching.lessons.lesson import Lesson
from neuronscope.gui.state.keeper import Keeper
from neuronscope.gui.state.preferences import MOST_RECENT
from neuronscope.gui.state.snapshot import stamp_of
from neuronscope.gui.views.base.asking import Entries, confirm
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.window.dialogs.grading.flow import grade_lesson
from neuronscope.gui.window.dialogs.grading.results import FeedbackDialog
from neuronscope.gui.window.lessons.course import Course, open_panel, read_then
from neuronscope.gui.window.lessons.taking import shelf
from neuronscope.gui.window.lessons.taking.sitting import Sitting
from neuronscope.gui.window.lessons.writing import filing
from neuronscope.gui.window.lessons.writing.author import Author
from neuronscope.gui.window.lessons.writing.draft import Draft, kept_at, new_key, shelved

# The instructor


def draft_entries(context: Context) -> Entries:
    keeper = context.document.shared(Keeper)
    entries: Entries = [(_("New homework"), partial(_write_after, context, Draft.new))]
    for place, each in enumerate(shelved()):
        if each.is_saved and place >= MOST_RECENT:
            continue
        name = Path(each.path).name or _("draft")
        title = f"{each.title}    ({name}{'' if each.is_saved else '*'})"
        entries.append((title, partial(_write_after, context, partial(_kept_draft, keeper, each.key))))
    return entries


def add_page(context: Context) -> None:
    """To the draft that is open; or else to the newest that has not been saved, or to a new one."""
    course = context.frame.findChild(Course)
    if course and isinstance(course.activity, Author):
        open_panel(context)
        course.activity.add_page()
        return
    keeper = context.document.shared(Keeper)
    unsaved = [each.key for each in shelved()[:1] if not each.is_saved]
    read = partial(_kept_draft, keeper, unsaved[0]) if unsaved else Draft.new
    read_then(context, read, lambda draft: _write(context, draft, keeps_window=True).add_page())


def edit_lesson(context: Context, path: Path) -> None:
    """Changes that were never saved to its file are still there."""
    kept = next((each for each in shelved() if each.path == str(path)), None)
    if kept and not kept.is_saved:
        context.document.tell(_("This is your draft of it, with changes that are not in the file yet."))
        _write_after(context, partial(_kept_draft, context.document.shared(Keeper), kept.key))
    else:
        _write_after(context, partial(Draft.read, path, kept.key if kept else ""))


def _kept_draft(keeper: Keeper, key: str) -> Draft:
    """One that was saved follows its file, which may have been edited by hand."""
    draft = Draft.from_bytes(keeper.read(kept_at(key)))
    if not draft.is_saved or (stamp := stamp_of(Path(draft.path))) == draft.stamp:
        return draft
    return Draft.read(Path(draft.path), key) if stamp else draft._replace(is_saved=False)


def _write_after(context: Context, read: Callable[[], Draft]) -> None:
    read_then(context, read, partial(_write, context))


def _write(context: Context, draft: Draft, *, keeps_window: bool = False) -> Author:
    course = open_panel(context)
    while not context.document.shared(Keeper).claim(kept_at(draft.key)):
        draft = draft._replace(key=new_key())
        context.document.tell(_("Another window has this draft, so your changes here go into a copy of it."))
    author = Author(context, course.staging, draft)
    author.ended.connect(course.leave)
    author.tried.connect(partial(_try, author))
    author.graded.connect(partial(grade_lesson, context))
    course.take_up(author, keeps_window=keeps_window)
    return author


def _try(author: Author) -> None:
    context, draft = author.context, author.draft

    def mark(lesson: Lesson, work: Submission) -> None:
        read_then(
            context,
            lambda: feedback_page(lesson, Grader(lesson).grade(work)),
            lambda page: FeedbackDialog(context.frame, page).open(),
        )

    def begin(lessons: tuple[Lesson, Lesson | None]) -> None:
        (lesson, copy), course = lessons, open_panel(context)
        if copy is None:
            course.begin(lesson, 0)
            course.afterwards = author
            return
        sitting = Sitting(context, course.staging, copy, partial(mark, lesson))
        sitting.ended.connect(partial(course.take_up, author))
        course.take_up(sitting)

    if filing.is_complete(context, draft):
        read_then(context, partial(filing.to_try, draft), begin, _("Checking the lesson…"))


# The student


def sit(context: Context, copy: Lesson) -> Sitting:
    course = open_panel(context)
    course.take_up(sitting := Sitting(context, course.staging, copy))
    return sitting


def open_submission(context: Context, path: Path) -> None:
    """To go on with work that was saved here or on another computer."""
    keeper, course = context.document.shared(Keeper), context.frame.findChild(Course)
    sitting = course.activity if course else None
    at_hand = [sitting.lesson] if isinstance(sitting, Sitting) and not sitting.mark_trial else []

    def read() -> tuple[Lesson, Submission, Submission | None]:
        saved = read_submission(path)
        for copies in (at_hand, (each.copy(keeper) for each in shelf.begun() if each.copy_path.exists())):
            for copy in copies:
                if work := saved.fitted_to(copy):
                    return copy, work, shelf.kept_work(keeper, copy, work.id)
        message = _(
            "“{name}” holds answers to “{title}”. To go on with them, open that homework's file first, "
            "and then this one. To grade them, choose Learn ▸ Grade homework."
        )
        raise InputError(message.format(name=path.name, title=saved.assignment))

    def go_on(found: tuple[Lesson, Submission, Submission | None]) -> None:
        copy, work, kept = found
        question = _(
            "This computer has other answers of yours to this homework. Put those of “{name}” in their place?"
        )
        differs = kept and not kept.is_blank and kept.answers != work.answers
        if kept and differs and not confirm(context.frame, question.format(name=path.name)):
            work = kept
        sit(context, copy).go_on_with(work)

    read_then(context, read, go_on)
