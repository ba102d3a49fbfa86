"""Where the folds, matrices and entries of a network's arithmetic stand."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from neuronscope.engine.models.network.sheet import Block, Entry, Equation, Fold, Quantity
from neuronscope.engine.notation import Row
from neuronscope.gui.plots.formula import CENTRE, LEFT, RIGHT, formula_width, words_width
from neuronscope.gui.widgets import theme

SIZE, SMALL = 11.5, 10.5  # of type
GUTTER, LINE, CAPTION, ENTRY, GAP = 74, 16, 15, 14, 4
NARROWEST_COLUMN, DOTS = 38, 11


class Text(NamedTuple):
    at: QPointF
    text: str
    align: float = LEFT
    size: float = SIZE
    ink: str = "ink"
    is_plain: bool = False  # it may be the user's, and so is no formula


class Cell(NamedTuple):
    box: QRectF
    entry: Entry
    is_result: bool


@dataclass
class PlacedFold:
    """From its own top. Equations follow each other along a line, and wrap."""

    fold: Fold
    width: float
    is_open: bool
    sums: dict[Quantity, list[Row]] = field(default_factory=dict)  # to unfold, each below its entry's line
    top: float = 0
    height: float = 0
    reach: float = 0  # to the right
    texts: list[Text] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    brackets: list[QRectF] = field(default_factory=list)
    unfolded: QRectF | None = None

    def __post_init__(self) -> None:
        self.left, self.height = theme.px(GUTTER), theme.px(GAP) / 2
        if self.is_open:
            self._write(self.fold.rows, run_on=True)
            for line in self._lines():
                self._set(line)
                for quantity in self.sums.keys() & {cell.entry.quantity for cell in self.cells}:
                    self._unfold(self.sums.pop(quantity))
        else:
            self.texts.append(
                Text(QPointF(self.left, self.heading.center().y()), self.fold.gist, ink="muted")
            )
            self.height += theme.px(LINE)
        self.height += theme.px(GAP) / 2

    @property
    def heading(self) -> QRectF:
        return QRectF(0, theme.px(GAP) / 2, self.left if self.is_open else self.width, theme.px(LINE))

    def _unfold(self, rows: list[Row]) -> None:
        top, self.height = self.height, self.height + theme.px(3)
        self._write(rows, run_on=False)
        self.height += theme.px(3)
        self.unfolded = QRectF(
            self.left - theme.px(6), top, self.width - self.left + theme.px(5), self.height - top
        )
        self.height += theme.px(GAP)

    def _write(self, rows: list[Row], *, run_on: bool) -> None:
        """A sum breaks before a sign. Short rows may share a line."""
        x = self.width
        for row in rows:
            verdict = row.result if row.result[:1] != "=" else ""
            formula = " ".join(filter(None, row[: 2 if verdict else 3])) + f",  {verdict}" * bool(verdict)
            pieces = re.split(r"(?= [+=←] )", formula)
            texts = [Text(QPointF(), piece) for piece in pieces]
            texts += [Text(QPointF(), f"  {row.remark}", LEFT, SMALL, "muted", True)] * bool(row.remark)
            widths = [
                (words_width if text.is_plain else formula_width)(text.text, text.size) for text in texts
            ]
            x += theme.px(18)
            if not run_on or x + sum(widths) > self.width:
                x, self.height = self.left, self.height + theme.px(LINE)
            for text, width in zip(texts, widths, strict=True):
                if x + width > self.width - theme.px(4) and x > self.left:
                    x, self.height = self.left + theme.px(14), self.height + theme.px(LINE)
                self.texts.append(text._replace(at=QPointF(x, self.height - theme.px(LINE) / 2)))
                x += width

    def _lines(self) -> list[Equation]:
        """An equation breaks only if it is too long for a line of its own, and then before a sign."""
        lines: list[Equation] = []
        room = used = self.width - self.left
        for equation in self.fold.equations:
            pieces: list[Equation] = []
            for part in equation:
                if not pieces or (isinstance(part, str) and part[0] != ")"):
                    pieces.append([])
                pieces[-1].append(part)
            if equation[0] not in ("→", ","):
                used = room
            for piece in pieces:
                if used + (width := sum(map(_width, piece))) > room:
                    lines.append([])
                    used = 0
                lines[-1] += piece
                used += width
        return lines

    def _set(self, line: Equation) -> None:
        tallest = max((_height(part) for part in line if isinstance(part, Block)), default=theme.px(ENTRY))
        x, middle = float(self.left), self.height + theme.px(CAPTION) + tallest / 2
        for part in line:
            width = _width(part)
            if isinstance(part, Block):
                self._set_block(part, x + width / 2, middle - _height(part) / 2)
            else:
                self.texts.append(Text(QPointF(x + width / 2, middle), part, CENTRE))
            x += width
        self.reach = max(self.reach, x)
        self.height += theme.px(CAPTION + 2) + tallest

    def _set_block(self, block: Block, centre: float, top: float) -> None:
        columns, names, line = _columns(block), _names_width(block), theme.px(ENTRY)
        width = _inner_width(block)
        box = QRectF(round(centre + (names - width) / 2), round(top), round(width), _height(block))
        self.brackets.append(box)
        caption = QPointF(centre + names / 2, top - theme.px(CAPTION) / 2)
        self.texts.append(Text(caption, block.caption, CENTRE, SMALL, "muted"))
        for i, row in enumerate(block.entries):
            x, y = box.left() + theme.px(2), box.top() + i * line
            for entry, column in zip(row, columns, strict=True):
                self.cells.append(Cell(QRectF(x, y, column, line), entry, block.is_result))
                x += column
            if block.has_more_columns:
                self.texts.append(Text(QPointF(x, y + line / 2), "⋯", LEFT, SMALL, "muted"))
            if block.names:
                at = QPointF(box.left() - theme.px(2), y + line / 2)
                self.texts.append(Text(at, block.names[i], RIGHT, 9, "muted", True))
        if block.names:
            at = QPointF(box.center().x(), box.bottom() - theme.px(DOTS) / 2)
            self.texts.append(Text(at, "⋮", CENTRE, SMALL, "muted"))


def _columns(block: Block) -> list[float]:
    """Few numbers are wider than the narrowest, so the matrices hold still while a run plays."""
    widest = (max((entry.text for entry in column), key=len) for column in zip(*block.entries, strict=True))
    widths = (words_width(text, SIZE, bold=block.is_result) for text in widest)
    return [max(theme.px(NARROWEST_COLUMN), width) + theme.px(6) for width in widths]


def _names_width(block: Block) -> float:
    return max((words_width(name, 9) + theme.px(3) for name in block.names), default=0)


def _inner_width(block: Block) -> float:
    return sum(_columns(block)) + theme.px(4 + DOTS * block.has_more_columns)


def _width(part: Block | str) -> float:
    if isinstance(part, str):
        return formula_width(part, SIZE) + theme.px(2)
    return max(_inner_width(part), formula_width(part.caption, SMALL)) + _names_width(part) + theme.px(4)


def _height(block: Block) -> float:
    return len(block.entries) * theme.px(ENTRY) + theme.px(DOTS) * bool(block.names)
