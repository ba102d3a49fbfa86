"""Paints residuals, each from a point straight up or down to where it should be, and their squares."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from neuronscope.engine.arrays import Floats
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.plot import Frame
from neuronscope.gui.widgets import theme

MOST_RESIDUALS, MOST_SQUARES = 500, 60  # in view; more would bury the points


def in_view(frame: Frame, places: Floats, most: int) -> tuple[Floats, bool]:
    """The places within the frame's width, evenly thinned to `most`; and whether they were thinned."""
    places = places[(places[:, 0] > frame.left) & (places[:, 0] < frame.right)]
    return places[:: -(-len(places) // most) or 1], len(places) > most


def draw_residuals(painter: QPainter, points: Floats, ends: Floats, *, lit: bool = False) -> None:
    """Both in pixels."""
    faint = len(points) > MOST_SQUARES
    width, opacity = (2.6, 1.0) if lit else (1, 0.35) if faint else (1, 0.85)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(drawing.pen(theme.colours.error, width, opacity=opacity))
    lines = np.clip(np.hstack([points, ends]), -10, 10_000)
    painter.drawLines([QLineF(*line) for line in lines.tolist()])
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def draw_squares(painter: QPainter, frame: Frame, points: Floats, ends: Floats) -> None:
    """Square in pixels, whatever the axes' units, so that areas compare as the squared errors do.

    Each stands on the side of its residual that the line leans away from, if there is room.
    """
    if not len(points):
        return
    drops = ends[:, 1] - points[:, 1]
    sides, rises = np.abs(drops), ends[points[:, 0].argmax(), 1] <= ends[points[:, 0].argmin(), 1]
    lefts = points[:, 0] - sides * ((drops > 0) == rises)
    across = 2 * points[:, 0] - sides - lefts
    is_cut, is_cut_across = ((left < 0) | (left + sides > frame.width) for left in (lefts, across))
    lefts = np.where(is_cut & ~is_cut_across, across, lefts)
    within = frame.rect.adjusted(-2, -2, 2, 2)
    tops = np.minimum(points[:, 1], ends[:, 1])
    boxes = [
        QRectF(*box).intersected(within) for box in np.column_stack([lefts, tops, sides, sides]).tolist()
    ]
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(drawing.pen(theme.colours.loss, 1, opacity=0.55))
    # Paler where they pile up, or the first steps would paint the plane solid.
    layers = sum(box.width() * box.height() for box in boxes) / (frame.width * frame.height)
    painter.setBrush(theme.colour(theme.colours.loss, max(round(0.14 / max(2 * layers, 1), 2), 0.01)))
    painter.drawRects(boxes)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
