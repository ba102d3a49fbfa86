"""Python source, coloured, to read and to copy from."""

import keyword
import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QKeyEvent, QSyntaxHighlighter, QTextDocument
from PySide6.QtWidgets import QPlainTextEdit

from neuronscope.gui.widgets import theme
from neuronscope.gui.widgets.keys import ENTER

FAMILIES = ["Cascadia Mono", "Consolas", "Menlo", "DejaVu Sans Mono", "Noto Sans Mono", "D2Coding"]
INDENT = "    "
# Each group is named for a colour of the theme.
PLAIN_TOKEN = re.compile(
    r"""(?P<muted>#.*)|(?P<loss>'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")"""
    rf"|\b(?P<positive_text>{'|'.join(keyword.kwlist)})\b"
    r"|\b(?P<negative_text>\d[\d.]*(?:e[-+]?\d+)?)"
)
TOKEN = re.compile(PLAIN_TOKEN.pattern + r"|\b(?P<weight>self\.[wb])\b|\b(?P<error>e)\b|\b(?P<sample>x)\b")
LONG_TEXT = re.compile(r"""#.*|(?P<opening>"{3}|'{3})|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\"""")
QUOTES = '"""', "'''"


def code_font() -> QFont:
    font = QFont(FAMILIES)
    font.setStyleHint(QFont.StyleHint.Monospace)
    font.setPixelSize(theme.px(12))
    return font


class Colouring(QSyntaxHighlighter):
    """A line's state is the quote of the long text that is open at its end."""

    def __init__(self, document: QTextDocument, tokens: re.Pattern[str]) -> None:
        super().__init__(document)
        self._tokens = tokens

    def highlightBlock(self, text: str) -> None:
        for token in self._tokens.finditer(text):
            self.setFormat(token.start(), len(token[0]), theme.named(token.lastgroup or "ink"))
        quote, start, place = self.previousBlockState(), 0, 0
        while quote >= 0 or (found := LONG_TEXT.search(text, place)):
            if quote >= 0:
                end = text.find(QUOTES[quote], place)
                place = len(text) if end < 0 else end + 3
                self.setFormat(start, place - start, theme.named("loss"))
                if end < 0:
                    break
                quote = -1
            elif found:
                start, place = found.span()
                quote = QUOTES.index(found["opening"]) if found["opening"] else -1
        self.setCurrentBlockState(quote)


class CodeBox(QPlainTextEdit):
    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setFont(code_font())
        self._colouring = Colouring(self.document(), TOKEN)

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
        elif event.key() in ENTER:
            indent = before[: len(before) - len(before.lstrip())] + INDENT * before.rstrip().endswith(":")
            self.insertPlainText("\n" + indent)
            self.ensureCursorVisible()
        else:
            super().keyPressEvent(event)
