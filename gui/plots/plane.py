"""The data plane's picture: points, the model among them, and the sample in hand."""

import math
import re

import numpy as np
from PySide6.QtCore import (
    QEasingCurve,
    QElapsedTimer,
    QLineF,
    QPointF,
    QRectF,
    QSizeF,
    QTimer,
    QVariantAnimation,
    Signal,
)
from PySide6.QtGui import QFontMetricsF, QPainter

from neuronscope.engine.analysis.projection import Projection, can_share_plane
from neuronscope.engine.analysis.scatter import Scatter
from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.data.problem import PART_TITLES, Part
from neuronscope.engine.i18n import _
from neuronscope.engine.looks import FEW_CLASSES, MOST_BADGES, MOST_RINGS
from neuronscope.engine.models.learner import Model, Step
from neuronscope.engine.notation import class_title, column_title, number
from neuronscope.gui.plots import drawing, residuals, shades
from neuronscope.gui.plots.boundary import Picture, draw_weight_arrow, weight_arrow
from neuronscope.gui.plots.legend import Key, Stroke
from neuronscope.gui.plots.markers import (
    CROWD,
    IN_MARGIN,
    SELECTED,
    WRONG,
    Mark,
    draw_badges,
    draw_marks,
    radius_for,
)
from neuronscope.gui.plots.overlay_looks import look, overlay_pen
from neuronscope.gui.plots.plot import Frame, Plot
from neuronscope.gui.state.document import Document
from neuronscope.gui.state.overlay import Overlay
from neuronscope.gui.widgets import theme

GLIDE_MILLISECONDS = 170  # steps that come faster than this do not glide
GLIDE_BEGINS = 0.15  # the first frame already moves
REFINE_MILLISECONDS = 250
ROOMY_SIDE, LEAST_SHRINKING = 330, 0.65  # in a smaller plane the marks shrink, lest they run together


class Plane(Plot):
    faithfulness_changed = Signal()

    def __init__(self, document: Document, projection: Projection) -> None:
        super().__init__(_("Data plane"))
        self.document, self.projection = document, projection
        self.moment = document.moment
        projection.follow(self.moment.model)
        self.scatter = self._judged = Scatter(projection, self._parts(whole=False))
        self.wrong = self._in_margin = np.empty((0, 2))
        self.shows_squares = self._is_thinned = False
        self.is_faithful = True  # else the shading would contradict the points, and is left out
        self._model = self.moment.model  # lags behind the moment's while it glides
        self._before = projection.moved_from(self.moment.last)
        self._overlays: list[Overlay] = []
        self._pictures: dict[Model, Picture] = {}
        self._since_last_step = QElapsedTimer()
        self._since_last_step.start()
        self._glide = QVariantAnimation(
            self, startValue=GLIDE_BEGINS, endValue=1.0, duration=GLIDE_MILLISECONDS
        )
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(self._glide_to)
        self._refine = QTimer(self, singleShot=True, interval=REFINE_MILLISECONDS)
        self._refine.timeout.connect(self.finish_drawing)
        self.add_layer(self._draw_shading)
        self._points = self.add_layer(self._draw_points, cached=True)
        self.overlay = self.add_layer(self._draw_overlay)

    def show_moment(self, projection: Projection) -> None:
        moment, previous = self.document.moment, self.moment
        turned, self.projection, self.moment = projection is not self.projection, projection, moment
        projection.follow(moment.model)
        self._place_points(moved=turned or projection.moves_with_model)
        if moment is not previous or turned:
            self._glide.stop()
            self._pictures.clear()
            self._model, self._before = moment.model, projection.moved_from(moment.last)
            unhurried = self._since_last_step.restart() > GLIDE_MILLISECONDS
            if unhurried or turned:
                self.is_faithful = projection.is_faithful(moment.model)
            elif len(projection.problem.features) > 2:  # judged when it rests, lest the shading flicker
                self._refine.start()
            if unhurried and not turned and moment.step == previous.step + 1 and self._before:
                self._glide.start()
                self._glide_to(GLIDE_BEGINS)
        self._overlays = [
            overlay
            for overlay in self.document.overlays
            if projection.columns and can_share_plane(overlay.model.learner.problem, projection.problem)
        ]
        self.set_titles(*projection.titles)
        self.legend.show_keys(self._keys())
        self.overlay.redraw()

    def _place_points(self, *, moved: bool) -> None:
        """Points that stand still are all drawn, once; what moves is sampled until it settles."""
        projection, parts = self.projection, self._parts(whole=self.document.settled)
        if moved:
            self.scatter = Scatter(
                projection, parts if projection.moves_with_model else self._parts(whole=True)
            )
            self._points.redraw()
        if moved or parts != self._judged.parts:
            self._judged = self.scatter if parts == self.scatter.parts else Scatter(projection, parts)
        self.wrong, self._in_margin = self._judged.judged(
            self.moment.model, covers_test=self.document.covers_test
        )

    def _parts(self, *, whole: bool) -> tuple[Part, ...]:
        projection = self.projection
        parts = [getattr(projection.problem, name) for name in PART_TITLES]
        if projection.shows_residuals and projection.moves_with_model and self.document.covers_test:
            parts[-1] = parts[-1].take(np.arange(0))  # their heights would give the test score away
        return tuple(part if whole else part.sample for part in parts)

    def _glide_to(self, share: float) -> None:
        if self._before:
            self._pictures.pop(self._model, None)
            self._model = self._before.blended(self.moment.model, share) if share < 1 else self.moment.model
            self.overlay.redraw()

    def finish_drawing(self) -> None:
        """End any glide, and redraw curved boundaries on a fine grid."""
        self._glide.stop()
        self._model = self.moment.model
        self._pictures = {self._model: Picture(self.frame, self.projection, self._model, fine=True)}
        if self.projection.is_faithful(self._model) != self.is_faithful:
            self.is_faithful = not self.is_faithful
            self.legend.show_keys(self._keys())
            self.faithfulness_changed.emit()
        self.overlay.redraw()

    def picture(self, model: Model) -> Picture:
        picture = self._pictures.get(model)
        if picture is None or picture.frame is not self.frame:
            picture = self._pictures[model] = Picture(self.frame, self.projection, model)
            if picture.line is None and model is self._model:
                self._refine.start()
        return picture

    @property
    def radius(self) -> float:
        side = math.sqrt(self.frame.width * self.frame.height) / theme.px(ROOMY_SIDE)
        return radius_for(self._rows) * min(max(round(side, 1), LEAST_SHRINKING), 1)

    @property
    def _rows(self) -> int:
        return sum(map(len, self.projection.problem.parts.values()))

    def fit(self) -> None:
        """Axes of like size share one unit, so that right angles look right."""
        low, high = self.scatter.extent(self.moment.model)
        spans = high - low
        self.box.setAspectLocked(len(self.projection.columns) == 2 and bool(spans.max() < 4 * spans.min()))
        self.box.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0)

    @property
    def skews_angles(self) -> bool:
        return len(self.projection.columns) == 2 and not self.box.state["aspectLocked"]

    @property
    def _margin(self) -> float:
        line = self.moment.model.trained_line
        return line.margin if line else 0.0

    def _has_boundary(self, model: Model) -> bool:
        """A straight one still says how the weights lean; a curved one away from the points says nothing."""
        return self.is_faithful or self.projection.line(model) is not None

    @property
    def _line_look(self) -> tuple[float, str]:
        width, colour = self.projection.line_look
        return width, getattr(theme.colours, colour)

    def _target_keys(self, size: float) -> list[Key]:
        """The classes, or the scale of colours."""
        problem, scale = self.projection.problem, self.projection.scale
        if not problem.data.targets:
            return [(Mark(place, size), class_title(name)) for place, name in enumerate(problem.classes)]
        if not scale:
            return []
        first, last = shades.places_in_palette(scale, np.array([scale.low, scale.high])).tolist()
        ramp = Stroke(theme.colours.outline, shape="ramp", ramp=tuple(shades.palette()[first : last + 1]))
        name = column_title(problem.data.targets[self.projection.target])
        text = _("{name} from {low} to {high}")
        return [(ramp, text.format(name=name, low=number(scale.low), high=number(scale.high)))]

    def _keys(self) -> list[Key]:
        colours, projection, size = theme.colours, self.projection, 4.6 * theme.zoom
        problem, shown = projection.problem, self.moment.shown
        has_samples = self.marks_cursor and shown is not None and len(shown.samples)
        has_boundary, is_recorded = self._has_boundary(self.moment.model), self.moment.experiment.recorded
        classes, (_width, line) = self._target_keys(size), self._line_look
        has_residuals, plain = projection.shows_residuals, colours.chosen if problem.data.targets else ""
        keys: list[tuple[object, Mark | Stroke, str]] = [
            (len(problem.validation), Mark(0, size, fill=plain).for_part("validation"), _("validation")),
            (len(self.scatter.parts[-1]), Mark(0, size, fill=plain).for_part("test"), _("test")),
            (not problem.data.targets, Mark(WRONG, 1.4 * size), _("wrong")),
            (has_samples, Stroke(colours.sample, shape="ring"), _("this sample")),
            (has_samples, Stroke(colours.sample, drawing.DOTTED, "ring"), _("next")),
            (has_boundary, Stroke(line), _("yours") if is_recorded else projection.line_name),
            (has_residuals, Stroke(colours.error), _("residual")),
            (has_residuals and self.shows_squares, Stroke(colours.loss, shape="square"), _("its square")),
            (projection.up_is_output, Stroke(colours.weight), _("output")),
            (
                self.marks_cursor and has_boundary and not projection.moves_with_model,
                Stroke(colours.muted, drawing.DASHED),
                _("before"),
            ),
            (
                self.projection.working(self.moment.model),
                Stroke(colours.weight, drawing.DOTTED),
                _("outside the pocket"),
            ),
            (self._margin, Stroke(colours.weight, drawing.DOTTED), _("margin")),
            (self._margin, Stroke(colours.weight, shape="ring"), _("on or inside it")),
            *(
                (self._has_boundary(each.model), Stroke(*look(each.slot)), each.name)
                for each in self._overlays
            ),
        ]
        others = [(glyph, text) for applies, glyph, text in keys if applies]
        if is_recorded:  # these two must not be folded away
            others.sort(key=lambda key: key[1] not in (_("yours"), _("right rule")))
        return classes + others if len(classes) <= FEW_CLASSES else others + classes  # the end may be folded

    def _draw_shading(self, painter: QPainter, frame: Frame) -> None:
        if not len(self.projection.problem.train) or not self.is_faithful:
            return
        if self.projection.shows_residuals:
            self._draw_residuals(painter, frame)
            return
        picture = self.picture(self._model)
        picture.draw_shading(painter)
        if self.projection.up_is_output:
            for overlay in self._overlays:
                self.picture(overlay.model).draw_output(painter, overlay_pen(overlay.slot, 1.2))
            if self._before and self.marks_cursor:
                self.picture(self._before).draw_output(
                    painter, drawing.pen(theme.colours.muted, 1.5, drawing.DASHED)
                )
            picture.draw_output(painter, drawing.pen(theme.colours.weight, 2.6))

    def _residual_ends(self, frame: Frame, places: Floats) -> tuple[Floats, Floats]:
        """In pixels: the points, and the places on the line above or below them."""
        heights = self.projection.respond(self._model, places).output if len(places) else places[:, 1]
        return frame.pixels(places), frame.pixels(np.column_stack([places[:, 0], heights]))

    def _draw_residuals(self, painter: QPainter, frame: Frame) -> None:
        """The one of the sample in hand is lit."""
        places, shown = self._judged.places, self.moment.shown
        if self.document.covers_test:
            places = places[: len(places) - len(self._judged.parts[-1])]
        most = residuals.MOST_SQUARES if self.shows_squares else residuals.MOST_RESIDUALS
        some, self._is_thinned = residuals.in_view(frame, places, most)
        points, ends = self._residual_ends(frame, some)
        if self.shows_squares:
            residuals.draw_squares(painter, frame, points, ends)
        residuals.draw_residuals(painter, points, ends)
        if shown and len(shown.samples) == 1:
            residuals.draw_residuals(painter, *self._residual_ends(frame, self._places_of(shown)), lit=True)

    def _point_colours(self) -> tuple[list[Mark], list[Indices]]:
        """The marks that there are, and for each part, which of them each point takes."""
        projection, parts = self.projection, self.scatter.parts
        if projection.scale:
            marks = [Mark(0, self.radius, fill=fill) for fill in shades.palette()]
            scale = projection.scale
            return marks, [shades.places_in_palette(scale, part.y[:, projection.target]) for part in parts]
        if projection.shows_residuals:
            return [Mark(0, self.radius, fill=theme.colours.chosen)], [0 * part.rows for part in parts]
        marks = [Mark(place, self.radius) for place in range(len(projection.problem.classes))]
        return marks, [part.y for part in parts]

    def _draw_points(self, painter: QPainter, frame: Frame) -> None:
        self.draw_grid(painter, frame)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        filled, kinds = self._point_colours()
        marks = [mark.for_part(part) for part in PART_TITLES for mark in filled]
        draw_marks(
            painter,
            frame.rect,
            frame.pixels(self.scatter.places),
            np.concatenate([each + place * len(filled) for place, each in enumerate(kinds)]),
            marks,
        )

    def _draw_overlay(self, painter: QPainter, frame: Frame) -> None:
        if not len(self.scatter.places):
            hint = (
                _("Click to add a point.")
                if self.projection.problem.data.targets
                else _("Click to add a point.\nThe right button adds one of the other class.")
            )
            drawing.tag(
                painter, frame.rect.center(), hint, theme.colours.muted, frame.rect, font=theme.font(14)
            )
            return
        badges = [(self._in_margin, IN_MARGIN), (self.wrong, WRONG)]
        left_out = [kind for places, kind in badges if self._would_bury(places, kind, frame)]
        if self.marks_cursor and (selection := self.document.selection):
            badges.append((self._judged.places[np.isin(self._judged.rows, list(selection))], SELECTED))
        for places, kind in badges:
            if len(places) and kind not in left_out:
                draw_badges(painter, frame.rect, frame.pixels(places), Mark(kind, self.radius))
        self._draw_boundaries(painter, frame)
        if self.marks_cursor:
            self._draw_rings(painter, frame)
        if left_out or (self.projection.shows_residuals and self._is_thinned):
            note = _("Only some residuals are drawn: zoom in.")
            if WRONG in left_out:
                note = _("Too many wrong points to mark: zoom in.")
            elif left_out:
                note = _("Too many points in the margin to mark: zoom in.")
            font = theme.font(11.5)
            if QFontMetricsF(font).horizontalAdvance(note) > frame.width - theme.px(14):
                note = re.sub(r"(?<=[:.]) ", "\n", note)
            corner = self._emptiest_corner(frame, QFontMetricsF(font).size(0, note))
            drawing.tag(painter, corner, note, theme.colours.muted, frame.rect, font=font)

    def _emptiest_corner(self, frame: Frame, size: QSizeF) -> QPointF:
        places, rect = self.scatter.places, frame.rect
        pixels = frame.pixels(places[:: len(places) // CROWD + 1])
        reach = np.add(size.toTuple(), theme.px(10))
        return min(
            (rect.bottomRight(), rect.bottomLeft(), rect.topRight(), rect.topLeft()),
            key=lambda corner: np.count_nonzero((np.abs(pixels - corner.toTuple()) < reach).all(axis=1)),
        )

    def _would_bury(self, places: Floats, kind: int, frame: Frame) -> bool:
        """A sample stands for all the rows, so that marks do not come and go as the run rests."""
        most = MOST_BADGES * len(self._judged.places) / self._rows
        if kind == IN_MARGIN:  # a ring covers more than a cross
            most /= 2
        if len(places) <= most:
            return False
        across, up = places.T
        inside = (across > frame.left) & (across < frame.right) & (up > frame.bottom) & (up < frame.top)
        return bool(np.count_nonzero(inside) > most)

    def _draw_boundaries(self, painter: QPainter, frame: Frame) -> None:
        colours, picture = theme.colours, self.picture(self._model)
        for overlay in self._overlays:
            if self._has_boundary(overlay.model):
                self.picture(overlay.model).draw_boundary(painter, overlay_pen(overlay.slot, 2))
        if picture.line is None and not self.is_faithful:
            return
        arrow = weight_arrow(picture)
        if self._before and self.marks_cursor:
            before = self.picture(self._before)
            before.draw_boundary(painter, drawing.pen(colours.muted, 1.6, drawing.DASHED))
            room = frame.rect.adjusted(0, 0, 0, -theme.px(8))
            if before.segment and room.contains(spot := self._clear_spot(before.segment)):
                reach = QPointF(theme.px(18), theme.px(18))
                name_of_w = [QRectF(arrow.p2() - reach, arrow.p2() + reach)] if arrow else []
                font = theme.font(11.5)
                drawing.tag(
                    painter, spot, _("before"), colours.muted, frame.rect, font=font, clear_of=name_of_w
                )
        if working := self.projection.working(self.moment.model):
            Picture(frame, self.projection, working).draw_boundary(
                painter, drawing.pen(colours.weight, 1.6, drawing.DOTTED)
            )
        for z in (-self._margin, self._margin) if self._margin else ():
            picture.draw_level(painter, z, drawing.pen(colours.weight, 1.4, drawing.DOTTED))
        width, colour = self._line_look
        picture.draw_boundary(painter, drawing.pen(colour, width))
        if arrow:
            draw_weight_arrow(painter, frame, arrow)
        elif picture.screen_line and not picture.segment:
            is_fit = self.projection.problem.data.targets
            note = _("The line is out of view.") if is_fit else _("The boundary is out of view.")
            drawing.tag(painter, QPointF(frame.width / 2, frame.height), note, colours.muted, frame.rect)

    def _clear_spot(self, segment: QLineF) -> QPointF:
        """At the end of the old line that lies further from the new one, and clear of that."""
        ends = segment.pointAt(0.08), segment.pointAt(0.92)
        line = self.picture(self.moment.model).screen_line
        if line is None:
            return ends[0]
        foot, normal = line.at(line.offset), QPointF(*line.normal.tolist())
        gap, end = max(
            ((QPointF.dotProduct(end - foot, normal), end) for end in ends), key=lambda pair: abs(pair[0])
        )
        needed = theme.px(26) * abs(normal.x()) + theme.px(12) * abs(normal.y())
        return end + normal * math.copysign(max(needed - abs(gap), 0), gap)

    def _draw_rings(self, painter: QPainter, frame: Frame) -> None:
        moment, radius = self.moment, 1.35 * self.radius + theme.px(5)
        upcoming = moment.upcoming if moment.last else None
        for step, pen in (
            (upcoming, drawing.pen(theme.colours.sample, 1.6, drawing.DOTTED)),
            (moment.shown, drawing.pen(theme.colours.sample, 2.6)),
        ):
            for pixel in frame.pixels(self._places_of(step)).tolist() if step else ():
                if len(self.scatter.places) > MOST_RINGS:  # or it would be lost in the crowd
                    drawing.ring(
                        painter, QPointF(*pixel), radius, drawing.pen(theme.colours.card, 6, opacity=0.9)
                    )
                drawing.ring(painter, QPointF(*pixel), radius, pen)

    def _places_of(self, step: Step) -> Floats:
        train, rows = self.projection.problem.train, self.projection.in_hand(step)
        if self.scatter.parts[0] is train:
            return self.scatter.places[rows]
        return self.projection.places(Part(train.X[rows], train.y[rows], train.rows[rows]))
