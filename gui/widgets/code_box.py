"""Python source, coloured, to read and to copy from."""

import keyword
import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QKeyEvent, QSyntaxHighlighter
from PySide6.QtWidgets import QPlainTextEdit

from neuronscope.gui.widgets import theme

FAMILIES = ["Cascadia Mono", "Consolas", "Menlo", "DejaVu Sans Mono", "Noto Sans Mono", "D2Coding"]
INDENT = "    "
# Each group is named for a colour of the theme.
PLAIN_TOKEN = re.compile(
    r"""(?P<muted>#.*)|(?P<loss>'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")"""
    rf"|\b(?P<positive_text>{'|'.join(keyword.kwlist)})\b"
    r"|\b(?P<negative_text>\d[\d.]*(?:e[-+]?\d+)?)"
)
TOKEN = re.compile(PLAIN_TOKEN.pattern + r"|\b(?P<weight>self\.[wb])\b|\b(?P<error>e)\b|\b(?P<sample>x)\b")


def code_font() -> QFont:
    font = QFont(FAMILIES)
    font.setStyleHint(QFont.StyleHint.Monospace)
    font.setPixelSize(theme.px(12))
    return font


class Colouring(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        for token in TOKEN.finditer(text):
            self.setFormat(token.start(), len(token[0]), theme.named(token.lastgroup or "ink"))


class CodeBox(QPlainTextEdit):
    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setFont(code_font())
        self._colouring = Colouring(self.document())

    def show_source(self, source: str) -> None:
        """The reader keeps their place."""
        if source != self.toPlainText():
            place = self.verticalScrollBar().value()
            self.setPlainText(source)
            self.verticalScrollBar().setValue(place)


class CodeEditor(CodeBox):
    """Tab indents, and a new line keeps the indent. Shift+Tab leaves the box."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setReadOnly(False)
        self.setTabChangesFocus(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cursor = self.textCursor()
        before = cursor.block().text()[: cursor.positionInBlock()]
        if event.key() == Qt.Key.Key_Tab:
            self.insertPlainText(INDENT)
        elif event.key() == Qt.Key.Key_Backtab:
            self.window().focusPreviousChild()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            indent = before[: len(before) - len(before.lstrip())] + INDENT * before.rstrip().endswith(":")
            self.insertPlainText("\n" + indent)
            self.ensureCursorVisible()
        else:
            super().keyPressEvent(event)
