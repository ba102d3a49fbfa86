"""Makes menus and shortcuts of the table of commands, and keeps them up to date."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from neuronscope.engine.i18n import _
from neuronscope.gui.state.program import Program
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import icons
from neuronscope.gui.widgets.keys import key_title
from neuronscope.gui.window.actions import COMMANDS, MENUS, ON_THE_VIEWS, Standard
from neuronscope.gui.window.by_command import show_dialog


def build_menus(context: Context) -> dict[str, QAction]:
    bar = context.frame.menuBar()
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
            for name in group:
                actions[name] = _action(name, context, menu)
    return actions


def _action(name: str, context: Context, menu: QMenu) -> QAction:
    command, action = COMMANDS[name], QAction(menu)
    menu.addAction(action)
    keys = [
        QKeySequence.keyBindings(key) if isinstance(key, Standard) else [QKeySequence(key)]
        for key in command.keys
    ]
    action.setShortcuts(list({key.toString(): key for listed in keys for key in listed}.values()))
    action.setCheckable(command.checked is not None)
    _entitle(action, _(command.title))
    if icons.exists(name):
        action.setIcon(icons.icon(name))
        action.setIconVisibleInMenu(False)
    run = command.run or partial(show_dialog, name)
    if command.is_submenu:
        _attach_submenu(action, menu, lambda: run(context))
    else:
        action.triggered.connect(lambda: run(context))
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


def update_actions(context: Context, names: Iterable[str] = COMMANDS) -> None:
    actions, is_apart = context.actions, context.document.shared(Program).is_apart
    for name in names:
        command = COMMANDS[name]
        if command.enabled or name in ON_THE_VIEWS:
            waits = is_apart and name in ON_THE_VIEWS
            actions[name].setEnabled(not waits and bool(not command.enabled or command.enabled(context)))
        if command.checked:
            actions[name].setChecked(bool(command.checked(context)))
        if command.retitled:
            _entitle(actions[name], command.retitled(context))
