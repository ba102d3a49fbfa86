"""Lays the views out. It is built anew whenever the theme, the size of type or the language changes."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from gui import theme, widgets
from gui.panels.deck import Deck
from gui.panels.loss_panel import LossPanel
from gui.panels.plane_panel import PlanePanel
from gui.panels.sidebar import sidebar
from gui.panels.status import Status
from gui.panels.transport import Transport
from gui.view import Context

SIDEBAR_WIDTH = 254
GAP = 8


class Workspace(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._memory = context.memory
        self.transport = Transport(context)
        self.sidebar = widgets.card(sidebar(context), (9, 8, 4, 7))
        self.sidebar.setFixedWidth(theme.px(SIDEBAR_WIDTH))
        self.plane_panel = PlanePanel(context)
        self.deck = Deck(context)
        self.loss_panel = LossPanel(context)
        self.status = Status(context)
        right = self._splitter(
            "right",
            Qt.Orientation.Vertical,
            (widgets.card(self.deck), 64),
            (widgets.card(self.loss_panel), 36),
        )
        middle = self._splitter(
            "middle", Qt.Orientation.Horizontal, (widgets.card(self.plane_panel), 54), (right, 46)
        )
        layout = widgets.column(self.transport, gap=5, margins=(GAP, 2, GAP, 2))
        layout.addLayout(widgets.row(self.sidebar, middle, gap=GAP), 1)
        layout.addWidget(self.status)
        self.setLayout(layout)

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
