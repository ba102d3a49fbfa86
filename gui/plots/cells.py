"""A titled strip of small coloured squares, such as a forest's votes."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter

from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.canvas import Canvas
from neuronscope.gui.plots.formula import LEFT, draw_words
from neuronscope.gui.widgets import controls, theme

TITLE, HEIGHT, LARGEST = 17, 44, 13


class Cells(Canvas):
    chosen = Signal(int)

    def __init__(self, name: str, *, outlined: bool = False) -> None:
        """`outlined` is for cells that may have the very colour of their ground."""
        super().__init__(name, HEIGHT)
        self._outlined = outlined
        self.title = ""
        self.colours: Sequence[QColor] = ()

    def show_cells(self, title: str, colours: Sequence[QColor]) -> None:
        self.title, self.colours = title, colours
        self.setAccessibleDescription(title)
        self.setToolTip(controls.tip(title))
        self.update()

    def boxes(self) -> list[QRectF]:
        top = theme.px(TITLE)
        room, count = self.height() - top, len(self.colours)
        fitting = (s for s in range(theme.px(LARGEST), 1, -1) if (self.width() // s) * (room // s) >= count)
        side = next(fitting, 2)
        size, columns = side - (side > 3), max(self.width() // side, 1)
        return [QRectF(i % columns * side, top + i // columns * side, size, size) for i in range(count)]

    def draw(self, painter: QPainter) -> None:
        fits = QFontMetricsF(theme.font(11.5)).horizontalAdvance(self.title) <= self.width()
        title = self.title if fits else self.title.partition(". ")[0]  # the tooltip holds the rest
        draw_words(painter, QPointF(0, theme.px(TITLE) / 2), title, LEFT, room=self.width())
        for box, colour in zip(self.boxes(), self.colours, strict=True):
            painter.fillRect(box, colour)
        if self._outlined:
            painter.setPen(drawing.pen(theme.colours.faint, 1 / theme.zoom))
            painter.drawRects([box.adjusted(0.5, 0.5, -0.5, -0.5) for box in self.boxes()])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for index, box in enumerate(self.boxes()):
            if box.contains(event.position()):
                self.chosen.emit(index)
