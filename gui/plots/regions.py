"""A model whose boundary is not a straight line, sampled on a grid over the plane."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QImage, QPainter, QPen

from neuronscope.engine.analysis.borders import border_segments
from neuronscope.engine.analysis.projection import Projection
from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.models.learner import Model
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.plot import Frame
from neuronscope.gui.widgets import theme

# Most nodes and most multiplications for a grid: while the model moves, and once it stands still.
BUDGETS = {False: (3_600, 1_200_000), True: (60_000, 30_000_000)}
FEWEST_NODES = 400


class Regions:
    def __init__(self, frame: Frame, projection: Projection, model: Model, *, fine: bool) -> None:
        learner = model.learner
        nodes, work = BUDGETS[fine]
        nodes = (
            max(min(nodes, work // learner.work_per_row), FEWEST_NODES)
            if learner.is_compiled()
            else FEWEST_NODES
        )
        self._cell = max((frame.width * frame.height / nodes) ** 0.5, 2.0)
        across, down = (
            np.arange(int(size / self._cell) + 2) * self._cell for size in (frame.width, frame.height)
        )
        self._shape = len(down), len(across)
        pixels = np.column_stack([np.tile(across, len(down)), np.repeat(down, len(across))])
        self._response = projection.respond(model, frame.places(pixels))
        self._projection = projection
        self._flat = model.trained_line

    @cached_property
    def _image(self) -> QImage:
        places = range(self._response.predicted.max() + 1)
        palette = np.array([theme.colour(theme.colours.of_class(place)).rgb() & 0xFFFFFF for place in places])
        opacity = 255 * self._projection.opacities(self._response.confidence)
        argb = (palette[self._response.predicted] | opacity.astype(np.int64) << 24).astype(np.uint32)
        image = QImage(argb.tobytes(), self._shape[1], self._shape[0], QImage.Format.Format_ARGB32)
        return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)

    def draw_shading(self, painter: QPainter) -> None:
        half = self._cell / 2
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(
            QRectF(-half, -half, self._shape[1] * self._cell, self._shape[0] * self._cell), self._image
        )

    def draw_border(self, painter: QPainter, pen: QPen) -> None:
        if scale := self._projection.scale:
            self.draw_level(painter, scale.level, pen)
            return
        response = self._response
        depths = np.abs(response.z - self._flat.threshold) if self._flat else response.confidence
        self._draw_between(painter, response.predicted, depths, pen)

    def draw_level(self, painter: QPainter, z: float, pen: QPen) -> None:
        above = self._response.z - z
        self._draw_between(painter, (above > 0).astype(np.int64), np.abs(above), pen)

    def _draw_between(self, painter: QPainter, classes: Indices, depths: Floats, pen: QPen) -> None:
        segments = border_segments(classes.reshape(self._shape), depths.reshape(self._shape)) * self._cell
        if pen.style() != drawing.SOLID:  # a dash pattern would begin anew in each short segment
            squares = (segments[:, :2] + segments[:, 2:]) // (2 * max(self._cell, theme.px(6)))
            segments = segments[squares.sum(axis=1) % 2 == 0]
            pen = QPen(pen)
            pen.setStyle(drawing.SOLID)
        painter.setPen(pen)
        painter.drawLines([QLineF(*ends) for ends in segments.tolist()])
