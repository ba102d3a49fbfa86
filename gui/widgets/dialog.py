"""What dialogs have in common."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.gui.widgets import controls, theme

MARGINS = 14, 12, 14, 12


class Dialog(QDialog):
    """It is deleted when it closes."""

    def __init__(self, window: QWidget, title: str) -> None:
        super().__init__(window)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._window = window

    def set_body(self, *items: controls.Item) -> None:
        self.setLayout(controls.column(*items, gap=8, margins=MARGINS))

    def take_size(self, width: int, height: int) -> None:
        """Or as much of it as its window has."""
        self.resize(
            min(theme.px(width), self._window.width() - 40), min(theme.px(height), self._window.height() - 40)
        )


class FormDialog(Dialog):
    """Its `ok` button closes it only once `check` has nothing against what it holds."""

    def __init__(self, window: QWidget, title: str, verb: str) -> None:
        super().__init__(window, title)
        self.fields = QFormLayout(horizontalSpacing=theme.px(12), verticalSpacing=theme.px(7))
        self.error = controls.label(role="alarm", wrap=True)
        self.ok = controls.push_button(verb, self.accept, default=True)
        self.buttons = controls.row(controls.STRETCH, controls.push_button(_("Cancel"), self.reject), self.ok)

    def set_body(self, *items: controls.Item) -> None:
        super().set_body(*items, self.error, self.buttons)

    def add_rows(self, rows: dict[str, QWidget]) -> None:
        for title, control in rows.items():
            control.setAccessibleName(control.accessibleName() or title)
            self.fields.addRow(title, control)

    def check(self) -> None:
        """Raises InputError."""

    def is_valid(self) -> bool:
        try:
            self.check()
        except InputError as error:
            self.error.setText(str(error))
            return False
        return True

    def ask(self) -> bool:
        """Whether it was accepted. It lasts until the caller has read its fields."""
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        accepted = self.exec()
        self.deleteLater()
        return bool(accepted)

    def accept(self) -> None:
        if self.is_valid():
            super().accept()
