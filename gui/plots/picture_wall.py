"""Many small pictures in rows, which say less as they get smaller."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent

from neuronscope.engine.analysis.pictures import Picture
from neuronscope.engine.arrays import Floats
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.canvas import Canvas
from neuronscope.gui.plots.formula import draw_formula, draw_words
from neuronscope.gui.plots.tiles import draw_tile
from neuronscope.gui.widgets import theme
from neuronscope.gui.widgets.keys import ARROWS, takes_keys

LARGEST_SIDE, TITLED_SIDE, ENLARGED_SIDE, LINE = 150, 48, 132, 15


class Grid(NamedTuple):
    side: int
    columns: int
    gap: int
    foot: int  # the room under each picture
    left: int = 1

    @classmethod
    def fitting(cls, count: int, width: int, height: int, gap: int, foot: int) -> "Grid":
        """With pictures as large as they can be, in rows as even as they can be."""

        def side(columns: int) -> int:
            rows = -(-count // columns)
            return min((width + gap) // columns - gap, height // rows - foot, theme.px(LARGEST_SIDE))

        columns = max(range(1, count + 1), key=lambda n: (side(n), -(-count % n), n))
        left = (width + gap - columns * (side(columns) + gap)) // 2  # which centres it
        return cls(max(side(columns), 1), columns, gap, foot, 1 + left)

    def box(self, index: int) -> QRectF:
        row, column = divmod(index, self.columns)
        left, top = self.left + column * (self.side + self.gap), 1 + row * (self.side + self.foot)
        return QRectF(left, top, self.side, self.side)

    def index_at(self, at: QPointF, count: int) -> int | None:
        column = int((at.x() - self.left) // (self.side + self.gap))
        row = int(at.y() // (self.side + self.foot))
        index = row * self.columns + column
        return index if 0 <= column < self.columns and 0 <= index < count else None


class WeightWall(Canvas):
    """Under each picture is its neuron's output: a number, or where there is no room a bar."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setMinimumHeight(theme.px(70))
        self.setMouseTracking(True)
        self.pictures: list[Picture] = []
        self.pointed: int | None = None

    @property
    def grid(self) -> Grid:
        room = len(self.pictures), self.width() - 2, self.height() - 1
        titled = Grid.fitting(*room, theme.px(8), theme.px(2 * LINE + 7))
        return titled if titled.side >= theme.px(TITLED_SIDE) else Grid.fitting(*room, 3, theme.px(6))

    def draw(self, painter: QPainter) -> None:
        if not self.pictures:
            return
        grid, outline = self.grid, drawing.pen(theme.colours.border, 1)
        busiest = max(abs(picture.output or 0.0) for picture in self.pictures) or 1.0
        is_titled = grid.foot > theme.px(LINE)
        for index, picture in enumerate(self.pictures):
            box = grid.box(index)
            draw_tile(painter, box, picture.pixels, outline, smooth=grid.side < len(picture.pixels))
            if is_titled:
                self._draw_titles(painter, box, picture)
            elif output := picture.output:
                ink = theme.colour(theme.colours.ink if output > 0 else theme.colours.negative)
                length = box.width() * abs(output) / busiest
                painter.fillRect(QRectF(box.left(), box.bottom() + 1, length, theme.px(2)), ink)
        if not is_titled and self.pointed is not None and self.pointed < len(self.pictures):
            self._draw_enlarged(painter, grid.box(self.pointed), self.pictures[self.pointed])

    def _draw_titles(self, painter: QPainter, box: QRectF, picture: Picture) -> None:
        at, room = QPointF(box.center().x(), box.bottom() + theme.px(9)), box.width() + theme.px(8)
        draw_words(painter, at, picture.title, size=11, colour=theme.colours.ink, room=room)
        if picture.output is not None:
            output = f"[a] = {picture.output:.3f}".replace("-", "−")
            draw_formula(painter, at + QPointF(0, theme.px(LINE)), output, size=11, ink="muted", room=room)

    def _draw_enlarged(self, painter: QPainter, small: QRectF, picture: Picture) -> None:
        pad, foot = theme.px(7), theme.px(2 * LINE + 2)
        side = min(theme.px(ENLARGED_SIDE), self.height() - foot - 2 * pad - 2)
        card = QRectF(0, 0, side + 2 * pad, side + 2 * pad + foot)
        is_left = small.center().x() < self.width() / 2
        left = small.right() + pad if is_left else small.left() - pad - card.width()
        card.moveTo(left, max(1, min(small.top() - pad, self.height() - card.height() - 1)))
        _outline(painter, small, theme.colours.ink)
        drawing.plate(
            painter, card, theme.colour(theme.colours.card), drawing.pen(theme.colours.outline, 1), 7
        )
        box = QRectF(card.left() + pad, card.top() + pad, side, side)
        draw_tile(painter, box, picture.pixels, drawing.pen(theme.colours.border, 1), smooth=False)
        self._draw_titles(painter, box, picture)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointed = self.grid.index_at(event.position(), len(self.pictures)) if self.pictures else None
        if pointed != self.pointed:
            self.pointed = pointed
            self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed = None
        self.update()


class Exhibit(NamedTuple):
    row: int  # of the dataset
    pixels: Floats
    title: str
    is_wrong: bool


class Gallery(Canvas):
    """Rows of the data, at one size. It has `room` for so many."""

    chosen, resized = Signal(int), Signal()
    SIDE = 42

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setMinimumSize(theme.px(self.SIDE + 2), theme.px(self.SIDE + LINE + 6))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.exhibits: Sequence[Exhibit] = ()
        self.lit: int | None = None  # a row

    @property
    def grid(self) -> Grid:
        gap, width = theme.px(6), self.width() - 2
        columns = max(1, (width + gap) // (theme.px(self.SIDE) + gap))
        return Grid((width + gap) // columns - gap, columns, gap, theme.px(LINE + 4))

    @property
    def room(self) -> int:
        grid = self.grid
        return grid.columns * max(1, self.height() // (grid.side + grid.foot))

    def show_exhibits(self, exhibits: Sequence[Exhibit], lit: int | None) -> None:
        self.exhibits, self.lit = exhibits, lit
        self.setAccessibleDescription(", ".join(exhibit.title for exhibit in exhibits))
        self.update()

    def draw(self, painter: QPainter) -> None:
        grid, colours = self.grid, theme.colours
        for index, exhibit in enumerate(self.exhibits):
            box = grid.box(index)
            draw_tile(painter, box, exhibit.pixels, drawing.pen(colours.outline, 1), positive=colours.ink)
            at = QPointF(box.center().x(), box.bottom() + theme.px(9))
            ink = colours.error if exhibit.is_wrong else colours.muted
            draw_words(painter, at, exhibit.title, size=11, colour=ink, room=grid.side + grid.gap)
            if exhibit.row == self.lit:
                _outline(painter, box, colours.focus)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self.grid.index_at(event.position(), len(self.exhibits))) is not None:
            self.chosen.emit(self.exhibits[index].row)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def event(self, event: QEvent) -> bool:
        return takes_keys(event, ARROWS) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        rows = [exhibit.row for exhibit in self.exhibits]
        if event.key() not in ARROWS or not rows:
            super().keyPressEvent(event)
            return
        across, down = ARROWS[event.key()]
        index = rows.index(self.lit) + down * self.grid.columns + across if self.lit in rows else 0
        if 0 <= index < len(rows):
            self.chosen.emit(rows[index])


def _outline(painter: QPainter, box: QRectF, colour: str) -> None:
    painter.setPen(drawing.pen(colour, 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box)
