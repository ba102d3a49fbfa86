"""A network's arithmetic: a fold for each layer and direction, whose entries unfold into their sums."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from neuronscope.engine.i18n import _
from neuronscope.engine.models.network.sheet import Block, Fold, Quantity, Sheet
from neuronscope.engine.notation import Row, plain
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.formula import LEFT, RIGHT, draw_formula, draw_words
from neuronscope.gui.plots.sheet_places import SIZE, Cell, PlacedFold
from neuronscope.gui.state.spotlight import Spotlight
from neuronscope.gui.widgets import theme
from neuronscope.gui.widgets.keys import ARROWS, ENTER, takes_keys

PRESSES = *ENTER, Qt.Key.Key_Space
# A fold's title; an entry, or else its heading; and which copy of the entry.
Stop = tuple[str, Quantity | None, int]


def _spoken(rows: list[Row]) -> str:
    return "; ".join(f"{plain(' '.join(filter(None, row[:3])))} {row.remark}".strip() for row in rows)


class SheetView(QAbstractScrollArea):
    """Folds that the user has not touched are open as far as there is room."""

    def __init__(self, spotlight: Spotlight) -> None:
        super().__init__()
        self.setAccessibleName(_("The arithmetic of this step, as matrices"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.viewport().setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.spotlight = spotlight
        spotlight.moved.connect(self.viewport().update)
        self.sheet: Sheet | None = None
        self.placed: list[PlacedFold] = []
        self.phase = ""
        self.unfolded: Stop | None = None
        self._folds: list[Fold] = []
        self._chosen: dict[str, bool] = {}  # by title, whether the user opened a fold or closed it
        self._focus: Stop | None = None

    def show_sheet(self, sheet: Sheet, phase: str, *, alone: bool = False) -> None:
        """Lights the folds of `phase`, or shows them `alone`."""
        self._folds = [fold for fold in sheet.folds if fold.phase == phase or not alone]
        lit = "" if alone else phase
        has_moved, self.sheet, self.phase = lit != self.phase, sheet, lit
        if has_moved:  # the walk opens what it comes to
            self._chosen = {fold.title: False for fold in self._folds if self._is_closed(fold)}
        self._arrange()
        self.setAccessibleDescription(self.as_text())
        if has_moved:
            for each in reversed([each for each in self.placed if each.fold.phase == lit]):
                self._reveal(QRectF(0, each.top, 1, each.height))

    def _is_closed(self, fold: Fold) -> bool:
        return fold.phase != self.phase and self._chosen.get(fold.title) is False

    def as_text(self) -> str:
        def written(part: Block | str) -> str:
            if isinstance(part, str):
                return part
            rows = (
                ", ".join(entry.text for entry in row) + ", …" * part.has_more_columns for row in part.entries
            )
            return f"{plain(part.caption)} ({'; '.join(rows)}{'; …' * bool(part.names)})"

        return "\n".join(
            " ".join([f"{fold.title}:", _spoken(fold.rows), *(written(p) for e in fold.equations for p in e)])
            for fold in self._folds
        )

    def _arrange(self) -> None:
        room, bar = self.maximumViewportSize(), self.verticalScrollBar()
        # A figure has no scroll bars.
        can_scroll = self.verticalScrollBarPolicy() != Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        width = room.width() - bar.sizeHint().width() * can_scroll
        placed = [PlacedFold(fold, width, self._chosen.get(fold.title, True)) for fold in self._folds]
        spare = room.height() - sum(each.height for each in placed)
        opened: dict[int, PlacedFold] = {}
        for index, fold in reversed(list(enumerate(self._folds))):
            is_kept = fold.title in self._chosen or fold.phase == self.phase or not fold.equations
            if spare < 0 and can_scroll and not is_kept and self._folds[0].phase != self._folds[-1].phase:
                opened[index], placed[index] = placed[index], PlacedFold(fold, width, False)
                spare += opened[index].height - placed[index].height
        for index in sorted(opened):  # a tall one may have left room for a later one
            if (more := opened[index].height - placed[index].height) <= spare:
                spare, placed[index] = spare - more, opened[index]
        title, quantity, _copy = self.unfolded or ("", None, 0)
        for index, each in enumerate(placed):
            is_here = each.fold.title == title and any(cell.entry.quantity == quantity for cell in each.cells)
            if self.sheet and quantity and is_here:
                placed[index] = PlacedFold(each.fold, width, True, {quantity: self.sheet.unfolded(quantity)})
        top = 0.0
        for each in placed:
            each.top, top = top, top + each.height
        self.placed, reach = placed, max((each.reach for each in placed), default=0)
        for slider, whole, seen in (
            (bar, top, room.height()),
            (self.horizontalScrollBar(), reach, room.width()),
        ):
            slider.setRange(0, max(round(whole) - seen, 0))
            slider.setPageStep(seen)
            slider.setSingleStep(theme.px(18))
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    # The mouse and the keyboard

    @property
    def _scrolled(self) -> QPointF:
        return QPointF(self.horizontalScrollBar().value(), self.verticalScrollBar().value())

    def stops(self) -> dict[Stop, QRectF]:
        """All that can be pressed, on the whole sheet."""
        found: dict[Stop, QRectF] = {}
        for each in self.placed:
            title = each.fold.title
            found[title, None, 0] = each.heading.translated(0, each.top)
            for box, (quantity, _text), _is_result in each.cells:
                found[title, quantity, int((title, quantity, 0) in found)] = box.translated(0, each.top)
        return found

    def _stop_at(self, point: QPointF) -> Stop | None:
        return next(
            (stop for stop, box in self.stops().items() if box.contains(point + self._scrolled)), None
        )

    def _reveal(self, box: QRectF) -> None:
        seen = self.viewport().size()
        for bar, start, end in (
            (self.verticalScrollBar(), box.top(), box.bottom() - seen.height()),
            (self.horizontalScrollBar(), box.left(), box.right() - seen.width()),
        ):
            bar.setValue(round(min(max(bar.value(), end), start)))

    def press(self, stop: Stop) -> None:
        title, quantity, _copy = stop
        if quantity:
            self.unfolded = None if stop == self.unfolded else stop
        else:
            self._chosen = {
                each.fold.title: each.is_open != (each.fold.title == title) for each in self.placed
            }
        self._arrange()
        each = next(each for each in self.placed if each.fold.title == title)
        if not quantity:
            self._reveal(QRectF(0, each.top, 1, each.height))
        elif each.unfolded:
            entry = self.stops().get(stop, each.heading)
            self._reveal(QRectF(entry.topLeft(), QPointF(entry.right(), each.top + each.unfolded.bottom())))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if stop := self._stop_at(event.position()):
            self.press(stop)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        stop = self._stop_at(event.position())
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if stop else Qt.CursorShape.ArrowCursor)
        self._point_at(stop)

    def _point_at(self, stop: Stop | None) -> None:
        self.spotlight.point_at(stop[1] if stop else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def hideEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._point_at(None)
        self.viewport().update()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if stops := self.stops():
            self._focus = self._focus if self._focus in stops else next(iter(stops))
            self.viewport().update()

    def event(self, event: QEvent) -> bool:
        return takes_keys(event, (*ARROWS, *PRESSES)) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        stops = self.stops()
        if not stops or event.key() not in (*ARROWS, *PRESSES):
            super().keyPressEvent(event)
            return
        stop = self._focus if self._focus and self._focus in stops else next(iter(stops))
        if event.key() in PRESSES:
            self.press(stop)
        else:
            stop = _neighbour(stops, stop, *ARROWS[event.key()])
            self._reveal(stops[stop])
        self._focus = stop
        self._point_at(stop)
        if self.sheet:
            self.setAccessibleDescription(_spoken(self.sheet.unfolded(stop[1])) if stop[1] else stop[0])
            QAccessible.updateAccessibility(QAccessibleEvent(self, QAccessible.Event.Focus))
        self.viewport().update()

    # Painting

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), theme.colour(theme.colours.card))
            painter.translate(-self._scrolled)
            seen = QRectF(event.rect()).translated(self._scrolled)
            for each in self.placed:
                if each.top < seen.bottom() and each.top + each.height > seen.top():
                    painter.translate(0, each.top)
                    self._draw_fold(painter, each)
                    painter.translate(0, -each.top)
            if self.hasFocus() and self._focus and (box := self.stops().get(self._focus)):
                painter.setPen(drawing.pen(theme.colours.focus, 1.3))
                painter.drawRect(box.adjusted(1, 0, -1, 0))

    def _draw_fold(self, painter: QPainter, placed: PlacedFold) -> None:
        colours, whole = theme.colours, QRectF(0, 0, max(self.width(), placed.reach), placed.height)
        if placed.fold.phase == self.phase:
            painter.fillRect(whole, theme.colour(colours.weight, 0.12))
        if placed.top:
            painter.fillRect(QRectF(0, 0, whole.width(), 1), theme.colour(colours.border))
        if placed.unfolded:
            painter.fillRect(placed.unfolded, theme.colour(colours.window))
        level = placed.heading.center().y()
        draw_words(painter, QPointF(theme.px(1), level), "▾" if placed.is_open else "▸", LEFT, size=10)
        at, room = QPointF(theme.px(11), level), placed.left - theme.px(12)
        draw_words(painter, at, placed.fold.title, LEFT, size=11, room=room)
        for cell in placed.cells:
            self._draw_cell(painter, cell, placed)
        painter.setPen(drawing.pen(colours.muted, 1 / theme.zoom))
        for box in placed.brackets:
            for x, lip in ((box.left(), theme.px(3)), (box.right(), -theme.px(3))):
                corners = (x + lip, box.top()), (x, box.top()), (x, box.bottom()), (x + lip, box.bottom())
                painter.drawPolyline([QPointF(*corner) for corner in corners])
        for at, text, align, size, ink, is_plain in placed.texts:
            if is_plain:
                draw_words(painter, at, text, align, size=size, room=max(placed.width - at.x(), theme.px(70)))
            else:
                draw_formula(painter, at, text, align, size=size, ink=ink)

    def _draw_cell(self, painter: QPainter, cell: Cell, placed: PlacedFold) -> None:
        """The number that is lit has a frame, and those that it came from a tint."""
        colours, (quantity, text) = theme.colours, cell.entry
        is_unfolded = any(each.unfolded for each in self.placed)
        lit = self.spotlight.quantity or (self.unfolded[1] if self.unfolded and is_unfolded else None)
        if quantity == lit or (self.unfolded and self.unfolded[:2] == (placed.fold.title, quantity)):
            painter.setPen(drawing.pen(colours.ink, 1))
            painter.drawRect(cell.box)
        elif lit and self.sheet and self.sheet.feeds(quantity, lit):
            painter.fillRect(cell.box, theme.colour(colours.sample, 0.25))
        at = QPointF(cell.box.right() - theme.px(3), cell.box.center().y())
        draw_words(painter, at, text, RIGHT, size=SIZE, colour=colours.ink, bold=cell.is_result)


def _neighbour(stops: dict[Stop, QRectF], stop: Stop, across: int, down: int) -> Stop:
    """The nearest in that direction, and best of all in line with it."""

    def centre(box: QRectF) -> QPointF:
        return QPointF(box.left() + min(box.width(), theme.px(50)) / 2, box.center().y())

    found = []
    for order, (other, box) in enumerate(stops.items()):
        way = centre(box) - centre(stops[stop])
        ahead, aside = way.x() * across + way.y() * down, abs(way.x() * down + way.y() * across)
        if ahead > 2:
            found.append((ahead + aside * (8 if across else 0.3), order, other))
    return min(found)[2] if found else stop
