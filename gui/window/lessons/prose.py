"""A lesson's text on screen: figures and titles filled in, a little markup, and all else escaped."""

import html
import re
from collections.abc import Callable, Mapping

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QAction, QCursor, QDesktopServices, QTextDocumentFragment
from PySide6.QtWidgets import QLabel, QPushButton, QSizePolicy, QToolTip

from neuronscope.engine.teaching.lessons.lesson import PLACEHOLDER, Name, Text
from neuronscope.engine.teaching.lessons.markdown import FORMULA, FRACTION, blocks, inline
from neuronscope.engine.teaching.lessons.working import Written
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.keys import key_title
from neuronscope.gui.widgets.wrapping import WORD_JOINER, in_whole_words
from neuronscope.gui.window.lessons.markup import PICTURE, laid_out, stacked
from neuronscope.gui.window.lessons.vocabulary import VOCABULARY

ABSENT = "–"
SYMBOL = re.compile(r"(?<![A-Za-z&#])(?:w(?=x)|[xwbeLyzap](?![A-Za-z]))[₀-₉]*|(?<=w)x")
HARD_SPACE = "\u00a0"  # "z = 2" must not come apart
LONGEST_UNBROKEN = 26


def rich(text: Text, figures: Written, actions: Mapping[str, QAction]) -> str:
    def filled(found: re.Match[str]) -> str:
        name = Name.of(found[1])
        if name.subject not in VOCABULARY.controls:
            return html.escape(figures.get(name, ABSENT))
        title = f"<b>{html.escape(VOCABULARY.title(name))}</b>"
        if name.subject != "command":
            return title
        keys = key_title(actions[name.item].shortcut())
        return title + (f"{HARD_SPACE}({keys})" if keys else "")

    def formula(found: re.Match[str]) -> str:
        pieces = re.split(r"(\{[^{}]*\}|<a [^>]*>|</a>)", found[1])
        pieces[::2] = [SYMBOL.sub(_coloured, piece) for piece in pieces[::2]]
        is_short = len(PLACEHOLDER.sub("0.0000", found[1])) <= LONGEST_UNBROKEN
        joined = "".join(pieces).replace("/∂", f"/{WORD_JOINER}∂")
        return re.sub(r" (?!style=|href=)", HARD_SPACE, joined) if is_short else joined

    def marked(line: str) -> str:
        words = in_whole_words(PLACEHOLDER.sub(filled, FORMULA.sub(formula, inline(line))))
        return FRACTION.sub(stacked, words)

    return "".join(
        laid_out(block, marked(block.text), is_first=not index)
        for index, block in enumerate(blocks(str(text)))
    )


def _coloured(symbol: re.Match[str]) -> str:
    return f'<i style="color:{theme.colours.of_symbol(symbol[0][0])}">{symbol[0]}</i>'


def spoken(markup: str) -> str:
    """As a screen reader should have it."""
    return QTextDocumentFragment.fromHtml(PICTURE.sub(r"\1", markup)).toPlainText().replace(WORD_JOINER, "")


def prose(markup: str, size: float = 13, *, bold: bool = False) -> QLabel:
    made = QLabel(markup, textFormat=Qt.TextFormat.RichText, wordWrap=True)
    made.setFont(theme.font(size, bold=bold))
    made.setAccessibleName(spoken(markup))
    made.linkActivated.connect(lambda address: QDesktopServices.openUrl(QUrl(address)))
    made.linkHovered.connect(lambda address: QToolTip.showText(QCursor.pos(), controls.tip(address)))
    if "<a href" in markup:
        made.setTextInteractionFlags(
            made.textInteractionFlags() | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        )
    return made


class WrappingButton(QPushButton):
    """A button that holds labels, so that its text can run over several lines."""

    def __init__(self, name: str, clicked: Callable[[], object], *items: controls.Item) -> None:
        super().__init__(autoDefault=False)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.row = controls.row(*items, gap=8, margins=(9, 5, 8, 5))
        self.setLayout(self.row)
        self.clicked.connect(lambda: clicked())

    def sizeHint(self) -> QSize:
        return self.row.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self.row.minimumSize()
