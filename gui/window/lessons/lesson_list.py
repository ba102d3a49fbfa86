"""The list of lessons, with how far each has got."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.lessons.lesson import Lesson
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.window.lessons.course import Course
from neuronscope.gui.window.lessons.done_pages import MARKS
from neuronscope.gui.window.lessons.prose import WrappingButton, prose, rich

STYLE = """
QPushButton {{ border-color: transparent; }}
QPushButton[next="true"] {{ background: {window}; border-color: {outline}; }}
QPushButton:hover {{ background: {hover}; }}
QPushButton:focus {{ border-color: {focus}; }}
"""


class LessonList(QWidget):
    def __init__(self, context: Context, course: Course) -> None:
        super().__init__()
        self._course = course
        numbered = [(str(number), lesson) for number, lesson in enumerate(course.built_in, 1)]
        listed = [*(("•", lesson) for lesson in course.own.values()), *numbered]
        self.entries = {lesson.key: self._entry(mark, lesson) for mark, lesson in listed}
        for _mark, lesson in listed:
            if None in course.record.outcomes(lesson):
                self.entries[lesson.key].setProperty("next", True)
                break
        entries = controls.holder(
            controls.column(*self.entries.values(), controls.STRETCH, gap=1, margins=(0, 0, 4, 0))
        )
        entries.setStyleSheet(STYLE.format_map(vars(theme.colours)))
        promise = controls.caption(
            _("Your own experiment is set aside during a lesson, and comes back after.")
        )
        opener = controls.push_button(_("Open a lesson file…"), context.actions["open-lesson"].trigger)
        self.setLayout(
            controls.column(promise, controls.scrolling(entries), controls.row(opener, controls.STRETCH))
        )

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
        entry = WrappingButton(
            f"{name}\n{missed}".strip(), partial(self._course.begin, lesson), number, title, state
        )
        entry.row.setStretchFactor(title, 1)
        entry.row.setContentsMargins(*map(theme.px, (3, 5, 6, 5)))
        entry.setToolTip(controls.tip(str(lesson.summary)))
        return entry
