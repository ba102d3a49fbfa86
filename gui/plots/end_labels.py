"""Names at the ends of curves, moved apart so that none covers another."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from neuronscope.gui.plots import drawing
from neuronscope.gui.widgets import theme

SIZE, LINE, GAP = 11.5, 13, 10


class EndLabel(NamedTuple):
    text: str
    colour: str
    end: QPointF


def room_for(text: str) -> float:
    """From the curve's end to the end of its label."""
    return QFontMetricsF(theme.font(SIZE)).horizontalAdvance(text) + theme.px(GAP + 2)


def spread(wanted: Sequence[float], apart: float, room: float) -> list[float]:
    """Middles near these rising ones, `apart` from each other and within the room.

    >>> spread([1, 2, 50, 99], 10, 100)
    [5.0, 15.0, 50, 95.0]
    """
    middles = list(wanted)
    for k, middle in enumerate(middles):
        middles[k] = max(middle, middles[k - 1] + apart if k else apart / 2)
    for k in reversed(range(len(middles))):
        middles[k] = min(middles[k], middles[k + 1] - apart if k + 1 < len(middles) else room - apart / 2)
    return middles


def draw_end_labels(painter: QPainter, within: QRectF, labels: Sequence[EndLabel]) -> None:
    """If the height does not hold them all, the last are left out."""
    line, gap, colours = theme.px(LINE), theme.px(GAP), theme.colours
    shown = sorted(labels[: int(within.height() / line)], key=lambda label: label.end.y())
    middles = spread([label.end.y() for label in shown], line, within.height())
    painter.setFont(theme.font(SIZE))
    for (text, colour, end), middle in zip(shown, middles, strict=True):
        box = QRectF(end.x() + gap, middle - line / 2, room_for(text) - gap, line)
        painter.fillRect(box, theme.colour(colours.card, 0.8))
        if abs(middle - end.y()) > line / 3:
            painter.setPen(drawing.pen(colour, 1, opacity=0.6))
            painter.drawLine(end, QPointF(box.left() - 1, middle))
        painter.setPen(theme.mixed(colour, colours.ink, 0.25))  # text needs more contrast than a line
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, text)
