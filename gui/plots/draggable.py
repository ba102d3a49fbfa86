"""A plot on which the mouse chooses a place."""

import numpy as np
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
        if event.button() == Qt.MouseButton.LeftButton and self.frame.rect.contains(
            *self.pixel_of(event).tolist()
        ):
            self.gesture = object()
            self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.gesture:
            frame = self.frame
            place = frame.places(np.clip(self.pixel_of(event), 0, (frame.width, frame.height))).tolist()
            decimals = np.ceil(
                -np.log10(np.abs(frame.units_per_pixel) * 2)
            ).tolist()  # as many as a pixel tells
            self.dragged.emit(
                *(round(value, int(count)) + 0.0 for value, count in zip(place, decimals, strict=True))
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.gesture:
            self.gesture = None
            self.released.emit()
