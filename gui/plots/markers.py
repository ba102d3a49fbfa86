"""The marks that stand for points. Classes differ by shape as well as by colour."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QIcon, QPaintEngine, QPainter, QPainterPath, QPixmap, QPolygonF

from neuronscope.engine import looks
from neuronscope.engine.arrays import Floats, Indices
from neuronscope.gui.plots import drawing
from neuronscope.gui.widgets import icons, theme

CROWD = 3000  # beyond this many, marks that would hide each other are drawn once


class Mark(NamedTuple):
    place: int  # the class, or one of the three below
    radius: float
    hollow: bool = False
    fill: str = ""  # in place of the class's colour
    pip: bool = False  # a dot within a hollow mark

    def for_part(self, part: str) -> "Mark":
        """Rows that training never sees are hollow, and those of them that validate have a pip."""
        return self._replace(hollow=part != "train", pip=part == "validation")


WRONG, SELECTED, IN_MARGIN = -1, -2, -3


def radius_for(count: int) -> float:
    return theme.zoom * looks.radius_for(count)


def draw_mark(painter: QPainter, centre: QPointF, mark: Mark) -> None:
    colours = theme.colours
    if mark.place == WRONG:
        _draw_cross(painter, centre, mark.radius)
        return
    if mark.place in (SELECTED, IN_MARGIN):
        ring = drawing.pen(colours.ink, 1.5) if mark.place == SELECTED else drawing.pen(colours.weight, 1.2)
        drawing.ring(painter, centre, 1.5 * mark.radius, ring)
        return
    fill = mark.fill or colours.of_class(mark.place)
    thin = min(1.0, mark.radius / 4 / theme.zoom)
    painter.setBrush(theme.colour(colours.card if mark.hollow else fill))
    painter.setPen(drawing.pen(fill, 1.8 * thin) if mark.hollow else drawing.pen(_edge(fill), thin))
    painter.drawPath(_outline(mark.place, mark.radius - 0.4 * mark.hollow).translated(centre))
    if mark.pip:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(colours.ink))
        painter.drawEllipse(centre, 0.36 * mark.radius, 0.36 * mark.radius)
    if mark.hollow and mark.fill:  # which may be the very colour of its ground
        drawing.ring(painter, centre, mark.radius + 0.6, drawing.pen(colours.muted, 0.7 * thin))


@cache
def _edge(fill: str) -> str:
    """It parts marks that overlap. It is opaque, since a PDF takes far longer over a line that is not."""
    colours = theme.colours
    return theme.mixed(fill, colours.card if fill == colours.chosen else colours.ink, 0.75).name()


def _draw_cross(painter: QPainter, centre: QPointF, radius: float) -> None:
    """At the point's shoulder, so that its class still shows."""
    arm = 0.36 * radius + 0.7
    x, y = centre.x() + 0.95 * radius, centre.y() - 0.95 * radius
    strokes = [QLineF(x - arm, y - arm, x + arm, y + arm), QLineF(x - arm, y + arm, x + arm, y - arm)]
    for colour, width in ((theme.colours.card, 0.62 * radius), (theme.colours.error, 0.32 * radius)):
        painter.setPen(drawing.rounded(drawing.pen(colour, width / theme.zoom)))
        painter.drawLines(strokes)


def draw_marks(
    painter: QPainter, within: QRectF, pixels: Floats, kinds: Indices, marks: Sequence[Mark]
) -> None:
    """`marks[kinds[i]]` at `pixels[i]`, in order."""
    reach = _reach(marks[0])
    x, y = pixels[:, 0] + reach, pixels[:, 1] + reach
    width, height = within.right() + 2 * reach, within.bottom() + 2 * reach
    shown = np.flatnonzero((x > 0) & (x < width) & (y > 0) & (y < height))

    def topmost(radius: float) -> Indices:
        cell = 1.5 * radius
        across = int(width / cell) + 1
        cells = np.full(across * (int(height / cell) + 1), -1)
        cells[(y[shown] / cell).astype(int) * across + (x[shown] / cell).astype(int)] = shown
        return np.sort(cells[cells >= 0])

    if len(shown) > CROWD:
        shown = topmost(marks[0].radius)
    if painter.paintEngine().type() != QPaintEngine.Type.Raster:  # a drawing for export stays a drawing
        if len(shown) > CROWD:  # fewer and larger marks cover the same ground, and are written in time
            marks = [mark._replace(radius=mark.radius * math.sqrt(len(shown) / CROWD)) for mark in marks]
            shown = topmost(marks[0].radius)
        for pixel, kind in zip(pixels[shown].tolist(), kinds[shown].tolist(), strict=True):
            draw_mark(painter, QPointF(*pixel), marks[kind])
        return
    ratio = round(abs(painter.deviceTransform().m11()), 2)
    sprites = [_sprite(mark, ratio) for mark in marks]
    corners = np.rint(pixels[shown] - reach).astype(int).tolist()
    for (left, top), kind in zip(corners, kinds[shown].tolist(), strict=True):
        painter.drawPixmap(left, top, sprites[kind])


def draw_badges(painter: QPainter, within: QRectF, pixels: Floats, mark: Mark) -> None:
    if len(pixels):
        draw_marks(painter, within, pixels, np.zeros(len(pixels), np.int64), [mark])


def class_icon(place: int) -> QIcon:
    size = theme.px(icons.SIZE)
    pixmap = icons.blank_pixmap(size, size)
    with icons.painting(pixmap) as painter:
        draw_mark(painter, QPointF(size / 2, size / 2), Mark(place, 6 * theme.zoom))
    return QIcon(pixmap)


def _reach(mark: Mark) -> int:
    return math.ceil(1.7 * mark.radius + 1)


@lru_cache(maxsize=256)
def _sprite(mark: Mark, ratio: float) -> QPixmap:
    reach = _reach(mark)
    pixmap = icons.blank_pixmap(2 * reach, 2 * reach, ratio)
    with icons.painting(pixmap) as painter:
        draw_mark(painter, QPointF(reach, reach), mark)
    return pixmap


theme.on_change(_sprite.cache_clear)
theme.on_change(_edge.cache_clear)


@cache
def _outline(place: int, radius: float) -> QPainterPath:
    path = QPainterPath()
    if corners := looks.corners_of(place):
        path.addPolygon(QPolygonF([QPointF(*corner) * radius for corner in corners]))
        path.closeSubpath()
    else:
        path.addEllipse(QPointF(), radius, radius)
    return path
