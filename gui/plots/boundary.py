"""Paints a model on the plane: its shaded prediction, its boundary and its weight arrow."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QBrush, QColor, QLinearGradient, QPainter, QPen

from neuronscope.engine.analysis.projection import Projection
from neuronscope.engine.arrays import Floats
from neuronscope.engine.models.abilities import Line
from neuronscope.engine.models.learner import Model
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.plot import Frame
from neuronscope.gui.plots.regions import Regions
from neuronscope.gui.plots.shades import shade
from neuronscope.gui.widgets import theme

# Shares of the way to the frame's edge: closer near the boundary, where a steep model changes fastest.
_STEPS = np.linspace(0.04, 1, 10) ** 2
STOPS = np.concatenate([-_STEPS[::-1], _STEPS])


class ScreenLine(NamedTuple):
    """A straight boundary in pixels."""

    normal: Floats  # of length 1, towards the second class
    offset: float  # of the line from the frame's centre, along the normal
    centre: Floats
    reach: float  # from the centre to the furthest corner, along the normal

    @classmethod
    def of(cls, line: Line | None, frame: Frame) -> "ScreenLine | None":
        if line is None:
            return None
        across, down = (line.weights * frame.units_per_pixel).tolist()
        if not (steepness := math.hypot(across, down)):
            return None
        first, second = line.weights.tolist()
        z = first * (frame.left + frame.right) / 2 + second * (frame.bottom + frame.top) / 2 + line.bias
        reach = (abs(across) * frame.width + abs(down) * frame.height) / steepness / 2
        normal, centre = np.array(
            [[across / steepness, down / steepness], [frame.width / 2, frame.height / 2]]
        )
        return cls(normal, (line.threshold - z) / steepness, centre, reach)

    def at(self, distance: float) -> QPointF:
        return QPointF(*(self.centre + distance * self.normal).tolist())

    def segment(self) -> QLineF | None:
        """The part that lies in the frame."""
        if abs(self.offset) >= self.reach:
            return None
        across, down = self.normal.tolist()
        start, stop = -math.inf, math.inf
        for normal, step, half in zip((across, down), (-down, across), self.centre.tolist(), strict=True):
            if abs(step) > 1e-12:
                low, high = sorted((side - self.offset * normal) / step for side in (-half, half))
                start, stop = max(start, low), min(stop, high)
        foot, along = self.at(self.offset), QPointF(-down, across)
        return QLineF(foot + along * start, foot + along * stop)


class Picture:
    """One model in one frame. A straight boundary is drawn exactly, and any other from a grid."""

    def __init__(self, frame: Frame, projection: Projection, model: Model, *, fine: bool = False) -> None:
        self.frame, self.projection, self.model, self.fine = frame, projection, model, fine
        self.line = projection.line(model)
        self.screen_line = ScreenLine.of(self.line, frame)
        self.segment = self.screen_line.segment() if self.screen_line else None

    @cached_property
    def _regions(self) -> Regions:
        return Regions(self.frame, self.projection, self.model, fine=self.fine)

    @cached_property
    def _shading(self) -> QBrush:
        frame, line = self.frame, self.screen_line
        if line is None:
            return QBrush(self._shades_at(np.zeros((1, 2)))[0])
        reach = line.reach
        edge = min(max(line.offset, -reach), reach)
        distances = edge + STOPS * np.where(STOPS < 0, edge + reach, reach - edge)
        if (scale := self.projection.scale) and self.line:  # and where the colours stop changing evenly
            levels = (self.line._replace(threshold=z) for z in (scale.low, scale.neutral, scale.high))
            offsets = [each.offset for level in levels if (each := ScreenLine.of(level, frame))]
            distances = np.append(distances, np.clip(offsets, -reach, reach))
        gradient = QLinearGradient(line.at(-reach), line.at(reach))
        shades = self._shades_at(line.centre + distances[:, None] * line.normal)
        for distance, colour in zip(distances.tolist(), shades, strict=True):
            gradient.setColorAt(min(max((distance + reach) / (2 * reach), 0), 1), colour)
        return QBrush(gradient)

    def _shades_at(self, pixels: Floats) -> list[QColor]:
        response = self.projection.respond(self.model, self.frame.places(pixels))
        shares = self.projection.opacities(response.confidence).round(3)
        return list(map(shade, response.predicted.tolist(), shares.tolist()))

    def draw_shading(self, painter: QPainter) -> None:
        if self.line is None:
            self._regions.draw_shading(painter)
        else:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.fillRect(self.frame.rect.toAlignedRect(), self._shading)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def draw_boundary(self, painter: QPainter, pen: QPen) -> None:
        if self.line is None and self.projection.shows_residuals:
            self.draw_output(painter, pen)
        elif self.line is None:
            self._regions.draw_border(painter, pen)
        elif self.segment:
            painter.setPen(pen)
            painter.drawLine(self.segment)

    def draw_level(self, painter: QPainter, z: float, pen: QPen) -> None:
        """Where the sum has this value."""
        if self.line is None:
            self._regions.draw_level(painter, z, pen)
        elif (level := ScreenLine.of(self.line._replace(threshold=z), self.frame)) and (
            segment := level.segment()
        ):
            painter.setPen(pen)
            painter.drawLine(segment)

    def draw_output(self, painter: QPainter, pen: QPen) -> None:
        """With one feature: the step, line or S-curve itself."""
        frame = self.frame
        is_rough = self.line or (self.projection.shows_residuals and not self.fine)  # until it stands still
        across = np.linspace(0, frame.width, 120 if is_rough else 400)
        if self.segment:
            across = np.sort(np.append(across, self.segment.x1() + np.array([-2, -0.01, 0.01, 2])))
        places = frame.places(np.column_stack([across, across]))
        places[:, 1] = self.projection.respond(self.model, places).output
        drawing.curve(painter, frame.pixels(places), pen)


def weight_arrow(picture: Picture) -> QLineF | None:
    """From the boundary, the way that w points. Its length is w's own, within readable bounds."""
    projection = picture.projection
    if not (picture.line and picture.segment) or projection.up_is_output or projection.shows_residuals:
        return None
    across, down = (picture.line.weights / picture.frame.units_per_pixel).tolist()
    length, tail = math.hypot(across, down), picture.segment.center()
    return QLineF(
        tail, tail + QPointF(across / length, down / length) * min(max(length, theme.px(34)), theme.px(120))
    )


def draw_weight_arrow(painter: QPainter, frame: Frame, arrow: QLineF) -> None:
    drawing.arrow(painter, arrow.p1(), arrow.p2(), theme.colours.weight)
    beyond = arrow.pointAt(1 + theme.px(9) / arrow.length())
    font = theme.font(14, bold=True, italic=True)
    drawing.tag(painter, beyond, "w", theme.colours.weight, frame.rect, font=font, backing=0)
