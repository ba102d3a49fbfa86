"""The lessons in the left column: the list or a page, with the usual controls one tab away."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractButton, QScrollArea, QSizePolicy, QWidget

from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.lessons.lesson import Lesson
from neuronscope.gui.state.lesson_switch import LessonSwitch
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls
from neuronscope.gui.window.lessons.activity import Activity
from neuronscope.gui.window.lessons.course import Course
from neuronscope.gui.window.lessons.done_pages import MARKS
from neuronscope.gui.window.lessons.lesson_list import LessonList
from neuronscope.gui.window.lessons.page_sheet import PageSheet
from neuronscope.gui.window.lessons.parts import pager
from neuronscope.gui.window.lessons.prose import prose, rich

LESSON, CONTROLS = "lesson", "controls"


class LessonPanel(QWidget):
    """It follows the course, not the document, so a step of training costs it nothing."""

    def __init__(self, context: Context, usual: QWidget) -> None:
        super().__init__()
        self._context, self._controls = context, usual
        self.course = course = Course.of(context)
        self.contents: LessonList | None = None
        self.sheet: PageSheet | None = None
        self.area: QScrollArea | None = None
        self.body: QWidget | None = None
        self._beside: QWidget | None = None  # an activity's, above the usual controls
        self._subject: object = None
        self._by_keyboard = False
        self.tabs = controls.tabs(
            self, {LESSON: _("Lessons"), CONTROLS: _("Data and model")}, self._choose_tab
        )
        self.closer = controls.icon_button("close", _("Close the lessons"), self._close)
        self._reminder = prose("", 12)
        self._stack = controls.column()
        self._build_pager()
        self.tools = [*self.tabs.by_key.values(), self.closer, self.leave, self.again]
        header = controls.row(*self.tabs.by_key.values(), controls.STRETCH, self.closer, gap=2)
        parts = header, self._reminder, self._above, controls.Grows(self._stack), self._below
        self.setLayout(controls.column(*parts, gap=4))
        self._scroll = QTimer(self, singleShot=True, interval=30)  # once the layout has taken the new part
        self._scroll.timeout.connect(self._show_newest)
        course.changed.connect(self._refresh_if_shown)

    def _build_pager(self) -> None:
        self.leave = controls.icon_button(
            "epoch-back", _("Back to the list, and to your own experiment"), self.course.leave
        )
        self._title = controls.caption()
        self.edit = controls.tool_button(
            _("Edit"),
            lambda: self.course.editors[self.course.lesson](),
            role="tab",
            hint=_("Change this lesson, or add pages to it"),
        )
        self._above = controls.holder(controls.row(self.leave, controls.Grows(self._title), self.edit, gap=2))
        self.back = controls.push_button(_("Back"), lambda: self._turn(-1))
        self.again = controls.icon_button("reset", _("Start this page again"), lambda: self._turn(0))
        self.next = controls.push_button("", lambda: self._turn(1))
        self._place = controls.label(role="muted", size=12)
        self._below = pager(self.back, self._place, self.again, self.next)

    def _turn(self, pages: int) -> None:
        self.course.turn_to(self.course.index + pages)

    def _choose_tab(self, key: str) -> None:
        self.course.show_controls(key == CONTROLS)

    def _close(self) -> None:
        self.course.take_up(None)
        self._context.document.shared(LessonSwitch).turn(False)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh_if_shown(self) -> None:
        if self.isVisible():
            self._refresh()

    def _refresh(self) -> None:
        course, on_controls = self.course, self.course.controls_shown
        self.tabs.show_choice(CONTROLS if on_controls else LESSON)
        self._controls.setVisible(on_controls)
        height = QSizePolicy.Policy.Maximum if on_controls else QSizePolicy.Policy.Preferred
        self.setSizePolicy(QSizePolicy.Policy.Preferred, height)
        self._reminder.setVisible(on_controls and course.awaits_task)
        if course.worked:
            task = rich(course.worked.page.task, course.worked.figures, self._context.actions)
            self._reminder.setText(task)
        for part in (self._above, self._below):
            part.setVisible(course.lesson is not None and not on_controls)
        if course.lesson:
            self._show_place(course.lesson)
        activity = course.activity
        self.tabs.by_key[LESSON].setText(_("Homework") if activity else _("Lessons"))
        subject = (activity, activity.place) if activity else (course.lesson, course.worked, course.fault)
        if subject != self._subject or self.body is None:
            self._subject = subject
            if course.worked is None:  # these buttons take the focus from Tab only
                self._by_keyboard = any(button.hasFocus() for button in self.findChildren(QAbstractButton))
            for old in filter(None, (self.body, self._beside)):
                old.hide()
                old.deleteLater()
            self._beside = None
            self.body = self._new_body()
            for new in filter(None, (self._beside, self.body)):
                self._stack.addWidget(new)
        if self._beside:
            self._beside.setVisible(on_controls)
        self.body.setVisible(not on_controls)
        if self.sheet:
            self.sheet.refresh()
            if self._by_keyboard and course.awaits_prediction:
                self.sheet.choices[0].setFocus()
            self._scroll.start()

    def _new_body(self) -> QWidget:
        course = self.course
        self.contents = self.sheet = self.area = None
        if course.activity:
            self._beside, body = _screens(course.activity)
            return body
        if course.lesson is None:
            self.contents = LessonList(self._context, course)
            return self.contents
        if course.worked is None or course.fault:
            said, role = (course.fault, "alarm") if course.fault else (_("Setting up the page…"), "muted")
            note = controls.label(said, role, wrap=True)
            return controls.holder(controls.column(note, controls.STRETCH))
        self.sheet = PageSheet(self._context, course, course.worked)
        self.area = controls.scrolling(self.sheet)
        return self.area

    def _show_place(self, lesson: Lesson) -> None:
        course, count = self.course, len(lesson.pages)
        number = f"{course.built_in.index(lesson) + 1}. " if lesson in course.built_in else ""
        self._title.setText(f"{number}{lesson.title}")
        outcome = course.record.outcomes(lesson)[course.index]
        self._place.setText(f"{course.index + 1} / {count}" + (f" {MARKS[outcome][0]}" if outcome else ""))
        self._place.setToolTip(_(MARKS[outcome][1]) if outcome else "")
        self.edit.setVisible(lesson in course.editors and not self._context.memory.get("presenting"))
        self.back.setEnabled(course.index > 0)
        onward = _("Finish") if course.index + 1 == count else _("Next")
        self.next.setText(onward if outcome else _("Skip"))
        self.next.setDefault(course.answer is not None)

    def _show_newest(self) -> None:
        if self.area and self.sheet and self.sheet.worked.page.task and not self.course.awaits_prediction:
            bar = self.area.verticalScrollBar()
            bar.setValue(self.sheet.outcome.y() if self.sheet.outcome.isVisible() else bar.maximum())


def _screens(activity: Activity) -> tuple[QWidget | None, QWidget]:
    """What stands above the usual controls, and the panel's body. A lesson alone loads neither."""
    from neuronscope.gui.window.lessons.taking import screens as taking_screens
    from neuronscope.gui.window.lessons.taking.sitting import Sitting
    from neuronscope.gui.window.lessons.writing import screens as writing_screens
    from neuronscope.gui.window.lessons.writing.author import Author

    if isinstance(activity, Author):
        return writing_screens.Shortcut(activity), writing_screens.screen(activity)
    assert isinstance(activity, Sitting)
    return taking_screens.reminder(activity), taking_screens.screen(activity)
