"""Fixed curves, with points that move on them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from neuronscope.engine.analysis.landscape import Limits
from neuronscope.engine.arrays import Floats
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.draggable import DraggablePlot
from neuronscope.gui.plots.plot import Frame
from neuronscope.gui.widgets import theme

Place = tuple[float, float]


class Curve(NamedTuple):
    places: Floats
    colour: str
    style: Qt.PenStyle = drawing.SOLID
    width: float = 2

    @classmethod
    def of(
        cls,
        function: Callable[[float], float],
        across: Floats,
        colour: str,
        style: Qt.PenStyle = drawing.SOLID,
        width: float = 2,
    ) -> "Curve":
        return cls(np.column_stack([across, [function(x) for x in across.tolist()]]), colour, style, width)


class CurvesPlot(DraggablePlot):
    """A point beyond the axes waits at their edge, and is drawn hollow."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.curves: Sequence[Curve] = ()
        self.dots: Sequence[Place] = ()
        self.marker: Sequence[Place] = ()
        self._dot_colour = ""
        self.up.setWidth(theme.px(28))
        self._still = self.add_layer(self._draw_curves, cached=True)
        self._moving = self.add_layer(self._draw_points)

    def show_curves(self, curves: Sequence[Curve], limits: Limits) -> None:
        self.curves = curves
        self.show_range(*limits)
        self._still.redraw()

    def show_points(self, dots: Sequence[Place], colour: str, marker: Sequence[Place] = ()) -> None:
        if (dots, colour, marker) != (self.dots, self._dot_colour, self.marker):
            self.dots, self._dot_colour, self.marker = dots, colour, marker
            self._moving.redraw()

    def _draw_curves(self, painter: QPainter, frame: Frame) -> None:
        self.draw_grid(painter, frame)
        painter.setClipRect(frame.rect)
        painter.setPen(drawing.pen(theme.colours.outline, 1))
        painter.drawLine(frame.point(0, frame.bottom), frame.point(0, frame.top))
        painter.drawLine(frame.point(frame.left, 0), frame.point(frame.right, 0))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for curve in self.curves:
            drawing.curve(
                painter, frame.pixels(curve.places), drawing.pen(curve.colour, curve.width, curve.style)
            )

    def _draw_points(self, painter: QPainter, frame: Frame) -> None:
        ink = theme.colours.ink
        for place in self.marker:
            at = _within(frame, place)
            painter.setPen(drawing.pen(ink, 1, drawing.DOTTED))
            painter.drawLine(QPointF(at.x(), frame.height), at)
            drawing.ring(painter, at, 6 * theme.zoom, drawing.pen(ink, 1.6))
        for place in self.dots:
            if frame.rect.contains(frame.point(*place)):
                drawing.dot(painter, _within(frame, place), self._dot_colour, 4.8)
            else:
                drawing.ring(
                    painter, _within(frame, place), 3.6 * theme.zoom, drawing.pen(self._dot_colour, 1.6)
                )


def _within(frame: Frame, place: Place) -> QPointF:
    at, inset = frame.point(*place), theme.px(4)
    return QPointF(
        min(max(at.x(), inset), frame.width - inset), min(max(at.y(), inset), frame.height - inset)
    )
