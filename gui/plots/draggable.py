"""A plot on which the mouse chooses a place."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from neuronscope.gui.plots.plot import Plot


class DraggablePlot(Plot):
    """`gesture` is one object for the length of a drag, and None between drags."""

    dragged = Signal(float, float)
    released = Signal()

    def __init__(self, name: str, cursor: Qt.CursorShape = Qt.CursorShape.SizeHorCursor) -> None:
        super().__init__(name)
        self.gesture: object = None
        self.viewport().setCursor(cursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.frame.holds(self.pixel_of(event)):
            self.gesture = object()
            self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.gesture:
            self.dragged.emit(*self.frame.rounded_place(self.frame.nearest(self.pixel_of(event)), 2).tolist())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.gesture:
            self.gesture = None
            self.released.emit()
