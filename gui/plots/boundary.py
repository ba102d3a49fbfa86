"""Paints a model on the plane: its shaded prediction, its boundary and its weight arrow."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPen

from engine.arrays import Floats
from engine.models.learner import Line, Model
from engine.projection import Projection
from gui import theme
from gui.plots import drawing
from gui.plots.plot import Frame

FAINTEST, STRONGEST = 0.07, 0.30
# Closer together near the boundary, where a steep model changes fastest.
STOPS = np.linspace(0.04, 1, 14) ** 2


class ScreenLine(NamedTuple):
    """A straight boundary in pixels."""

    normal: Floats  # of length 1, towards the second class
    offset: float  # of the line from the frame's centre, along the normal
    centre: Floats

    @classmethod
    def of(cls, line: Line | None, frame: Frame) -> "ScreenLine | None":
        if line is None:
            return None
        centre = np.array([frame.width, frame.height]) / 2
        slope = line.weights * frame.units_per_pixel
        steepness = float(np.hypot(*slope))
        if not steepness:
            return None
        excess = float(line.weights @ frame.places(centre)) + line.bias - line.threshold
        return cls(slope / steepness, -excess / steepness, centre)

    @property
    def reach(self) -> float:
        """From the centre to the furthest corner, along the normal."""
        return float(np.abs(self.normal) @ self.centre)

    def at(self, distance: float) -> QPointF:
        return QPointF(*(self.centre + distance * self.normal).tolist())

    def segment(self) -> QLineF | None:
        """The part that lies in the frame."""
        if abs(self.offset) >= self.reach:
            return None
        foot, along = self.offset * self.normal, np.array([-self.normal[1], self.normal[0]])
        start, stop = -np.inf, np.inf
        for place, step, half in zip(foot.tolist(), along.tolist(), self.centre.tolist(), strict=True):
            if abs(step) > 1e-12:
                low, high = sorted(((-half - place) / step, (half - place) / step))
                start, stop = max(start, low), min(stop, high)
        return QLineF(*(self.centre + foot + np.outer((start, stop), along)).ravel().tolist())


def shade(predicted: int, confidence: float) -> QColor:
    return theme.colour(theme.colours.of_class(predicted), FAINTEST + (STRONGEST - FAINTEST) * confidence)


def draw_shading(painter: QPainter, frame: Frame, projection: Projection, model: Model) -> None:
    line = ScreenLine.of(projection.line(model), frame)
    if line is None:
        response = projection.respond(model, frame.places([[0.0, 0.0]]))
        painter.fillRect(frame.rect, shade(response.predicted[0], response.confidence[0]))
        return
    reach = line.reach
    edge = min(max(line.offset, -reach), reach)
    distances = np.concatenate([edge - (edge + reach) * STOPS[::-1], edge + (reach - edge) * STOPS])
    response = projection.respond(model, frame.places(line.centre + np.outer(distances, line.normal)))
    gradient = QLinearGradient(line.at(-reach), line.at(reach))
    shares = np.clip((distances + reach) / (2 * reach), 0, 1).tolist()
    for share, predicted, confidence in zip(
        shares, response.predicted.tolist(), response.confidence.tolist(), strict=True
    ):
        gradient.setColorAt(share, shade(predicted, confidence))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.fillRect(frame.rect, gradient)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def draw_boundary(
    painter: QPainter, frame: Frame, projection: Projection, model: Model, pen: QPen
) -> QLineF | None:
    """Returns the segment that was drawn, if it is straight and in view."""
    line = ScreenLine.of(projection.line(model), frame)
    segment = line.segment() if line else None
    if segment:
        painter.setPen(pen)
        painter.drawLine(segment)
    return segment


def draw_output_curve(
    painter: QPainter, frame: Frame, projection: Projection, model: Model, pen: QPen
) -> None:
    """With one feature: the step, line or S-curve itself."""
    across = np.linspace(frame.left, frame.right, 120)
    line = projection.line(model)
    if (
        line
        and line.weights[0]
        and frame.left < (edge := (line.threshold - line.bias) / line.weights[0]) < frame.right
    ):
        across = np.sort(np.append(across, edge + frame.units_per_pixel[0] * np.array([-2, -0.01, 0.01, 2])))
    outputs = projection.respond(model, np.column_stack([across, across])).output
    drawing.curve(painter, frame.pixels(np.column_stack([across, outputs])), pen)


def draw_weight_arrow(painter: QPainter, frame: Frame, weights: Floats, segment: QLineF) -> None:
    """From the boundary, the way that w points. Its length is w's own, within readable bounds."""
    vector = weights / frame.units_per_pixel
    length = float(np.hypot(*vector))
    direction = QPointF(*(vector / length).tolist())
    tip = segment.center() + direction * min(max(length, theme.px(34)), theme.px(120))
    drawing.arrow(painter, segment.center(), tip, theme.colours.weight)
    font = theme.font(14, bold=True, italic=True)
    drawing.tag(
        painter, tip + direction * theme.px(9), "w", theme.colours.weight, frame.rect, font=font, backing=0
    )
