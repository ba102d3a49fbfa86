"""The views that share the upper right of the window. Each is built when first shown."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from neuronscope.engine.i18n import _
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls
from neuronscope.gui.window.view_table import TABS, Tab, build_view

TABS_IN_SIGHT = 4  # of those that suit; the others are in a menu


class ViewTabs(View):
    turned = Signal(Tab)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.views: dict[str, QWidget] = {}
        self.current = ""
        self._offered: list[str] = []
        self._stack, self._row = controls.column(), controls.row(gap=2)
        self._tabs = controls.Choices(self)
        self._tabs.chosen.connect(self.show_tab)
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        self._more = controls.menu_button(_("More"), self._menu, "tab")
        self.setLayout(
            controls.column(controls.row(self._row, controls.STRETCH, self._more, gap=2), self._stack, gap=5)
        )

    def show_remembered(self) -> None:
        key = self.memory.get("tab")
        self.show_tab(str(key) if key in self._suiting() else "step")

    def _suiting(self) -> list[str]:
        return [key for key, tab in TABS.items() if tab.suits(self.document.run.experiment)]

    def refresh(self) -> None:
        offered, before = self._suiting(), self._offered
        if offered == before:
            return
        self._offered = offered
        for button in self._tabs.by_key.values():
            button.hide()
        for key in offered[:TABS_IN_SIGHT]:
            button = self._tabs.by_key.get(key) or self._tabs.add(
                key, controls.tool_button(_(TABS[key].title), role="tab")
            )
            self._row.addWidget(button)
            button.show()
        if (
            self.current in before and self.current not in offered
        ):  # one model's diagram gives way to the next's
            self.show_tab(offered[1] if self.current == before[1] else "step")
        self._mark_current()

    def _fill_menu(self) -> None:
        self._menu.clear()
        for key in self._offered[TABS_IN_SIGHT:]:
            self._menu.addAction(_(TABS[key].title), partial(self.show_tab, key))

    def show_tab(self, key: str) -> QWidget:
        self.current = self.memory["tab"] = key
        if key not in self.views:
            self.views[key] = build_view(key, self.context)
            self._stack.addWidget(self.views[key])
        for name, view in self.views.items():  # a hidden view's size must not count, as it would in a stack
            if name != key:
                view.hide()
        self.views[key].show()
        self._mark_current()
        self.turned.emit(TABS[key])
        return self.views[key]

    def _mark_current(self) -> None:
        in_sight = self.current in self._offered[:TABS_IN_SIGHT]
        self._tabs.show_choice(self.current if in_sight else None)
        self._more.setChecked(not in_sight)
        self._more.setText(_("More") if in_sight else _(TABS[self.current].title))
