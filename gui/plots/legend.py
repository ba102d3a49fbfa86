"""A legend under a plot, where it covers nothing. It wraps once, and a hover unfolds the rest."""

from typing import Any, NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QLinearGradient, QPainter
from PySide6.QtWidgets import QGraphicsItem

from neuronscope.engine.i18n import _
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.markers import WRONG, Mark, draw_mark
from neuronscope.gui.widgets import icons, theme

ROW, MOST_ROWS, LOW_PLOT = 19, 2, 200
RAMP = 56


class Stroke(NamedTuple):
    colour: str
    style: Qt.PenStyle = drawing.SOLID
    shape: str = "line"  # or ring, arrow, dot, square or ramp
    ramp: tuple[str, ...] = ()  # its colours, from left to right


Key = tuple[Mark | Stroke, str]
Placed = list[tuple[Mark | Stroke, str, QRectF]]


class Legend(pg.GraphicsWidget):
    def __init__(self) -> None:
        super().__init__()
        self.keys: list[Key] = []
        self._corner, self._rows = "", MOST_ROWS
        self._placed: Placed = []
        self.setFixedHeight(0)
        self.setZValue(-1000)  # before the view, whose clipping an SVG would apply to it as well
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.widthChanged.connect(self._arrange)

    def show_keys(self, keys: list[Key], corner: str = "") -> None:
        """`corner` stands at the right: the title of an axis, in a plot too low to give it a row."""
        if (keys, corner) != (self.keys, self._corner):
            self.keys, self._corner = keys, corner
            self._arrange()

    def fit_under(self, height: int) -> None:
        """A low plot spares one row only."""
        if (rows := MOST_ROWS if height > theme.px(LOW_PLOT) else 1) != self._rows:
            self._rows = rows
            self._arrange()

    @property
    def folded(self) -> int:
        """How many keys have no room."""
        return len(self.keys) - len(self._placed)

    @property
    def _fold_end(self) -> float:
        corner = self._corner + "   " if self._corner and self._rows == 1 else ""
        return float(self.size().width() - QFontMetricsF(theme.font(11.5)).horizontalAdvance(corner))

    def _arrange(self) -> None:
        width, last_row = self.size().width(), theme.px(ROW) * (self._rows - 1)
        self._placed = _flowed(self.keys, width, self._corner)
        if self._placed and self._placed[-1][2].top() > last_row:
            room = self._fold_end - QFontMetricsF(theme.font(11.5)).horizontalAdvance(
                _more(len(self.keys)) + "  "
            )
            self._placed = [
                (glyph, text, box)
                for glyph, text, box in self._placed
                if box.top() < last_row or (box.top() == last_row and box.right() < room)
            ]
        rows_end = self._placed[-1][2].bottom() if self._placed else theme.px(ROW) * bool(self._corner)
        self.setFixedHeight(theme.px(ROW) * self._rows if self.folded else rows_end)
        self.update()

    def paint(self, painter: QPainter, *_options: Any) -> None:
        _draw_keys(painter, self._placed)
        row = QRectF(0, 0, self.size().width(), theme.px(ROW))
        at_right = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
        painter.setPen(theme.colour(theme.colours.muted))
        painter.drawText(row, at_right, self._corner)
        if self.folded:
            painter.setPen(theme.colour(theme.colours.positive_text))
            last = QRectF(0, row.height() * (self._rows - 1), self._fold_end, row.height())
            painter.drawText(last, at_right, _more(self.folded))

    def unfolded(self, ratio: float) -> str:
        """Every key, as a tooltip's picture."""
        width = theme.px(560)
        placed = _flowed(self.keys, width)
        pixmap = icons.blank_pixmap(width, int(placed[-1][2].bottom()), ratio)
        with icons.painting(pixmap) as painter:
            _draw_keys(painter, placed)
        return f'<img width={width} src="{icons.as_address(pixmap)}">'


def _more(count: int) -> str:
    return _("{count} more…").format(count=count)


def _flowed(keys: list[Key], room: float, corner: str = "") -> Placed:
    metrics = QFontMetricsF(theme.font(11.5))
    left, top, height = float(theme.px(4)), 0.0, theme.px(ROW)
    placed: Placed = []
    for glyph, full_text in keys:
        text = metrics.elidedText(full_text, Qt.TextElideMode.ElideRight, theme.px(210))
        width = _glyph_width(glyph) + metrics.horizontalAdvance(text) + theme.px(4)
        if left + width > room - (0 if top else metrics.horizontalAdvance(corner + " ")) and placed:
            left, top = theme.px(4), top + height
        placed.append((glyph, text, QRectF(left, top, width, height)))
        left += width + theme.px(9)
    return placed


def _draw_keys(painter: QPainter, placed: Placed) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setFont(theme.font(11.5))
    for glyph, text, box in placed:
        width = _glyph_width(glyph)
        _draw_glyph(painter, QPointF(box.left() + width / 2, box.center().y()), glyph)
        painter.setPen(theme.colour(theme.colours.muted))
        painter.drawText(box.adjusted(width + theme.px(3), 0, 9, 0), Qt.AlignmentFlag.AlignVCenter, text)


def _glyph_width(glyph: Mark | Stroke) -> int:
    if isinstance(glyph, Stroke) and glyph.ramp:
        return theme.px(RAMP + 2)
    return theme.px(18 if isinstance(glyph, Stroke) and glyph.shape in ("line", "arrow") else 13)


def _draw_glyph(painter: QPainter, centre: QPointF, glyph: Mark | Stroke) -> None:
    half = QPointF(theme.px(8), 0)
    if isinstance(glyph, Mark):
        shoulder = QPointF(glyph.radius, -glyph.radius) * (0.95 if glyph.place == WRONG else 0)
        draw_mark(painter, centre - shoulder, glyph)
    elif glyph.shape == "ring":
        drawing.ring(painter, centre, 5.2 * theme.zoom, drawing.pen(glyph.colour, 1.6, glyph.style))
    elif glyph.shape in ("square", "ramp"):
        box = QRectF(0, 0, theme.px(RAMP if glyph.ramp else 10), theme.px(10))
        box.moveCenter(centre)
        ramp = QLinearGradient(box.topLeft(), box.topRight())
        for place, colour in enumerate(glyph.ramp):
            ramp.setColorAt(place / max(len(glyph.ramp) - 1, 1), theme.colour(colour))
        painter.setPen(drawing.pen(glyph.colour, 1))
        painter.setBrush(ramp if glyph.ramp else theme.colour(glyph.colour, 0.14))
        painter.drawRect(box)
    elif glyph.shape == "dot":
        drawing.dot(painter, centre, glyph.colour)
    elif glyph.shape == "arrow":
        drawing.arrow(painter, centre - half, centre + half, glyph.colour, 1.5)
    else:
        painter.setPen(drawing.pen(glyph.colour, 2 if glyph.style == drawing.SOLID else 1.5, glyph.style))
        painter.drawLine(centre - half, centre + half)
