"""A network's diagram: each unit's map of the plane, the weights as edges, and the gradient of each layer."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QVariantAnimation, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QRegion

from neuronscope.engine.analysis.network_survey import Survey
from neuronscope.engine.arrays import Mask, Vector
from neuronscope.engine.i18n import _
from neuronscope.engine.models.network.layout import Weight, is_bias, symbol, weight_symbol
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.models.network.sheet import Quantity, Sheet, busiest
from neuronscope.engine.notation import feature_title, number
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.canvas import Canvas
from neuronscope.gui.plots.formula import LEFT, RIGHT, draw_formula, draw_words, formula_width, words_width
from neuronscope.gui.plots.network_places import LABEL, Places, drawn_of
from neuronscope.gui.plots.network_signals import Signals, lit_layer, short
from neuronscope.gui.plots.tiles import draw_tile
from neuronscope.gui.state.spotlight import Spotlight
from neuronscope.gui.widgets import theme

THICKNESSES = 6
FULL_WEIGHT = 3.0  # drawn thickest, unless some weight is larger
DENSE = 80  # more edges than this are hairlines, which paint far faster
DECADES = 7  # that a gradient's bar spans, up to 1
NAME_ROOM = 74
FLOW_MILLISECONDS = 650


class Scene(NamedTuple):
    network: Network
    parameters: Vector
    survey: Survey
    outputs: list[Vector]  # by layer; they say which units of a wide one are busiest
    sheet: Sheet | None  # while the step's numbers show
    phase: str
    chosen: Weight | None


class NetworkDiagram(Canvas):
    chosen = Signal(object)  # a Weight, or None
    laid_out = Signal()

    def __init__(self, spotlight: Spotlight) -> None:
        super().__init__(_("Diagram of the network"))
        self.setMinimumHeight(theme.px(170))
        self.setMouseTracking(True)
        self.spotlight = spotlight
        self.scene: Scene | None = None
        self._places: tuple[object, Places] | None = None
        self._pointer: QPointF | None = None
        self._flow = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=FLOW_MILLISECONDS)
        self._flow.valueChanged.connect(lambda _share: self.update())

    def show_scene(self, scene: Scene) -> None:
        if self.scene and scene.phase != self.scene.phase:
            self._flow.stop()
            if 0 < (lit_layer(scene.phase) or 0) <= scene.network.depth:
                self._flow.start()
        self.scene = scene
        self.update()

    def finish_drawing(self) -> None:
        self._flow.stop()
        self.update()

    def _names(self, network: Network) -> tuple[dict[int, str], dict[int, str]]:
        """Of the inputs and the outputs that are drawn."""
        drawn, is_named = self._drawn(network), network.outputs > 1 or not network.classifies
        inputs = {j: feature_title(network.problem.input_names[j]) for j in drawn[0]}
        return inputs, {k: network.output_titles[k] for k in drawn[-1] if is_named}

    def _drawn(self, network: Network) -> list[list[int]]:
        """The sample's own class and the ends of the chosen weight are among them."""
        scene = self.scene if self.scene and self.scene.network.sizes == network.sizes else None
        ends: dict[int, list[int]] = defaultdict(list)
        if scene and scene.sheet and scene.phase and network.classifies:
            ends[network.depth].append(int(scene.sheet.story.y.argmax()))
        if scene and (chosen := scene.chosen):
            ends[chosen.layer].append(chosen.neuron)
            ends[chosen.layer - 1] += [] if is_bias(network.sizes, chosen) else [chosen.source]
        return [
            busiest(
                scene.outputs[layer] if scene else np.zeros(size), drawn_of(size, self.height()), ends[layer]
            )
            for layer, size in enumerate(network.sizes)
        ]

    def places(self, network: Network) -> Places:
        drawn, biases = self._drawn(network), network.settings.bias
        key = network.sizes, drawn, biases, network.problem.input_names, network.task, self.size()
        if self._places is None or self._places[0] != key:
            advance, most = self.fontMetrics().horizontalAdvance, theme.px(NAME_ROOM)
            inputs, outputs = self._names(network)
            left, right = (
                most if 0 < len(names) < size else min(max(map(advance, names.values()), default=0), most)
                for names, size in ((inputs, network.sizes[0]), (outputs, network.outputs))
            )
            left, right = (max(side + theme.px(6), theme.px(24)) for side in (left, right))
            area = QRectF(left, 0, self.width() - left - right, self.height())
            self._places = key, Places(network.sizes, drawn, area, biases=biases)
        return self._places[1]

    @property
    def signals(self) -> Signals | None:
        if not (self.scene and self.scene.sheet):
            return None
        return Signals(
            self.scene.sheet, self.places(self.scene.network), self.scene.phase, QRectF(self.rect())
        )

    def resizeEvent(self, event: QEvent) -> None:
        self.laid_out.emit()

    def _quantity_at(self, point: QPointF) -> Quantity | None:
        signals = self.signals
        if not (signals and signals.phase):
            return None
        weight = None if signals.places.unit_at(point) else signals.places.weight_at(point)
        of_edge = weight and Quantity("new" if signals.phase == "update" else "w", *weight)
        return signals.quantity_at(point) or of_edge

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.scene and not (self.signals and self.signals.quantity_at(event.position())):
            self.chosen.emit(self.places(self.scene.network).weight_at(event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        self.spotlight.point_at(self._quantity_at(self._pointer))
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.spotlight.point_at(None)
        self.update()

    def draw(self, painter: QPainter) -> None:
        if (scene := self.scene) is None:
            return
        places, signals, lit = self.places(scene.network), self.signals, self.spotlight.quantity
        lit = lit if lit and scene.sheet and scene.sheet.has(lit) else None
        layer = lit_layer(scene.phase)
        bright = np.ones(len(places.lines), bool) if layer is None else places.layers == layer
        if signals and lit:
            bright = np.isin(np.arange(len(bright)), signals.feeding(lit))
        elif scene.phase.startswith("backward"):
            bright &= ~places.are_biases
        self._draw_edges(painter, scene, places, bright)
        self._draw_units(painter, scene, places)
        self._draw_strips(painter, scene, places)
        self._draw_names(painter, scene, places)
        self._draw_gradients(painter, scene, places)
        if signals:
            is_flowing = self._flow.state() == QVariantAnimation.State.Running
            progress = float(self._flow.currentValue()) if is_flowing else 1.0
            if not lit:
                signals.draw_flow(painter, progress)
            signals.draw_tags(painter, lit, progress)
        pointer = None if lit else self._pointer
        for weight in {scene.chosen, pointer and places.weight_at(pointer)}:
            if isinstance(weight, Weight):
                value = scene.parameters[scene.network.place_of(weight)]
                self._draw_weight(
                    painter, places, weight, f"{weight_symbol(scene.network.sizes, weight)} = {number(value)}"
                )
        if scene.sheet and lit and lit.weight:
            self._draw_weight(
                painter, places, lit.weight, f"{scene.sheet.name(lit)} = {number(scene.sheet.value(lit))}"
            )
        if pointer and (unit := places.unit_at(pointer)):
            self._draw_enlarged(painter, scene, places, *unit)

    def _draw_edges(self, painter: QPainter, scene: Scene, places: Places, bright: Mask) -> None:
        values, colours = scene.parameters[places.parameters], theme.colours
        sizes = np.abs(values) / max(float(np.abs(values).max()), FULL_WEIGHT)
        levels = (np.ceil(np.sqrt(sizes) * THICKNESSES) * np.sign(values)).astype(int) * bright
        weakest = 0 if theme.stroke > 1 else 2  # a hall cannot see a hairline
        kinds = set(zip(levels.tolist(), places.are_biases.tolist(), strict=True))
        for level, is_dashed in sorted(kinds, key=lambda each: abs(each[0])):
            colour = colours.faint if not level else colours.positive if level > 0 else colours.negative
            share = abs(level) / THICKNESSES
            width = 1 + 3 * share**2 if bright.sum() <= DENSE and abs(level) > weakest else 1 / theme.zoom
            style = drawing.DASHED if is_dashed else drawing.SOLID
            painter.setPen(drawing.pen(colour, width, style, 0.25 + 0.65 * share))
            edges = np.flatnonzero((levels == level) & (places.are_biases == is_dashed))
            painter.drawLines([places.lines[edge] for edge in edges.tolist()])
        box = QRectF(0, 0, *map(theme.px, LABEL))
        for edge, centre in places.labels.items():
            if bright[edge]:
                box.moveCenter(centre)
                painter.fillRect(box.toRect(), theme.colour(colours.card, 0.85))
                ink = colours.negative_text if values[edge] < 0 else colours.positive_text
                draw_words(painter, centre, short(float(values[edge])), size=11, colour=ink)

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
            for k, box in boxes.items():
                self._draw_unit(painter, scene, box, layer, places.first_unit[layer] + k, k)
        for box in places.ones:
            painter.setPen(drawing.pen(theme.colours.muted, 1))
            painter.setBrush(theme.colour(theme.colours.card))
            painter.drawEllipse(box)
            draw_words(painter, box.center(), "1", size=11)
        if places.ones:
            at = QPointF(places.ones[0].left() - theme.px(4), places.ones[0].center().y())
            draw_words(painter, at, _("bias"), RIGHT, size=11, room=at.x())

    def _draw_strips(self, painter: QPainter, scene: Scene, places: Places) -> None:
        """Every output of a wide layer, with a tick at each that has a square."""
        for layer, box in places.strips.items():
            outputs, drawn = scene.outputs[layer], places.drawn[layer]
            shares = outputs / max(float(np.abs(outputs).max()), 1e-300)
            if len(shares) > box.width():  # a pixel shows the largest of those that share it
                starts = np.linspace(0, len(shares), int(box.width()), endpoint=False).astype(int)
                high, low = np.maximum.reduceat(shares, starts), np.minimum.reduceat(shares, starts)
                shares = np.where(high >= -low, high, low)
            draw_tile(painter, box, shares[None], drawing.pen(theme.colours.muted, 1), smooth=False)
            for k in drawn:
                tick = QRectF(round(box.left() + (k + 0.5) / len(outputs) * box.width()), box.top() - 3, 1, 3)
                painter.fillRect(tick, theme.colour(theme.colours.ink))
            words = _("busiest {shown} of {count:,}").format(shown=len(drawn), count=len(outputs))
            words = words if words_width(words, 10.5) < box.width() else f"{len(drawn)} / {len(outputs):,}"
            draw_words(painter, QPointF(box.center().x(), box.bottom() + theme.px(8)), words, size=10.5)

    def _draw_names(self, painter: QPainter, scene: Scene, places: Places) -> None:
        inputs, classes = self._names(scene.network)
        gap, room = theme.px(4), theme.px(NAME_ROOM)
        signals = self.signals
        for layer, names, align in ((0, inputs, RIGHT), (scene.network.depth, classes, LEFT)):
            for k, name in names.items():
                box = places.boxes[layer][k]
                level = box.center().y()
                for kind in "aδ":  # a number that lies on the square may be wider than it
                    tag = signals and signals.tags.get(Quantity(kind, layer, k))
                    box = box.united(tag[0]) if tag and tag[0].intersects(box) else box
                x = box.left() - gap if align == RIGHT else box.right() + gap
                left = x if align == RIGHT else self.width() - x
                if left >= min(words_width(name, 11.5), room / 3):  # a stump would say nothing
                    draw_words(painter, QPointF(x, level), name, align, room=min(room, left))
        output = _("output")
        if not scene.network.classifies:
            output = _("{activation} output").format(activation=_(scene.network.output_name))
        for x, title, align in ((places.columns[0], _("inputs"), LEFT), (places.columns[-1], output, RIGHT)):
            at = QPointF(x + (align - 0.5) * theme.px(36), places.top / 2)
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

    def _draw_weight(self, painter: QPainter, places: Places, weight: Weight, note: str) -> None:
        if weight in places.weights:
            painter.setPen(drawing.pen(theme.colours.weight, 2.5))
            signals, uncovered = self.signals, QRegion(self.rect())
            for box, _text in signals.tags.values() if signals else ():
                uncovered -= QRegion(box.toAlignedRect())
            painter.save()
            painter.setClipRegion(uncovered)
            painter.drawLine(places.line(weight))
            painter.restore()
            at = places.labels.get(places.weights.index(weight), places.line(weight).center())
            self._draw_note(painter, at, note)

    def _draw_note(self, painter: QPainter, at: QPointF, formula: str) -> None:
        box = QRectF(0, 0, formula_width(formula, 12) + theme.px(14), theme.px(20))
        box.moveCenter(
            QPointF(min(max(at.x(), box.width() / 2 + 1), self.width() - box.width() / 2 - 1), at.y())
        )
        drawing.plate(painter, box, theme.colour(theme.colours.card), drawing.pen(theme.colours.outline, 1))
        draw_formula(painter, box.center(), formula, room=box.width() - theme.px(6))

    def _draw_enlarged(self, painter: QPainter, scene: Scene, places: Places, layer: int, k: int) -> None:
        small, side, gap = places.boxes[layer][k], theme.px(108), theme.px(58)
        is_left = small.center().x() < self.width() / 2
        left = small.center().x() + (gap if is_left else -gap - side)
        top = min(max(small.center().y() - side / 2, places.top), places.bottom - side)
        box = QRectF(round(left), round(top), side, side)
        self._draw_unit(painter, scene, box, layer, places.first_unit[layer] + k, k)
        name = symbol(scene.network.sizes, "a", layer, k)
        self._draw_note(painter, QPointF(box.center().x(), box.bottom() + theme.px(11)), name)
