"""The list of lessons, with how far each has got."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.lessons.lesson import Lesson
from neuronscope.gui.state.keeper import Keeper
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.window.lessons import parts
from neuronscope.gui.window.lessons.course import Course, read_then
from neuronscope.gui.window.lessons.done_pages import MARKS
from neuronscope.gui.window.lessons.prose import WrappingButton, prose, rich
from neuronscope.gui.window.lessons.taking import shelf

MOST_HOMEWORK = 3


class LessonList(QWidget):
    def __init__(self, context: Context, course: Course) -> None:
        super().__init__()
        self._context, self._course = context, course
        numbered = [(str(number), lesson) for number, lesson in enumerate(course.built_in, 1)]
        listed = [*(("•", lesson) for lesson in course.own.values()), *numbered]
        self.entries = {lesson.key: self._entry(mark, lesson) for mark, lesson in listed}
        for _mark, lesson in listed:
            if None in course.record.outcomes(lesson):
                self.entries[lesson.key].setProperty("next", True)
                break
        self.homework = [self._homework(context, each) for each in shelf.begun()[:MOST_HOMEWORK]]
        entries = parts.listed(*self.homework, *self.entries.values())
        promise = controls.caption(
            _("Your own experiment is set aside during a lesson, and comes back after.")
        )
        opener = controls.push_button(_("Open a lesson or homework…"), context.actions["open-lesson"].trigger)
        self.setLayout(
            controls.column(promise, controls.scrolling(entries), controls.row(opener, controls.STRETCH))
        )

    def _homework(self, context: Context, begun: shelf.Begun) -> WrappingButton:
        def go_on(copy: Lesson) -> None:
            from neuronscope.gui.window.lessons.taking.sitting import Sitting

            self._course.take_up(sitting := Sitting(context, self._course.staging, copy))
            sitting.sign_in(begun.name, begun.id)

        read = partial(begun.copy, context.document.shared(Keeper))
        about = _("Homework of {name}").format(name=begun.name)
        words = controls.column(controls.label(begun.title, wrap=True), controls.caption(about), gap=0)
        return WrappingButton(f"{begun.title}: {about}", partial(read_then, context, read, go_on), words)

    def _entry(self, mark: str, lesson: Lesson) -> WrappingButton:
        outcomes = self._course.record.outcomes(lesson)
        done, pages = outcomes.count("solved"), len(outcomes)
        missed = "\n".join(
            f"{MARKS[each][0]} {_(MARKS[each][1])}: {outcomes.count(each)}"
            for each in MARKS
            if each != "solved" and each in outcomes
        )
        number = controls.label(mark, "muted")
        number.setFixedWidth(theme.px(17))
        number.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        title = controls.column(prose(rich(lesson.title, {}, {})), gap=0)
        if missed:
            title.addWidget(controls.caption(missed))
        state = controls.label("✓" if done == pages else f"{done}/{pages}" if any(outcomes) else "", "muted")
        state.setFont(theme.font(12, bold=done == pages))
        name = _("{title}: {done} of {pages} pages done").format(title=lesson.title, done=done, pages=pages)
        is_own = lesson.key in self._course.own  # its file may have been edited since
        begin = (
            partial(self._context.take, Path(lesson.key)) if is_own else partial(self._course.begin, lesson)
        )
        entry = WrappingButton(f"{name}\n{missed}".strip(), begin, number, controls.Grows(title), state)
        entry.row.setContentsMargins(*map(theme.px, (3, 5, 6, 5)))
        entry.setToolTip(controls.tip(str(lesson.summary)))
        return entry
