"""The grid that a student draws on. The key has the points and both lines."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPen, QPolygonF

from neuronscope.engine.i18n import _
from neuronscope.engine.models.abilities import Line
from neuronscope.engine.notation import number
from neuronscope.engine.teaching.sheets import NeuronSheet
from neuronscope.gui.printing.page import ANSWER, CENTRE, FAINT, INK, MUTED, RIGHT, RULE, Page

LEFT_ROOM, BOTTOM_ROOM = 40, 56


class Grid:
    def __init__(self, page: Page, box: QRectF, sheet: NeuronSheet) -> None:
        self._page, self._sheet = page, sheet
        self._across, self._up = (axis.ticks for axis in sheet.axes)
        room = box.adjusted(LEFT_ROOM, 0, 0, -BOTTOM_ROOM)
        columns, rows = len(self._across) - 1, len(self._up) - 1
        cell = min(room.width() / columns, room.height() / rows)
        self._frame = QRectF(0, 0, cell * columns, cell * rows)
        self._frame.moveCenter(room.center())
        self._legend = QRectF(room.left(), self._frame.bottom() + 28, room.width(), 13)

    def draw(self, *, answers: bool) -> None:
        self._draw_axes()
        page, sheet, half = self._page, self._sheet, self._legend.width() / 2
        for label, name in enumerate(sheet.classes):
            entry = self._legend.adjusted(label * half, 0, (label - 1) * half, 0)
            self._mark(QPointF(entry.left() + 10, entry.center().y()), label)
            page.text(entry.adjusted(26, 0, 0, 0), name, 8.5)
        if not answers:
            return
        for place, (line, name) in enumerate(zip(sheet.lines, (_("start"), _("end")), strict=False)):
            segment = self._segment(line)
            entry = self._legend.adjusted(place * half, 14, (place - 1) * half, 14)
            sample = QLineF(entry.left(), entry.center().y(), entry.left() + 20, entry.center().y())
            for each in filter(None, (segment, sample)):
                page.line(each, ANSWER, 1.5 if place else 1, dashed=not place)
            missing = _("{which}: no line on this grid").format(which=name)
            page.text(entry.adjusted(26, 0, 0, 0), name if segment else missing, 8.5)
        for index, (point, label) in enumerate(
            zip(sheet.points.tolist(), sheet.labels.tolist(), strict=True), 1
        ):
            self._mark(centre := self._place(*point), label)
            page.text(QRectF(centre.x() + 4, centre.y() - 13, 16, 10), str(index), 7.5, ink=MUTED)

    def _draw_axes(self) -> None:
        page, frame = self._page, self._frame
        gap = frame.width() / (len(self._across) - 1)
        for tick in self._across:
            x = self._place(tick, 0).x()
            page.line(QLineF(x, frame.top(), x, frame.bottom()), FAINT if tick else RULE, 0.5 if tick else 1)
            page.text(QRectF(x - gap / 2, frame.bottom() + 2, gap, 11), number(tick), 8, CENTRE, ink=MUTED)
        for tick in self._up:
            y = self._place(0, tick).y()
            page.line(QLineF(frame.left(), y, frame.right(), y), FAINT if tick else RULE, 0.5 if tick else 1)
            page.text(QRectF(frame.left() - 28, y - 6, 24, 12), number(tick), 8, RIGHT, ink=MUTED)
        across, up = (axis.title for axis in self._sheet.axes)
        page.text(QRectF(frame.left(), frame.bottom() + 13, frame.width(), 12), across, 9.5, CENTRE)
        page.painter.save()
        page.painter.translate(frame.left() - LEFT_ROOM, frame.bottom())
        page.painter.rotate(-90)
        page.text(QRectF(0, 0, frame.height(), 12), up, 9.5, CENTRE)
        page.painter.restore()

    def _place(self, x: float, y: float) -> QPointF:
        across, up, frame = self._across, self._up, self._frame
        return QPointF(
            frame.left() + frame.width() * (x - across[0]) / (across[-1] - across[0]),
            frame.bottom() - frame.height() * (y - up[0]) / (up[-1] - up[0]),
        )

    def _segment(self, line: Line) -> QLineF | None:
        ends = self._sheet.crossings(line)
        return QLineF(self._place(*ends[0]), self._place(*ends[-1])) if len(ends) > 1 else None

    def _mark(self, centre: QPointF, label: int) -> None:
        painter = self._page.painter
        painter.setPen(QPen(QColor(INK), 1))
        painter.setBrush(QColor(INK) if label else Qt.GlobalColor.white)
        if label:
            corners = (QPointF(0, -4.4), QPointF(4, 2.8), QPointF(-4, 2.8))
            painter.drawPolygon(QPolygonF([centre + corner for corner in corners]))
        else:
            painter.drawEllipse(centre, 3.6, 3.6)
