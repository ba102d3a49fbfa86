"""Text, rules and tables on a page that is measured in points, in greys that survive a photocopier."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from neuronscope.engine.looks import FAMILIES
from neuronscope.gui.widgets.wrapping import in_whole_words

INK, MUTED, RULE, FAINT, TINT, ANSWER = "#14181f", "#555d69", "#8d95a1", "#cfd4db", "#f0f2f5", "#0f4fa8"
Align = Qt.AlignmentFlag
LEFT, CENTRE, RIGHT = Align.AlignLeft, Align.AlignHCenter, Align.AlignRight
FINE = 8  # fonts come in whole pixels, so text is set larger and scaled down


class Page:
    def __init__(self, painter: QPainter) -> None:
        self.painter = painter

    def text(
        self,
        box: QRectF,
        text: str,
        size: float = 10,
        align: Align = LEFT,
        *,
        ink: str = INK,
        bold: bool = False,
    ) -> None:
        """One line. If it is too wide it shrinks, and in the end is cut short."""
        text, room = " ".join(text.split()), box.width() * FINE
        width = QFontMetricsF(_font(size, bold)).horizontalAdvance(text)
        font = _font(max(6, size * 0.97 * room / width) if width > room else size, bold)
        self._draw(
            box,
            QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, room + 2),
            font,
            ink,
            (align | Align.AlignVCenter).value,
        )

    def paragraph(self, left: float, top: float, width: float, text: str) -> float:
        """Wrapped text. Returns its bottom."""
        text, font, flags = in_whole_words(text), _font(10, False), Qt.TextFlag.TextWordWrap.value
        height = (
            QFontMetricsF(font).boundingRect(QRectF(0, 0, width * FINE, 1e5), flags, text).height() / FINE
        )
        self._draw(QRectF(left, top, width, height), text, font, INK, flags)
        return top + height

    def _draw(self, box: QRectF, text: str, font: QFont, ink: str, flags: int) -> None:
        painter = self.painter
        painter.save()
        painter.translate(box.topLeft())
        painter.scale(1 / FINE, 1 / FINE)
        painter.setFont(font)
        painter.setPen(QColor(ink))
        painter.drawText(
            QRectF(0, 0, box.width() * FINE, box.height() * FINE),
            flags | Qt.TextFlag.TextDontClip.value,
            text,
        )
        painter.restore()

    def line(self, line: QLineF, ink: str = RULE, width: float = 0.5, *, dashed: bool = False) -> None:
        self.painter.setPen(
            QPen(QColor(ink), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
        )
        self.painter.drawLine(line)

    def row(
        self,
        box: QRectF,
        cells: Sequence[str],
        shares: Sequence[float],
        *,
        is_heading: bool = False,
        answers_from: int = 99,
        first: Align = CENTRE,
    ) -> None:
        """One row of a table, whose columns divide the width by `shares`."""
        left = box.left()
        for place, (text, share) in enumerate(zip(cells, shares, strict=True)):
            cell = QRectF(left, box.top(), box.width() * share / sum(shares), box.height())
            self.painter.setPen(QPen(QColor(RULE), 0.5))
            self.painter.setBrush(QColor(TINT) if is_heading else Qt.BrushStyle.NoBrush)
            self.painter.drawRect(cell)
            ink = ANSWER if place >= answers_from else INK
            align = CENTRE if place else first
            self.text(
                cell.adjusted(6 if align == LEFT else 2, 0, -2, 0), text, 9.5, align, ink=ink, bold=is_heading
            )
            left = cell.right()


def _font(size: float, bold: bool) -> QFont:
    font = QFont(FAMILIES)
    font.setPixelSize(round(size * FINE))
    font.setBold(bold)
    font.setFeature(QFont.Tag("calt"), 0)  # a sign that is shaped to its neighbours is lost when copied
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font
