"""The Learn menu's ways into the lessons."""

from pathlib import Path
from typing import TYPE_CHECKING

from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.lessons.lesson import Lesson
from neuronscope.engine.teaching.lessons.reading import ENDING, read_lesson
from neuronscope.engine.teaching.lessons.working import rehearse
from neuronscope.gui.state.tasks import Progress
from neuronscope.gui.window.dialogs.asking import ask_open_path, warn
from neuronscope.gui.window.lessons.course import Course, shelf
from neuronscope.gui.window.lessons.vocabulary import VOCABULARY
from neuronscope.gui.window.sidebar import LessonSwitch

if TYPE_CHECKING:
    from neuronscope.gui.window.main_window import Window


def show_lessons(window: "Window") -> None:
    window.document.tasks.start(_("Opening…"), lambda _progress: shelf(), lambda _lessons: _show(window))


def _show(window: "Window") -> None:
    window.document.shared(LessonSwitch).turn(True)
    window.document.shared(Course).show_controls(False)
    window.remember("sidebar-hidden", False)


def open_lesson(window: "Window") -> None:
    if path := ask_open_path(window, _("Open a lesson file"), [_("Lessons") + f" (*{ENDING})"]):
        open_lesson_path(window, path)


def open_lesson_path(window: "Window", path: Path) -> None:
    def read(progress: Progress) -> Lesson:
        lesson = read_lesson(path, VOCABULARY)
        rehearse(lesson, progress)
        shelf()
        return lesson

    def begin(lesson: Lesson) -> None:
        _show(window)
        window.document.shared(Course).begin_own(lesson)

    window.document.tasks.start(
        _("Checking the lesson…"), read, begin, failed=lambda message: warn(window, message)
    )
