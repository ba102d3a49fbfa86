"""The Learn menu's ways into the lessons."""

from functools import partial
from pathlib import Path

from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.lessons.lesson import Lesson
from neuronscope.engine.teaching.lessons.reading import ENDING, read_lesson
from neuronscope.engine.teaching.lessons.working import rehearse
from neuronscope.gui.state.preferences import add_recent
from neuronscope.gui.views.base.asking import Entries, ask_open_path
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.window.lessons.course import examples, open_panel, read_then, shelf
from neuronscope.gui.window.lessons.vocabulary import VOCABULARY


def show_lessons(context: Context) -> None:
    read_then(context, shelf, lambda _lessons: open_panel(context))


def begin_lesson(context: Context, lesson: Lesson) -> None:
    open_panel(context).begin(lesson)


def example_entries(context: Context) -> Entries:
    pages = enumerate(examples().pages)
    return [(str(page.title), partial(open_example, context, index)) for index, page in pages]


def open_example(context: Context, index: int) -> None:
    read_then(context, examples, lambda lesson: open_panel(context).begin(lesson, index))


def open_lesson(context: Context) -> None:
    if path := ask_open_path(
        context, _("Open a lesson or homework"), [_("Lessons and homework") + f" (*{ENDING})"]
    ):
        open_lesson_path(context, path)


def open_lesson_path(context: Context, path: Path) -> None:
    """A students' copy opens to be done, and an instructor's file to be changed, handed out or graded."""
    from neuronscope.gui.window.dialogs import homework

    def read() -> Lesson:
        lesson = read_lesson(path, VOCABULARY)
        if not lesson.is_assignment:  # homework is checked page by page, where a fault can be mended
            rehearse(lesson)
        return lesson

    def begin(lesson: Lesson) -> None:
        add_recent(path)
        edit = partial(homework.edit_lesson, context, path.absolute())
        if lesson.is_copy:
            homework.sit(context, lesson)
        elif lesson.is_assignment:
            edit()
        else:
            open_panel(context).begin_own(lesson, edit)

    read_then(context, read, begin, _("Checking the lesson…"))
