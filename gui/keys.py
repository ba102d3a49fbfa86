"""Space and the arrows drive the transport, except on a control that the user has tabbed to."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QWidget,
)

Key = Qt.Key
_MOVES = (Key.Key_Left, Key.Key_Right, Key.Key_Home, Key.Key_End)
KEYS_KEPT: dict[type[QWidget], tuple[Key, ...]] = {
    QAbstractButton: (Key.Key_Space,),
    QComboBox: (Key.Key_Space,),
    QAbstractSlider: _MOVES,
    QAbstractItemView: (*_MOVES, Key.Key_Space),
}


class FocusKeys(QObject):
    """Watches the focused widget alone; a filter on the whole application would slow every event."""

    def __init__(self, app: QApplication, parent: QObject) -> None:
        super().__init__(parent)
        app.focusChanged.connect(self._follow)

    def _follow(self, _old: QWidget | None, new: QWidget | None) -> None:
        if new and isinstance(new, tuple(KEYS_KEPT)):
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            if any(isinstance(watched, kind) and event.key() in keys for kind, keys in KEYS_KEPT.items()):
                event.accept()
        elif event.type() == QEvent.Type.FocusOut:
            watched.removeEventFilter(self)
        return False
