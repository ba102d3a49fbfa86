"""Each point's residual against its prediction. A good fit leaves a level band about 0."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter

from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.i18n import _
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.draggable import DraggablePlot
from neuronscope.gui.plots.markers import SELECTED, Mark, draw_badges, radius_for
from neuronscope.gui.plots.plot import Frame
from neuronscope.gui.plots.residuals import MOST_SQUARES, draw_residuals
from neuronscope.gui.widgets import theme

REACH = 14  # pixels


class ResidualPlot(DraggablePlot):
    chosen = Signal(object)  # rows of the dataset

    def __init__(self) -> None:
        super().__init__(_("Residuals"), Qt.CursorShape.PointingHandCursor)
        self.rows: Indices = np.arange(0)
        self.places = self._selected = np.empty((0, 2))
        self.dragged.connect(self._choose)
        self.add_layer(self.draw_grid, cached=True)
        self._points = self.add_layer(self._draw)

    def show_residuals(
        self, rows: Indices, predicted: Floats, residuals: Floats, selection: frozenset[int]
    ) -> None:
        self.rows, self.places = rows, np.column_stack([predicted, residuals])
        self._selected = self.places[np.isin(rows, list(selection))]
        self._keep_in_view(predicted, predicted + residuals, float(np.abs(residuals).max()))
        self._points.redraw()

    def _keep_in_view(self, predicted: Floats, true: Floats, largest: float) -> None:
        """The axes move only when the points leave them or shrink to a small part, so that both are seen."""
        low, high = float(min(predicted.min(), true.min())), float(max(predicted.max(), true.max()))
        span = max(high - low, 1e-6 * abs(high)) or 1.0
        largest, frame = max(largest, 1e-6 * span), self.frame
        is_across = frame.left < low and high < frame.right and frame.right - frame.left < 2 * span
        if not (is_across and frame.bottom == -frame.top and 1.05 * largest < frame.top < 4 * largest):
            self.show_range(low - span / 10, high + span / 10, -1.4 * largest, 1.4 * largest)

    def _choose(self, across: float, up: float) -> None:
        distances = np.hypot(*(self.frame.pixels(self.places) - self.frame.pixels((across, up))).T)
        is_near = len(distances) and distances.min() <= theme.px(REACH)
        self.chosen.emit([int(self.rows[distances.argmin()])] if is_near else [])

    def _draw(self, painter: QPainter, frame: Frame) -> None:
        colours, pixels = theme.colours, frame.pixels(self.places)
        drawing.curve(
            painter, frame.pixels([(frame.left, 0), (frame.right, 0)]), drawing.pen(colours.weight, 2)
        )
        if len(pixels) <= MOST_SQUARES:
            draw_residuals(painter, pixels, frame.pixels(self.places * (1, 0)))
        radius = 0.75 * radius_for(len(pixels))
        draw_badges(painter, frame.rect, pixels, Mark(0, radius, fill=colours.chosen))
        draw_badges(painter, frame.rect, frame.pixels(self._selected), Mark(SELECTED, radius + theme.px(2)))
