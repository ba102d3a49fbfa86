"""Many weights at once: as bars, and over the course of training."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.i18n import _
from neuronscope.engine.ticks import round_up
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.draggable import DraggablePlot
from neuronscope.gui.plots.formula import LEFT, draw_words
from neuronscope.gui.plots.plot import Frame
from neuronscope.gui.widgets import theme

MOST_LINES, MOST_POINTS, MOST_BARS = 5, 70, 200


def _reach(values: Floats) -> float:
    return 1.06 * round_up(float(np.abs(values).max()) or 1.0)


def _colour_of(weight: float) -> str:
    return theme.colours.positive if weight >= 0 else theme.colours.negative


class WeightBars(DraggablePlot):
    """Bar j stands at j + 1, under its weight's own number."""

    def __init__(self) -> None:
        super().__init__(_("Bars of the weights"), Qt.CursorShape.PointingHandCursor)
        self.weights, self.chosen = np.zeros(1), 0
        self.up.setWidth(theme.px(46))
        self.across.set_scale(least_spacing=1)
        self.set_titles(_("number of the weight; the last is the bias"), "")
        self.add_layer(self.draw_grid, cached=True)
        self._bars = self.add_layer(self._draw)

    def show_weights(self, weights: Floats, chosen: int, reach: float) -> None:
        self.weights, self.chosen = weights, chosen
        self.show_range(0.3, len(weights) + 0.7, -reach, reach)
        self._bars.redraw()

    def _draw(self, painter: QPainter, frame: Frame) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        pitch, base = 1 / frame.units_per_pixel[0], frame.point(0, 0).y()
        left = frame.point(self.chosen + 0.5, 0).x()
        painter.fillRect(
            QRectF(left, 0, max(pitch, 2), frame.height), theme.colour(theme.colours.weight, 0.16)
        )
        shown = np.argsort(-np.abs(self.weights))[:MOST_BARS]
        tops = frame.pixels(np.column_stack([shown + 1, self.weights[shown]])).tolist()
        width = max(0.72 * pitch, 1)
        for across, top in tops:
            bar = QRectF(across - width / 2, min(top, base), width, max(abs(top - base), 1))
            painter.fillRect(bar, theme.colour(_colour_of(base - top)))


class WeightHistory(DraggablePlot):
    """The largest weights and the chosen one, up to the cursor."""

    def __init__(self) -> None:
        super().__init__(_("History of the weights"), Qt.CursorShape.PointingHandCursor)
        self.lines: dict[int, Floats] = {}  # by parameter: pairs of step and value
        self._symbols: dict[int, str] = {}
        self._chosen = 0
        self.up.setWidth(theme.px(46))
        self.across.set_scale(least_spacing=1)
        self.set_titles(_("steps"), "")
        self.add_layer(self.draw_grid, cached=True)
        self._curves = self.add_layer(self._draw)

    def show_history(
        self, steps: Indices, weights: Floats, chosen: int, symbol: Callable[[int], str]
    ) -> None:
        kept = np.unique(np.searchsorted(steps, np.linspace(0, steps[-1], MOST_POINTS)))
        largest = np.argsort(-np.abs(weights[-1]), kind="stable")[:MOST_LINES].tolist()
        self.lines = {j: np.column_stack([steps[kept], weights[kept, j]]) for j in (chosen, *largest)}
        self._chosen, self._symbols = chosen, {j: symbol(j) for j in self.lines}
        if not self.gesture:
            length, reach = round_up(max(int(steps[-1]), 10)), _reach(weights[kept])
            self.show_range(-0.015 * length, 1.09 * length, -reach, reach)
        self._curves.redraw()

    def _draw(self, painter: QPainter, frame: Frame) -> None:
        labelled: list[float] = []
        for index, line in self.lines.items():
            pixels, is_chosen = frame.pixels(line), index == self._chosen
            colour = theme.colours.weight if is_chosen else _colour_of(line[-1, 1])
            drawing.curve(painter, pixels, drawing.pen(colour, 2.2 if is_chosen else 1))
            end = QPointF(*pixels[-1].tolist())
            drawing.dot(painter, end, colour, 3)
            if all(abs(end.y() - other) > theme.px(11) for other in labelled):
                labelled.append(end.y())
                draw_words(painter, end + QPointF(theme.px(5), 0), self._symbols[index], LEFT, colour=colour)
