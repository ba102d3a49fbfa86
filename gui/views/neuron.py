"""The neuron: one step on a diagram, at once or phase by phase."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QHideEvent

from neuronscope.engine.analysis.chain import PHASES, STAGES, Chain
from neuronscope.engine.i18n import _
from neuronscope.gui.plots.neuron import ORDER, NeuronDiagram
from neuronscope.gui.views.base.phased import PhasedView
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, icons, theme
from neuronscope.gui.widgets.toolbar import Toolbar

PHASE_MILLISECONDS = 2200


class NeuronView(PhasedView):
    works_steps = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.diagram = NeuronDiagram()
        self._shown: object = None
        self.timer = QTimer(self, interval=PHASE_MILLISECONDS)
        self.timer.timeout.connect(self._tick)
        self.slow = controls.tool_button(
            _("Slow motion"), icon=icons.icon("play"), hint=_("Walk through this step"), checkable=True
        )
        self.slow.clicked.connect(self._set_walking)
        back = controls.icon_button("step-back", _("Previous phase"), partial(self._move, -1), 14)
        on = controls.icon_button("step", _("Next phase"), partial(self._move, 1), 14)
        self.slow.setIconSize(QSize(theme.px(14), theme.px(14)))
        self.stages = controls.tabs(
            self, {key: _(title) for key, title in STAGES.items()}, self._choose_stage
        )
        stages = list(self.stages.by_key.values())
        buttons = Toolbar(self.slow, controls.STRETCH, back, *stages, on, spare=[self.slow, *stages], gap=0)
        self.set_body(controls.column(self.diagram, buttons, gap=0))
        context.player.changed.connect(self._leave_to_player)

    @property
    def phases(self) -> Sequence[str]:
        return ORDER if self.document.moment.shown else ()

    @property
    def phase(self) -> str:
        return "" if self.place is None else ORDER[self.place]

    def show_phase(self, phase: str) -> None:
        self._stop_walking()
        self._go_to(ORDER.index(phase) if phase else None)

    @property
    def place(self) -> int | None:
        """Among the phases; None when the whole step shows."""
        key = self.memory.get("neuron-phase")
        return ORDER.index(key) if key in ORDER else None

    def refresh(self) -> None:
        neuron, step, place = self.neuron(), self.document.moment.shown, self.place
        if neuron is None or step is None:
            if neuron:
                self.say(_("There is no step to show yet."), applies=False)
            self._shown = None
            self._stop_walking()
            self.document.light("")
        elif (step, place) != self._shown:
            self._shown = step, place
            phase = None if place is None else PHASES[place]
            chain, key = Chain(neuron, step), phase.key if phase else ""
            self.narrates = phase is not None
            self.say(chain.sentence(key))
            self.diagram.show_chain(chain, key)
            self.stages.show_choice(phase.stage if phase else None)
            self.document.light(phase.section if phase else "")

    def _go_to(self, place: int | None) -> None:
        self.memory["neuron-phase"] = ORDER[place] if place in range(len(ORDER)) and place is not None else ""
        self.refresh_if_shown()

    def _move(self, direction: int) -> None:
        """Past either end, the whole step shows again."""
        self._stop_walking()
        self.context.player.pause()
        outside = -1 if direction > 0 else len(ORDER)
        self._go_to((outside if self.place is None else self.place) + direction)

    def _choose_stage(self, stage: str) -> None:
        """A stage shows complete. Choosing it again shows the whole step."""
        self._stop_walking()
        last = max(place for place, phase in enumerate(PHASES) if phase.stage == stage)
        self._go_to(None if self.place == last else last)

    def _set_walking(self, walking: bool) -> None:
        if not walking:
            self._stop_walking()
            return
        self.context.player.pause()
        self.slow.setIcon(icons.icon("pause"))
        self.timer.start()
        if self.place in (None, len(ORDER) - 1):
            self._go_to(0)

    def _tick(self) -> None:
        self._go_to((self.place or 0) + 1)
        if self.place in (None, len(ORDER) - 1):
            self._stop_walking()

    def _stop_walking(self) -> None:
        if self.timer.isActive():
            self.timer.stop()
            self.slow.setChecked(False)
            self.slow.setIcon(icons.icon("play"))

    def _leave_to_player(self) -> None:
        if self.context.player.playing:
            self._stop_walking()
            self._go_to(None)

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop_walking()
        self._shown = None
        self.document.light("")
