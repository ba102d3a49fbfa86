"""The views that share the upper right of the window. Each is imported and built when first shown."""

import pkgutil
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from neuronscope.engine.analysis.pictures import side_of
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.learner import Learner
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.models.trees.growing import Trees
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls, icons


class Tab(NamedTuple):
    title: str
    view: str  # module:class, built from a Context
    below: str = ""  # what shows under it: loss, step or nothing
    suits: Callable[[Experiment], bool] = lambda experiment: True  # or else it is not offered


def family(learner: type[Learner]) -> Callable[[Experiment], bool]:
    return lambda experiment: issubclass(experiment.kind.learner, learner)


def has_pictures(experiment: Experiment) -> bool:
    return side_of(experiment.data) is not None


NEURON = family(Neuron)

TABS = {
    "step": Tab(N_("This step"), "neuronscope.gui.views.step:StepView", "loss"),
    "neuron": Tab(N_("Neuron"), "neuronscope.gui.views.neuron:NeuronView", "step", NEURON),
    "network": Tab(N_("Network"), "neuronscope.gui.views.network:NetworkView", suits=family(Network)),
    "tree": Tab(N_("Tree"), "neuronscope.gui.views.tree:TreeView", suits=family(Trees)),
    "pictures": Tab(N_("Pictures"), "neuronscope.gui.views.pictures:PicturesView", suits=has_pictures),
    "weights": Tab(N_("Weights"), "neuronscope.gui.views.weights.view:WeightsView", suits=NEURON),
    "results": Tab(N_("Results"), "neuronscope.gui.views.results:ResultsView"),
    "loss": Tab(N_("Loss, enlarged"), "neuronscope.gui.views.loss:LossView"),
    "by-hand": Tab(N_("Be the learner"), "neuronscope.gui.views.by_hand:ByHandView", suits=NEURON),
    "functions": Tab(N_("Functions"), "neuronscope.gui.views.functions.view:FunctionsView"),
    "compare": Tab(N_("Compare"), "neuronscope.gui.views.compare:CompareView", "loss"),
    "scikit-learn": Tab(N_("scikit-learn"), "neuronscope.gui.views.peers:PeersView"),
    "code": Tab(N_("Code"), "neuronscope.gui.views.code:CodeView"),
    "points": Tab(N_("Points"), "neuronscope.gui.views.points.view:PointsView"),
    "features": Tab(N_("Features"), "neuronscope.gui.views.features:FeaturesView"),
    "predict": Tab(N_("Predict"), "neuronscope.gui.views.predict:PredictView"),
    "practice": Tab(N_("Practice"), "neuronscope.gui.views.practice:PracticeView"),
    "check": Tab(N_("Check my code"), "neuronscope.gui.views.check:CheckView"),
}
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
        self._more = controls.tool_button(_("More"), icon=icons.icon("unfolded"), role="tab", checkable=True)
        self._more.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        self._more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        self._more.setMenu(self._menu)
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
            self.views[key] = pkgutil.resolve_name(TABS[key].view)(self.context)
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
