"""The run's history: loss, the task's merit or updates, with the cursor on it."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.problem import SAMPLE_ROWS
from neuronscope.engine.i18n import _
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.legend import Stroke
from neuronscope.gui.plots.overlay_looks import look
from neuronscope.gui.plots.plot import Frame, Plot, round_up
from neuronscope.gui.state.document import Document
from neuronscope.gui.widgets import theme

FEWEST_STEPS = 10
JAGGED = 8  # times the plot's height, up and down in all


class Series(NamedTuple):
    name: str
    stroke: Stroke
    steps: Floats
    values: Floats
    now: float | None = None  # at the cursor, which may lie between the points
    bars: bool = False


class LossPlot(Plot):
    """What lies after the cursor is faded. A click jumps there."""

    def __init__(self, document: Document) -> None:
        super().__init__(_("Loss plot"))
        self.document = document
        self.series: list[Series] = []
        self._quantity, self._logarithmic = "loss", False
        self._unit = 1  # steps in one unit of the axis
        self._floor = 0.0
        self.up.setWidth(theme.px(42))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.add_layer(self.draw_grid, cached=True)
        self._curves = self.add_layer(self._draw)

    def show_history(self, quantity: str, *, logarithmic: bool) -> None:
        self._quantity, self._logarithmic = quantity, logarithmic and quantity == "loss"
        self.series = self._gather()
        self._set_axes()
        learner = self.document.run.learner
        unit = _(learner.epoch_name if self._unit == learner.steps_per_epoch else learner.step_name)
        self.legend.show_keys([(series.stroke, series.name) for series in self.series], unit)
        self._curves.redraw()

    def _gather(self) -> list[Series]:
        document, colours = self.document, theme.colours
        curves, problem = document.run.curves(), document.run.learner.problem
        if not len(problem.train):
            return []
        if self._quantity == "updates":
            return [
                Series(
                    _("updates in each epoch"),
                    Stroke(colours.error),
                    curves.epoch_ends,
                    curves.updates,
                    bars=True,
                )
            ]
        is_loss = self._quantity == "loss"
        train, test = document.scores
        colour = colours.loss if is_loss else colours.ink
        what = _(document.run.learner.loss_name if is_loss else problem.task.merit_name)
        name = _("{quantity}, training set").format(quantity=what)
        if document.run.is_sampled:
            name = _("{quantity}, sample of {count:,}").format(quantity=what, count=SAMPLE_ROWS)
        lines = [
            (name, Stroke(colour), curves.train_loss if is_loss else curves.train_merit, train),
            (
                _("test set"),
                Stroke(colours.muted, drawing.DASHED),
                curves.test_loss if is_loss else curves.test_merit,
                test,
            ),
        ]
        series = [
            Series(title, stroke, curves.steps, values, score.loss if is_loss else score.merit)
            for title, stroke, values, score in lines
            if score
        ]
        if is_loss and document.running_loss and "running" in document.run.learner.curves:
            series.append(
                Series(_("running"), Stroke(colours.weight), curves.epoch_ends, curves.running_loss)
            )
        return series + self._compared(is_loss)

    def _compared(self, is_loss: bool) -> list[Series]:
        """Other runs, laid epoch against epoch."""
        per_epoch, series = self.document.run.learner.steps_per_epoch, []
        for overlay in self.document.overlays:
            if overlay.run and len(overlay.run.learner.problem.train):
                curves = overlay.run.curves()
                steps = curves.steps * per_epoch / overlay.run.learner.steps_per_epoch
                values = curves.train_loss if is_loss else curves.train_merit
                series.append(Series(overlay.name, Stroke(look(overlay.slot)[0]), steps, values))
        return series

    def _set_axes(self) -> None:
        """Both grow in round jumps, so that the first step shows and the scale seldom changes."""
        run = self.document.run
        per_epoch = run.learner.steps_per_epoch
        frontier = max([run.frontier, *(series.steps[-1] for series in self.series if len(series.steps))])
        self._unit = per_epoch if frontier > 2 * per_epoch or self._quantity == "updates" else 1
        reach = round_up(max(frontier, FEWEST_STEPS, 5 * (self._unit > 1) * per_epoch) / self._unit)
        reach = min(reach, max(max(run.end, frontier) / self._unit, 1))
        values = np.concatenate([[], *(np.append(series.values, series.now or 0) for series in self.series)])
        positive = values[values > 0] if (values > 0).any() else np.ones(1)
        high: float
        if self._logarithmic:
            high = math.ceil(math.log10(positive.max()))
            self._floor = max(
                min(
                    math.floor(math.log10(positive.min())) - bool((values == 0).sum() > len(self.series)),
                    high - 1,
                ),
                high - 60,
            )
        else:
            self._floor, high = 0, 1 if self._quantity == "accuracy" else _round_up_finely(positive.max())
        pad = 0.05 * (high - self._floor)
        self.across.set_scale(least_spacing=1)
        self.up.set_scale(powers_of_ten=self._logarithmic, least_spacing=float(self._quantity == "updates"))
        self.show_range(-0.015 * reach, 1.03 * reach, self._floor - pad, high + pad)

    def _pixels(self, frame: Frame, steps: Floats, values: Floats) -> Floats:
        heights = np.log10(np.maximum(values, 10.0**self._floor)) if self._logarithmic else values
        return frame.pixels(np.column_stack([steps / self._unit, heights]))

    def _draw(self, painter: QPainter, frame: Frame) -> None:
        step = self.document.moment.step
        cursor = frame.point(step / self._unit, 0).x()
        painter.setPen(drawing.pen(theme.colours.faint, 1))
        painter.drawLine(QPointF(cursor, 0), QPointF(cursor, frame.height))
        for series in reversed(self.series):
            (self._draw_bars if series.bars else self._draw_curve)(painter, frame, series, step)
        if self.series and not len(self.series[0].steps):
            drawing.tag(
                painter,
                frame.rect.center(),
                _("Counted at the end of each epoch."),
                theme.colours.muted,
                frame.rect,
            )

    def _draw_curve(self, painter: QPainter, frame: Frame, series: Series, step: int) -> None:
        steps, values = series.steps, series.values
        past = int(np.searchsorted(steps, step, side="right"))
        if series.now is not None:
            steps, values = (
                np.concatenate([old[:past], [new], old[past:]])
                for old, new in ((steps, step), (values, series.now))
            )
            past += 1
        pixels = self._pixels(frame, steps, values)
        colour, style = series.stroke.colour, series.stroke.style
        is_jagged = np.abs(np.diff(pixels[:, 1])).sum() > JAGGED * frame.height  # thick, it would be a blot
        width = 2 if style == drawing.SOLID and not is_jagged else 1
        drawing.curve(painter, pixels[max(past - 1, 0) :], drawing.pen(colour, 1, style, opacity=0.45))
        drawing.curve(painter, pixels[:past], drawing.pen(colour, width, style))
        if past:
            drawing.dot(painter, QPointF(*pixels[past - 1].tolist()), colour)

    def _draw_bars(self, painter: QPainter, frame: Frame, series: Series, step: int) -> None:
        width = max(0.8 / frame.units_per_pixel[0], 1.0)
        base = frame.point(0, 0).y()
        tops = self._pixels(frame, series.steps - self._unit / 2, series.values).tolist()
        for end, (middle, top) in zip(series.steps.tolist(), tops, strict=True):
            fill = theme.colour(series.stroke.colour, 0.8 if end <= step else 0.25)
            painter.fillRect(QRectF(middle - width / 2, top - 1, width, base - top + 1), fill)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            across = min(self.frame.places(self.pixel_of(event))[0], self.frame.right / 1.03)
            self.document.go_to(round(across * self._unit))


def _round_up_finely(value: float) -> float:
    step = round_up(value) / 5
    return math.ceil(value / step - 1e-9) * step
