"""Every text that the window shows, paints or gives to a screen reader."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QTextDocumentFragment
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QGraphicsTextItem,
    QGraphicsView,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QTextEdit,
    QWidget,
)

from neuronscope.gui.widgets.code_box import CodeBox
from neuronscope.gui.widgets.wrapping import WORD_JOINER

ROLES = (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole)


class ScreenReader:
    def __init__(self, monkeypatch):
        self.texts = set()
        draw_text, draw_static_text = QPainter.drawText, QPainter.drawStaticText

        def text(painter, *arguments):
            self._note(each for each in arguments if isinstance(each, str))
            return draw_text(painter, *arguments)

        def static_text(painter, place, static):
            self._note([static.text()])
            return draw_static_text(painter, place, static)

        monkeypatch.setattr(QPainter, "drawText", text)
        monkeypatch.setattr(QPainter, "drawStaticText", static_text)

    def read(self, top):
        top.grab()
        for widget in [top, *top.findChildren(QWidget)]:
            if widget.isVisible() or isinstance(widget, QMenu):
                self._note(_texts_of(widget))

    def _note(self, texts):
        for text in filter(None, texts):
            plain = QTextDocumentFragment.fromHtml(text).toPlainText() if "</" in text else text
            self.texts.add(plain.replace(WORD_JOINER, ""))


def _texts_of(widget):
    yield from (widget.accessibleName(), widget.accessibleDescription(), widget.toolTip())
    yield widget.windowTitle()
    if isinstance(widget, QMenu):
        widget.aboutToShow.emit()
    for action in widget.actions():
        yield action.text()
    if isinstance(widget, QLabel | QAbstractButton):
        yield widget.text()
    elif isinstance(widget, QTextEdit | QPlainTextEdit) and not isinstance(widget, CodeBox):
        yield widget.toPlainText()
    elif isinstance(widget, QGraphicsView):
        items = widget.scene().items()
        yield from (item.toPlainText() for item in items if isinstance(item, QGraphicsTextItem))
    elif isinstance(QApplication.activeModalWidget(), QFileDialog):  # the rest are names of files
        return
    elif isinstance(widget, QLineEdit):
        yield from (widget.text(), widget.placeholderText())
    elif isinstance(widget, QComboBox):
        yield from map(widget.itemText, range(widget.count()))
    elif isinstance(widget, QAbstractItemView):
        yield from _cells(widget)


def _cells(view):
    model, root = view.model(), view.rootIndex()
    columns = view.horizontalHeader().count() if hasattr(view, "horizontalHeader") else 1
    cells = [model.headerData(column, Qt.Orientation.Horizontal) for column in range(columns)]
    for row in range(min(model.rowCount(root), 12)):
        cells += [model.index(row, column, root).data(role) for column in range(columns) for role in ROLES]
    return [cell for cell in cells if isinstance(cell, str)]
