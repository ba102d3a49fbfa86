"""The bar that plays, steps and says where the cursor is."""

from neuronscope.engine.i18n import _
from neuronscope.engine.runs import messages
from neuronscope.gui.state.player import SPEEDS
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.readout import Readout


class Transport(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        actions, player = context.actions, context.player
        self.play = controls.action_button(actions["play"], "play", with_text=True)
        self.play.setFixedWidth(theme.px(100))
        self.position = Readout(theme.font(14, bold=True), behind="window")
        self.speed = controls.Slider(_("Speed"), len(SPEEDS) - 1)
        self.speed.setFixedWidth(theme.px(120))
        self.speed.moved.connect(player.set_level)
        self._speed_text = controls.label(role="muted")
        self._speed_text.setFixedWidth(theme.px(140))
        before, after, edits = (
            [controls.action_button(actions[name]) for name in names]
            for names in (
                ("reset", "epoch-back", "step-back"),
                ("step", "epoch", "next-update", "end"),
                ("undo", "redo"),
            )
        )
        bar = controls.row(*before, 4, self.play, 4, *after, 14, gap=2)
        bar.addWidget(self.position, 1)
        export = controls.action_button(actions["export"], with_text=True)
        bar.addLayout(
            controls.row(controls.label(_("Speed"), "muted"), self.speed, self._speed_text, *edits, export)
        )
        self.setLayout(bar)
        if self.memory.get("presenting"):
            for widget in (*edits, export, self._speed_text):
                widget.hide()
        player.changed.connect(self.refresh)

    def refresh(self) -> None:
        document = self.document
        if document.waiting_for and document.experiment.kind is not document.run.experiment.kind:
            self.position.show_text(document.waiting_for, "weight")
        else:
            self.position.show_text(messages.position(document.run.learner, document.moment.step))
        self.speed.show_value(self.context.player.level)
        self._speed_text.setText(self.context.player.speed_text)
