"""Pens, curves, arrows and labels, in pixels."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPaintEngine, QPainter, QPen, QPolygonF

from neuronscope.engine.arrays import Floats
from neuronscope.gui.widgets import theme

SOLID, DASHED, DOTTED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine
ELIDE = Qt.TextElideMode.ElideRight
RASTER = QPaintEngine.Type.Raster
LONGEST_JOINED = 6000  # pixels
PIECE = 24  # segments; the time to fill a polyline grows faster than its length


@lru_cache(maxsize=256)
def pen(colour: str, width: float, style: Qt.PenStyle = SOLID, opacity: float = 1.0) -> QPen:
    return QPen(
        theme.colour(colour, opacity),
        width * theme.zoom * (theme.stroke if width > 1.3 else 1),
        style,
        Qt.PenCapStyle.FlatCap,
    )


theme.on_change(pen.cache_clear)


def curve(painter: QPainter, pixels: Floats, stroke: QPen, *, is_cached: bool = False) -> None:
    """Segments drawn apart are ten times quicker than a jagged polyline, but leave a notch at each joint."""
    is_on_screen = painter.paintEngine().type() == RASTER and painter.transform().m11() <= 1
    if stroke.style() != SOLID or not is_on_screen:
        painter.setPen(rounded(stroke))
        painter.drawPolyline([QPointF(*pixel) for pixel in pixels.tolist()])
    elif theme.stroke > 1 and (is_cached or np.abs(np.diff(pixels, axis=0)).sum() < LONGEST_JOINED):
        painter.setPen(rounded(stroke))
        points = [QPointF(*pixel) for pixel in pixels.tolist()]
        for start in range(0, len(points) - 1, PIECE):
            painter.drawPolyline(points[start : start + PIECE + 1])
    elif len(pixels) > 1:
        painter.setPen(_capped(stroke, Qt.PenCapStyle.SquareCap))  # the caps fill the notches
        across, down = pixels.T.tolist()
        painter.drawLines(list(map(QLineF, across, down, across[1:], down[1:])))


def _capped(stroke: QPen, cap: Qt.PenCapStyle) -> QPen:
    made = QPen(stroke)
    if stroke.style() == SOLID and stroke.color().alpha() == 255:  # see-through ends would show their overlap
        made.setCapStyle(cap)
    return made


def rounded(stroke: QPen) -> QPen:
    made = _capped(stroke, Qt.PenCapStyle.RoundCap)
    made.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return made


def arrow(painter: QPainter, tail: QPointF, tip: QPointF, colour: str, width: float = 2.4) -> None:
    angle = math.atan2(tip.y() - tail.y(), tip.x() - tail.x())
    along, beside = QPointF(math.cos(angle), math.sin(angle)), QPointF(-math.sin(angle), math.cos(angle))
    head = (5 + 2.4 * width) * theme.zoom
    neck = tip - along * head
    painter.setPen(pen(colour, width))
    painter.drawLine(tail, neck + along)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour(colour))
    painter.drawPolygon(QPolygonF([tip, neck + beside * head * 0.45, neck - beside * head * 0.45]))


def ring(painter: QPainter, centre: QPointF, radius: float, stroke: QPen) -> None:
    painter.setPen(stroke)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(centre, radius, radius)


def dot(painter: QPainter, centre: QPointF, colour: str, radius: float = 4) -> None:
    painter.setPen(pen(theme.colours.card, 1.2))
    painter.setBrush(theme.colour(colour))
    painter.drawEllipse(centre, radius * theme.zoom, radius * theme.zoom)


def plate(
    painter: QPainter, box: QRectF | QRect, fill: QColor, edge: QPen | None = None, radius: float = 5
) -> None:
    painter.setPen(edge or Qt.PenStyle.NoPen)
    painter.setBrush(fill)
    painter.drawRoundedRect(box, theme.px(radius), theme.px(radius))


def tag(
    painter: QPainter,
    centre: QPointF,
    text: str,
    colour: str,
    within: QRectF,
    *,
    font: QFont | None = None,
    backing: float = 0.85,
    clear_of: Sequence[QRectF] = (),
) -> QRectF:
    """Text on a soft backing, kept inside `within`. It is left out if it would cover `clear_of`."""
    font = font or theme.font(12)
    size = QFontMetricsF(font).size(0, text)
    box = QRectF(0, 0, size.width() + theme.px(10), size.height() + theme.px(3))
    box.moveCenter(centre)
    box.moveLeft(max(within.left() + 2, min(box.left(), within.right() - box.width() - 2)))
    box.moveTop(max(within.top() + 2, min(box.top(), within.bottom() - box.height() - 2)))
    if any(box.adjusted(2, 2, -2, -2).intersects(other) for other in clear_of):
        return QRectF()
    if backing:
        plate(painter, box, theme.colour(theme.colours.card, backing))
    painter.setFont(font)
    painter.setPen(theme.colour(colour))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
    return box
