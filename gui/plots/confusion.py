"""The confusion matrix."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from neuronscope.engine.arrays import Indices
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.notation import as_shown, class_title
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.canvas import Canvas
from neuronscope.gui.plots.formula import LEFT, draw_words, words_width
from neuronscope.gui.plots.markers import Mark, draw_mark
from neuronscope.gui.widgets import theme
from neuronscope.gui.widgets.keys import ARROWS, ENTER, takes_keys

Cell = tuple[int, int]  # true class, predicted class

# By whether the class is the positive one, and whether the prediction is.
CELL_NAMES = {
    (0, 0): N_("true neg."),
    (0, 1): N_("false pos."),
    (1, 0): N_("false neg."),
    (1, 1): N_("true pos."),
}
INITIALS = {(0, 0): "TN", (0, 1): "FP", (1, 0): "FN", (1, 1): "TP"}
ROOM_FOR_NAME = 52


class ConfusionMatrix(Canvas):
    chosen = Signal(int, int)

    def __init__(self, least_row: int = 18) -> None:
        super().__init__(_("Confusion matrix"))
        self._least_row = least_row
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.counts: list[list[int]] = []
        self.lit: Cell | None = None
        self._classes: tuple[str, ...] = ()
        self._positive = 1
        self._counted = ""

    def show_matrix(
        self, matrix: Indices, classes: tuple[str, ...], positive: int, lit: Cell | None, counted: str
    ) -> None:
        """`counted` names the set, as a figure and a lecture have no tabs to say so."""
        shown = matrix.tolist(), classes, positive, lit, counted
        if shown != (self.counts, self._classes, self._positive, self.lit, self._counted):
            self.counts, self._classes, self._positive, self.lit, self._counted = shown
            self.setAccessibleDescription(str(self.counts))
            self.setMinimumHeight(
                theme.px(38 + len(classes) * (42 if len(classes) == 2 else self._least_row))
            )
            self.update()

    def cell_name(self, actual: int, predicted: int) -> str:
        return _(CELL_NAMES[actual == self._positive, predicted == self._positive])

    def cell_box(self, actual: int, predicted: int) -> QRectF:
        left, top, count = theme.px(30 if self._is_brief else 76), theme.px(36), len(self.counts)
        width, height = (self.width() - left - 1) / count, (self.height() - top - 1) / count
        gap = 0 if self._is_crowded else 1
        box = QRectF(left + predicted * width, top + actual * height, width, height)
        return box.adjusted(gap, 1, -gap, -1)

    @property
    def _is_brief(self) -> bool:
        """Then “class 7” gives way to “7”, so that the counts stand apart."""
        is_narrow = self.width() - theme.px(76) < theme.px(24) * len(self.counts)
        return is_narrow and all(len(name) == 1 for name in self._classes)

    @property
    def _is_crowded(self) -> bool:
        """Then the cells are shaded, but have no room for numbers or headings."""
        return len(self.counts) > 10 and self.width() - theme.px(76) < theme.px(16) * len(self.counts)

    def draw(self, painter: QPainter) -> None:
        if not self.counts:
            return
        first = self.cell_box(0, 0)
        draw_words(painter, QPointF((first.left() + self.width()) / 2, theme.px(8)), _("predicted"), size=11)
        draw_words(painter, QPointF(0, theme.px(8)), self._counted, LEFT, size=11, bold=True)
        rows = _("true") if self._is_brief else _("true class")
        draw_words(painter, QPointF(0, theme.px(26)), rows, LEFT, size=11)
        ink, radius = theme.colours.ink, 4.2 * theme.zoom
        for place, name in enumerate(self._classes):
            box = self.cell_box(place, place)
            title = class_title(name) if box.width() > theme.px(50) else as_shown(name)
            if not self._is_crowded:
                at = QPointF(box.center().x(), theme.px(26))
                draw_words(painter, at, title, colour=ink, room=box.width())
            draw_mark(painter, QPointF(theme.px(7), box.center().y()), Mark(place, radius))
            at = QPointF(theme.px(16), box.center().y())
            title = name if self._is_brief else class_title(name)
            draw_words(painter, at, title, LEFT, colour=ink, room=theme.px(60))
        if is_crowded := self._is_crowded:
            painter.fillRect(first.united(self.cell_box(place, place)), theme.colour(theme.colours.window))
        for actual, row in enumerate(self.counts):
            for predicted, count in enumerate(row):
                if count or (actual, predicted) == self.lit or not is_crowded:
                    self._draw_cell(painter, (actual, predicted), count, count / max(sum(row), 1))

    def _draw_cell(self, painter: QPainter, cell: Cell, count: int, share: float) -> None:
        colours, box = theme.colours, self.cell_box(*cell)
        hue = colours.of_class(cell[0]) if cell[0] == cell[1] else colours.error
        opacity = round((0.12 + 0.36 * share) * (2 if self._is_crowded else 1), 2)
        fill = theme.colour(hue, opacity) if count else theme.colour(colours.window)
        painter.fillRect(box.toRect(), fill)
        if cell == self.lit:
            painter.setPen(drawing.pen(colours.focus if self.hasFocus() else colours.ink, 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(box.toRect())
        centre, is_pair = box.center(), len(self.counts) == 2
        if is_pair:
            name = self.cell_name(*cell)
            if box.width() < theme.px(ROOM_FOR_NAME):
                name = INITIALS[cell[0] == self._positive, cell[1] == self._positive]
            beneath = centre + QPointF(0, theme.px(11))
            draw_words(painter, beneath, name, size=10.5, colour=colours.ink, room=box.width())
            centre -= QPointF(0, theme.px(7))
        if (count or len(self.counts) < 6) and not self._is_crowded:
            size = 16 if len(self.counts) < 5 and count < 10**5 else 11
            size -= 2 * (words_width(f"{count:,}", size, bold=True) > box.width())
            draw_words(painter, centre, f"{count:,}", size=size, colour=colours.ink, bold=True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        places = range(len(self.counts))
        for cell in ((actual, predicted) for actual in places for predicted in places):
            if self.cell_box(*cell).contains(event.position()):
                self.chosen.emit(*cell)

    def event(self, event: QEvent) -> bool:
        return takes_keys(event, ARROWS) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            (across, down), count = ARROWS[event.key()], len(self.counts)
            cell = ((self.lit[0] + down) % count, (self.lit[1] + across) % count) if self.lit else (0, 0)
            self.chosen.emit(*cell)
        elif event.key() in ENTER:
            self.chosen.emit(*(self.lit or (0, 0)))
        else:
            super().keyPressEvent(event)
