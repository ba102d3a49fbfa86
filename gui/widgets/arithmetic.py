"""Rows of arithmetic as aligned, selectable text."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QFontMetrics,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextBlockFormat,
    QTextCursor,
    QTextFormat,
    QTextOption,
)
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from neuronscope.engine.notation import Row, Section
from neuronscope.gui.widgets import theme
from neuronscope.gui.widgets.typeset import QUIET, Runs, Style, char_format, typeset

LEFT_ENDS, BODY_BEGINS, RESULT_WIDTH = 76, 80, 80
LEAST_REMARK, LEAST_GAP = 110, 6
USUAL_WIDTH, WIDEST = 450, 640
LEAST_SCALE, LARGEST_SCALE = 0.85, 2.0
LINE, FEWEST_LINES = 18, 13  # fewer lines take no larger type, which would change from step to step
TAB = ("\t", Style())


class Arithmetic(QTextBrowser):
    """Tab stops align it, and only changed rows are written again. An HTML table is far slower."""

    def __init__(self, name: str, *, grows: bool = False) -> None:
        """If it `grows`, its type is as large as its room allows."""
        super().__init__()
        self._grows, self.scale, self._shift = grows, 1.0, 0
        self.setAccessibleName(name)
        self.setAcceptDrops(False)
        self.setUndoRedoEnabled(False)
        self.document().setDocumentMargin(2)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # spares painting what is behind
        self._lines: list[tuple[str, Row]] = []
        self._sections: Sequence[Section] = ()

    def show_sections(self, sections: Sequence[Section]) -> None:
        self._sections = sections
        lines = [
            ("" if i else section.title, row) for section in sections for i, row in enumerate(section.rows)
        ]
        scale = self._scale_for(len(lines))
        shift = max((_overhang(title, row.left) for title, row in lines if title), default=0)
        if (scale, shift) != (self.scale, self._shift):
            self.scale, self._shift, self._lines = scale, shift, []
        scrolled = self.verticalScrollBar().value()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        if [title for title, _row in lines] != [title for title, _row in self._lines]:
            self._lay_out(cursor, [title for title, _row in lines])
        block = self.document().begin()
        for line, old in zip(lines, self._lines, strict=True):
            if line != old:
                cursor.setPosition(block.position())
                cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
                for text, style in _runs(*line, self._width - shift, scale):
                    cursor.insertText(text, char_format(style, scale))
            block = block.next()
        cursor.endEditBlock()
        self._lines = lines
        self.verticalScrollBar().setValue(scrolled)

    def _scale_for(self, lines: int) -> float:
        """Type that the window has enlarged may give some of that back, to spare a scroll."""
        if not self._grows:
            return 1.0
        across, down = self.width() / theme.px(USUAL_WIDTH), self.height() / theme.px(LINE + 2.5)
        grown = min(across, down / max(lines, FEWEST_LINES), LARGEST_SCALE)
        shrunk = min(across, down / max(lines, 1), 1)
        return max(int(20 * max(grown, shrunk)) / 20, LEAST_SCALE, min(1 / theme.zoom, 1))

    @property
    def _width(self) -> int:
        """Before it is scaled. Any wider, and the eye would lose the way from a formula to its result."""
        return min(int(self.viewport().width() / self.scale), theme.px(WIDEST))

    def light(self, phase: str) -> None:
        """Light up one section, and bring it into view."""
        phases = [section.phase for section in self._sections for _row in section.rows]
        lit = []
        for number in (number for number, each in enumerate(phases) if each == phase):
            selection: Any = QTextEdit.ExtraSelection()
            selection.cursor = QTextCursor(self.document().findBlockByNumber(number))
            selection.format.setBackground(theme.colour(theme.colours.weight, 0.16))
            selection.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            lit.append(selection)
        if lit or self.extraSelections():
            self.setExtraSelections(lit)
        for selection in lit[::-1]:
            self.setTextCursor(selection.cursor)

    def _lay_out(self, cursor: QTextCursor, titles: list[str]) -> None:
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.removeSelectedText()
        kind, scale = QTextOption.TabType, self.scale
        block = QTextBlockFormat()
        block.setLeftMargin((theme.px(BODY_BEGINS + 12) + self._shift) * scale)
        block.setTextIndent(-block.leftMargin())
        result = self._width - theme.px(RESULT_WIDTH)
        stops = (
            (theme.px(LEFT_ENDS) + self._shift, kind.RightTab),
            (theme.px(BODY_BEGINS) + self._shift, kind.LeftTab),
            (result, kind.LeftTab),
        )
        block.setTabPositions([QTextOption.Tab(place * scale, side) for place, side in stops])
        block.setLineHeight(theme.px(LINE * scale), QTextBlockFormat.LineHeightTypes.FixedHeight.value)
        for index, title in enumerate(titles):
            block.setTopMargin(theme.px(3 * scale) if title and index else 0)
            (cursor.insertBlock if index else cursor.setBlockFormat)(block)
            cursor.block().layout().setCacheEnabled(True)  # or its letters are shaped again to be painted
        self._lines = [(title, Row("?", "")) for title in titles]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), theme.colour(theme.colours.card))
        super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width() or self._scale_for(len(self._lines)) != self.scale:
            self._lines = []
            self.show_sections(self._sections)


@lru_cache(maxsize=256)
def _overhang(title: str, left: str) -> int:
    """How far the columns must move for a title to stand clear of the symbol beside it."""
    needed = QFontMetrics(theme.font(11.5)).horizontalAdvance(title) if left else 0
    for text, style in typeset(left):
        needed += QFontMetrics(theme.font(9 if style.shift else 13)).horizontalAdvance(text)
    return max(needed + theme.px(LEAST_GAP - LEFT_ENDS), 0)


@lru_cache(maxsize=256)
def _runs(title: str, row: Row, width: int, scale: float) -> Runs:
    runs = [(title, QUIET), TAB, *typeset(row.left), TAB, *typeset(row.body)]
    if row.remark:
        remark = ("  " if row.body else "") + " ".join(row.remark.split())
        if row.result:  # a long name must not push the result out of its column
            body = "".join(text for text, _style in typeset(row.body))
            room = (
                width
                - theme.px(BODY_BEGINS + RESULT_WIDTH)
                - QFontMetrics(theme.font()).horizontalAdvance(body)
            )
            short = QFontMetrics(theme.font(11.5)).elidedText(remark, Qt.TextElideMode.ElideRight, room)
            # Beside numbers, a stump of a word says nothing.
            remark = short if short == remark or not row.body or room > theme.px(LEAST_REMARK) else ""
        runs.append((remark, QUIET))
    if row.result:
        needed = QFontMetrics(theme.font(13 * scale, bold=True)).horizontalAdvance(row.result)
        fits = needed < theme.px((RESULT_WIDTH - 4) * scale)
        runs += [(" \t" if fits else " ", Style()), *typeset(row.result.replace(" ", "\xa0"), bold=True)]
    return tuple(runs)


theme.on_change(_runs.cache_clear)
theme.on_change(_overhang.cache_clear)
