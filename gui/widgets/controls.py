"""Small controls and layouts in the house style. Labels take their text as text, never as HTML."""

import html
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QIcon, QMouseEvent, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QWidget,
)

from neuronscope.gui.widgets import icons, theme
from neuronscope.gui.widgets.wrapping import in_whole_words


class Grows(NamedTuple):
    """An item of a row or a column, with its share of the room that is left over."""

    item: QWidget | QLayout | None
    share: int = 1


STRETCH = Grows(None)
SLACK = Grows(None, 0)  # it takes the room only while all that grows is hidden
Item = QWidget | QLayout | Grows | int  # a number is a gap


def row(*items: Item, gap: int = 6, margins: Sequence[int] = (0, 0, 0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, gap, margins)


def column(*items: Item, gap: int = 6, margins: Sequence[int] = (0, 0, 0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, gap, margins)


def _box(
    direction: QBoxLayout.Direction, items: Iterable[Item], gap: int, margins: Sequence[int]
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(theme.px(gap))
    box.setContentsMargins(*map(theme.px, margins))
    for each in items:
        item, share = each if isinstance(each, Grows) else (each, 0)
        if item is None:
            box.addStretch(share)
        elif isinstance(item, int):
            box.addSpacing(theme.px(item))
        elif isinstance(item, QLayout):
            box.addLayout(item, share)
        else:
            box.addWidget(item, share)
    return box


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def card(content: QWidget, margins: Sequence[int] = (8, 7, 8, 7)) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", "card")
    frame.setLayout(column(content, margins=margins))
    return frame


def scrolling(content: QWidget) -> QScrollArea:
    """Up and down only: the content takes the column's width."""
    content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


class TextBox(QPlainTextEdit):
    """Its lines wrap, so it has no bar across.

    Qt would show one for a line a pixel too wide. That can call for the other bar, which wraps the line
    anew, and the two then come and go for ever, with the window frozen.
    """

    def __init__(self, text: str = "", **properties: Any) -> None:
        super().__init__(text, **properties)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)


class _Paragraph(QLabel):
    def setText(self, text: str) -> None:
        super().setText(in_whole_words(text))


def label(text: str = "", role: str = "", *, wrap: bool = False, size: float = 0) -> QLabel:
    made = (_Paragraph if wrap else QLabel)(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setText(text)
    made.setProperty("role", role)
    if size:
        made.setFont(theme.font(size))
    return made


def caption(text: str = "") -> QLabel:
    return label(text, "muted", wrap=True, size=12)


def say(label: QLabel, text: str) -> None:
    """An empty one takes no room."""
    label.setText(text)
    label.setVisible(bool(text))


def tip(text: str) -> str:
    """Text for a tooltip: escaped, and wrapped if it is long."""
    return f"<qt>{html.escape(in_whole_words(text))}</qt>" if text else ""


def elided(text: str, widget: QWidget, width: int) -> str:
    return widget.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width)


def tool_button(
    text: str,
    clicked: Callable[[], object] | None = None,
    *,
    icon: QIcon | None = None,
    role: str = "",
    hint: str = "",
    checkable: bool = False,
) -> QToolButton:
    button = _quiet_button(role)
    if clicked:
        button.clicked.connect(lambda: clicked())
    button.setText(text.replace("&", "&&"))
    button.setAccessibleName(text or hint)
    button.setToolTip(tip(hint))
    button.setCheckable(checkable)
    if icon:
        button.setIcon(icon)
        if text:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


def icon_button(icon: str, hint: str, clicked: Callable[[], object], size: int = icons.SIZE) -> QToolButton:
    button = tool_button("", clicked, icon=icons.icon(icon), hint=hint)
    button.setIconSize(QSize(theme.px(size), theme.px(size)))
    return button


def menu_button(text: str, menu: QMenu, role: str = "") -> QToolButton:
    """For the choices that have no room in sight. It is checked while one of them is chosen."""
    button = tool_button(text, icon=icons.icon("unfolded"), role=role, checkable=True)
    button.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setMenu(menu)
    return button


def action_button(action: QAction, role: str = "", *, with_text: bool = False) -> QToolButton:
    button = _quiet_button(role)
    button.setDefaultAction(action)
    if with_text:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


def _quiet_button(role: str) -> QToolButton:
    button = QToolButton()
    button.setProperty("role", role)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves Space and the arrows to the transport
    button.setIconSize(QSize(theme.px(icons.SIZE), theme.px(icons.SIZE)))
    if role in ("choice", "tile"):
        button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return button


def push_button(
    text: str, clicked: Callable[[], object], *, hint: str = "", default: bool = False
) -> QPushButton:
    button = QPushButton(text.replace("&", "&&"), autoDefault=False, default=default)
    button.setToolTip(tip(hint))
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.clicked.connect(lambda: clicked())
    return button


class Choices(QButtonGroup):
    """Buttons of which at most one is down. `chosen` comes from the user only."""

    chosen = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.by_key: dict[str, QToolButton] = {}

    def add(self, key: str, button: QToolButton) -> QToolButton:
        button.setCheckable(True)
        button.clicked.connect(lambda: self.chosen.emit(key))
        self.addButton(button)
        self.by_key[key] = button
        return button

    def offer(self, keys: Collection[str]) -> None:
        """Only these buttons show."""
        for key, button in self.by_key.items():
            button.setVisible(key in keys)

    def show_choice(self, key: str | None) -> None:
        if key in self.by_key:
            self.by_key[key].setChecked(True)
        elif down := self.checkedButton():
            self.setExclusive(False)
            down.setChecked(False)
            self.setExclusive(True)


def tabs(
    parent: QWidget, titles: dict[str, str], chosen: Callable[[str], object], role: str = "tab"
) -> Choices:
    choices = Choices(parent)
    for key, title in titles.items():
        choices.add(key, tool_button(title, role=role))
    choices.chosen.connect(chosen)
    return choices


class Picker(QComboBox):
    """A drop-down list of values. `picked` comes from the user only."""

    picked = Signal(object)

    def __init__(self, name: str, options: Iterable[tuple[Any, str]] = (), *, hint: str = "") -> None:
        super().__init__()
        self.setToolTip(tip(hint))
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)
        self._options: list[tuple[Any, str]] = []
        self.set_options(options)
        self.activated.connect(lambda index: self.picked.emit(self._options[index][0]))

    def set_options(self, options: Iterable[tuple[Any, str]]) -> None:
        if (listed := list(options)) != self._options:
            self._options = listed
            self.clear()
            self.addItems([title for _value, title in listed])

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][0]

    def show_value(self, value: Any) -> None:
        self.setCurrentIndex(next((i for i, option in enumerate(self._options) if option[0] == value), -1))

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long title in the middle of a letter, and give no sign that there is more."""
        option, box = QStyleOptionComboBox(), QStyle.ComplexControl.CC_ComboBox
        self.initStyleOption(option)
        room = self.style().subControlRect(box, option, QStyle.SubControl.SC_ComboBoxEditField, self).width()
        icon = self.iconSize().width() * (not self.itemIcon(self.currentIndex()).isNull())
        option.currentText = elided(self.currentText(), self, room - icon)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(box, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + theme.px(24))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past a setting must not change it


def with_pick(pair: tuple[int, int], place: int, value: int) -> tuple[int, int]:
    """For two pickers that must differ: to pick the other's value swaps them."""
    other = pair[place] if value == pair[1 - place] else pair[1 - place]
    return (other, value) if place else (value, other)


class Entry(QLineEdit):
    """A typed value. Enter commits it and hands the keys back to the transport."""

    entered = Signal(str)

    def __init__(self, name: str, width: int | None = None, *, hint: str = "") -> None:
        super().__init__()
        self.setToolTip(tip(hint))
        self.setAccessibleName(name)
        if width:
            self.setFixedWidth(theme.px(width))
        self.editingFinished.connect(self._commit)
        self.returnPressed.connect(self.clearFocus)

    def show_text(self, text: str) -> None:
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def _commit(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.entered.emit(self.text())


class Slider(QSlider):
    """`moved` comes from the user only. `gesture` is one object for the length of a drag."""

    moved = Signal(int)

    def __init__(self, name: str, highest: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMaximum(highest)
        self.gesture = object()
        self.valueChanged.connect(self.moved)
        self.sliderReleased.connect(self._end_gesture)

    def show_value(self, value: int, highest: int | None = None) -> None:
        if not self.isSliderDown():
            self.blockSignals(True)
            self.setMaximum(highest or self.maximum())
            self.setValue(value)
            self.blockSignals(False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on the groove takes the handle there, rather than a page towards it."""
        if event.button() != Qt.MouseButton.LeftButton:
            return
        self._end_gesture()
        handle = theme.px(14)
        place = round(event.position().x() - handle / 2)
        self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), place, self.width() - handle))
        super().mousePressEvent(event)

    def _end_gesture(self) -> None:
        self.gesture = object()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Fold(QWidget):
    """A heading that opens onto content, which is built when it is first wanted."""

    def __init__(self, title: str, build: Callable[[], QWidget], memory: dict[str, Any], key: str) -> None:
        super().__init__()
        self._build, self._memory, self._key = build, memory, key
        self._content: QWidget | None = None
        self.button = tool_button(title, lambda: self.set_open(not self.is_open), icon=icons.icon("folded"))
        self._box = column(row(self.button, STRETCH), gap=4)
        self.setLayout(self._box)
        self.set_open(self.is_open)

    @property
    def is_open(self) -> bool:
        return bool(self._memory.get(self._key))

    def set_open(self, opened: bool) -> None:
        self._memory[self._key] = opened
        self.button.setIcon(icons.icon("unfolded" if opened else "folded"))
        if opened and self._content is None:
            self._content = self._build()
            self._box.addWidget(self._content)
        if self._content:
            self._content.setVisible(opened)
