"""Where a network's units and edges stand on its diagram."""

from functools import cached_property
from itertools import accumulate

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from neuronscope.engine.models.network.layout import Weight, is_bias, place_of
from neuronscope.gui.widgets import theme

TOP, BOTTOM, LARGEST_TILE = 24, 40, 54
LABEL, TAG, BIAS, STRIP = (34, 13), 17, 18, 28
MOST_DRAWN, DRAWN_OF_MORE = 16, 8  # units of a layer


def drawn_of(size: int, height: int) -> int:
    """How many of a layer's units have room for a number each."""
    room = height - theme.px(TOP + BOTTOM + BIAS + 4)
    if size <= min(MOST_DRAWN, max(room // theme.px(TAG), 4)):
        return size
    return min(max((room - theme.px(STRIP)) // theme.px(TAG + 1), 2), DRAWN_OF_MORE)


class Places:
    """A bias is the weight of an edge from a constant 1, which stands below the layer's inputs."""

    def __init__(self, sizes: tuple[int, ...], drawn: list[list[int]], area: QRectF, *, biases: bool) -> None:
        self.sizes, self.drawn = sizes, drawn
        self.first_unit = [0, *accumulate(sizes)]
        cut = [layer for layer, size in enumerate(sizes) if len(drawn[layer]) < size]
        self.top, self.bottom = theme.px(TOP), area.height() - theme.px(BOTTOM)
        floor = self.bottom - theme.px(STRIP) * bool(cut)
        room = floor - self.top - theme.px(BIAS + 4) * biases
        widest = min(theme.px(LARGEST_TILE), area.width() / len(sizes) * 0.5)
        self.pitches = [room / len(units) for units in drawn]
        sides = [_side(pitch, widest) for pitch in self.pitches]
        self.columns: list[float] = np.linspace(
            area.left() + sides[0] / 2, area.right() - sides[-1] / 2, len(sizes)
        ).tolist()
        self.boxes = [
            {k: _square(x, self.top + (place + 0.5) * pitch, side) for place, k in enumerate(units)}
            for x, side, pitch, units in zip(self.columns, sides, self.pitches, drawn, strict=True)
        ]
        one, apart = theme.px(BIAS), self.columns[1] - self.columns[0]
        self.ones = [_square(x + apart / 5, floor - one / 2 - 2, one) for x in self.columns[:-1] if biases]
        length = min(theme.px(120), 0.8 * apart)
        self.strips = {
            layer: QRectF(
                round(min(max(self.columns[layer] - length / 2, 1), area.right() - length / 2)),
                floor + theme.px(4),
                round(length),
                theme.px(10),
            )
            for layer in cut
        }
        self.weights = [
            Weight(layer, neuron, source)
            for layer in range(1, len(sizes))
            for neuron in drawn[layer]
            for source in drawn[layer - 1] + [sizes[layer - 1]] * biases
        ]
        self.parameters = np.array([place_of(sizes, weight) for weight in self.weights])
        self.layers = np.array([weight.layer for weight in self.weights])
        self.are_biases = np.array([is_bias(sizes, weight) for weight in self.weights])
        self.lines = [self.line(weight) for weight in self.weights]

    def line(self, weight: Weight) -> QLineF:
        below, neuron = weight.layer - 1, self.boxes[weight.layer][weight.neuron]
        source = self.ones[below] if is_bias(self.sizes, weight) else self.boxes[below][weight.source]
        return QLineF(source.right(), source.center().y(), neuron.left(), neuron.center().y())

    @cached_property
    def labels(self) -> dict[int, QPointF]:
        """By edge, where its number stands, for the layers that have room for all of theirs."""
        found: dict[int, QPointF] = {}
        width, height = map(theme.px, LABEL)
        for layer in range(1, len(self.sizes)):
            edges, placed = np.flatnonzero(self.layers == layer).tolist(), dict[int, QPointF]()
            for edge in edges if len(edges) <= 16 else ():
                line = self.lines[edge]
                if line.dx() < width + theme.px(10):
                    break
                end = max((width / 2 + theme.px(2)) / line.dx(), 0.28)
                for point in map(line.pointAt, (end, 1 - end, 0.5, 0.25 + end / 2, 0.75 - end / 2)):
                    gaps = (point - other for other in placed.values())
                    if all(abs(gap.x()) > width or abs(gap.y()) > height for gap in gaps):
                        placed[edge] = point
                        break
            if len(placed) == len(edges):
                found |= placed
        return found

    def unit_at(self, point: QPointF) -> tuple[int, int] | None:
        units = ((layer, k, box) for layer, boxes in enumerate(self.boxes) for k, box in boxes.items())
        return next(((layer, k) for layer, k, box in units if box.contains(point)), None)

    def weight_at(self, point: QPointF) -> Weight | None:
        """The nearest edge, or a neuron's bias."""
        if unit := self.unit_at(point):
            return Weight(*unit, self.sizes[unit[0] - 1]) if unit[0] else None
        near = [
            (_distance(line, point), weight)
            for line, weight in zip(self.lines, self.weights, strict=True)
            if line.x1() < point.x() < line.x2()
        ]
        return min(near)[1] if near and min(near)[0] < theme.px(8) else None


def _distance(line: QLineF, point: QPointF) -> float:
    return abs(QPointF.dotProduct(point - line.p1(), QPointF(-line.dy(), line.dx()))) / line.length()


def _square(x: float, y: float, side: int) -> QRectF:
    return QRectF(round(x - side / 2), round(y - side / 2), side, side)


def _side(pitch: float, widest: float) -> int:
    """A square gives up some size if that leaves room for a number above it and one below."""
    between = pitch - theme.px(2 * TAG + 7)
    return max(int(min(widest, between if between >= theme.px(28) else pitch * 0.84)), 3)
