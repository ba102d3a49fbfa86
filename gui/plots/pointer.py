"""The place under the mouse or the keyboard's cross-hair, and what the model makes of it."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from neuronscope.engine.arrays import Floats
from neuronscope.engine.models.trees.growing import Trees
from neuronscope.engine.notation import number
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.plane import Plane
from neuronscope.gui.plots.plot import Frame
from neuronscope.gui.widgets import theme


class Pointer:
    def __init__(self, plane: Plane) -> None:
        self._plane = plane
        self.pixel: Floats | None = None
        self.radius = 0.0  # of the brush or the eraser
        self.has_cross_hair = False
        self.snaps = False

    def place(self, pixel: Floats) -> Floats:
        """On the grid, or with no more digits than a pixel can tell."""
        frame = self._plane.frame
        if not self.snaps:
            return frame.rounded_place(pixel, 4)
        spacing = self._plane.grid_spacing()
        place = np.round(frame.places(pixel) / spacing) * spacing
        return np.array([float(f"{value:.14g}") + 0.0 for value in place])

    def readout(self, pixel: Floats) -> str:
        projection, model, place = self._plane.projection, self._plane.moment.model, self.place(pixel)
        coordinates = "(" + ", ".join(map(number, place[: 1 if projection.up_is_output else 2])) + ")"
        if not len(projection.problem.train) or not (self._plane.is_faithful or projection.columns):
            return coordinates
        response = projection.respond(model, place[None])
        if projection.problem.data.targets:
            return (
                f"{coordinates}    ŷ = {number(float(response.z[0]))}" if projection.columns else coordinates
            )
        z, output = float(response.z[0]), float(response.output[0])
        digits = model.digits_for(z)
        predicted = projection.problem.task.title(response.predicted[0])
        if model.learner.able(Trees):  # they sum nothing, and have no activation
            return f"{coordinates}  →  {predicted}"
        return f"{coordinates}    z = {number(z, digits)}    a = {number(output, digits)}  →  {predicted}"

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if self.pixel is None or not self._plane.marks_cursor:
            return
        centre, colours = QPointF(*self.pixel.tolist()), theme.colours
        if self.radius:
            drawing.ring(painter, centre, self.radius, drawing.pen(colours.muted, 1))
        if self.has_cross_hair:
            painter.setPen(drawing.pen(colours.focus, 2))
            for arm in (QPointF(theme.px(12), 0), QPointF(0, theme.px(12))):
                painter.drawLine(centre - arm, centre + arm)
            painter.setBrush(theme.colour(colours.focus, 0))
            painter.drawRect(frame.rect.adjusted(1, 1, -1, -1))
        drawing.tag(painter, QPointF(0, 0), self.readout(self.pixel), colours.ink, frame.rect, backing=0.92)
