"""Weights: the loss over two of them, or all of them as bars with their history."""

from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent

from neuronscope.engine.analysis import loss_surface
from neuronscope.engine.analysis.trail import Trail
from neuronscope.engine.arrays import Indices, Matrix
from neuronscope.engine.i18n import _
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.notation import number
from neuronscope.gui.plots.weight_bars import WeightBars, WeightHistory
from neuronscope.gui.views.base.captioned import CaptionedView
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.views.weights.contours import ContoursPage
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.readout import Readout

TRAIL_SECONDS = 0.008


class WeightsView(CaptionedView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._trail: Trail | None = None
        self._catch_up = QTimer(self, singleShot=True, interval=0)
        self._catch_up.timeout.connect(self.refresh_if_shown)
        self.pages = controls.tabs(
            self,
            {"contours": _("Contours"), "bars": _("Bars and history")},
            partial(self.keep, "weights-page"),
        )
        self.contours = ContoursPage(context)
        self.contours.outdated.connect(self.refresh_if_shown)
        self.bars, self.history = WeightBars(), WeightHistory()
        self.bars.dragged.connect(self._choose_bar)
        self.history.dragged.connect(self._jump)
        self.picker = controls.Picker(_("Weight to follow"))
        self.picker.picked.connect(partial(self.keep, "weights-followed"))
        self.value = Readout(theme.font(bold=True))
        chosen = controls.row(controls.Grows(self.picker, 3), controls.Grows(self.value, 2))
        self._all = controls.holder(controls.column(chosen, self.bars, self.history, gap=2))
        self._titled: object = None
        header = controls.row(*self.pages.by_key.values(), controls.STRETCH, self.contours.fit_button, gap=2)
        self.set_body(controls.column(header, self.contours, self._all, gap=2))

    def refresh(self) -> None:
        if not (neuron := self.neuron()):
            return
        has_plane = len(loss_surface.trained(neuron)) > 1
        in_bars = self.memory.get("weights-page") == "bars" or not has_plane
        self.pages.show_choice("bars" if in_bars else "contours")
        self.pages.by_key["contours"].setEnabled(has_plane)
        self._all.setVisible(in_bars)
        for widget in (self.contours, self.contours.fit_button):
            widget.setVisible(not in_bars)
        steps, path = self._path(neuron)
        if not in_bars:
            self.say(
                _("Each place is a choice of weights, and lines join equal losses: click to start there.")
            )
            self.contours.show_path(neuron, path)
            return
        if has_plane:
            self.say(
                _("Each bar is a weight now, and below are the largest so far: click a bar to follow it.")
            )
        else:
            self.say(
                _("With one weight and no bias there are no contours, so here is the weight and its history.")
            )
        self._show_all(neuron, steps, path)

    def _path(self, neuron: Neuron) -> tuple[Indices, Matrix]:
        step = self.document.moment.step
        if recorded := self.document.run.path(step):
            return recorded
        if self._trail is None or self._trail.learner is not neuron:
            self._trail = Trail(neuron)
        if not self._trail.extend(step, TRAIL_SECONDS):
            self._catch_up.start()
        return self._trail.until(step)

    def _show_all(self, neuron: Neuron, steps: Indices, path: Matrix) -> None:
        moment = self.document.moment
        now = neuron.paper_weights(moment.model.state)
        chosen = min(self.memory.get("weights-followed", 0), neuron.inputs)
        if self._titled is not neuron.problem:
            self._titled = neuron.problem
            self.picker.set_options((j, loss_surface.title(neuron, j)) for j in range(len(now)))
        self.picker.show_value(chosen)
        self.value.show_text(f"= {number(now[chosen])}", "weight")
        self.history.show_history(
            np.append(steps, moment.step),
            np.vstack([path, now]),
            chosen,
            partial(loss_surface.symbol, neuron),
        )
        self.bars.show_weights(now, chosen, self.history.frame.top)

    def _choose_bar(self, across: float, _up: float) -> None:
        self.keep("weights-followed", max(round(across) - 1, 0))

    def _jump(self, step: float, _up: float) -> None:
        self.document.go_to(round(step))

    def hideEvent(self, event: QHideEvent) -> None:
        self._catch_up.stop()
