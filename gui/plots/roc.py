"""The two pictures of a threshold: on the ROC curve, and among the values of z."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from neuronscope.engine.analysis.results import Results
from neuronscope.engine.arrays import Floats
from neuronscope.engine.i18n import _
from neuronscope.engine.ticks import round_up
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.draggable import DraggablePlot
from neuronscope.gui.plots.plot import Frame
from neuronscope.gui.widgets import theme

BINS = 30


class RocPlot(DraggablePlot):
    def __init__(self) -> None:
        super().__init__(_("ROC curve"), Qt.CursorShape.PointingHandCursor)
        self.results: Results | None = None
        self.set_titles(_("false positive rate"), _("true positive rate"))
        self.show_range(-0.04, 1.04, -0.04, 1.04)
        self.add_layer(self._draw_chance, cached=True)
        self._curve = self.add_layer(self._draw)

    def show_results(self, results: Results) -> None:
        self.results = results
        self._curve.redraw()

    def threshold_near(self, across: float, up: float) -> float | None:
        roc = self.results.roc if self.results else None
        return (
            None if roc is None else float(roc.thresholds[np.hypot(*(roc.rates - (across, up)).T).argmin()])
        )

    def _draw_chance(self, painter: QPainter, frame: Frame) -> None:
        drawing.curve(
            painter, frame.pixels([(0, 0), (1, 1)]), drawing.pen(theme.colours.faint, 1, drawing.DASHED)
        )
        self.draw_grid(painter, frame)

    def _draw(self, painter: QPainter, frame: Frame) -> None:
        colours = theme.colours
        if self.results is None or self.results.roc is None:
            drawing.tag(
                painter,
                frame.rect.center(),
                _("It takes points\nof both classes."),
                colours.muted,
                frame.rect,
            )
            return
        pixels = frame.pixels(self.results.roc.rates)
        drawing.curve(painter, _corners(pixels), drawing.pen(colours.ink, 1.8))
        drawing.dot(painter, frame.point(*self.results.roc_point), colours.weight, 5.5)
        drawing.tag(painter, frame.point(0.74, 0.08), _("ROC curve"), colours.muted, frame.rect, backing=0)


def _corners(pixels: Floats) -> Floats:
    """The points at which a rising curve turns, no closer together than the eye can tell."""
    if len(pixels) > 300:
        travelled = (np.abs(pixels - pixels[0]).sum(axis=1) / 2).astype(int)
        pixels = pixels[np.append(np.flatnonzero(np.diff(travelled, prepend=-1)), -1)]
    moves = np.diff(pixels, axis=0)
    turns = np.abs(moves[:-1, 0] * moves[1:, 1] - moves[:-1, 1] * moves[1:, 0]) > 1e-6
    return pixels.compress(np.concatenate([[True], turns, [True]]), axis=0)


class SumsPlot(DraggablePlot):
    """How z is spread in each class: the second above the axis, the first below it."""

    def __init__(self) -> None:
        super().__init__(_("The threshold among the values of z"))
        self.threshold, self.positive = 0.0, 1
        self._counts = np.zeros((2, BINS), np.int64)
        self.up.hide()
        self.centralWidget.setContentsMargins(*map(theme.px, (8, 6, 8, 0)))  # room for the first number
        self.set_titles(_("z of each point"), "")
        self._bars = self.add_layer(self._draw)

    def show_results(self, results: Results, threshold: float, *, hold_range: bool) -> None:
        self.threshold, self.positive = threshold, results.positive
        if not hold_range:
            low, high = min(float(results.z.min()), threshold), max(float(results.z.max()), threshold)
            left, right = self.frame.left, self.frame.right
            if not (left < low and high < right and right - left < 3 * (high - low)):
                unit = round_up(max(high - low, 1e-6 * abs(high)) or 2.0) / 10
                self.show_range(
                    (math.floor(low / unit) - 1) * unit, (math.ceil(high / unit) + 1) * unit, -1, 1
                )
        self._counts = results.histogram(self.frame.left, self.frame.right, BINS)
        self._bars.redraw()

    def _draw(self, painter: QPainter, frame: Frame) -> None:
        colours, middle, width = theme.colours, round(frame.height / 2), frame.width / BINS
        edge = min(max(frame.point(self.threshold, 0).x(), 0), frame.width)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.fillRect(QRectF(0, 0, edge, frame.height), theme.colour(colours.negative, 0.1))
        painter.fillRect(
            QRectF(edge, 0, frame.width - edge, frame.height), theme.colour(colours.positive, 0.1)
        )
        unit = (middle - theme.px(22)) / max(int(self._counts.max()), 4)
        for place, counts in enumerate(self._counts.tolist()):
            fill = theme.colour(colours.of_class(place))
            for index, count in enumerate(counts):
                if count:
                    height = max(count * unit, 2)
                    painter.fillRect(QRectF(index * width, middle - place * height, width - 1, height), fill)
        painter.fillRect(QRectF(0, middle, frame.width, 1), theme.colour(colours.outline))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(drawing.pen(colours.weight, 2))
        painter.drawLine(QPointF(edge, 0), QPointF(edge, frame.height))
        drawing.tag(
            painter, QPointF(edge, 0), "‹ " + _("threshold") + " ›", colours.weight, frame.rect, backing=1
        )
        side = _("positive ›") if self.positive else _("‹ positive")
        corner = QPointF(self.positive * frame.width, frame.height)
        drawing.tag(painter, corner, side, colours.muted, frame.rect, backing=0)
