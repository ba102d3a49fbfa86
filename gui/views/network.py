"""The network: its diagram, one sample forward and back through it, and any weight's chain rule."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from neuronscope.engine.analysis.gradient_check import GradientCheck
from neuronscope.engine.analysis.network_survey import SURVEYED_ROWS, Survey, Surveyor
from neuronscope.engine.arrays import Vector
from neuronscope.engine.i18n import _
from neuronscope.engine.models.activations import STEP
from neuronscope.engine.models.learner import Model, Step
from neuronscope.engine.models.network.explanation import STEP_IS_FLAT, Story, phase_sentence, phases
from neuronscope.engine.models.network.layout import Weight
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.models.network.sheet import Sheet
from neuronscope.engine.models.parsing import parse_number
from neuronscope.engine.models.settings import MOST_LAYERS
from neuronscope.gui.plots.network import NetworkDiagram, Scene
from neuronscope.gui.plots.sheet import SheetView
from neuronscope.gui.state.spotlight import Spotlight
from neuronscope.gui.views.base.phased import PhasedView
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.arithmetic import Arithmetic
from neuronscope.gui.widgets.layer_buttons import LayerButtons, sign_button
from neuronscope.gui.widgets.spare import Spare
from neuronscope.gui.widgets.weight_choice import WeightChoice

NEW_LAYER = 4
MAP_WORK = 1_500_000  # multiplications for all the maps of one frame
MAP_SIDES = 10, 32


class NetworkView(PhasedView):
    phase_key = "network-phase"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._arranged: object = None
        self._surveyor: Surveyor | None = None
        self._surveyed: tuple[Model, Survey] | None = None
        self.spotlight = self.document.shared(Spotlight)
        self.spotlight.moved.connect(self._follow_spotlight)
        self.diagram = NetworkDiagram(self.spotlight)
        self.diagram.chosen.connect(self.choose)
        self.diagram.laid_out.connect(self._arrange)
        self.neurons = LayerButtons(self.diagram)
        self.neurons.resized.connect(self._resize_layer)
        self.choice = WeightChoice()
        self.choice.chosen.connect(self.choose)
        self.choice.value.entered.connect(self._type_weight)
        self.sheet = SheetView(self.spotlight)
        self.sheet.setFixedHeight(theme.px(116))
        self.sheet.hide()
        self.text = Arithmetic(_("The arithmetic of this layer or weight"))
        self.text.setFixedHeight(theme.px(134))
        self.text.hide()
        self._note = controls.caption(
            _("Bars: each layer's mean gradient size on up to {count} rows, log scale.").format(
                count=SURVEYED_ROWS
            )
        )
        parts = self._controls(), self.diagram, Spare(self._note, 400), self.sheet, self.choice, self.text
        self.set_body(controls.column(*parts, gap=3))

    def _controls(self) -> controls.Item:
        self.fewer = sign_button("−", _("Remove the last hidden layer"), partial(self._change_layers, -1))
        self.more = sign_button("+", _("Add a hidden layer"), partial(self._change_layers, 1))
        self._layers = controls.holder(
            controls.row(controls.label(_("Layers"), "muted"), 4, self.fewer, self.more, gap=1)
        )
        self.walk = controls.tool_button(
            _("Layer by layer"),
            role="tab",
            hint=_("Follow this step's sample forward and back"),
            checkable=True,
        )
        self.walk.clicked.connect(self._set_walking)
        self.check = controls.tool_button(
            _("Check by nudging"),
            role="tab",
            hint=_("A gradient check: measure the slope, and compare it with the chain rule's"),
            checkable=True,
        )
        self.check.clicked.connect(self._set_checking)
        self.slow.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        self.slow.setToolTip(_("Slow motion"))
        walking = self.slow, self.back, self.walk, self.on
        return controls.row(self._layers, self.check, controls.STRETCH, *walking, gap=0)

    @property
    def network(self) -> Network | None:
        return self.document.moment.model.learner.able(Network)

    @property
    def phases(self) -> Sequence[str]:
        return phases(self.network.depth) if self.network and self.document.moment.shown else ()

    @property
    def weight(self) -> Weight | None:
        kept, network = self.memory.get("network-weight"), self.network
        return Weight(*kept) if network and kept and network.has(Weight(*kept)) else None

    def refresh(self) -> None:
        network, moment = self.network, self.document.moment
        if network is None:
            self.say(_("This view is for a network or softmax. Choose one under More models."), applies=False)
        if network is None or not self.has_points():
            self._shown = None
            return
        phase, weight, step = self.phase, self.weight, moment.shown
        is_checking = bool(weight and self.memory.get("network-check") and not self.context.player.playing)
        is_told_beside = "step" in self.memory.get("in-sight", ())
        has_numbers = bool(phase or self.spotlight.quantity)
        shown = moment, phase, weight, is_checking, is_told_beside, has_numbers
        if shown == self._shown:
            return
        self._shown = shown
        sheet = Sheet(network, step) if step and has_numbers else None
        model = (step.after if phase == "update" else step.before) if step and sheet else moment.model
        if self._surveyed is None or self._surveyed[0] is not model:
            self._surveyed = model, self._surveyor_for(network).survey(network, model.state)
        survey = self._surveyed[1]
        outputs = self._outputs(network, step)
        self.diagram.show_scene(Scene(network, model.parameters, survey, outputs, sheet, phase, weight))
        self.choice.show_weight(
            network, weight, model.parameters[network.place_of(weight)] if weight else 0.0
        )
        self.walk.setChecked(bool(phase))
        check = GradientCheck(network, step, weight) if step and weight and is_checking else None
        self.narrates = bool(phase or check or survey.dead.any())
        self.say(check.sentence if check else self._sentence(network, int(survey.dead.sum())))
        self.check.setVisible(bool(step and weight))
        self.check.setChecked(bool(self.memory.get("network-check")))
        self.text.setVisible(bool(step and weight))
        if step and weight:
            chain, update = Story(network, step, in_full=max(network.sizes) <= 8).chain_rule(weight)
            self.text.show_sections([check.section, chain] if check else [chain, update])
        self.sheet.setVisible(bool(phase and not weight and not is_told_beside))
        if sheet and not self.sheet.isHidden():
            self.sheet.show_sheet(sheet, phase, alone=True)
        self._note.setVisible(self.text.isHidden() and self.sheet.isHidden())
        self._arrange()
        self.document.light(phase)

    def _outputs(self, network: Network, step: Step | None) -> list[Vector]:
        """While a run plays, a wide layer keeps its squares, which would otherwise flicker."""
        scene = self.diagram.scene
        if self.context.player.playing and scene and scene.network is network:
            return scene.outputs
        return network.signals(step).a if step else [np.zeros(size) for size in network.sizes]

    def _follow_spotlight(self) -> None:
        self.refresh_if_shown()
        self.diagram.update()

    def _surveyor_for(self, network: Network) -> Surveyor:
        side = min(max(int((MAP_WORK / network.work_per_row) ** 0.5), MAP_SIDES[0]), MAP_SIDES[1])
        if self._surveyor is None or (self._surveyor.problem, self._surveyor.side) != (network.problem, side):
            self._surveyor = Surveyor(network, side)
        return self._surveyor

    def _sentence(self, network: Network, dead: int) -> str:
        if self.phase:
            return phase_sentence(network, self.phase)
        if self.weight:
            return _(
                "The chain rule for this step, from the weights before it. Type a value to start from it."
            )
        if network.activation is STEP:
            return _(STEP_IS_FLAT)
        if dead:
            return _(
                "A dead ReLU gives 0 for every row, so no gradient reaches its weights. Dead: {count}."
            ).format(count=dead)
        if network.settings.freeze_bias:
            return _(
                "The biases are frozen: each keeps its start. Click an edge for its weight's chain rule."
            )
        if len(network.problem.features) > 2:
            return _("Each square is a neuron's output along the data's two main directions. Click an edge.")
        return _(
            "Each square is a neuron's output over the plane. "
            "Click an edge or a square for the chain rule of its weight or bias."
        )

    def _arrange(self) -> None:
        if (network := self.network) and (places := self.diagram.places(network)) is not self._arranged:
            self._arranged = places
            self.neurons.arrange(network.hidden, places.columns[1:])
            self.fewer.setEnabled(bool(network.hidden))
            self.more.setEnabled(len(network.hidden) < MOST_LAYERS)
        has_layers = "hidden" in self.document.moment.experiment.kind.settings
        self._layers.setVisible(has_layers and self.check.isHidden())  # a narrow slot has room for one

    def choose(self, weight: Weight | None) -> None:
        self.keep("network-weight", weight and list(weight))

    def _turn_to(self, phase: str) -> None:
        self.memory["network-weight"] = None
        super()._turn_to(phase)

    def _set_checking(self, checking: bool) -> None:
        self.context.player.pause()
        self.keep("network-check", checking)

    def _set_walking(self, walking: bool) -> None:
        self.context.player.pause()
        self._shown = None
        self.show_phase("sample" if walking else "")

    def _follow_player(self) -> None:
        super()._follow_player()
        if not self.context.player.playing:  # what held still while it played catches up
            self._shown = None
            self.refresh_if_shown()

    def _resize_layer(self, layer: int, change: int) -> None:
        """A layer goes with its last neuron."""
        hidden = self.document.experiment.settings.hidden
        sizes = (size + change * (index == layer) for index, size in enumerate(hidden))
        self.document.set(_("change the layers"), hidden=tuple(filter(None, sizes)))

    def _change_layers(self, change: int) -> None:
        hidden = self.document.experiment.settings.hidden
        changed = (*hidden, hidden[-1] if hidden else NEW_LAYER) if change > 0 else hidden[:-1]
        self.document.set(_("change the layers"), hidden=changed)

    def _type_weight(self, text: str) -> None:
        scene, self._shown = self.diagram.scene, None
        if scene and scene.chosen:
            start = scene.parameters.tolist()
            with self.document.complaining():
                start[scene.network.place_of(scene.chosen)] = parse_number(text)
                self.document.start_from(start)
