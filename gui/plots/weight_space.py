"""Contours of the loss over two parameters, with the path of training across them."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPen, QWheelEvent

from neuronscope.engine.analysis.landscape import Landscape
from neuronscope.engine.arrays import Floats
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import number
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.draggable import DraggablePlot
from neuronscope.gui.plots.plot import Frame
from neuronscope.gui.widgets import theme

LONGEST_ARROW, SHORTEST_ARROW = 78, 20
LOOSE_POINTS = 32  # the path's end is painted on every frame, and the rest once in this many points


class Journey(NamedTuple):
    """All in the plot's two parameters."""

    path: Floats
    before: Floats
    now: Floats
    downhill: tuple[Floats, Floats]  # against the gradient of this step's sample, and of the whole set


class WeightSpace(DraggablePlot):
    zoomed = Signal()

    def __init__(self) -> None:
        super().__init__(_("Weight space"), Qt.CursorShape.CrossCursor)
        self.up.setWidth(theme.px(54))
        self.landscape: Landscape | None = None
        self.journey: Journey | None = None
        self.minimum: Floats | None = None
        self._firm = np.empty((0, 2))
        self._ground = self.add_layer(self._draw_ground, cached=True)
        self._path = self.add_layer(self._draw_path, cached=True)
        self._marks = self.add_layer(self._draw_marks)

    def show_landscape(self, landscape: Landscape | None) -> None:
        if landscape is not self.landscape:
            self.landscape = landscape
            self._ground.redraw()
            self._path.redraw()

    def show_journey(self, journey: Journey, minimum: Floats | None) -> None:
        if (minimum is None) != (self.minimum is None):
            self._path.redraw()  # its labels keep clear of the ring
        self.journey, self.minimum = journey, minimum
        firm = journey.path[: (len(journey.path) - 1) // LOOSE_POINTS * LOOSE_POINTS + 1]
        if not np.array_equal(firm, self._firm):
            self._firm = firm
            self._path.redraw()
        self._marks.redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        frame, factor = self.frame, 0.999 ** event.angleDelta().y()
        centre = np.repeat(frame.places(self.pixel_of(event)), 2)
        limits = centre + (np.array(frame.limits) - centre) * factor
        if 1e-9 * np.abs(limits).max() < min(np.diff(limits)[::2]) and np.abs(limits).max() < 1e100:
            self.show_range(*limits.tolist())
            self.zoomed.emit()

    def _draw_ground(self, painter: QPainter, frame: Frame) -> None:
        land, colours = self.landscape, theme.colours
        if land is None:
            return
        left, right, bottom, top = land.cut.limits
        whole = QRectF(frame.point(left, top), frame.point(right, bottom))
        side = len(land.heights)
        image = QImage(side, side, QImage.Format.Format_RGBA8888)
        tints = np.frombuffer(image.bits(), np.uint8).reshape(side, side, 4)
        tints[..., :3] = np.array(theme.colour(colours.loss).getRgb())[:3]
        tints[..., 3] = 6 + 96 * land.heights[::-1] ** 1.5
        painter.setClipRect(frame.rect)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(whole, image, QRectF(0.5, 0.5, side - 1, side - 1))
        is_bold = _is_seen_from_afar(painter)
        contour = QPen(drawing.pen(colours.loss, 1 / theme.zoom, opacity=0.6))
        if is_bold:  # opaque, so that the pieces' round ends do not show
            contour = QPen(theme.mixed(colours.loss, colours.card, 0.25), 1.3 * theme.zoom)
            contour.setCapStyle(Qt.PenCapStyle.RoundCap)
        painter.setPen(contour)
        ends = frame.pixels(land.contours.reshape(-1, 2)).reshape(-1, 4)
        painter.drawLines([QLineF(*line) for line in ends.tolist()])

    def _draw_labels(self, painter: QPainter, frame: Frame, land: Landscape) -> None:
        """Of the contours, where the path leaves them room."""
        font = theme.font(12, bold=True) if _is_seen_from_afar(painter) else theme.font(10.5)
        path = frame.pixels(self.journey.path if self.journey else self._firm)
        trodden = np.linspace(path[:-1], path[1:], 12 if len(path) < 500 else 2).reshape(-1, 2)
        reach = theme.px(24), theme.px(12)
        taken = [frame.point(*place) for _level, place in land.labels[:1]]  # the path ends there
        taken += [] if self.minimum is None else [frame.point(*self.minimum)]
        for level, place in land.labels[:0:-1]:  # the lowest has no room for one
            at = frame.point(*place)
            is_clear = all((at - other).manhattanLength() > theme.px(56) for other in taken)
            is_trodden = (np.abs(trodden - (at.x(), at.y())) < reach).all(axis=1).any()
            if is_clear and not is_trodden and frame.rect.contains(at):
                taken.append(at)
                text = number(float(f"{level:.3g}"))
                drawing.tag(painter, at, text, theme.colours.loss, frame.rect, font=font, backing=0.8)

    def _draw_path(self, painter: QPainter, frame: Frame) -> None:
        painter.setClipRect(frame.rect)
        if self.landscape:
            self._draw_labels(painter, frame, self.landscape)
        _draw_line(painter, frame.pixels(self._firm), is_cached=True)
        if len(self._firm):
            drawing.ring(
                painter, frame.point(*self._firm[0]), theme.px(4), drawing.pen(theme.colours.weight, 1.6)
            )

    def _draw_marks(self, painter: QPainter, frame: Frame) -> None:
        journey, colours = self.journey, theme.colours
        if journey is None:
            return
        painter.setClipRect(frame.rect)
        loose = np.vstack([journey.path[len(self._firm) - 1 :], journey.before, journey.now])
        _draw_line(painter, frame.pixels(loose))
        if self.minimum is not None:
            drawing.ring(painter, frame.point(*self.minimum), 5.2 * theme.zoom, drawing.pen(colours.error, 2))
        if not self.marks_cursor:
            return
        # One scale for both arrows, except that a short one is kept long enough to see.
        arrows = [way / frame.units_per_pixel for way in journey.downhill]
        lengths = [float(np.hypot(*arrow)) for arrow in arrows]
        tail, longest = frame.point(*journey.before), min(theme.zoom * LONGEST_ARROW, frame.height / 3)
        for arrow, length, colour in zip(arrows, lengths, (colours.sample, colours.ink), strict=True):
            if length > 1e-9 * max(lengths):
                drawn = max(longest * length / max(lengths), theme.zoom * SHORTEST_ARROW)
                drawing.arrow(painter, tail, tail + QPointF(*(arrow / length * drawn).tolist()), colour, 1.8)
        drawing.dot(painter, frame.point(*journey.now), colours.weight, 5.5)


def _is_seen_from_afar(painter: QPainter) -> bool:
    """While presenting, or enlarged for a slide."""
    return theme.stroke > 1 or painter.transform().m11() > 1


def _draw_line(painter: QPainter, pixels: Floats, *, is_cached: bool = False) -> None:
    moved = np.diff(np.rint(pixels), axis=0, prepend=np.inf).any(axis=1)
    width, opacity = (1.5, 1.0) if _is_seen_from_afar(painter) else (1.2, 0.8)
    stroke = drawing.pen(theme.colours.weight, width, opacity=opacity)
    drawing.curve(painter, pixels[moved], stroke, is_cached=is_cached)
