"""Training and validation error against a setting. A click chooses the nearest value."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QPainter

from neuronscope.engine.analysis.sweep import Axis, Point, value_text
from neuronscope.engine.arrays import Floats
from neuronscope.engine.i18n import N_, _
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.legend import Key, Stroke
from neuronscope.gui.plots.markers import WRONG, Mark
from neuronscope.gui.plots.plot import Frame, Plot
from neuronscope.gui.widgets import controls, theme

WIDE_RANGE = 100  # a loss that varies by more gets a logarithmic axis
WIDEST_RANGE = 1e6  # of the best validation loss; a run beyond it would flatten all the others
NAMES = {"train": N_("training"), "validation": N_("validation")}


class Chart(NamedTuple):
    axis: Axis
    values: Sequence[float]
    points: Sequence[Point]  # those that are known so far
    quantity: str
    title: str  # of the quantity
    present: float | None
    best: Point | None


class SweepPlot(Plot):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__(_("Error against a setting"))
        self.chart: Chart | None = None
        self._is_logarithmic = False
        self._floor = 0.0
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self._layer = self.add_layer(self._draw, cached=True)
        self.box.sigResized.connect(self._set_ticks)

    def show_chart(self, chart: Chart) -> None:
        if chart == self.chart:
            return
        self.chart = chart
        errors = np.concatenate(
            [[], *(point.errors(part, chart.quantity) for point in self._sound for part in NAMES)]
        )
        positive = errors[errors > 0] if errors.any() else np.ones(1)
        self._is_logarithmic = chart.quantity == "loss" and positive.max() > WIDE_RANGE * positive.min()
        self._floor = math.floor(math.log10(positive.min())) if self._is_logarithmic else 0
        top = float(self._heights(positive).max())
        left, right = self.across_of(chart.values[0]), self.across_of(chart.values[-1])
        room, pad = 0.05 * (right - left) or 1, 0.06 * (top - self._floor)
        self.up.set_scale(powers_of_ten=bool(self._is_logarithmic))
        self.show_range(left - room, right + room, self._floor - pad, top + 2 * pad)
        self.set_titles(_(chart.axis.title), chart.title)
        self._set_ticks()
        keys: list[Key] = [(self._stroke(part), _(name)) for part, name in NAMES.items()]
        if any(len(point.fits) > 1 for point in chart.points):
            keys.append((Stroke(theme.colours.sample, shape="ring"), _("a fold")))
        if any(point.failed and point.fits for point in chart.points):
            keys.append((Mark(WRONG, 6.4 * theme.zoom), _("diverged")))
        if len(self._sound) < sum(not point.failed for point in chart.points):
            keys.append((Stroke(theme.colours.error, shape="arrow"), _("off the scale")))
        self.legend.show_keys(keys)
        self.setAccessibleDescription(" ".join(point.in_words(chart.quantity) for point in chart.points))
        self._layer.redraw()

    @property
    def _sound(self) -> list[Point]:
        """Those that are drawn: they neither failed nor lie far above the rest."""
        points = [point for point in self.chart.points if not point.failed] if self.chart else []
        errors = [point.error("validation", self.chart.quantity) for point in points if self.chart]
        highest = WIDEST_RANGE * max(min(errors, default=0), 1)
        return [point for point, error in zip(points, errors, strict=True) if error <= highest]

    def _stroke(self, part: str) -> Stroke:
        colours = theme.colours
        return Stroke(colours.loss) if part == "train" else Stroke(colours.sample, Qt.PenStyle.DashDotLine)

    def across_of(self, value: float) -> float:
        """On a logarithmic axis, 0 stands a little to the left of the rest."""
        if not (self.chart and self.chart.axis.logarithmic):
            return value
        return math.log10(value or min(filter(None, self.chart.values)) / 5)

    def _heights(self, errors: Floats) -> Floats:
        if self._is_logarithmic:
            return np.asarray(np.log10(np.maximum(errors, 10.0**self._floor)))
        return errors * (100 if self.chart and self.chart.quantity == "wrong" else 1)

    def _set_ticks(self) -> None:
        """At the values that are tried, as far as their labels fit."""
        ticks, edge, metrics = [], -math.inf, QFontMetricsF(theme.font(11))
        for value in self.chart.values if self.chart else ():
            text, at = value_text(value), self.frame.point(self.across_of(value), 0).x()
            half = metrics.horizontalAdvance(text) / 2 + theme.px(5)
            if at - half > edge:
                ticks.append((self.across_of(value), text))
                edge = at + half
        self.across.setTicks([ticks])

    def _pixels(self, frame: Frame, values: Sequence[float], errors: Floats) -> Floats:
        return frame.pixels(np.column_stack([list(map(self.across_of, values)), self._heights(errors)]))

    def _draw(self, painter: QPainter, frame: Frame) -> None:
        if not (chart := self.chart):
            return
        colours, sound = theme.colours, self._sound
        for value in chart.values:
            x = frame.point(self.across_of(value), 0).x()
            painter.setPen(drawing.pen(colours.muted if value == chart.present else colours.grid, 1))
            painter.drawLine(QPointF(x, 0), QPointF(x, frame.height))
        for point in (point for point in sound if len(point.fits) > 1):
            errors = point.errors("validation", chart.quantity)
            for pixel in self._pixels(frame, [point.value] * len(errors), errors).tolist():
                stroke = drawing.pen(colours.sample, 1, opacity=0.7)
                drawing.ring(painter, QPointF(*pixel), 2.4 * theme.zoom, stroke)
        for part in NAMES if sound else ():
            errors = np.array([point.error(part, chart.quantity) for point in sound])
            look = self._stroke(part)
            pixels = self._pixels(frame, [point.value for point in sound], errors)
            drawing.curve(painter, pixels, drawing.pen(look.colour, 2, look.style))
            for point, pixel in zip(sound, pixels.tolist(), strict=True):
                drawing.dot(painter, QPointF(*pixel), look.colour)
                if point is chart.best and part == "validation":
                    drawing.ring(painter, QPointF(*pixel), 7.5 * theme.zoom, drawing.pen(colours.ink, 1.6))
        left_out = [point for point in chart.points if point not in sound]
        for point in left_out:
            at, sign = frame.point(self.across_of(point.value), frame.top), "×" if point.failed else "↑"
            drawing.tag(painter, at, sign, colours.error, frame.rect, font=theme.font(15, bold=True))
        if chart.present is not None:
            at = frame.point(self.across_of(chart.present), frame.top) + QPointF(0, theme.px(4))
            if not any(point.value == chart.present for point in left_out):
                drawing.tag(painter, at, _("this run"), colours.muted, frame.rect, font=theme.font(11))

    def value_at(self, event: QMouseEvent) -> float | None:
        pixel = self.pixel_of(event)
        if not self.chart or not self.frame.holds(pixel):
            return None
        across = self.frame.places(pixel)[0]
        return min(self.chart.values, key=lambda value: abs(self.across_of(value) - across))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (value := self.value_at(event)) is not None:
            self.chosen.emit(value)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        value, chart = self.value_at(event), self.chart
        point = next((point for point in chart.points if point.value == value), None) if chart else None
        self.setToolTip(controls.tip(point.in_words(chart.quantity)) if chart and point else "")
