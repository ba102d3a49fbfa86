"""The neuron: one step on a diagram, at once or phase by phase."""

from collections.abc import Sequence

from neuronscope.engine.analysis.chain import PHASES, STAGES, Chain
from neuronscope.engine.i18n import _
from neuronscope.gui.plots.neuron import ORDER, NeuronDiagram
from neuronscope.gui.views.base.phased import PhasedView
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls
from neuronscope.gui.widgets.toolbar import Toolbar


class NeuronView(PhasedView):
    phase_key = "neuron-phase"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.diagram = NeuronDiagram()
        self.stages = controls.tabs(
            self, {key: _(title) for key, title in STAGES.items()}, self._choose_stage
        )
        stages = list(self.stages.by_key.values())
        buttons = Toolbar(
            self.slow, controls.STRETCH, self.back, *stages, self.on, spare=[self.slow, *stages], gap=0
        )
        self.set_body(controls.column(self.diagram, buttons, gap=0))

    @property
    def phases(self) -> Sequence[str]:
        return ORDER if self.document.moment.shown else ()

    def refresh(self) -> None:
        neuron, step, key = self.neuron(), self.document.moment.shown, self.phase
        if neuron is None or step is None:
            if neuron:
                self.say(_("There is no step to show yet."), applies=False)
            self.put_out()
        elif (step, key) != self._shown:
            self._shown = step, key
            chain, phase = Chain(neuron, step), PHASES[ORDER.index(key)] if key else None
            self.narrates = phase is not None
            self.say(chain.sentence(key))
            self.diagram.show_chain(chain, key)
            self.stages.show_choice(phase.stage if phase else None)
            self.document.light(phase.section if phase else "")

    def _choose_stage(self, stage: str) -> None:
        """A stage shows complete. Choosing it again shows the whole step."""
        last = next(phase.key for phase in reversed(PHASES) if phase.stage == stage)
        self.show_phase("" if self.phase == last else last)
