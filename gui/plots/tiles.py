"""Small squares of numbers from −1 to 1, as pictures on the one colour scale."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPen

from neuronscope.engine.arrays import Floats
from neuronscope.gui.widgets import theme

LEVELS = 63  # on each side of 0


@cache
def _palette(positive: str) -> NDArray[np.uint32]:
    low, middle, high = (
        (colour.red(), colour.green(), colour.blue())
        for colour in map(theme.colour, (theme.colours.negative, theme.colours.card, positive))
    )
    red, green, blue = (
        np.interp(np.arange(2 * LEVELS + 1), (0, LEVELS, 2 * LEVELS), channel).astype(np.uint32)
        for channel in zip(low, middle, high, strict=True)
    )
    return np.asarray(0xFF000000 | red << 16 | green << 8 | blue, dtype=np.uint32)


theme.on_change(_palette.cache_clear)


def draw_tile(
    painter: QPainter, box: QRectF, values: Floats, outline: QPen, *, positive: str = "", smooth: bool = True
) -> None:
    """`positive` takes the place of the scale's blue."""
    levels = (values * LEVELS + (LEVELS + 0.5)).astype(np.intp)
    pixels = _palette(positive or theme.colours.positive).take(levels, mode="clip").tobytes()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    # A copy, as a painter that records a drawing keeps the image for longer than these bytes live.
    painter.drawImage(
        box, QImage(pixels, values.shape[1], values.shape[0], QImage.Format.Format_RGB32).copy()
    )
    painter.setPen(outline)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
