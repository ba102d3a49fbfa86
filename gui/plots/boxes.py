"""A box plot with one box for each feature."""

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF
from PySide6.QtGui import QFontMetrics, QMouseEvent, QPainter

from neuronscope.engine.arrays import Floats
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import feature_title, number, subscript
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.plot import Frame, Plot
from neuronscope.gui.widgets import theme

NAMED = 3  # the widest boxes carry their names
TITLE_HEIGHT = 21


class BoxPlot(Plot):
    def __init__(self, title: str) -> None:
        super().__init__(title)
        self._title = title
        self._names: tuple[str, ...] = ()
        self.quartiles = np.empty((5, 0))
        self._hovered: int | None = None
        self._names_widest = False
        self.up.setWidth(theme.px(46))
        self.across.set_scale(least_spacing=1)
        self.across.prefix = "x"
        self.add_layer(self.draw_grid, cached=True)
        self._boxes = self.add_layer(self._draw_boxes, cached=True)
        self._labels = self.add_layer(self._draw_labels)
        self.box.sigResized.connect(self._fit)

    def show_boxes(self, names: tuple[str, ...], quartiles: Floats, *, name_widest: bool) -> None:
        self._names, self.quartiles, self._names_widest, self._hovered = names, quartiles, name_widest, None
        self._fit()
        self._boxes.redraw()

    def _fit(self) -> None:
        """The boxes keep below the title, however low the plot is."""
        low, high = (float(self.quartiles.min()), float(self.quartiles.max())) if self._names else (0.0, 1.0)
        span = high - low or abs(high) or 1.0
        share = min(theme.px(TITLE_HEIGHT) / max(self.box.height(), 1), 0.45)
        above = 1.06 * share / (1 - share)
        self.show_range(0.3, max(len(self._names), 1) + 0.7, low - 0.06 * span, high + above * span)

    def _draw_boxes(self, painter: QPainter, frame: Frame) -> None:
        places = np.arange(1, len(self._names) + 1)
        across = frame.pixels(np.column_stack([places, places]))[:, 0].tolist()
        heights = ((self.quartiles - frame.top) / frame.units_per_pixel[1]).T.tolist()
        half = min(0.34 / frame.units_per_pixel[0], theme.px(22))
        colour = theme.colours.sample
        painter.setBrush(theme.mixed(theme.colours.card, colour, 0.3))
        painter.setPen(drawing.pen(colour, 1))
        for x, (least, lower, median, upper, greatest) in zip(across, heights, strict=True):
            painter.drawLine(QLineF(x, least, x, greatest))
            painter.drawRect(QRectF(x - half, upper, 2 * half, lower - upper))
            painter.drawLine(QLineF(x - half, median, x + half, median))

    def _draw_labels(self, painter: QPainter, frame: Frame) -> None:
        title, small = self._title, theme.font(11)
        if self._hovered is not None:
            least, _lower, median, _upper, greatest = map(number, self.quartiles[:, self._hovered])
            title = _("{name}: {least} to {greatest}, median {median}").format(
                name=feature_title(self._names[self._hovered]), least=least, greatest=greatest, median=median
            )
        bold = theme.font(12, bold=True)
        taken = [drawing.tag(painter, QPointF(0, 0), title, theme.colours.ink, frame.rect, font=bold)]
        for place, (lower, upper) in enumerate(self.quartiles[[1, 3]].T.tolist(), 1):
            taken.append(QRectF(frame.point(place - 0.36, upper), frame.point(place + 0.36, lower)))
        widest = np.argsort(self.quartiles[0] - self.quartiles[-1])[:NAMED]
        for index in widest.tolist() if self._names_widest else ():
            if feature_title(self._names[index]) == self.across.prefix + subscript(index + 1):
                continue  # the axis has said so
            top = frame.point(index + 1, self.quartiles[-1, index]) - QPointF(0, theme.px(8))
            name = QFontMetrics(small).elidedText(
                feature_title(self._names[index]), drawing.ELIDE, int(frame.width / NAMED)
            )
            ink = theme.colours.sample
            taken.append(
                drawing.tag(painter, top, name, ink, frame.rect, font=small, backing=0.6, clear_of=taken)
            )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = round(self.frame.places(self.pixel_of(event))[0]) - 1
        self._hovered = index if 0 <= index < len(self._names) else None
        self._labels.redraw()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self._labels.redraw()
