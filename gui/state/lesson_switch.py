from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

BEGUN_HOMEWORK = "homework"  # the name of its list among the preferences, and of its folder


class LessonSwitch(QObject):
    """Whether the lessons are open. It outlives the sidebar, and loads nothing of theirs."""

    flipped = Signal()
    is_on = False
    is_wide = False  # the panel holds a table or a program
    _save: Callable[[], None] | None = None

    @property
    def save(self) -> Callable[[], None] | None:
        """What Save does while the panel shows homework."""
        return self._save if self.is_on else None

    def turn(self, on: bool) -> None:
        self.is_on = on
        self.flipped.emit()

    def hold(self, save: Callable[[], None] | None, *, is_wide: bool) -> None:
        self._save, was_wide, self.is_wide = save, self.is_wide, is_wide
        if is_wide != was_wide:
            self.flipped.emit()
