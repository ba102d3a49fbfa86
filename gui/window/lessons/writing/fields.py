"""The form's fields. Each changes one key of the page as it is typed in, and leaves the others be."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QMenu, QToolButton, QWidget

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _, language
from neuronscope.engine.models.parsing import parse_number
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.window.lessons import parts
from neuronscope.gui.window.lessons.vocabulary import change_title
from neuronscope.gui.window.lessons.writing.author import Author
from neuronscope.gui.window.lessons.writing.draft import retyped, shown
from neuronscope.gui.window.lessons.writing.kinds import words_of

MOST_CHOICES = 8


def titled(title: str, field: QWidget, *beside: controls.Item) -> QWidget:
    field.setAccessibleName(title)
    return controls.holder(
        controls.column(controls.row(parts.heading(title), controls.STRETCH, *beside), field, gap=1)
    )


def text_box(author: Author, key: str, hint: str = "", *, is_optional: bool = False) -> parts.GrowingBox:
    box = parts.GrowingBox("", shown(author.page.get(key, "")), hint)

    def put() -> None:
        value = retyped(author.page.get(key), box.toPlainText())
        author.put(**{key: value or (None if is_optional else "")})

    box.textChanged.connect(put)
    return box


def amount(text: str) -> float | str:
    """A number if it is one, so that the file reads well. Other text is left to the lesson's reader."""
    with suppress(InputError, ValueError):
        if "/" not in text:
            value = parse_number(text.replace(",", "."))
            return int(value) if value.is_integer() and abs(value) < 1e15 else value
    return text.strip()


def amount_entry(author: Author, key: str, usual: str = "", width: int | None = 56) -> QLineEdit:
    """If it has a `usual` value, it may be left empty."""
    entry = QLineEdit(str(author.page.get(key, "")), maxLength=60, placeholderText=usual)
    if width:
        entry.setFixedWidth(theme.px(width))
    entry.textChanged.connect(
        lambda text: author.put(**{key: None if usual and not text.strip() else amount(text)})
    )
    return entry


def suggestions(title: str, entries: Callable[[], Iterable[tuple[str, Callable[[], object]]]]) -> QToolButton:
    menu = QMenu()
    button = controls.menu_button(title, menu, "tab")
    button.setCheckable(False)
    button.setFont(theme.font(12))
    menu.setParent(button, menu.windowFlags())
    menu.setLayoutDirection(Qt.LayoutDirection.LeftToRight)

    def fill() -> None:
        menu.clear()
        for words, run in entries():
            menu.addAction(words, run)

    menu.aboutToShow.connect(fill)
    return button


class SettingsList(QWidget):
    """Some of the settings, by their titles."""

    def __init__(self, author: Author, key: str, title: str, offered: Callable[[], Sequence[str]]) -> None:
        super().__init__()
        self._author, self._key, self._offered = author, key, offered
        self.names = controls.label(wrap=True)
        self.chooser = suggestions(_("Choose"), self._entries)
        self.setLayout(controls.column(titled(title, self.names, self.chooser)))
        self._show()

    @property
    def _chosen(self) -> list[str]:
        value = self._author.page.get(self._key, [])
        return ["model"] if value is True else list(value)

    def _entries(self) -> Iterable[tuple[str, Callable[[], object]]]:
        for name in dict.fromkeys([*self._chosen, *self._offered()]):
            yield (
                f"{'✓' if name in self._chosen else '   '} {change_title(name)}",
                partial(self._toggle, name),
            )

    def _toggle(self, name: str) -> None:
        chosen = [each for each in self._chosen if each != name] + [name] * (name not in self._chosen)
        self._author.put(**{self._key: chosen or (["model"] if self._key == "program" else None)})
        self._show()

    def _show(self) -> None:
        self.names.setText(", ".join(map(change_title, self._chosen)) or "–")


class ChoiceList(QWidget):
    """A tick says which is right. A condition that was written by hand stays, until a tick replaces it."""

    def __init__(self, author: Author) -> None:
        super().__init__()
        self._author = author
        self.entries: list[QLineEdit] = []
        self.ticks: list[QCheckBox] = []
        column = controls.column(parts.heading(_("Choices: tick the right one")), gap=3)
        for place, choice in enumerate(self._choices):
            self.entries.append(entry := QLineEdit(words_of(choice)))
            entry.setAccessibleName(_("Choice {number}").format(number=place + 1))
            entry.setCursorPosition(0)
            entry.textChanged.connect(partial(self._retype, place))
            self.ticks.append(tick := QCheckBox())
            tick.setChecked(choice.get("right") is True)
            tick.setAccessibleName(_("Choice {number} is right").format(number=place + 1))
            tick.clicked.connect(partial(self._tick, place))
            remove = controls.icon_button("close", _("Remove"), partial(self._remove, place), 14)
            remove.setEnabled(len(self._choices) > 2)
            column.addLayout(controls.row(tick, entry, remove, gap=2))
        if any(not isinstance(choice.get("right", False), bool) for choice in self._choices):
            column.addWidget(controls.caption(_("The file's conditions decide which is right.")))
        self.more = controls.tool_button(
            "+ " + _("Another choice"), lambda: self._rewrite([*self._choices, {language(): ""}]), role="tab"
        )
        self.more.setEnabled(len(self._choices) < MOST_CHOICES)
        column.addLayout(controls.row(self.more, controls.STRETCH))
        self.setLayout(column)

    @property
    def _choices(self) -> list[dict[str, Any]]:
        return [dict(choice) for choice in self._author.page["choices"]]

    def _retype(self, place: int, text: str) -> None:
        choices = self._choices
        right = {key: choices[place].pop(key) for key in ("right",) if key in choices[place]}
        choices[place] = retyped(choices[place], text) | right
        self._author.put(choices=choices)

    def _tick(self, place: int) -> None:
        choices = self._choices
        for each, (choice, tick) in enumerate(zip(choices, self.ticks, strict=True)):
            choice.pop("right", None)
            tick.setChecked(each == place)
        choices[place]["right"] = True
        self._author.put(choices=choices)

    def _remove(self, place: int) -> None:
        self._rewrite([choice for each, choice in enumerate(self._choices) if each != place])

    def _rewrite(self, choices: list[dict[str, Any]]) -> None:
        self._author.put(choices=choices)
        self._author.rewritten.emit()
