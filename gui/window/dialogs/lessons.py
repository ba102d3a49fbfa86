"""The Learn menu's ways into the lessons."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.lessons.lesson import Lesson
from neuronscope.engine.teaching.lessons.reading import ENDING, read_lesson
from neuronscope.engine.teaching.lessons.working import rehearse
from neuronscope.gui.state.lesson_switch import LessonSwitch
from neuronscope.gui.views.base.asking import ask_open_path, warn
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.window.lessons.course import Course, examples, shelf
from neuronscope.gui.window.lessons.vocabulary import VOCABULARY


def show_lessons(context: Context) -> None:
    context.document.jobs.start(_("Opening…"), shelf, lambda _lessons: _show(context))


def _show(context: Context) -> None:
    context.document.shared(LessonSwitch).turn(True)
    Course.of(context).show_controls(False)
    context.remember("sidebar-hidden", False)


def begin_lesson(context: Context, lesson: Lesson) -> None:
    _show(context)
    Course.of(context).begin(lesson)


def example_entries(context: Context) -> list[tuple[str, Callable[[], None]]]:
    pages = enumerate(examples().pages)
    return [(str(page.title), partial(open_example, context, index)) for index, page in pages]


def open_example(context: Context, index: int) -> None:
    def begin(_lessons: object) -> None:
        _show(context)
        Course.of(context).begin(examples(), index)

    context.document.jobs.start(_("Opening…"), shelf, begin)


def open_lesson(context: Context) -> None:
    if path := ask_open_path(context, _("Open a lesson file"), [_("Lessons") + f" (*{ENDING})"]):
        open_lesson_path(context, path)


def open_lesson_path(context: Context, path: Path) -> None:
    def read() -> Lesson:
        lesson = read_lesson(path, VOCABULARY)
        rehearse(lesson)
        shelf()
        return lesson

    def begin(lesson: Lesson) -> None:
        _show(context)
        Course.of(context).begin_own(lesson)

    context.document.jobs.start(
        _("Checking the lesson…"), read, begin, failed=lambda message: warn(context.frame, message)
    )
