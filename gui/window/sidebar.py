"""The left column: data, then model, each with more settings one fold away. Or the lessons, or a program."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from neuronscope.engine.i18n import _
from neuronscope.gui.state import preferences
from neuronscope.gui.state.lesson_switch import BEGUN_HOMEWORK, LessonSwitch
from neuronscope.gui.state.program import Program
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, icons, theme
from neuronscope.gui.window.setup_column import SetupColumn

if TYPE_CHECKING:
    from neuronscope.gui.window.lessons.panel import LessonPanel
    from neuronscope.gui.window.program.panel import ProgramPanel

WIDTH, WIDTH_WITH_LESSONS, WIDE = 254, 290, 440


class Sidebar(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._switch = context.document.shared(LessonSwitch)
        self.controls = SetupColumn(context, self).area
        self.lessons: LessonPanel | None = None
        self._program = context.document.shared(Program)
        self.program: ProgramPanel | None = None
        self.way_back = controls.tool_button(
            _("Back to my program"),
            self._program.return_to_recording,
            icon=icons.icon("step-back"),
            role="choice",
        )
        has_homework = preferences.read(BEGUN_HOMEWORK, list[object]())
        self.invitation = controls.tool_button(
            _("Your homework, and lessons") if has_homework else _("New to this? Take a lesson"),
            context.actions["lessons"].trigger,
            icon=icons.icon("lesson"),
            role="choice",
            hint=_("Short guided experiments, from a first line to networks and forests"),
        )
        self.invitation.setStyleSheet(f"QToolButton {{ padding: 0 {theme.px(6)}px; }}")
        self._stack = controls.column(
            controls.row(self.invitation, self.way_back, margins=(0, 0, 4, 0)), self.controls, gap=2
        )
        self.setLayout(controls.column(controls.card(controls.holder(self._stack), (9, 8, 4, 7))))
        self._switch.flipped.connect(self._arrange)
        self._program.rearranged.connect(self._arrange)
        self._arrange()

    def _arrange(self) -> None:
        is_on = self._switch.is_on
        has_program = self._program.is_shown and not is_on
        self.setFixedWidth(
            theme.px(
                (WIDE if self._switch.is_wide else WIDTH_WITH_LESSONS) if is_on or has_program else WIDTH
            )
        )
        self.way_back.setVisible(self._program.can_return and not is_on)
        self.invitation.setVisible(not (is_on or has_program or self._program.can_return))
        if has_program and self.program is None:
            from neuronscope.gui.window.program.panel import ProgramPanel

            self.program = ProgramPanel(self._context)
            self._stack.addWidget(self.program)
        if self.program:
            self.program.setVisible(has_program)
        if is_on and self.lessons is None:
            from neuronscope.gui.window.lessons.panel import LessonPanel

            self.lessons = LessonPanel(self._context, self.controls)
            self._stack.insertWidget(0, self.lessons)
        if self.lessons:
            self.lessons.setVisible(is_on)
        if not is_on:
            self.controls.setVisible(not has_program)
