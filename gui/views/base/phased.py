"""A view that can show one step a part at a time: by hand, by a clicker, or in slow motion."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QHideEvent

from neuronscope.engine.i18n import _
from neuronscope.gui.views.base.captioned import CaptionedView
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, icons, theme

PHASE_MILLISECONDS = 2200


class PhasedView(CaptionedView):
    """A subclass lays out `slow`, `back` and `on`."""

    works_steps = True
    phase_key: str  # in the window's memory

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._shown: object = None
        self.timer = QTimer(self, interval=PHASE_MILLISECONDS)
        self.timer.timeout.connect(self._tick)
        self.slow = controls.tool_button(
            _("Slow motion"), icon=icons.icon("play"), hint=_("Walk through this step"), checkable=True
        )
        self.slow.setIconSize(QSize(theme.px(14), theme.px(14)))
        self.slow.clicked.connect(self._set_slow_motion)
        self.back = controls.icon_button("step-back", _("Previous phase"), partial(self._move, -1), 14)
        self.on = controls.icon_button("step", _("Next phase"), partial(self._move, 1), 14)
        context.player.changed.connect(self._follow_player)

    @property
    def phases(self) -> Sequence[str]:
        raise NotImplementedError

    @property
    def phase(self) -> str:
        """Empty when the whole step shows."""
        return self.kept(self.phase_key, ["", *self.phases])

    def show_phase(self, phase: str) -> None:
        self._stop_slow_motion()
        self._turn_to(phase)

    def _turn_to(self, phase: str) -> None:
        self.memory[self.phase_key] = phase
        self.refresh_if_shown()

    def _beside(self, direction: int) -> str:
        """Past either end, the whole step shows again."""
        order = ["", *self.phases]
        return order[(order.index(self.phase) + direction) % len(order)]

    def _move(self, direction: int) -> None:
        self.context.player.pause()
        self.show_phase(self._beside(direction))

    def _set_slow_motion(self, is_on: bool) -> None:
        if not is_on:
            self._stop_slow_motion()
            return
        self.context.player.pause()
        self.slow.setIcon(icons.icon("pause"))
        self.timer.start()
        if not (self.phase and self._beside(1)):
            self._turn_to(next(iter(self.phases), ""))

    def _tick(self) -> None:
        self._turn_to(self._beside(1))
        if not (self.phase and self._beside(1)):
            self._stop_slow_motion()

    def _stop_slow_motion(self) -> None:
        if self.timer.isActive():
            self.timer.stop()
            self.slow.setChecked(False)
            self.slow.setIcon(icons.icon("play"))

    def _follow_player(self) -> None:
        if self.context.player.playing and self.phase:
            self.show_phase("")

    def put_out(self) -> None:
        """There is no step to be seen here."""
        self._stop_slow_motion()
        self._shown = None
        self.document.light("")

    def hideEvent(self, event: QHideEvent) -> None:
        self.put_out()
