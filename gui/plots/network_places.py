"""Where a network's units and edges stand on its diagram."""

from functools import cached_property
from itertools import accumulate

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from neuronscope.engine.models.network.layout import Weight, place_of
from neuronscope.gui.widgets import theme

TOP, BOTTOM, LARGEST_TILE = 24, 40, 46
LABEL = 34, 13
MOST_DRAWN, DRAWN_OF_MORE = 16, 10  # units of a layer


class Places:
    """Of a wide layer, only the first units are drawn."""

    def __init__(self, sizes: tuple[int, ...], width: int, height: int, left: float, right: float) -> None:
        self.sizes = sizes
        self.drawn = tuple(size if size <= MOST_DRAWN else DRAWN_OF_MORE for size in sizes)
        self.first_unit = [0, *accumulate(sizes)]
        self.top, self.bottom = theme.px(TOP), height - theme.px(BOTTOM)
        room, span = self.bottom - self.top, width - left - right
        slots = [count + (count < size) for count, size in zip(self.drawn, sizes, strict=True)]
        widest = min(theme.px(LARGEST_TILE), span / len(sizes) * 0.56)
        sides = [max(int(min(widest, room / count * 0.84)), 3) for count in slots]
        self.columns: list[float] = np.linspace(
            left + sides[0] / 2, left + span - sides[-1] / 2, len(sizes)
        ).tolist()
        self.boxes = [
            [
                QRectF(round(x - side / 2), round(self.top + (k + 0.5) * room / slot - side / 2), side, side)
                for k in range(count)
            ]
            for x, side, slot, count in zip(self.columns, sides, slots, self.drawn, strict=True)
        ]
        self.weights = [
            Weight(layer, neuron, source)
            for layer in range(1, len(sizes))
            for neuron in range(self.drawn[layer])
            for source in range(self.drawn[layer - 1])
        ]
        self.parameters = np.array([place_of(sizes, weight) for weight in self.weights])
        self.layers = np.array([weight.layer for weight in self.weights])
        self.lines = [self.line(weight) for weight in self.weights]

    def is_drawn(self, weight: Weight) -> bool:
        return weight.neuron < self.drawn[weight.layer] and weight.source < self.drawn[weight.layer - 1]

    def line(self, weight: Weight) -> QLineF:
        source, neuron = self.boxes[weight.layer - 1][weight.source], self.boxes[weight.layer][weight.neuron]
        return QLineF(source.right(), source.center().y(), neuron.left(), neuron.center().y())

    @cached_property
    def labels(self) -> dict[int, QPointF]:
        """By edge, where its number stands, for the layers that have room for all of theirs."""
        found: dict[int, QPointF] = {}
        width, height = map(theme.px, LABEL)
        for layer in range(1, len(self.sizes)):
            edges = np.flatnonzero(self.layers == layer).tolist()
            if (length := self.lines[edges[0]].dx()) < width + theme.px(10) or len(edges) > 24:
                continue
            edge = (width / 2 + theme.px(3)) / length
            for share in sorted(np.linspace(edge, 1 - edge, 9).tolist(), key=lambda share: abs(share - 0.5)):
                points = [self.lines[each].pointAt(share) for each in edges]
                if (np.diff(sorted(point.y() for point in points)) >= height).all():
                    found |= zip(edges, points, strict=True)
                    break
        return found

    def unit_at(self, point: QPointF) -> tuple[int, int] | None:
        units = ((layer, k, box) for layer, boxes in enumerate(self.boxes) for k, box in enumerate(boxes))
        return next(((layer, k) for layer, k, box in units if box.contains(point)), None)

    def weight_at(self, point: QPointF) -> Weight | None:
        """The nearest edge, or a neuron's bias."""
        if unit := self.unit_at(point):
            return Weight(*unit, self.sizes[unit[0] - 1]) if unit[0] else None
        near = [
            (
                abs(line.pointAt((point.x() - line.x1()) / line.dx()).y() - point.y())
                * line.dx()
                / line.length(),
                weight,
            )
            for line, weight in zip(self.lines, self.weights, strict=True)
            if line.x1() < point.x() < line.x2()
        ]
        return min(near)[1] if near and min(near)[0] < theme.px(8) else None
