"""A legend under a plot, where it covers nothing. It wraps to the plot's width."""

from typing import Any, NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter
from PySide6.QtWidgets import QGraphicsItem

from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.markers import WRONG, Mark, draw_mark
from neuronscope.gui.widgets import theme


class Stroke(NamedTuple):
    colour: str
    style: Qt.PenStyle = drawing.SOLID
    shape: str = "line"  # or ring, arrow or dot


Key = tuple[Mark | Stroke, str]


class Legend(pg.GraphicsWidget):
    def __init__(self) -> None:
        super().__init__()
        self.keys: list[Key] = []
        self._corner = ""
        self._placed: list[tuple[Mark | Stroke, str, QRectF]] = []
        self.setFixedHeight(0)
        self.setZValue(-1000)  # before the view, whose clipping an SVG would apply to it as well
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.widthChanged.connect(self._arrange)

    def show_keys(self, keys: list[Key], corner: str = "") -> None:
        """`corner` stands at the right: the title of an axis, in a plot too low to give it a row."""
        if (keys, corner) != (self.keys, self._corner):
            self.keys, self._corner = keys, corner
            self._arrange()

    def _arrange(self) -> None:
        metrics = QFontMetricsF(theme.font(11.5))
        left, top, height = float(theme.px(4)), 0.0, theme.px(19)
        self._placed = []
        for glyph, full_text in self.keys:
            text = metrics.elidedText(full_text, Qt.TextElideMode.ElideRight, theme.px(210))
            width = _glyph_width(glyph) + metrics.horizontalAdvance(text) + theme.px(4)
            room = self.size().width() - (0 if top else metrics.horizontalAdvance(self._corner + " "))
            if left + width > room and self._placed:
                left, top = theme.px(4), top + height
            self._placed.append((glyph, text, QRectF(left, top, width, height)))
            left += width + theme.px(9)
        self.setFixedHeight(top + height if self.keys else 0)
        self.update()

    def paint(self, painter: QPainter, *_options: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(theme.font(11.5))
        painter.setPen(theme.colour(theme.colours.muted))
        first_row = QRectF(0, 0, self.size().width(), theme.px(19))
        painter.drawText(first_row, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, self._corner)
        for glyph, text, box in self._placed:
            width = _glyph_width(glyph)
            _draw_glyph(painter, QPointF(box.left() + width / 2, box.center().y()), glyph)
            painter.setPen(theme.colour(theme.colours.muted))
            painter.drawText(box.adjusted(width + theme.px(3), 0, 9, 0), Qt.AlignmentFlag.AlignVCenter, text)


def _glyph_width(glyph: Mark | Stroke) -> int:
    return theme.px(18 if isinstance(glyph, Stroke) and glyph.shape in ("line", "arrow") else 13)


def _draw_glyph(painter: QPainter, centre: QPointF, glyph: Mark | Stroke) -> None:
    half = QPointF(theme.px(8), 0)
    if isinstance(glyph, Mark):
        shoulder = QPointF(glyph.radius, -glyph.radius) * (0.95 if glyph.place == WRONG else 0)
        draw_mark(painter, centre - shoulder, glyph)
    elif glyph.shape == "ring":
        drawing.ring(painter, centre, 5.2 * theme.zoom, drawing.pen(glyph.colour, 1.6, glyph.style))
    elif glyph.shape == "dot":
        drawing.dot(painter, centre, glyph.colour)
    elif glyph.shape == "arrow":
        drawing.arrow(painter, centre - half, centre + half, glyph.colour, 1.5)
    else:
        painter.setPen(drawing.pen(glyph.colour, 2 if glyph.style == drawing.SOLID else 1.5, glyph.style))
        painter.drawLine(centre - half, centre + half)
