"""Text that changes on every step. A QLabel would lay the whole window out again each time."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.wrapping import in_whole_words

FLAGS = Qt.AlignmentFlag.AlignVCenter.value | Qt.TextFlag.TextWordWrap.value
FURTHER_LINES = 3  # that a box may grow by


class Readout(QWidget):
    """`behind` and `backing` name theme colours: of its surroundings, and of a rounded box of its own."""

    def __init__(
        self,
        font: QFont | None = None,
        *,
        lines: int = 1,
        behind: str = "card",
        backing: str = "",
        inset: int = 0,
    ) -> None:
        super().__init__()
        self.text, self._ink = "", "ink"
        self._behind, self._backing = behind, backing
        self._inset = theme.px(inset)
        self.setFont(font or theme.font())
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._line = self.fontMetrics().lineSpacing()
        self._least_lines = self._lines = lines
        self.setFixedHeight(lines * self._line + self._inset // 2)

    def show_text(self, text: str, ink: str = "ink") -> None:
        if (text, ink) != (self.text, self._ink):
            self.text, self._ink = text, ink
            self.setAccessibleName(text)
            self._grow(self._lines)
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._grow(self._least_lines)

    def _grow(self, lines: int) -> None:
        """A box takes the lines that its text needs. It keeps them, so that steps do not move its view."""
        if not self._backing:
            return
        metrics, room = self.fontMetrics(), QRect(0, 0, self.width() - 2 * self._inset, 0)
        if metrics.horizontalAdvance(self.text) > room.width() or "\n" in self.text:
            needed = round(metrics.boundingRect(room, FLAGS, in_whole_words(self.text)).height() / self._line)
            lines = max(lines, min(needed, self._least_lines + FURTHER_LINES))
        if lines != self._lines:
            self._lines = lines
            self.setFixedHeight(lines * self._line + self._inset // 2)

    def make_room(self) -> None:
        """Take the text's width, in jumps, so that what stands beside it seldom moves."""
        needed, jump = self.fontMetrics().horizontalAdvance(self.text), theme.px(40)
        if not needed < self.minimumWidth() <= needed + 3 * jump or not needed:
            self.setFixedWidth(needed and needed + jump // 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.named(self._behind))
            if self._backing:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.named(self._backing))
                painter.drawRoundedRect(self.rect(), theme.px(6), theme.px(6))
            painter.setFont(self.font())
            painter.setPen(theme.named(self._ink))
            room: QRect = self.rect().adjusted(self._inset, 0, -self._inset, 0)
            fits = self.fontMetrics().horizontalAdvance(self.text) <= room.width()
            text = self.text if fits else in_whole_words(self.text)
            if not fits:
                fits = painter.boundingRect(room, FLAGS, text).height() <= room.height() + 2
            if fits:
                painter.drawText(room, FLAGS, text)
            else:  # the tooltip holds all of it
                lines = room.height() // self.fontMetrics().lineSpacing()
                painter.drawText(
                    room, FLAGS, controls.elided(self.text, self, round(room.width() * (0.1 + 0.85 * lines)))
                )
            self.setToolTip("" if fits else controls.tip(self.text))
