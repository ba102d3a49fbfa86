"""The run's history: loss, the task's merit or updates, with the cursor on it."""

import html
import math

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QPainter
from PySide6.QtWidgets import QToolTip

from neuronscope.engine.analysis.curve_parts import Band, heights, powers
from neuronscope.engine.arrays import Floats
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import number
from neuronscope.engine.ticks import round_up
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.end_labels import EndLabel, draw_end_labels, room_for
from neuronscope.gui.plots.legend import Key, Stroke
from neuronscope.gui.plots.loss_series import Series, live_series, pinned_series
from neuronscope.gui.plots.markers import Mark, draw_mark
from neuronscope.gui.plots.plot import OVERHANG, Frame, Plot
from neuronscope.gui.state.document import Document
from neuronscope.gui.state.swings import Swings
from neuronscope.gui.widgets import theme

FEWEST_STEPS = 10
JAGGED = 8  # times the plot's height, up and down in all
HIDDEN_BAND = 0.025  # of the plot's height: a thinner one lies under its curve, and needs no key
MARKS_APART = 64  # pixels
LABELS_SHARE = 0.3  # of the width, past which pinned runs go by their letters


def _width_of(style: Qt.PenStyle) -> float:
    return 2 if style == drawing.SOLID else 1.7


class LossPlot(Plot):
    """The curves are painted once. A veil fades what lies after the cursor, and a click jumps there."""

    def __init__(self, document: Document) -> None:
        super().__init__(_("Loss plot"))
        self.document = document
        self.series: list[Series] = []
        self.swings = Swings(document.jobs, self)
        self._quantity, self._logarithmic = "loss", False
        self._unit = 1  # steps in one unit of the axis
        self._floor = self._reach = 0.0
        self._gathered: object = None
        self._now: dict[str, float] = {}  # at the cursor, which may lie between the points
        self._extremes: list[float] = []
        self._labels: list[str] = []
        self._label_room = 0.0
        self._what = ""
        self._pointed: float | None = None  # a step
        self.up.setWidth(theme.px(54))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self._curves = self.add_layer(self._draw_curves, cached=True)
        self._cursor = self.add_layer(self._draw_cursor)
        self.swings.found.connect(self._show_swing)
        self.box.sigResized.connect(self._refit)

    def show_history(self, quantity: str, *, logarithmic: bool) -> None:
        self._quantity, self._logarithmic = quantity, logarithmic and quantity == "loss"
        self._now = {
            part: score.loss if quantity == "loss" else score.merit
            for part, score in self.document.part_scores.items()
            if quantity == "loss" or (quantity != "updates" and score.has_merit)
        }
        named = self._what, [series.name for series in self.series]
        if self._gather():
            if named != (self._what, [series.name for series in self.series]):
                self._name_things()
            self._curves.redraw()
        self._set_axes()
        self._cursor.redraw()

    def _show_swing(self) -> None:
        if self.isVisible():
            self.show_history(self._quantity, logarithmic=self._logarithmic)

    def _refit(self) -> None:
        self._name_things()
        self._set_axes()

    def _gather(self) -> bool:
        """Says whether the series are new. Most steps add no point to them."""
        document, quantity, live = self.document, self._quantity, self.document.run
        others = {each.run: each for each in document.overlays if each.run and quantity != "updates"}
        curves = {run: run.curves() for run in (live, *others) if len(run.learner.problem.train)}
        self.swings.follow({run: each.steps for run, each in curves.items()})
        swings = self.swings.known
        gathered = (
            [(run, len(each.steps), id(swings.get(run))) for run, each in curves.items()],
            [overlay.name for overlay in others.values()],
            (quantity, self._logarithmic, document.covers_test, document.running_loss),
        )
        if gathered == self._gathered:
            return False
        self._gathered, self.series = gathered, []
        if live in curves:
            self.series = live_series(
                document, curves[live], swings.get(live), quantity, among_others=bool(others)
            )
            for run, overlay in others.items():
                if run in curves and (
                    quantity == "loss" or type(run.learner.task) is type(live.learner.task)
                ):
                    self.series += pinned_series(
                        document, overlay, run, curves[run], swings.get(run), quantity
                    )
        bands = [edge for each in self.series if each.band for edge in (each.band.low, each.band.high)]
        values = np.concatenate([[], *(each.values for each in self.series), *bands])
        values = values[np.isfinite(values)]
        kinds = values, values[values > 0]  # the least above 0 is for the logarithmic scale
        self._extremes = [float(end) for some in kinds if len(some) for end in (some.min(), some.max())]
        if quantity == "loss":
            names = {run.learner.loss_name for run in (live, *others)}
            self._what = _(names.pop()) if len(names) == 1 else _("loss")
        else:
            self._what = _("updates") if quantity == "updates" else _(live.learner.task.merit_title)
        return True

    def _name_things(self) -> None:
        """Short names, where the long ones have no room."""
        room = LABELS_SHARE * self.frame.width
        fits = all(room_for(each.name) <= room for each in self.series) and self._quantity != "updates"
        self._labels = [each.name if fits else each.short_name for each in self.series]
        self._label_room = min(max(map(room_for, self._labels), default=0), self.frame.width / 2)
        needed = QFontMetricsF(theme.font(12)).horizontalAdvance(self._what)
        is_long = needed > self.frame.height + theme.px(OVERHANG)
        self.up.set_title(_("loss") if is_long and self._quantity == "loss" else self._what)
        self.up.resizeEvent()  # an axis of fixed width does not centre a new title by itself

    def _set_axes(self) -> None:
        """Both move in round jumps, so that the scale seldom changes."""
        run = self.document.run
        learner, per_epoch = run.learner, run.learner.steps_per_epoch
        frontier = max([run.frontier, *(series.steps[-1] for series in self.series if len(series.steps))])
        unit = per_epoch if frontier > 2 * per_epoch or self._quantity == "updates" else 1
        if unit != self._unit:
            self._unit = unit
            self._curves.redraw()
        reach = max(frontier, FEWEST_STEPS if unit == 1 else 3 * unit) / unit
        stride = round_up(reach) / 5
        self._reach = min(math.ceil(reach / stride - 1e-9) * stride, max(max(run.end, frontier) / unit, 1))
        self._floor, high = self._heights()
        pad, width = 0.06 * (high - self._floor), self.frame.width
        right = self._reach * 1.02 * width / max(width - self._label_room, width / 2)
        self.across.set_scale(least_spacing=1)
        self.up.set_scale(powers_of_ten=self._logarithmic, least_spacing=float(self._quantity == "updates"))
        self.show_range(-0.015 * self._reach, right, self._floor - pad, high + pad)
        self.legend.show_keys(self._keys(), _(learner.epoch_name if unit == per_epoch else learner.step_name))

    def _heights(self) -> tuple[float, float]:
        values = [value for value in (*self._extremes, *self._now.values()) if math.isfinite(value)] or [0.0]
        if self._logarithmic:
            return powers(values)
        values += [0.0] * (self._quantity == "updates")
        low, high = heights(values, is_merit=self._quantity == "accuracy")
        stride = round_up(high - low) / 10
        return math.floor(low / stride + 1e-9) * stride, math.ceil(high / stride - 1e-9) * stride

    def _keys(self) -> list[Key]:
        """For what a curve's own label cannot say."""
        keys: list[Key] = []
        least = 0 if self._logarithmic else HIDDEN_BAND * (self.frame.top - self.frame.bottom)
        banded = [
            (each.stroke.colour, band.is_exact)
            for each in self.series
            if (band := each.band) and (band.high - band.low).max() > least
        ]
        if banded:
            is_exact = all(exact for _colour, exact in banded)
            text = _("range over every step") if is_exact else _("range over some steps")
            keys.append((Stroke(banded[0][0], shape="square"), text))
        if self._now and self.document.run.is_sampled:
            text = _("sample of {count:,}").format(count=self.document.run.learner.problem.train.sample_rows)
            keys.append((self.series[0].stroke, text))
        return keys

    def _pixels(self, frame: Frame, steps: Floats, values: Floats) -> Floats:
        heights = np.log10(np.maximum(values, 10.0**self._floor)) if self._logarithmic else values
        return frame.pixels(np.column_stack([steps / self._unit, heights]))

    def _point(self, frame: Frame, step: float, value: float) -> QPointF:
        """One that is off the scale waits at its edge."""
        height = math.log10(max(value, 10.0**self._floor)) if self._logarithmic else value
        return frame.point(step / self._unit, min(max(height, frame.bottom), frame.top))

    def _draw_curves(self, painter: QPainter, frame: Frame) -> None:
        self.draw_grid(painter, frame)
        for series in self.series:
            if series.band:
                self._draw_band(painter, frame, series.band, series.stroke.colour)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for series in reversed(self.series):
            (self._draw_bars if self._quantity == "updates" else self._draw_curve)(painter, frame, series)

    def _draw_band(self, painter: QPainter, frame: Frame, band: Band, colour: str) -> None:
        """In whole pixels, so that neighbours neither overlap nor leave a seam."""
        corners = np.hstack(
            [self._pixels(frame, band.starts, band.high), self._pixels(frame, band.ends, band.low)]
        )
        for left, top, right, bottom in np.rint(corners).tolist():
            painter.fillRect(QRectF(left, top, right - left, bottom - top), theme.colour(colour, 0.22))

    def _draw_curve(self, painter: QPainter, frame: Frame, series: Series) -> None:
        pixels = self._pixels(frame, series.steps, series.values)
        colour, style = series.stroke.colour, series.stroke.style
        is_jagged = np.abs(np.diff(pixels[:, 1])).sum() > JAGGED * frame.height  # thick, it would be a blot
        width = 1 if is_jagged else _width_of(style)
        drawing.curve(painter, pixels, drawing.pen(colour, width, style))
        if series.mark is not None:
            across = np.arange(pixels[-1, 0], pixels[0, 0], -theme.px(MARKS_APART))
            mark = Mark(series.mark, 2.8 * theme.zoom, hollow=style != drawing.SOLID)
            for x, y in zip(across.tolist(), np.interp(across, *pixels.T).tolist(), strict=True):
                draw_mark(painter, QPointF(x, y), mark)

    def _draw_bars(self, painter: QPainter, frame: Frame, series: Series) -> None:
        width, base = max(0.8 / frame.units_per_pixel[0], 1.0), frame.point(0, 0).y()
        fill = theme.colour(series.stroke.colour, 0.8)
        for middle, top in self._pixels(frame, series.steps - self._unit / 2, series.values).tolist():
            painter.fillRect(QRectF(middle - width / 2, top - 1, width, base - top + 1), fill)
        if not len(series.steps):
            note = _("Counted at the end of each epoch.")
            drawing.tag(painter, frame.rect.center(), note, theme.colours.muted, frame.rect)

    def _draw_cursor(self, painter: QPainter, frame: Frame) -> None:
        step, colours = self.document.moment.step, theme.colours
        if self.marks_cursor:
            cursor = frame.point(step / self._unit, 0).x()
            if any(len(series.steps) and series.steps[-1] > step for series in self.series):
                veiled = QRectF(cursor, 0, frame.width - cursor, frame.height)
                painter.fillRect(veiled.toAlignedRect(), theme.colour(colours.card, 0.55))
            for at, style in ((step, drawing.SOLID), (self._pointed, drawing.DASHED)):
                if at is not None:
                    x = frame.point(at / self._unit, 0).x()
                    painter.setPen(drawing.pen(colours.faint, 1, style))
                    painter.drawLine(QPointF(x, 0), QPointF(x, frame.height))
        named = [
            pair for pair in zip(self.series, self._labels, strict=True) if pair[1] and len(pair[0].steps)
        ]
        named.sort(key=lambda pair: pair[0].stroke.style != drawing.SOLID)  # every run before any second part
        labels = [
            EndLabel(text, each.stroke.colour, self._draw_end(painter, frame, each)) for each, text in named
        ]
        draw_end_labels(painter, frame.rect, labels)

    def _draw_end(self, painter: QPainter, frame: Frame, series: Series) -> QPointF:
        """The value at the cursor, joined to the curve if it lies beyond it. Gives the last point of all."""
        step, end = self.document.moment.step, self._point(frame, series.steps[-1], series.values[-1])
        if series.part in self._now:
            now = self._point(frame, step, self._now[series.part])
            colour, style = series.stroke.colour, series.stroke.style
            if step > series.steps[-1]:
                painter.setPen(drawing.pen(colour, _width_of(style), style))
                painter.drawLine(end, now)
                end = now
            if self.marks_cursor:
                drawing.dot(painter, now, colour)
        return end

    # The pointer

    def nearest_step(self, across: float) -> float:
        """Of those at which a value is known."""
        steps = np.concatenate(
            [[self.document.moment.step][: len(self._now)], *(each.steps for each in self.series)]
        )
        return float(steps[np.abs(steps - across * self._unit).argmin()]) if len(steps) else 0.0

    def readout(self, step: float) -> list[str]:
        epochs = number(step / self.document.run.learner.steps_per_epoch)
        lines = [_("step {count:,}").format(count=round(step))]
        if self.document.run.learner.steps_per_epoch > 1:
            lines[0] += " · " + _("{count} epochs").format(count=epochs)
        for series in self.series:
            if step == self.document.moment.step and series.part in self._now:
                lines.append(f"{series.name}: {number(self._now[series.part])}")
            elif len(series.steps) and series.steps[0] <= step <= series.steps[-1]:
                about = "" if step in series.steps else "≈ "
                lines.append(f"{series.name}: {about}{number(np.interp(step, series.steps, series.values))}")
            if band := series.band:
                text = _("steps {first:,} to {last:,}: {low} to {high}")
                for k in np.flatnonzero((band.starts < step) & (step <= band.ends)):
                    first, last, low, high = band.starts[k], band.ends[k], band.low[k], band.high[k]
                    said = text.format(
                        first=round(first), last=round(last), low=number(low), high=number(high)
                    )
                    lines.append(f"    {said}")
        return lines

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = self.pixel_of(event)
        across = min(self.frame.places(pixel)[0], self._reach)
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._point_at(None)
            self.document.go_to(round(across * self._unit))
        elif self.series and self.frame.holds(pixel):
            self._point_at(step := self.nearest_step(across))
            text = html.escape("\n".join(self.readout(step)))
            QToolTip.showText(
                event.globalPosition().toPoint(), f"<p style='white-space:pre'>{text}</p>", self
            )
        else:
            self._point_at(None)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def _point_at(self, step: float | None) -> None:
        if step != self._pointed:
            self._pointed = step
            self._cursor.redraw()
            if step is None:
                QToolTip.hideText()
