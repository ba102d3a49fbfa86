"""A network's diagram: each unit's map of the plane, the weights as edges, and the gradient of each layer."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from neuronscope.engine.analysis.network_survey import Survey
from neuronscope.engine.arrays import Vector
from neuronscope.engine.i18n import _
from neuronscope.engine.models.network.layout import Weight, is_bias, symbol, weight_symbol
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.models.network.training import Signals
from neuronscope.engine.notation import feature_title, number
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.canvas import Canvas
from neuronscope.gui.plots.formula import LEFT, RIGHT, draw_formula, draw_words
from neuronscope.gui.plots.network_places import LABEL, MOST_DRAWN, Places
from neuronscope.gui.plots.tiles import draw_tile
from neuronscope.gui.widgets import theme

THICKNESSES = 6
FULL_WEIGHT = 3.0  # drawn thickest, unless some weight is larger
DENSE = 80  # more edges than this are hairlines, which paint far faster
DECADES = 7  # that a gradient's bar spans, up to 1
NAME_ROOM = 74


class Scene(NamedTuple):
    network: Network
    parameters: Vector
    survey: Survey
    signals: Signals | None  # of the step's sample, while a phase shows
    phase: str
    chosen: Weight | None


def short(value: float) -> str:
    return f"{value:.2f}".replace("-", "−") if 0.005 <= abs(value) < 100 else number(float(f"{value:.1g}"))


class NetworkDiagram(Canvas):
    chosen = Signal(object)  # a Weight, or None
    laid_out = Signal()

    def __init__(self) -> None:
        super().__init__(_("Diagram of the network"))
        self.setMinimumHeight(theme.px(170))
        self.setMouseTracking(True)
        self.scene: Scene | None = None
        self._places: tuple[object, Places] | None = None
        self._pointer: QPointF | None = None

    def show_scene(self, scene: Scene) -> None:
        self.scene = scene
        self.update()

    def _names(self, network: Network) -> tuple[list[str], list[str]]:
        problem = network.problem
        is_named = network.outputs > 1 or not network.classifies
        inputs = [feature_title(name) for name in problem.input_names[:MOST_DRAWN]]
        return inputs, network.output_titles[:MOST_DRAWN] if is_named else []

    def places(self, network: Network) -> Places:
        key = network.sizes, network.problem.input_names, network.task, self.size()
        if self._places is None or self._places[0] != key:
            advance, most = self.fontMetrics().horizontalAdvance, theme.px(NAME_ROOM)
            left, right = (
                min(max(map(advance, names), default=0), most) + theme.px(6) for names in self._names(network)
            )
            self._places = key, Places(network.sizes, self.width(), self.height(), left, right)
        return self._places[1]

    def resizeEvent(self, event: QEvent) -> None:
        self.laid_out.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.scene:
            self.chosen.emit(self.places(self.scene.network).weight_at(event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def draw(self, painter: QPainter) -> None:
        if (scene := self.scene) is None:
            return
        places = self.places(scene.network)
        pointed = places.weight_at(self._pointer) if self._pointer else None
        self._draw_edges(painter, scene, places)
        self._draw_units(painter, scene, places)
        self._draw_names(painter, scene, places)
        self._draw_gradients(painter, scene, places)
        if scene.signals:
            self._draw_signals(painter, scene, scene.signals, places)
        for weight in {scene.chosen, pointed}:
            if weight:
                self._draw_weight(painter, scene, places, weight)
        if self._pointer and (unit := places.unit_at(self._pointer)):
            self._draw_enlarged(painter, scene, places, *unit)

    def _draw_edges(self, painter: QPainter, scene: Scene, places: Places) -> None:
        values, colours = scene.parameters[places.parameters], theme.colours
        sizes = np.abs(values) / max(float(np.abs(values).max()), FULL_WEIGHT)
        levels = (np.ceil(np.sqrt(sizes) * THICKNESSES) * np.sign(values)).astype(int)
        lit = scene.phase.partition("-")[2]
        if lit:  # forward, the edges into the layer; backward, those that bring its δs
            levels[places.layers != int(lit) + scene.phase.startswith("backward")] = 0
        for level in sorted(set(levels.tolist()), key=abs):
            colour = colours.faint if not level else colours.positive if level > 0 else colours.negative
            share = abs(level) / THICKNESSES
            width = 1 + 3 * share**2 if len(values) <= DENSE and abs(level) > 2 else 1 / theme.zoom
            painter.setPen(drawing.pen(colour, width, opacity=0.25 + 0.65 * share))
            painter.drawLines([places.lines[edge] for edge in np.flatnonzero(levels == level).tolist()])
        box = QRectF(0, 0, *map(theme.px, LABEL))
        for edge, centre in places.labels.items():
            if not lit or levels[edge]:
                box.moveCenter(centre)
                painter.fillRect(box.toRect(), theme.colour(colours.card, 0.85))
                ink = colours.negative_text if values[edge] < 0 else colours.positive_text
                draw_words(painter, centre, short(float(values[edge])), size=10.5, colour=ink)

    def _draw_unit(self, painter: QPainter, scene: Scene, box: QRectF, layer: int, unit: int, k: int) -> None:
        is_class = layer == scene.network.depth and scene.network.outputs > 1 and scene.network.classifies
        positive = theme.colours.of_class(k) if is_class else ""
        draw_tile(
            painter, box, scene.survey.maps[unit], drawing.pen(theme.colours.muted, 1), positive=positive
        )
        if scene.survey.dead[unit]:
            painter.setPen(drawing.pen(theme.colours.error, 1.2))
            if box.width() >= theme.px(32):
                draw_words(painter, box.center(), _("dead"), size=11, colour=theme.colours.error)
            else:
                painter.drawLine(box.topLeft(), box.bottomRight())
                painter.drawLine(box.topRight(), box.bottomLeft())

    def _draw_units(self, painter: QPainter, scene: Scene, places: Places) -> None:
        for layer, boxes in enumerate(places.boxes):
            for k, box in enumerate(boxes):
                self._draw_unit(painter, scene, box, layer, places.first_unit[layer] + k, k)

    def _draw_names(self, painter: QPainter, scene: Scene, places: Places) -> None:
        inputs, classes = self._names(scene.network)
        gap, room = theme.px(4), theme.px(NAME_ROOM)
        for name, box in zip(inputs, places.boxes[0], strict=False):
            draw_words(painter, QPointF(box.left() - gap, box.center().y()), name, RIGHT, room=room)
        for name, box in zip(classes, places.boxes[-1], strict=False):
            draw_words(painter, QPointF(box.right() + gap, box.center().y()), name, LEFT, room=room)
        for x, size, drawn in zip(places.columns, places.sizes, places.drawn, strict=True):
            if size > drawn:
                more = _("and {count:,} more").format(count=size - drawn)
                half = self.fontMetrics().horizontalAdvance(more) / 2
                at = QPointF(min(max(x, half), self.width() - half), places.bottom - theme.px(7))
                draw_words(painter, at, more, room=places.columns[1] - places.columns[0])
        output = _("output")
        if not scene.network.classifies:
            output = _("{activation} output").format(activation=_(scene.network.output_name))
        for box, title, align in (
            (places.boxes[0][0], _("inputs"), LEFT),
            (places.boxes[-1][0], output, RIGHT),
        ):
            at = QPointF(box.center().x() + (align - 0.5) * theme.px(36), places.top / 2)
            draw_words(painter, at, title, align)

    def _draw_gradients(self, painter: QPainter, scene: Scene, places: Places) -> None:
        base, tallest = self.height() - theme.px(15), theme.px(20)
        draw_formula(painter, QPointF(0, self.height() - theme.px(7)), "|[∇]|", LEFT, ink="muted")
        for left, right, size in zip(
            places.columns, places.columns[1:], scene.survey.gradients, strict=False
        ):
            x, half = (left + right) / 2, theme.px(12)
            share = min(max(1 + math.log10(size) / DECADES, 0.03), 1.0) if size else 0.0
            for height, colour in ((tallest, theme.colours.window), (share * tallest, theme.colours.loss)):
                painter.fillRect(QRectF(x - half, base - height, 2 * half, height), theme.colour(colour))
            text = number(float(f"{size:.2g}" if size >= 1e-3 else f"{size:.1g}"))
            draw_words(painter, QPointF(x, self.height() - theme.px(7)), text, size=10.5)

    def _draw_signals(self, painter: QPainter, scene: Scene, signals: Signals, places: Places) -> None:
        """Each a as far as the sample has come, and each δ as far as its error has come back."""
        way, _dash, number_text = scene.phase.partition("-")
        depth = scene.network.depth
        now = int(number_text) if number_text else 0 if way == "sample" else depth
        reached = now if way in ("sample", "forward") else depth
        returned = now if way == "backward" else 1 if way == "update" else depth + 1
        for layer, boxes in enumerate(places.boxes[: reached + 1]):
            is_delta = layer >= returned
            colour = theme.colours.error if is_delta else theme.colours.sample
            for box, value in zip(boxes, (signals.delta if is_delta else signals.a)[layer], strict=False):
                if layer == now and way != "update":
                    painter.setPen(drawing.pen(colour, 2))
                    painter.setBrush(Qt.BrushStyle.NoBrush)
                    painter.drawRect(box)
                if box.height() >= theme.px(20):
                    font = theme.font(10.5, bold=True)
                    drawing.tag(
                        painter, box.center(), short(float(value)), colour, QRectF(self.rect()), font=font
                    )

    def _draw_weight(self, painter: QPainter, scene: Scene, places: Places, weight: Weight) -> None:
        if weight.neuron >= places.drawn[weight.layer]:
            return
        box = places.boxes[weight.layer][weight.neuron]
        value = scene.parameters[scene.network.place_of(weight)]
        painter.setPen(drawing.pen(theme.colours.weight, 2.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if is_bias(places.sizes, weight) or not places.is_drawn(weight):
            painter.drawRect(box)
            at = QPointF(box.center().x(), box.bottom() + theme.px(10))
        else:
            painter.drawLine(places.line(weight))
            at = places.line(weight).center()
        self._draw_note(painter, at, f"{weight_symbol(scene.network.sizes, weight)} = {number(value)}")

    def _draw_note(self, painter: QPainter, at: QPointF, formula: str) -> None:
        box = QRectF(0, 0, theme.px(108), theme.px(20))
        box.moveCenter(
            QPointF(min(max(at.x(), box.width() / 2 + 1), self.width() - box.width() / 2 - 1), at.y())
        )
        painter.setPen(drawing.pen(theme.colours.outline, 1))
        painter.setBrush(theme.colour(theme.colours.card))
        painter.drawRoundedRect(box, theme.px(5), theme.px(5))
        draw_formula(painter, box.center(), formula, room=box.width() - theme.px(6))

    def _draw_enlarged(self, painter: QPainter, scene: Scene, places: Places, layer: int, k: int) -> None:
        small, side, gap = places.boxes[layer][k], theme.px(108), theme.px(58)
        is_left = small.center().x() < self.width() / 2
        left = small.center().x() + (gap if is_left else -gap - side)
        box = QRectF(
            round(left),
            round(min(max(small.center().y() - side / 2, places.top), places.bottom - side)),
            side,
            side,
        )
        self._draw_unit(painter, scene, box, layer, places.first_unit[layer] + k, k)
        name = symbol(scene.network.sizes, "a", layer, k)
        self._draw_note(painter, QPointF(box.center().x(), box.bottom() + theme.px(11)), name)
