"""The box to type in, and the list of what it finds."""

from PySide6.QtCore import QPoint, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QInputMethodEvent, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from neuronscope.engine.i18n import _
from neuronscope.gui.plots import drawing
from neuronscope.gui.state.worker import Worker
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.keys import ENTER
from neuronscope.gui.widgets.text_table import Index
from neuronscope.gui.window.finder.entries import Entry, entries, found
from neuronscope.gui.window.lessons.course import shelf

WIDTH, ROW, ROWS = 560, 32, 9
DETAIL, IS_OFF = Qt.ItemDataRole.AccessibleDescriptionRole, Qt.ItemDataRole.UserRole
MOVES: dict[int, int] = {
    Qt.Key.Key_Down: 1,
    Qt.Key.Key_Up: -1,
    Qt.Key.Key_PageDown: ROWS,
    Qt.Key.Key_PageUp: -ROWS,
}


class Query(QLineEdit):
    """Tells of a syllable that is still being composed, which a line's text leaves out."""

    typed = Signal(str)

    def __init__(self) -> None:
        super().__init__(placeholderText=_("Find a command, view, setting, dataset or lesson"), maxLength=80)
        self.setAccessibleName(self.placeholderText())
        self.setFont(theme.font(15))
        self.textChanged.connect(self.typed)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        super().inputMethodEvent(event)
        text, place = self.text(), self.cursorPosition()
        self.typed.emit(text[:place] + event.preeditString() + text[place:])


class Row(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, middle = theme.colours, Qt.AlignmentFlag.AlignVCenter
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            drawing.plate(painter, option.rect, theme.colour(colours.pressed), radius=6)
        room = option.rect.adjusted(theme.px(10), 0, -theme.px(10), 0)
        painter.setFont(theme.font(12))
        painter.setPen(theme.colour(colours.muted))
        taken = painter.drawText(room, middle | Qt.AlignmentFlag.AlignRight, index.data(DETAIL)).width()
        painter.setFont(theme.font(13.5))
        painter.setPen(theme.colour(colours.faint if index.data(IS_OFF) else colours.ink))
        width = room.width() - taken - theme.px(12)
        painter.drawText(room, middle, painter.fontMetrics().elidedText(index.data(), drawing.ELIDE, width))

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, theme.px(ROW))


class Finder(QDialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context.frame, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setObjectName("finder")
        self.setStyleSheet(
            f"#finder {{ background: {theme.colours.card}; border: 1px solid {theme.colours.faint}; }}"
            f"QListView {{ border: none; }} QLineEdit {{ padding: {theme.px(6)}px; }}"
        )
        self._context, self._typed = context, ""
        self._entries: list[Entry] = []
        self.shown: list[Entry] = []
        self.query, self.list = Query(), QListWidget()
        self.list.setItemDelegate(Row(self))
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setFixedHeight(ROWS * theme.px(ROW))
        self.list.itemClicked.connect(self._choose)
        self.query.typed.connect(self._narrow)
        self.setLayout(controls.column(self.query, self.list, margins=(8, 8, 8, 8)))
        self.setFixedWidth(theme.px(WIDTH))
        self._gather()
        if not shelf.cache_info().currsize:
            Worker(context.document.jobs, self).start(shelf, lambda _lessons: self._gather())

    def _gather(self) -> None:
        self._entries = entries(self._context)
        self._fill()

    def _narrow(self, typed: str) -> None:
        if typed != self._typed:
            self._typed = typed
            self._fill()

    def _fill(self) -> None:
        self.shown = found(self._entries, self._typed)
        self.list.clear()
        nothing = Entry(_("Nothing has such a name."), "", (), None)
        for entry in self.shown or [nothing]:
            item = QListWidgetItem(entry.title, self.list)
            is_off = entry.run is None
            remark = "  ·  " + _("does not apply now") if is_off and self.shown else ""
            item.setData(DETAIL, entry.detail + remark)
            item.setData(IS_OFF, is_off)
        self.list.setCurrentRow(0 if self.shown else -1)

    def _choose(self) -> None:
        if self.shown and (run := self.shown[self.list.currentRow()].run):
            QGuiApplication.inputMethod().reset()
            self.close()
            QTimer.singleShot(0, self._context.frame, run)  # once the window has the keys again

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in MOVES:
            row = self.list.currentRow() + MOVES[event.key()]
            self.list.setCurrentRow(max(0, min(row, len(self.shown) - 1)))
        elif event.key() in ENTER:
            self._choose()
        else:
            super().keyPressEvent(event)


def show_finder(context: Context) -> None:
    context.player.pause()
    finder, frame = Finder(context), context.frame
    finder.move(frame.mapToGlobal(QPoint((frame.width() - finder.width()) // 2, frame.height() // 9)))
    finder.show()
    finder.query.setFocus()
