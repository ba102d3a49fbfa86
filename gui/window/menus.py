"""Makes menus and shortcuts of the table of commands, and keeps them up to date."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from neuronscope.engine.i18n import _
from neuronscope.gui.widgets import icons
from neuronscope.gui.widgets.keys import key_title
from neuronscope.gui.window.actions import COMMANDS, MENUS, Command, Standard

if TYPE_CHECKING:
    from neuronscope.gui.window.main_window import Window


def build_menus(window: "Window") -> dict[str, QAction]:
    bar = window.menuBar()
    for menu in bar.findChildren(QMenu):
        for action in menu.actions():
            action.setShortcuts([])
        menu.deleteLater()
    bar.clear()
    actions = {}
    for title, groups in MENUS.items():
        menu = bar.addMenu(_(title))
        for group in groups:
            menu.addSeparator()
            for name, command in group.items():
                actions[name] = _action(command, window, menu)
    return actions


def _action(command: Command, window: "Window", menu: QMenu) -> QAction:
    action = QAction(menu)
    menu.addAction(action)
    keys = [
        QKeySequence.keyBindings(key) if isinstance(key, Standard) else [QKeySequence(key)]
        for key in command.keys
    ]
    action.setShortcuts(list({key.toString(): key for listed in keys for key in listed}.values()))
    action.setCheckable(command.checked is not None)
    _entitle(action, _(command.title))
    if command.icon:
        action.setIcon(icons.icon(command.icon))
        action.setIconVisibleInMenu(False)
    if command.submenu:
        _attach_submenu(action, menu, partial(command.submenu, window))
    if run := command.run:
        action.triggered.connect(lambda: run(window))
    return action


def _attach_submenu(action: QAction, parent: QMenu, entries: Callable[[], Any]) -> None:
    submenu = QMenu(parent)
    action.setMenu(submenu)

    def fill() -> None:
        submenu.clear()
        for title, run in entries() or [(_("None yet"), None)]:
            entry = submenu.addAction(title.replace("&", "&&"))
            entry.setEnabled(run is not None)
            entry.triggered.connect(lambda _checked, run=run: run())

    submenu.aboutToShow.connect(fill)


def _entitle(action: QAction, title: str) -> None:
    if action.text() != title:
        action.setText(title)
        key = key_title(action.shortcut())
        action.setToolTip(f"{title}  ({key})" if key else title)


def update_actions(window: "Window", actions: dict[str, QAction]) -> None:
    for name, command in COMMANDS.items():
        if command.enabled:
            actions[name].setEnabled(bool(command.enabled(window)))
        if command.checked:
            actions[name].setChecked(bool(command.checked(window)))
        if command.retitled:
            _entitle(actions[name], command.retitled(window))
