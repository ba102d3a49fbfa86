"""A user's own source, with its lines numbered, and some of them marked."""

import re
from collections.abc import Mapping

from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QTextBlockFormat, QTextCursor, QTextOption
from PySide6.QtWidgets import QTextEdit

from neuronscope.gui.widgets import theme
from neuronscope.gui.widgets.code_box import PLAIN_TOKEN, Colouring, code_font

LONGEST_LINE = 400  # one that holds a whole dataset is cut
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class SourceBox(QTextEdit):
    """A long line wraps under its own indentation, so that a marked one is always seen whole."""

    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAcceptDrops(False)  # they go to the window
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the arrows to the transport
        self.setFrameShape(QTextEdit.Shape.NoFrame)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setFont(code_font())
        self.marks: Mapping[int, tuple[str, str]] = {}
        self._source, self._numbers, self._gutter = "", list[str](), 0
        self._colouring = Colouring(self.document(), PLAIN_TOKEN)

    def show_source(self, source: str, numbers: list[str]) -> None:
        """`numbers` has what stands before each line. The reader keeps their place."""
        if source == self._source:
            return
        self._source, self._numbers, place = source, numbers, self.verticalScrollBar().value()
        letter = self.fontMetrics().horizontalAdvance("0")
        self._gutter = (max(map(len, numbers), default=0) + 3) * letter
        self.clear()
        cursor, form = QTextCursor(self.document()), QTextBlockFormat()
        form.setLineHeight(theme.px(18), QTextBlockFormat.LineHeightTypes.FixedHeight.value)
        cursor.beginEditBlock()
        for index, line in enumerate(source.expandtabs(4).split("\n")):
            hang = min(len(line) - len(line.lstrip()) + 2, 18) * letter
            form.setLeftMargin(self._gutter + hang)
            form.setTextIndent(-hang)
            (cursor.insertBlock if index else cursor.setBlockFormat)(form)
            shown = re.sub("[\r\u2029]", " ", line[:LONGEST_LINE])  # Qt would begin another line there
            cursor.insertText(shown + "…" * (len(line) > LONGEST_LINE))
        cursor.endEditBlock()
        self.verticalScrollBar().setValue(place)

    def mark(self, marks: Mapping[int, tuple[str, str]]) -> None:
        """For lines counted from 1: a sign, and the name of a colour."""
        if marks != self.marks:
            self.marks = marks
            self.viewport().update()

    def reveal(self, line: int) -> None:
        box, bar, height = self._box(line), self.verticalScrollBar(), self.viewport().height()
        margin = min(theme.px(36), height / 5)
        if not margin <= box.top() <= box.bottom() <= height - margin:
            bar.setValue(bar.value() + round(box.center().y() - 0.6 * height))

    def _box(self, line: int) -> QRectF:
        block = self.document().findBlockByNumber(line - 1)
        top = (
            self.document().documentLayout().blockBoundingRect(block).top() - self.verticalScrollBar().value()
        )
        return QRectF(0, top, self.viewport().width(), theme.px(18) * max(block.layout().lineCount(), 1))

    def paintEvent(self, event: QPaintEvent) -> None:
        first, last = (self.cursorForPosition(QPoint(0, y)).blockNumber() for y in (0, self.height()))
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for line, number in enumerate(self._numbers[first : last + 1], first + 1):
                box, (sign, ink) = self._box(line), self.marks.get(line, ("", "faint"))
                if sign:
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(theme.colour(getattr(theme.colours, ink), 0.13))
                    painter.drawRoundedRect(box, theme.px(4), theme.px(4))
                gutter = QRectF(
                    theme.px(3), box.top() + theme.px(1), self._gutter - theme.px(8), theme.px(18)
                )
                painter.setPen(theme.named(ink))
                painter.drawText(gutter, LEFT, sign)
                painter.drawText(gutter, RIGHT, number)
        super().paintEvent(event)
