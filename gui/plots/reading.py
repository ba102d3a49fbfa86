"""A picture being read: the sample, a pad to draw another on, and a bar for each class."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from neuronscope.engine.analysis.pictures import Shares
from neuronscope.engine.arrays import Floats
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import percent
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.canvas import Canvas
from neuronscope.gui.plots.formula import LEFT, RIGHT, draw_words
from neuronscope.gui.plots.tiles import draw_tile
from neuronscope.gui.widgets import theme
from neuronscope.gui.widgets.wrapping import in_whole_words

Strokes = list[list[tuple[float, float]]]  # across and down, from 0 to 1
READING_MILLISECONDS = 90
BAR_LINE = 13  # the least height of a bar with its name


class Square(Canvas):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.pixels: Floats = np.zeros((1, 1))

    @property
    def box(self) -> QRectF:
        return QRectF(self.rect()).adjusted(0, 0, -1, -1)

    def draw(self, painter: QPainter) -> None:
        outline = drawing.pen(theme.colours.outline, 1)
        draw_tile(painter, self.box, self.pixels, outline, positive=theme.colours.ink, smooth=False)


class Pad(Canvas):
    """Draws into the list that it is given. The right button wipes it."""

    drawn = Signal()

    def __init__(self, strokes: Strokes) -> None:
        super().__init__(_("Drawing pad"))
        self.strokes = strokes
        self.setCursor(Qt.CursorShape.CrossCursor)
        # A reading at every move would hold the mouse's events up, and cut the stroke's corners.
        self._pause = QTimer(self, singleShot=True, interval=READING_MILLISECONDS)
        self._pause.timeout.connect(self.drawn)

    def wipe(self) -> None:
        self.strokes.clear()
        self._changed()

    def draw(self, painter: QPainter) -> None:
        colours, side = theme.colours, self.width()
        style = Qt.PenStyle.SolidLine if self.strokes else Qt.PenStyle.DashLine
        box, edge = QRectF(self.rect()).adjusted(1, 1, -1, -1), drawing.pen(colours.sample, 1.2, style)
        drawing.plate(painter, box, theme.colour(colours.sample, 0.06), edge, 6)
        if not self.strokes:
            painter.setFont(theme.font(13))
            wrapped = Qt.AlignmentFlag.AlignCenter.value | Qt.TextFlag.TextWordWrap.value
            painter.drawText(self.rect().adjusted(3, 0, -3, 0), wrapped, in_whole_words(_("Draw here")))
        painter.setPen(drawing.rounded(drawing.pen(colours.ink, side / 15 / theme.zoom)))
        for stroke in self.strokes:
            points = [QPointF(across * side, down * side) for across, down in stroke]
            painter.drawPoint(points[0])
            painter.drawPolyline(points)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            self.wipe()
        elif event.button() == Qt.MouseButton.LeftButton:
            self.strokes.append([])
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.strokes and event.buttons() & Qt.MouseButton.LeftButton:
            at = event.position() / self.width()
            self.strokes[-1].append((min(max(at.x(), 0.0), 1.0), min(max(at.y(), 0.0), 1.0)))
            self.update()
            if not self._pause.isActive():
                self._pause.start()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._changed()

    def _changed(self) -> None:
        self._pause.stop()
        self.update()
        self.drawn.emit()


class ClassBars(Canvas):
    """In the classes' order. Where they do not all fit, the likeliest are shown, and the true one."""

    def __init__(self) -> None:
        super().__init__(_("A bar for each class"))
        self.setMinimumWidth(theme.px(90))
        self.shares, self.predicted = Shares("", []), 0
        self._names: Sequence[str] = ()
        self._label: int | None = None

    def show_shares(self, shares: Shares, names: Sequence[str], predicted: int, label: int | None) -> None:
        self.shares, self._names, self.predicted, self._label = shares, names, predicted, label
        said = (f"{name}: {percent(share)}" for name, share in zip(names, shares.values, strict=True))
        self.setAccessibleDescription(", ".join(said))
        self.update()

    @property
    def shown(self) -> list[int]:
        values, room = self.shares.values, max(2, self.height() // theme.px(BAR_LINE))
        ranked = sorted(
            range(len(values)), key=lambda k: (k not in (self.predicted, self._label), -values[k])
        )
        return sorted(ranked[:room])

    def draw(self, painter: QPainter) -> None:
        if not (shown := self.shown):
            return
        colours, line = theme.colours, min(self.height() / len(shown), theme.px(26))
        longest = max(len(self._names[k]) for k in shown)
        left = min(theme.px(8 + 7 * longest), self.width() // 3)
        length = self.width() - left - theme.px(44)
        for place, k in enumerate(shown):
            share, middle, is_chosen = self.shares.values[k], (place + 0.5) * line, k == self.predicted
            ink = colours.ink if is_chosen or k == self._label else colours.muted
            at = QPointF(left - theme.px(6), middle)
            draw_words(painter, at, self._names[k], RIGHT, size=11, colour=ink, bold=is_chosen, room=at.x())
            track = QRectF(left, round(middle - 0.3 * line), length, round(0.6 * line))
            painter.fillRect(track, theme.colour(colours.window))
            track.setWidth(length * min(max(share, 0.0), 1.0))
            is_wrong = is_chosen and self._label not in (None, k)
            fill = colours.error if is_wrong else colours.positive if is_chosen else colours.faint
            painter.fillRect(track, theme.colour(fill))
            if share >= 0.005 or k == self._label:
                at = QPointF(left + length + theme.px(5), middle)
                draw_words(painter, at, percent(share), LEFT, size=11, colour=ink, bold=is_chosen)
