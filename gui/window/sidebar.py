"""The left column: data, then model, each with more settings one fold away. Or the lessons, or a program."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QScrollArea, QToolButton, QWidget

from neuronscope.engine.i18n import _
from neuronscope.gui.state.lesson_switch import LessonSwitch
from neuronscope.gui.state.program import Program
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, icons, theme
from neuronscope.gui.widgets.spare import show_what_fits
from neuronscope.gui.window.data_panel import TILE, DataPanel
from neuronscope.gui.window.model_panel import ModelPanel
from neuronscope.gui.window.settings_panel import DATA_FIELDS, TRAINING_FIELDS, SettingsPanel

if TYPE_CHECKING:
    from neuronscope.gui.window.lessons.panel import LessonPanel
    from neuronscope.gui.window.program.panel import ProgramPanel

WIDTH, WIDTH_WITH_LESSONS, WIDE = 254, 290, 440
SHORT, SHORT_TILE = 560, (28, 21)  # so that the rate stays in sight


class Sidebar(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._switch = context.document.shared(LessonSwitch)
        self.controls = _controls(context)
        self.lessons: LessonPanel | None = None
        self._program = context.document.shared(Program)
        self.program: ProgramPanel | None = None
        self.way_back = controls.tool_button(
            _("Back to my program"), icon=icons.icon("step-back"), role="choice"
        )
        self.way_back.clicked.connect(self._program.return_to_recording)
        self.invitation = controls.tool_button(
            _("New to this? Take a lesson"),
            icon=icons.icon("lesson"),
            role="choice",
            hint=_("Short guided experiments, from a first line to networks and forests"),
        )
        self.invitation.setStyleSheet(f"QToolButton {{ padding: 0 {theme.px(6)}px; }}")
        self.invitation.clicked.connect(context.actions["lessons"].trigger)
        self._stack = controls.column(
            controls.row(self.invitation, self.way_back, margins=(0, 0, 4, 0)), self.controls, gap=2
        )
        self.setLayout(controls.column(controls.card(controls.holder(self._stack), (9, 8, 4, 7))))
        self._switch.flipped.connect(self._arrange)
        self._program.rearranged.connect(self._arrange)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        show_what_fits(self.controls, self.height())
        is_short = self.height() < theme.px(SHORT)
        for box in self.controls.findChildren(QBoxLayout):
            if box.direction() == QBoxLayout.Direction.TopToBottom:
                box.setProperty("usual-gap", box.property("usual-gap") or box.spacing())
                box.setSpacing(min(box.property("usual-gap"), 1) if is_short else box.property("usual-gap"))
        tile = QSize(*map(theme.px, SHORT_TILE if is_short else TILE))
        for button in self.controls.findChildren(QToolButton):
            if button.property("role") == "tile":
                button.setIconSize(tile)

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


def _controls(context: Context) -> QWidget:
    memory = context.memory
    content = controls.holder(
        controls.column(
            DataPanel(context),
            controls.Fold(
                _("Data settings"), lambda: SettingsPanel(context, DATA_FIELDS), memory, "data-fold"
            ),
            4,
            ModelPanel(context),
            controls.Fold(
                _("Training settings"),
                lambda: SettingsPanel(context, TRAINING_FIELDS),
                memory,
                "training-fold",
            ),
            controls.STRETCH,
            gap=4,
            margins=(0, 0, 4, 0),
        )
    )
    area = controls.scrolling(content)
    for fold in content.findChildren(controls.Fold):  # once it has been laid out
        fold.button.clicked.connect(
            lambda _down, fold=fold: QTimer.singleShot(30, fold, partial(_reveal, area, fold))
        )
    return area


def _reveal(area: QScrollArea, fold: QWidget) -> None:
    """As much of it as fits, from its heading down."""
    bar = area.verticalScrollBar()
    bar.setValue(min(fold.y(), max(bar.value(), fold.geometry().bottom() - area.viewport().height())))
