"""A file's name in a form, with the buttons that choose it."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from neuronscope.engine.i18n import _
from neuronscope.gui.widgets import controls


class PathChoice(QWidget):
    changed = Signal()

    def __init__(
        self, empty: str, asks: Mapping[str, Callable[[], Path | None]], *, is_optional: bool = False
    ) -> None:
        super().__init__()
        self.path: Path | None = None
        self._name = QLineEdit(readOnly=True, placeholderText=empty)
        self._name.setAcceptDrops(False)  # the dialog takes them
        self.buttons = [controls.push_button(title, partial(self._ask, ask)) for title, ask in asks.items()]
        self.setLayout(row := controls.row(self._name, *self.buttons, gap=4))
        if is_optional:
            row.addWidget(controls.icon_button("close", _("Remove"), partial(self.show_path, None), 14))

    def _ask(self, ask: Callable[[], Path | None]) -> None:
        if path := ask():
            self.show_path(path)

    def show_path(self, path: Path | None) -> None:
        self.path = path
        self._name.setText(str(path or ""))  # its end stays in sight
        self._name.setToolTip(controls.tip(str(path or "")))
        self.changed.emit()
