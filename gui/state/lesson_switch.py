from collections.abc import Callable

from PySide6.QtCore import QObject, Signal


class LessonSwitch(QObject):
    """Whether the lessons are open. It outlives the sidebar, and loads nothing of theirs."""

    flipped = Signal()
    is_on = False
    is_wide = False  # the panel holds a table or a program
    save: Callable[[], None] | None = None  # what Save does while the panel holds homework

    def turn(self, on: bool) -> None:
        self.is_on = on
        self.flipped.emit()

    def hold(self, save: Callable[[], None] | None, *, is_wide: bool) -> None:
        self.save, was_wide, self.is_wide = save, self.is_wide, is_wide
        if is_wide != was_wide:
            self.flipped.emit()
