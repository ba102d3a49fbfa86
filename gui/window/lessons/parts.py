"""Small parts that the panel's pages share."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from neuronscope.engine.i18n import ngettext
from neuronscope.gui.widgets import controls, theme

LIST_STYLE = """
WrappingButton {{ border-color: transparent; }}
WrappingButton[next="true"] {{ background: {window}; border-color: {outline}; }}
WrappingButton:hover {{ background: {hover}; }}
WrappingButton:focus {{ border-color: {focus}; }}
"""


def heading(text: str) -> QLabel:
    made = controls.label(text, "heading")
    made.setFont(theme.font(12, bold=True))
    return made


def box(*items: controls.Item) -> QFrame:
    made = QFrame()
    made.setObjectName("task")
    made.setStyleSheet(f"#task {{ background: {theme.colours.window}; border-radius: {theme.px(8)}px; }}")
    made.setLayout(controls.column(*items, gap=4, margins=(8, 5, 8, 6)))
    return made


def rule() -> QFrame:
    """Between what scrolls and what stays."""
    made = QFrame()
    made.setFixedHeight(1)
    made.setStyleSheet(f"background: {theme.colours.border}; margin-right: {theme.px(5)}px;")
    return made


def listed(*items: controls.Item) -> QWidget:
    """Its wrapping buttons have no outline."""
    made = controls.holder(controls.column(*items, controls.STRETCH, gap=1, margins=(0, 0, 4, 0)))
    made.setStyleSheet(LIST_STYLE.format_map(vars(theme.colours)))
    return made


def note(*, alarm: bool = False) -> QLabel:
    return controls.label(role="alarm" if alarm else "muted", wrap=True, size=12)


def way_up(hint: str, go: Callable[[], object], title: str) -> QWidget:
    up = controls.icon_button("epoch-back", hint, go)
    return controls.holder(controls.row(up, controls.Grows(controls.caption(title)), gap=2))


def pager(back: QWidget, place: QWidget, again: QWidget, onward: QWidget) -> QWidget:
    gap = controls.STRETCH
    return controls.holder(controls.row(back, gap, place, again, gap, onward, margins=(0, 2, 5, 0)))


def worth(points: float) -> str:
    return ngettext("{points:g} point", "{points:g} points", 1 if points == 1 else 2).format(points=points)


class GrowingBox(controls.TextBox):
    """As tall as its text, so that the form alone scrolls."""

    def __init__(self, name: str, text: str, hint: str = "", least_lines: int = 2) -> None:
        super().__init__(text, tabChangesFocus=True, placeholderText=hint)
        self.setAccessibleName(name)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._least_lines = least_lines
        self.document().setDocumentMargin(1)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        QTimer.singleShot(0, self, self._fit)  # Qt wraps the lines anew, and sends no signal of it

    def _fit(self) -> None:
        document = self.document()
        blocks = map(document.findBlockByNumber, range(document.blockCount()))
        text = sum(self.blockBoundingRect(block).height() for block in blocks)  # Hangul's lines are taller
        self.setFixedHeight(
            max(round(text), self._least_lines * self.fontMetrics().lineSpacing()) + theme.px(14)
        )
