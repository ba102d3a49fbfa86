from PySide6.QtCore import QObject, Signal


class LessonSwitch(QObject):
    """Whether the lessons are open. It outlives the sidebar, and loads nothing of theirs."""

    flipped = Signal()
    is_on = False

    def turn(self, on: bool) -> None:
        self.is_on = on
        self.flipped.emit()
