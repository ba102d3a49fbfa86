"""A step on the network's diagram: each a on its way forward, each δ on its way back, and what fed them."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from neuronscope.engine.models.network.layout import Weight, is_bias
from neuronscope.engine.models.network.sheet import Quantity, Sheet
from neuronscope.engine.notation import number
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.formula import draw_formula, formula_width
from neuronscope.gui.plots.network_places import TAG, Places
from neuronscope.gui.widgets import theme

SIZE = 11
MOST_TRAVELLING, MOST_ARROWS = 6, 40  # edges whose numbers travel along them; edges that get an arrowhead


def short(value: float) -> str:
    return f"{value:.2f}".replace("-", "−") if 0.005 <= abs(value) < 100 else number(float(f"{value:.1g}"))


def lit_layer(phase: str) -> int | None:
    """Whose edges carry a phase: forward, those into its layer; backward, those that bring its δs."""
    way, _dash, layer = phase.partition("-")
    return int(layer) + (way == "backward") if layer else None


class Signals:
    """Each a as far as the sample has come, and each δ as far as its error has come back."""

    def __init__(self, sheet: Sheet, places: Places, phase: str, within: QRectF) -> None:
        self.sheet, self.places, self.phase, self._within = sheet, places, phase, within
        self.way, _dash, named = phase.partition("-")
        self.now = int(named) if named else 0 if self.way == "sample" else sheet.depth
        reached = self.now if self.way in ("sample", "forward") else sheet.depth
        returned = (
            self.now if self.way == "backward" else 1 if self.way in ("update", "") else sheet.depth + 1
        )
        self.tags: dict[Quantity, tuple[QRectF, str]] = {}
        for layer, boxes in enumerate(places.boxes[: reached + 1]):
            kinds = ("a", "δ") if layer >= returned else ("a",)
            pitch, height = places.pitches[layer], theme.px(TAG)
            kinds = kinds if pitch >= 3 * height else kinds[-1:]
            side = next(iter(boxes.values())).height()
            is_roomy = pitch >= side + 2 * height + theme.px(6)
            away = (side + height) / 2 + 2 if is_roomy else height / 2 * (len(kinds) - 1)
            for kind in kinds:
                quantities = [Quantity(kind, layer, k) for k in boxes]
                texts = self._texts(quantities, is_brief=not is_roomy)
                for quantity, text, box in zip(quantities, texts, boxes.values(), strict=True):
                    centre = box.center() + QPointF(0, away if kind == "δ" else -away)
                    self.tags[quantity] = self._box(text, centre), text

    @property
    def _room(self) -> float:
        return 0.96 * (self.places.columns[1] - self.places.columns[0])

    def _texts(self, quantities: list[Quantity], *, is_brief: bool) -> list[str]:
        """As much of their names and digits as there is room for, and alike for all."""
        wordings = []
        for quantity in quantities:
            name, value = self.sheet.name(quantity), self.sheet.value(quantity)
            bare = name.partition("[^")[0]
            few = number(float(f"{value:.2g}")) if abs(value) < 1 else short(value)
            full = f"{name} = {number(value)}", f"{bare} = {number(value)}"
            wordings.append([*(() if is_brief else full), f"{bare} = {few}", few, short(value)])
        room = 0.9 * self._room - theme.px(10)
        for texts in zip(*wordings, strict=True):
            if all(formula_width(text, SIZE) <= room for text in texts):
                break
        return list(texts)

    def _box(self, text: str, centre: QPointF) -> QRectF:
        box = QRectF(0, 0, min(formula_width(text, SIZE) + theme.px(10), self._room), theme.px(TAG))
        box.moveCenter(centre)
        box.moveLeft(min(max(box.left(), 1), self._within.right() - box.width() - 1))
        return box

    def quantity_at(self, point: QPointF) -> Quantity | None:
        return next((quantity for quantity, (box, _text) in self.tags.items() if box.contains(point)), None)

    def feeding(self, lit: Quantity) -> list[int]:
        """The edges that brought this number."""
        return [
            edge
            for edge, weight in enumerate(self.places.weights)
            if weight == lit.weight or self.sheet.feeds(Quantity("w", *weight), lit)
        ]

    def draw_flow(self, painter: QPainter, progress: float) -> None:
        """Arrowheads on the edges of the phase. While `progress` is short of 1, the numbers travel there."""
        is_back, places = self.way == "backward", self.places
        edges = [
            (weight, line)
            for weight, line in zip(places.weights, places.lines, strict=True)
            if weight.layer == lit_layer(self.phase) and not (is_back and is_bias(places.sizes, weight))
        ]
        colour = theme.colours.error if is_back else theme.colours.sample
        for weight, line in edges if progress < 1 or len(edges) <= MOST_ARROWS else ():
            start, end = (line.p2(), line.p1()) if is_back else (line.p1(), line.p2())
            at = start + (end - start) * progress
            if progress >= 1:
                drawing.arrow(painter, end - (end - start) * (theme.px(10) / line.length()), end, colour, 1.2)
            elif len(edges) <= MOST_TRAVELLING and not is_bias(places.sizes, weight):
                carried = _carried(weight, is_back=is_back)
                (text,) = self._texts([carried], is_brief=True)
                self._draw_tag(painter, carried, self._box(text, at), text, strength=0.2)
            else:
                drawing.dot(painter, at, colour, 3)

    def draw_tags(self, painter: QPainter, lit: Quantity | None, progress: float) -> None:
        newest = {"forward": "a", "backward": "δ", "sample": "a", "loss": "a"}.get(self.way), self.now
        for quantity, (box, text) in self.tags.items():
            if quantity[:2] == newest and progress < 1:
                continue
            is_source = lit is not None and self.sheet.feeds(quantity, lit)
            is_strong = quantity == lit or is_source if lit else quantity[:2] == newest
            painter.setOpacity(0.4 if lit and not is_strong else 1)
            self._draw_tag(painter, quantity, box, text, strength=0.2 * is_strong, is_lit=quantity == lit)
        painter.setOpacity(1)

    def _draw_tag(
        self,
        painter: QPainter,
        of: Quantity,
        box: QRectF,
        text: str,
        *,
        strength: float,
        is_lit: bool = False,
    ) -> None:
        colours = theme.colours
        colour = colours.error if of.kind == "δ" else colours.sample
        edge = drawing.pen(colours.ink, 1.8) if is_lit else drawing.pen(colour, 1)
        drawing.plate(painter, box, theme.mixed(colours.card, colour, strength), edge)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        draw_formula(painter, box.center(), text, size=SIZE, room=box.width() - 2)


def _carried(weight: Weight, *, is_back: bool) -> Quantity:
    layer, neuron, source = weight
    return Quantity("δ", layer, neuron) if is_back else Quantity("a", layer - 1, source)
