"""A row of two parts, of which the second goes below when they have no room side by side."""

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QSizePolicy, QWidget

from neuronscope.gui.widgets import controls


class BreakingRow(QWidget):
    def __init__(self, first: QLayout, second: QLayout) -> None:
        super().__init__()
        self._parts = first, second
        self._box = controls.row(first, controls.Grows(second), gap=4)
        self._box.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._box)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            fits = sum(part.sizeHint().width() for part in self._parts) + self._box.spacing() <= self.width()
            ways = QBoxLayout.Direction
            self._box.setDirection(ways.LeftToRight if fits else ways.TopToBottom)
        return super().event(event)
