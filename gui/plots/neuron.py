"""The neuron as a diagram, with one step's numbers on it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF, QPainter, QPainterPath

from neuronscope.engine.analysis.chain import PHASES, Chain, Link
from neuronscope.engine.i18n import _, ngettext
from neuronscope.engine.notation import digits_to_tell_apart, number, plain, signed
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.canvas import Canvas
from neuronscope.gui.plots.formula import LEFT, RIGHT, draw_formula, draw_words, formula_width
from neuronscope.gui.widgets import theme

ORDER = [phase.key for phase in PHASES]
# In units of a design that is 438 wide and 250 high. The diagram is stretched to its room.
DESIGN = 438, 250
MIDDLE, SUM, ACTIVATION, FORK = 105, 200, 288, 388
RADIUS = 18
# With less room than the design, the links give up less of theirs than the spine does.
LANDMARKS, NARROW_LANDMARKS = (0, 76, SUM, ACTIVATION, FORK, 438), (0, 80, 234, 312, 390, 438)


class NeuronDiagram(Canvas):
    """In a phase, what is still to come is faint and what is happening is lit."""

    def __init__(self) -> None:
        super().__init__(_("Diagram of the neuron"))
        self.setMinimumHeight(theme.px(198))
        self.chain: Chain | None = None
        self.phase = ""

    def show_chain(self, chain: Chain, phase: str) -> None:
        self.chain, self.phase = chain, phase
        self.update()

    def _at(self, across: float, down: float) -> QPointF:
        height = min(self.height(), theme.px(1.4 * DESIGN[1]))
        top = (self.height() - height) / 2
        if self._is_narrow:
            across = float(np.interp(across, LANDMARKS, NARROW_LANDMARKS))
        return QPointF(self._room(across), top + down * height / DESIGN[1])

    @property
    def _is_narrow(self) -> bool:
        return self.width() < theme.px(DESIGN[0])

    def _room(self, width: float) -> float:
        return width * self.width() / DESIGN[0]

    @property
    def _radius(self) -> float:
        """Of the two circles, which leave room for z between them."""
        return min(theme.px(RADIUS), self._room(RADIUS - 1))

    def _has_reached(self, phase: str) -> bool:
        return ORDER.index(self.phase or "loss") >= ORDER.index(phase)

    def _ink(self, phase: str) -> str:
        return theme.colours.muted if self._has_reached(phase) else theme.colours.outline

    def draw(self, painter: QPainter) -> None:
        if chain := self.chain:
            self._draw_inputs(painter, chain)
            self._draw_spine(painter, chain)
            self._draw_prediction(painter, chain)
            self._draw_way_back(painter, chain)
            self._draw_error(painter, chain)
            if not self.phase or self._has_reached("by-output"):
                for down, line in zip((222, 241), chain.formulas(self.phase or "update"), strict=True):
                    middle = QPointF(self.width() / 2, self._at(0, down).y())
                    draw_formula(painter, middle, line, size=13, room=self.width())

    def _draw_inputs(self, painter: QPainter, chain: Chain) -> None:
        slots = len(chain.links) + bool(chain.hidden_inputs) / 2
        gap = min(200 / slots, 62)
        down = MIDDLE - gap * (slots - 1) / 2
        largest = max(abs(link.old) for link in chain.links) or 1.0
        widest = max(formula_width(_input_text(link), 12) for link in chain.links)
        is_brief = widest > self._room(74) - theme.px(4)
        for place, link in enumerate(chain.links, 1):
            self._draw_link(painter, link, down, abs(link.old) / largest)
            self._draw_input(painter, link, down, is_brief=is_brief)
            down += gap
            if chain.hidden_inputs and place == chain.neuron.inputs - chain.hidden_inputs:
                more = ngettext("{count} more input", "{count} more inputs", chain.hidden_inputs)
                words = "⋮ " + more.format(count=chain.hidden_inputs)
                draw_words(painter, self._at(4, down - 0.2 * gap), words, LEFT, size=11)
                down += gap / 2

    def _draw_input(self, painter: QPainter, link: Link, down: float, *, is_brief: bool) -> None:
        """A brief box holds the value alone, and its symbol stands beneath."""
        is_brief = is_brief and bool(link.input)
        self._box(painter, 38, down, 74, number(link.x) if is_brief else _input_text(link), "sample")
        beneath = self._at(2, down) + QPointF(0, theme.px(18))
        if is_brief:
            draw_formula(painter, beneath, link.input, LEFT, size=11)
            beneath += QPointF(formula_width(link.input, 11) + theme.px(4), 0)
        if link.name not in ("", "x") and not (is_brief and self.phase in ("sum", "by-weight", "update")):
            room = self._at(160 if is_brief else 78, 0).x() - beneath.x()
            draw_words(painter, beneath, link.name, LEFT, size=10, room=room)

    def _draw_link(self, painter: QPainter, link: Link, down: float, strength: float) -> None:
        colours = theme.colours
        path = QPainterPath(self._at(72, down))
        bend = 172 if self._is_narrow else 150
        path.lineTo(self._at(bend, down))
        path.cubicTo(self._at(bend + 24, down), self._at(bend + 14, MIDDLE), self._at(SUM, MIDDLE))
        colour = colours.faint if not link.old else colours.positive if link.old > 0 else colours.negative
        opacity = 1.0 if self._has_reached("sum") else 0.35
        painter.strokePath(path, drawing.pen(colour, round(1 + 2.4 * strength, 1), opacity=opacity))
        above, below = self._at(80, down - 11), self._at(80, down + 11)
        room = self._at(bend + 14, 0).x() - above.x()
        draw_formula(painter, above, f"{link.weight} = {number(link.old)}", LEFT, room=room)
        if self.phase == "update":
            change = link.new - link.old
            new = number(link.new, digits_to_tell_apart(link.old, link.new, most=2))
            draw_formula(painter, below, signed(f"→ {new}", change), LEFT, room=room)
        elif self.phase == "by-weight":
            slope = f"∂[z]/∂{link.weight} = {number(link.x)}"
            draw_formula(painter, below, slope, LEFT, size=11, ink="error", room=room)
        elif self.phase == "sum":
            term = link.old * link.x
            draw_formula(painter, below, signed(f"→ {number(term)}", term), LEFT, room=room)

    def _draw_spine(self, painter: QPainter, chain: Chain) -> None:
        radius = QPointF(self._radius, 0)
        total, activation, fork = (self._at(across, MIDDLE) for across in (SUM, ACTIVATION, FORK))
        drawing.arrow(painter, total, activation - radius, self._ink("sum"), 1.4)
        painter.setPen(drawing.pen(self._ink("activation"), 1.4))
        painter.drawLine(activation, fork)
        drawing.dot(painter, fork, self._ink("activation"), 3.5)
        for across, phase, symbol, value in (
            ((SUM + ACTIVATION) / 2, "sum", "[z]", chain.z_text),
            ((ACTIVATION + FORK) / 2 + 6, "activation", "[a]", chain.a_text),
        ):
            at = self._at(across, MIDDLE - 12)
            if self._is_narrow:  # above the circles, as it is wider than the gap between them
                at = QPointF(
                    at.x() - theme.px(3 if phase == "sum" else 7), total.y() - radius.x() - theme.px(7)
                )
            draw_formula(painter, at - QPointF(0, theme.px(17)), symbol, size=14)
            if self._has_reached(phase):
                draw_formula(painter, at, value, room=self._room(76 if self._is_narrow else 56))
        for centre, phase, name in (
            (total, "sum", _("sum")),
            (activation, "activation", _(chain.rule.activation_name)),
        ):
            self._outline(painter, phase)
            painter.drawEllipse(centre, radius.x(), radius.x())
            if not self._is_narrow:
                draw_words(painter, centre - QPointF(0, theme.px(RADIUS + 10)), name, size=11)
            elif phase == "activation" and not self._has_reached("by-output"):  # whose slope takes this place
                draw_words(painter, centre + QPointF(0, radius.x() + theme.px(7)), name, size=11)
        draw_formula(painter, total, "Σ", size=18)
        glyph = np.array(chain.glyph) * (11, -8) * theme.zoom + (activation.x(), activation.y())
        drawing.curve(painter, glyph, drawing.pen(theme.colours.ink, 1.6))

    def _draw_prediction(self, painter: QPainter, chain: Chain) -> None:
        ink = self._ink("prediction")
        drawing.arrow(painter, self._at(FORK, MIDDLE), self._at(FORK, 28), ink, 1.4)
        if chain.decision:
            beside = self._box(painter, FORK, 46 if self._is_narrow else 58, 76, chain.decision, "prediction")
            draw_words(painter, beside, _("threshold"), 1.0, size=11)
        value, verdict, is_right = chain.verdict
        beside = self._box(painter, FORK, 16, 76, self._equation("[ŷ]", value, "prediction"), "prediction")
        if self._has_reached("prediction"):
            colour = "" if is_right else theme.colours.error
            draw_words(painter, beside, verdict, 1.0, colour=colour)

    def _draw_error(self, painter: QPainter, chain: Chain) -> None:
        drawing.arrow(painter, self._at(FORK, MIDDLE), self._at(FORK, 148), self._ink("error"), 1.4)
        target = f"[y] = {number(chain.y)}"
        if QFontMetricsF(theme.font(12)).horizontalAdvance(plain(target)) <= self._room(DESIGN[0] - FORK - 7):
            draw_formula(painter, self._at(FORK + 7, 127), target, LEFT)
        elif not self._has_reached("by-output"):  # whose slope takes this place
            draw_formula(painter, self._at(FORK - 7, 141), target, RIGHT)
        painter.setPen(drawing.pen(self._ink("loss"), 1.4))
        painter.drawLine(self._at(FORK, 160), self._at(FORK, 192))
        self._box(painter, FORK, 160, 94, self._equation("[e]", number(chain.e), "error"), "error")
        self._box(painter, FORK, 192, 94, self._equation("[L]", number(chain.loss), "loss"), "loss")

    def _draw_way_back(self, painter: QPainter, chain: Chain) -> None:
        red = theme.colours.error
        by_output, by_sum = chain.slope_texts
        for phase, left, right, name, value in (
            ("by-output", ACTIVATION + 22, FORK - 26, f"∂{chain.descended}/∂[a]", by_output),
            ("by-sum", SUM + 22, ACTIVATION - 22, "∂[a]/∂[z]", by_sum),
        ):
            if self._has_reached(phase):
                tip, middle = self._at(left, MIDDLE + 9), (left + right) / 2
                drawing.arrow(painter, self._at(right, MIDDLE + 9), tip, red, 1.2)
                draw_formula(painter, self._at(middle, MIDDLE + 22), name, size=11, ink="error")
                draw_formula(painter, self._at(middle, MIDDLE + 36), value, ink="error", room=self._room(84))
                if chain.rule.jumps and phase == "by-sum":
                    painter.setPen(drawing.pen(red, 3))
                    painter.drawLine(tip - QPointF(2, theme.px(6)), tip + QPointF(-2, theme.px(7)))
        if self.phase in ("", "update") or (chain.rule.jumps and self.phase == "by-weight"):
            corner, tip = self._at(SUM, 160), self._at(SUM, MIDDLE) + QPointF(0, self._radius + 1)
            painter.setPen(drawing.pen(red, 1.4))
            painter.drawLine(self._at(FORK, 160), corner)
            drawing.arrow(painter, corner, tip, red, 1.4)
            words = _("e corrects the weights") if chain.size == 1 else _("the batch corrects the weights")
            draw_words(
                painter, self._at(266, 171), _("update") if self._is_narrow else words, size=11, colour=red
            )
        if chain.size > 1:
            first = _("first sample of {count:,}").format(count=chain.size)
            draw_words(painter, self._at(240, 16), first, size=11)

    def _equation(self, symbol: str, value: str, phase: str) -> str:
        return f"{symbol} = {value}" if self._has_reached(phase) else symbol

    def _outline(self, painter: QPainter, phase: str) -> None:
        colours, is_lit = theme.colours, phase == self.phase
        painter.setPen(drawing.pen(colours.weight, 2.2) if is_lit else drawing.pen(colours.outline, 1))
        painter.setBrush(theme.colour(colours.window if self._has_reached(phase) else colours.card))

    def _box(
        self, painter: QPainter, across: float, down: float, width: float, text: str, phase: str
    ) -> QPointF:
        """Returns the place just to its left. One on the fork grows to hold its text."""
        needed = formula_width(text, 12) + theme.px(8) if across == FORK else 0
        box = QRectF(0, 0, max(self._room(width), needed), theme.px(22))
        box.moveCenter(self._at(across, down))
        box.moveRight(min(box.right(), self.width() - 1))
        self._outline(painter, phase)
        painter.drawRoundedRect(box, theme.px(6), theme.px(6))
        draw_formula(painter, box.center(), text, room=box.width() - theme.px(4))
        return QPointF(box.left() - theme.px(4), box.center().y())


def _input_text(link: Link) -> str:
    return f"{link.input} = {number(link.x)}" if link.input else "1"
