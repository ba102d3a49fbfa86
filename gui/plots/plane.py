"""The data plane's picture: points, the model among them, and the sample in hand."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import QEasingCurve, QElapsedTimer, QLineF, QPointF, QVariantAnimation
from PySide6.QtGui import QPainter

from engine.arrays import Floats, Indices
from engine.data.problem import Part
from engine.i18n import _
from engine.models.learner import Model, Step
from engine.notation import class_title, digits_to_tell_apart, number
from engine.projection import Projection
from engine.run import Moment
from gui import theme
from gui.document import Document
from gui.plots import boundary, drawing
from gui.plots.legend import Key, Stroke
from gui.plots.markers import WRONG, Mark, draw_marks, radius_for
from gui.plots.plot import Frame, Plot

GLIDE_MILLISECONDS = 170  # steps that come faster than this do not glide
MOST_RINGS = 200
EMPTY_RANGE = (-0.5, 5.5, -0.5, 5.5)


class Scatter:
    """The training set and then the test set, as they lie on the plane."""

    def __init__(self, projection: Projection, parts: tuple[Part, Part]) -> None:
        self.parts = parts
        self.places = np.vstack([projection.places(part) for part in parts])

    @cached_property
    def rows(self) -> Indices:
        return np.concatenate([part.rows for part in self.parts])

    def wrong(self, model: Model) -> Floats:
        mistaken = [model.respond_to(part).predicted != part.y for part in self.parts]
        return self.places[np.flatnonzero(np.concatenate(mistaken))]


class Plane(Plot):
    def __init__(self, document: Document, projection: Projection) -> None:
        super().__init__(_("Data plane"))
        self.document, self.projection = document, projection
        self.moment = document.moment
        self.scatter = self._judged = Scatter(projection, self._parts(whole=False))
        self.pointer: Floats | None = None  # in pixels
        self.pointer_radius = 0.0  # of the brush or the eraser
        self._model = self.moment.model  # lags behind the moment's while it glides
        self._wrong = np.empty((0, 2))
        self._before: Model | None = None
        self._since_last_step = QElapsedTimer()
        self._since_last_step.start()
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=GLIDE_MILLISECONDS)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(self._glide_to)
        self._backdrop = self.add_layer(self._draw_model)
        self._points = self.add_layer(self._draw_points, cached=True)
        self.overlay = self.add_layer(self._draw_overlay)

    def show_moment(self, projection: Projection) -> None:
        moment, previous = self.document.moment, self.moment
        turned, self.projection, self.moment = projection is not self.projection, projection, moment
        projection.follow(moment.model)
        parts = self._parts(whole=self.document.settled)
        if turned or projection.moves_with_model:
            self.scatter = Scatter(
                projection, parts if projection.moves_with_model else self._parts(whole=True)
            )
            self._points.redraw()
        if turned or projection.moves_with_model or parts != self._judged.parts:
            self._judged = self.scatter if parts == self.scatter.parts else Scatter(projection, parts)
        self._wrong = self._judged.wrong(moment.model)
        if moment is not previous or turned:
            self._glide.stop()
            self._model = moment.model
            self._before = self._moved_from()
            unhurried = self._since_last_step.restart() > GLIDE_MILLISECONDS
            if unhurried and not turned and moment.step == previous.step + 1 and self._before:
                self._glide.start()
                self._glide_to(0.15)
        self.set_titles(*projection.titles)
        self.legend.show_keys(self._keys())
        self._backdrop.redraw()

    def _parts(self, *, whole: bool) -> tuple[Part, Part]:
        train, test = self.projection.problem.train, self.projection.problem.test
        return (train, test) if whole else (train.sample, test.sample)

    def _moved_from(self) -> Model | None:
        """The model before this step, if the step changed it and this plane can show both."""
        last = self.moment.last
        if last is None or self.projection.moves_with_model:
            return None
        return None if np.array_equal(last.before.parameters, last.after.parameters) else last.before

    def _glide_to(self, share: float) -> None:
        if before := self._before:
            self._model = (
                before.blended(self.moment.model, max(share, 0.15)) if share < 1 else self.moment.model
            )
            self._backdrop.redraw()

    @property
    def radius(self) -> float:
        problem = self.projection.problem
        return radius_for(len(problem.train) + len(problem.test))

    def fit(self) -> None:
        """Axes of like size share one unit, so that right angles look right."""
        places = self.scatter.places
        low, high = (
            (places.min(axis=0), places.max(axis=0)) if len(places) else np.reshape(EMPTY_RANGE, (2, 2)).T
        )
        if self.projection.moves_with_model:  # leave room for wherever the points go next
            high = np.full(2, np.hypot(*np.maximum(-low, high)) * 0.85)
            low = -high
        if self.projection.up_is_output:
            low[1], high[1] = self.moment.model.learner.targets[[0, -1]] + (-0.1, 0.1)
        spans = high - low
        spans = np.where(spans > 0, spans, spans.max() or np.abs(high).max() or 1.0)
        centre, half = (low + high) / 2, spans * (0.5 + 0.3 / max(len(places), 1) ** 0.3 * bool(len(places)))
        self.box.setAspectLocked(bool(not self.projection.up_is_output and spans.max() < 4 * spans.min()))
        self.box.setRange(
            xRange=centre[0] + half[0] * np.array([-1, 1]),
            yRange=centre[1] + half[1] * np.array([-1, 1]),
            padding=0,
        )

    def _keys(self) -> list[Key]:
        colours, problem, size = theme.colours, self.projection.problem, 4.6 * theme.zoom
        keys: list[Key] = [
            (Mark(place, size), class_title(name)) for place, name in enumerate(problem.classes)
        ]
        if len(problem.test):
            keys.append((Mark(0, size, hollow=True), _("test")))
        keys += [
            (Mark(WRONG, 1.4 * size), _("wrong")),
            (Stroke(colours.sample, shape="ring"), _("this sample")),
            (Stroke(colours.sample, drawing.DOTTED, "ring"), _("next")),
            (Stroke(colours.ink), _("boundary")),
        ]
        if self.projection.up_is_output:
            keys.append((Stroke(colours.weight), _("output")))
        if not self.projection.moves_with_model:
            keys.append((Stroke(colours.muted, drawing.DASHED), _("before")))
        return keys

    def _draw_model(self, painter: QPainter, frame: Frame) -> None:
        colours, projection, model = theme.colours, self.projection, self._model
        if not len(projection.problem.train):
            return
        boundary.draw_shading(painter, frame, projection, model)
        if projection.up_is_output:
            if before := self._before:
                boundary.draw_output_curve(
                    painter, frame, projection, before, drawing.pen(colours.muted, 1.5, drawing.DASHED)
                )
            boundary.draw_output_curve(painter, frame, projection, model, drawing.pen(colours.weight, 2.6))

    def _draw_points(self, painter: QPainter, frame: Frame) -> None:
        self.draw_grid(painter, frame)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        train, test = self.scatter.parts
        classes = len(self.projection.problem.classes)
        marks = [Mark(place, self.radius, hollow) for hollow in (False, True) for place in range(classes)]
        draw_marks(
            painter,
            frame.rect,
            frame.pixels(self.scatter.places),
            np.append(train.y, test.y + classes),
            marks,
        )

    def _draw_overlay(self, painter: QPainter, frame: Frame) -> None:
        colours = theme.colours
        if not len(self.scatter.places):
            hint = _("Click to add a point.\nThe right button adds one of the other class.")
            drawing.tag(painter, frame.rect.center(), hint, colours.muted, frame.rect, font=theme.font(14))
        else:
            crosses = np.zeros(len(self._wrong), np.int64)
            draw_marks(painter, frame.rect, frame.pixels(self._wrong), crosses, [Mark(WRONG, self.radius)])
            self._draw_boundaries(painter, frame)
            self._draw_rings(painter, frame, self.moment)
        if self.pointer is not None:
            self._draw_pointer(painter, frame, self.pointer)

    def _draw_boundaries(self, painter: QPainter, frame: Frame) -> None:
        colours, projection = theme.colours, self.projection
        if before := self._before:
            pen = drawing.pen(colours.muted, 1.6, drawing.DASHED)
            if segment := boundary.draw_boundary(painter, frame, projection, before, pen):
                spot = self._clearest_end(frame, segment)
                drawing.tag(painter, spot, _("before"), colours.muted, frame.rect, font=theme.font(11.5))
        pen = drawing.pen(colours.ink, 1.4 if projection.up_is_output else 2.4)
        segment = boundary.draw_boundary(painter, frame, projection, self._model, pen)
        line = projection.line(self._model)
        if line and segment and not projection.up_is_output:
            boundary.draw_weight_arrow(painter, frame, line.weights, segment)
        elif line and line.weights.any() and not segment:
            note = _("The boundary is out of view.")
            drawing.tag(painter, QPointF(frame.width / 2, frame.height), note, colours.muted, frame.rect)

    def _clearest_end(self, frame: Frame, segment: QLineF) -> QPointF:
        """The end of the old line that lies further from the new one."""
        ends = segment.pointAt(0.06), segment.pointAt(0.94)
        line = self.projection.line(self.moment.model)
        if line is None:
            return ends[0]
        return max(
            ends,
            key=lambda end: abs(line.weights @ frame.places((end.x(), end.y())) + line.bias - line.threshold),
        )

    def _draw_rings(self, painter: QPainter, frame: Frame, moment: Moment) -> None:
        colours, radius = theme.colours, 1.35 * self.radius + theme.px(5)
        rings = [
            (
                self._places_of(moment.upcoming if moment.last else None),
                drawing.pen(colours.sample, 1.6, drawing.DOTTED),
            ),
            (self._places_of(moment.shown), drawing.pen(colours.sample, 2.6)),
        ]
        if selection := self.document.selection:
            chosen = np.isin(self.scatter.rows, list(selection))
            rings.append((self.scatter.places[chosen][:MOST_RINGS], drawing.pen(colours.ink, 1.4)))
        for places, pen in rings:
            for pixel in frame.pixels(places).tolist():
                drawing.ring(painter, QPointF(*pixel), radius, pen)

    def _places_of(self, step: Step | None) -> Floats:
        """A batch of everything is shown by its first sample, whose arithmetic is on screen."""
        train = self.projection.problem.train
        if step is None:
            return np.empty((0, 2))
        rows = step.rows[: 1 if len(step.rows) > min(MOST_RINGS, len(train) - 1) else None]
        return self.projection.places(Part(train.X[rows], train.y[rows], train.rows[rows]))

    def _draw_pointer(self, painter: QPainter, frame: Frame, pixel: Floats) -> None:
        if self.pointer_radius:
            drawing.ring(
                painter, QPointF(*pixel.tolist()), self.pointer_radius, drawing.pen(theme.colours.muted, 1)
            )
        if len(self.projection.problem.train):
            drawing.tag(
                painter, QPointF(0, 0), self.readout(pixel), theme.colours.ink, frame.rect, backing=0.92
            )

    def readout(self, pixel: Floats) -> str:
        place = self.placed(pixel)
        model = self.moment.model
        response = self.projection.respond(model, place[None])
        z = float(response.z[0])
        coordinates = ", ".join(map(number, place[: 1 if self.projection.up_is_output else 2]))
        digits = digits_to_tell_apart(z, model.line.threshold, most=6) if model.line else 0
        predicted = class_title(self.projection.problem.classes[response.predicted[0]])
        output = number(response.output[0], digits)
        return f"({coordinates})    z = {number(z, digits)}    a = {output}  →  {predicted}"

    def placed(self, pixel: Floats) -> Floats:
        """The place at a pixel, with no more digits than a pixel can tell."""
        decimals = -np.floor(np.log10(np.abs(self.frame.units_per_pixel) * 4)).astype(int)
        return np.array(
            [
                round(value, int(digits)) + 0.0
                for value, digits in zip(self.frame.places(pixel).tolist(), decimals, strict=True)
            ]
        )
