"""The left column: data, then model, each with its other settings one fold away; or the lessons."""

from PySide6.QtWidgets import QWidget

from neuronscope.engine.i18n import _
from neuronscope.gui.state.lesson_switch import LessonSwitch
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, icons, theme
from neuronscope.gui.window.data_panel import DataPanel
from neuronscope.gui.window.model_panel import ModelPanel
from neuronscope.gui.window.settings_panel import DATA_FIELDS, TRAINING_FIELDS, SettingsPanel

WIDTH, WIDTH_WITH_LESSONS = 254, 290


class Sidebar(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._switch = context.document.shared(LessonSwitch)
        self.controls = _controls(context)
        self.lessons: QWidget | None = None
        self.invitation = controls.tool_button(
            _("New to this? Take a lesson"),
            icon=icons.icon("lesson"),
            role="choice",
            hint=_("Short guided experiments, from a first line to networks and forests"),
        )
        self.invitation.setStyleSheet(f"QToolButton {{ padding: 0 {theme.px(6)}px; }}")
        self.invitation.clicked.connect(context.actions["lessons"].trigger)
        self._stack = controls.column(
            controls.row(self.invitation, margins=(0, 0, 4, 0)), self.controls, gap=2
        )
        self.setLayout(controls.column(controls.card(controls.holder(self._stack), (9, 8, 4, 7))))
        self._switch.flipped.connect(self._arrange)
        self._arrange()

    def _arrange(self) -> None:
        is_on = self._switch.is_on
        self.setFixedWidth(theme.px(WIDTH_WITH_LESSONS if is_on else WIDTH))
        self.invitation.setVisible(not is_on)
        if is_on and self.lessons is None:
            from neuronscope.gui.window.lessons.panel import LessonPanel

            self.lessons = LessonPanel(self._context, self.controls)
            self._stack.insertWidget(0, self.lessons)
        if self.lessons:
            self.lessons.setVisible(is_on)
        if not is_on:
            self.controls.show()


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
    return controls.scrolling(content)
