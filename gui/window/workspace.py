"""Lays the views out. It is built anew whenever the theme, the size of type or the language changes."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from neuronscope.gui.views.base.view import Context
from neuronscope.gui.views.loss import LossView
from neuronscope.gui.views.plane import PlaneView
from neuronscope.gui.views.step import StepView
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.window.recovery_banner import RecoveryBanner
from neuronscope.gui.window.sidebar import Sidebar
from neuronscope.gui.window.status import Status
from neuronscope.gui.window.transport import Transport
from neuronscope.gui.window.view_table import Tab
from neuronscope.gui.window.view_tabs import ViewTabs

GAP = 8


class Workspace(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._memory = context, context.memory
        self.transport = Transport(context)
        self.banner = RecoveryBanner(context)
        self.sidebar = Sidebar(context)
        self.plane_view = PlaneView(context)
        self.tabs: ViewTabs = ViewTabs(context)
        self.loss_view = LossView(context)
        self.status = Status(context)
        self._step_below: StepView | None = None
        self._below = controls.column(self.loss_view)
        self._lower_card = controls.card(controls.holder(self._below))
        right = self._splitter(
            "right",
            Qt.Orientation.Vertical,
            (controls.card(self.tabs), 64),
            (self._lower_card, 36),
        )
        middle = self._splitter(
            "middle", Qt.Orientation.Horizontal, (controls.card(self.plane_view), 54), (right, 46)
        )
        layout = controls.column(self.transport, self.banner, gap=5, margins=(GAP, 2, GAP, 2))
        layout.addLayout(controls.row(self.sidebar, middle, gap=GAP), 1)
        layout.addWidget(self.status)
        self.setLayout(layout)
        self.tabs.turned.connect(self._show_below)
        self.tabs.show_remembered()
        self.show_sidebar()

    def show_sidebar(self) -> None:
        self.sidebar.setVisible(not self._memory.get("sidebar-hidden"))

    def _show_below(self, tab: Tab) -> None:
        if tab.below == "step" and self._step_below is None:
            self._step_below = StepView(self._context, with_summary=False)
            self._below.addWidget(self._step_below)
        self.loss_view.setVisible(tab.below == "loss")
        if self._step_below:
            self._step_below.setVisible(tab.below == "step")
        self._lower_card.setVisible(
            tab.below == "step" if self._memory.get("presenting") else bool(tab.below)
        )
        self.plane_view.plane.overlay.redraw()  # the line's grips come and go with their tab

    def _splitter(self, name: str, orientation: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
        key = f"split-{name}"
        splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=theme.px(GAP))
        for widget, _share in parts:
            splitter.addWidget(widget)
        splitter.setSizes(
            [100 * share for share in self._memory.get(key, [share for _widget, share in parts])]
        )
        splitter.splitterMoved.connect(lambda: self._memory.update({key: splitter.sizes()}))
        return splitter
