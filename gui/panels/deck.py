"""The views that share the upper right of the window. Each is imported and built when first shown."""

import pkgutil
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from engine.i18n import N_, _
from gui import icons, widgets
from gui.view import Context


class Tab(NamedTuple):
    title: str
    view: str  # module:class, built from a Context
    below: str = "loss"  # what shows under it: loss, step or nothing


TABS = {
    "step": Tab(N_("This step"), "gui.panels.step_panel:StepPanel"),
    "neuron": Tab(N_("Neuron"), "gui.panels.neuron_panel:NeuronPanel", below="step"),
    "weights": Tab(N_("Weights"), "gui.panels.weights_panel:WeightsPanel", below=""),
    "results": Tab(N_("Results"), "gui.panels.results_panel:ResultsPanel", below=""),
    "loss": Tab(N_("Loss, enlarged"), "gui.panels.loss_panel:LossPanel", below=""),
    "by-hand": Tab(N_("Be the learner"), "gui.panels.by_hand_panel:ByHandPanel", below=""),
    "functions": Tab(N_("Functions"), "gui.panels.functions_panel:FunctionsPanel", below=""),
    "compare": Tab(N_("Compare"), "gui.panels.compare_panel:ComparePanel"),
    "scikit-learn": Tab(N_("scikit-learn"), "gui.panels.peers_panel:PeersPanel", below=""),
    "code": Tab(N_("Code"), "gui.panels.code_panel:CodePanel", below=""),
    "points": Tab(N_("Points"), "gui.panels.points_panel:PointsPanel", below=""),
    "features": Tab(N_("Features"), "gui.panels.features_panel:FeaturesPanel", below=""),
    "predict": Tab(N_("Predict"), "gui.panels.predict_panel:PredictPanel", below=""),
    "practice": Tab(N_("Practice"), "gui.panels.practice_panel:PracticePanel", below=""),
    "check": Tab(N_("Check my code"), "gui.panels.check_panel:CheckPanel", below=""),
}
TABS_IN_SIGHT = 4


class Deck(QWidget):
    turned = Signal(Tab)

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.views: dict[str, QWidget] = {}
        self._stack = widgets.column()
        self._tabs = widgets.Choices(self)
        self._tabs.chosen.connect(self.show_tab)
        for key in list(TABS)[:TABS_IN_SIGHT]:
            self._tabs.add(key, widgets.tool_button(_(TABS[key].title), role="tab"))
        self._more = self._more_button()
        header = widgets.row(*self._tabs.by_key.values(), widgets.STRETCH, self._more, gap=2)
        self.setLayout(widgets.column(header, self._stack, gap=5))
        self._more.setVisible(len(TABS) > TABS_IN_SIGHT)

    def show_remembered(self) -> None:
        remembered = self._context.memory.get("tab", "")
        self.show_tab(remembered if remembered in TABS else "step")

    def _more_button(self) -> QToolButton:
        button = widgets.tool_button(_("More"), icon=icons.icon("unfolded"), role="tab", checkable=True)
        button.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu = QMenu(self)
        for key in list(TABS)[TABS_IN_SIGHT:]:
            menu.addAction(_(TABS[key].title), partial(self.show_tab, key))
        button.setMenu(menu)
        return button

    def show_tab(self, key: str) -> QWidget:
        self._context.memory["tab"] = key
        if key not in self.views:
            self.views[key] = pkgutil.resolve_name(TABS[key].view)(self._context)
            self._stack.addWidget(self.views[key])
        for name, view in self.views.items():  # a hidden view's size must not count, as it would in a stack
            if name != key:
                view.hide()
        self.views[key].show()
        self._tabs.show_choice(key)
        self._more.setChecked(key not in self._tabs.by_key)
        self._more.setText(_(TABS[key].title) if self._more.isChecked() else _("More"))
        self.turned.emit(TABS[key])
        return self.views[key]
