"""Space and the arrows drive the transport, except on a control that the user has tabbed to."""

from collections.abc import Callable, Collection

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QWidget,
)

from neuronscope.engine.i18n import N_, _

# Keys with no word on them. The others, such as Home, are labelled in English on a Korean keyboard too.
KEY_NAMES = {"Space": N_("Space"), "Left": "←", "Right": "→"}

Key = Qt.Key
ARROWS: dict[int, tuple[int, int]] = {  # across and down
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Up: (0, -1),
    Key.Key_Down: (0, 1),
}
ENTER = Key.Key_Return, Key.Key_Enter
_MOVES = (Key.Key_Left, Key.Key_Right, Key.Key_Home, Key.Key_End)
KEYS_KEPT: dict[type[QWidget], tuple[Key, ...]] = {
    QAbstractButton: (Key.Key_Space,),
    QComboBox: (Key.Key_Space,),
    QAbstractSlider: _MOVES,
    QAbstractItemView: (*_MOVES, Key.Key_Space),
}


def key_title(keys: QKeySequence) -> str:
    """As the system writes it, which on macOS is with signs and no “+”."""
    native = QKeySequence.SequenceFormat.NativeText
    title, last = keys.toString(native), keys.toString().split("+")[-1]
    if last not in KEY_NAMES:
        return title
    return title.removesuffix(QKeySequence(last).toString(native)) + _(KEY_NAMES[last])


def takes_keys(event: QEvent, keys: Collection[int]) -> bool:
    """For a widget's `event`: these keys then reach it, and not the transport."""
    if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and event.key() in keys:
        event.accept()
        return True
    return False


class FocusKeys(QObject):
    """Watches the focused widget alone; a filter on the whole application would slow every event."""

    def __init__(self, app: QApplication, window: QWidget, rest: Callable[[], None]) -> None:
        super().__init__(window)
        self._window, self._rest = window, rest
        app.focusChanged.connect(self._follow)

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if new and isinstance(new, tuple(KEYS_KEPT)):
            new.installEventFilter(self)
        # When a control goes away Qt hands its focus to the next, where Space might press Reset.
        was_let_go = (
            old and old.window() is self._window and not (new and old.isVisible() and old.isEnabled())
        )
        if was_let_go and self._window.isActiveWindow() and not isinstance(new, QAbstractItemView):
            QTimer.singleShot(0, self, lambda: self._rest_unless_moved_on(new))

    def _rest_unless_moved_on(self, holder: QWidget | None) -> None:
        if (
            QApplication.focusWidget() is holder
            and self._window.isActiveWindow()
            and not isinstance(holder, QLineEdit)
        ):
            self._rest()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        for kind, keys in KEYS_KEPT.items():
            if isinstance(watched, kind):
                takes_keys(event, keys)
        if event.type() == QEvent.Type.FocusOut:
            watched.removeEventFilter(self)
        return False
