"""The bar that plays, steps and says where the cursor is."""

from neuronscope.engine.i18n import _
from neuronscope.engine.runs import messages
from neuronscope.gui.state.player import SPEEDS
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.readout import Readout
from neuronscope.gui.widgets.toolbar import Toolbar
from neuronscope.gui.window.stage.scene_button import SceneButton

POSITION_WIDTH = 290


class Transport(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        actions, player = context.actions, context.player
        self.play = controls.action_button(actions["play"], "play", with_text=True)
        self.play.setFixedWidth(theme.px(100))
        self.position = Readout(theme.font(14, bold=True), behind="window")
        self.speed = controls.Slider(_("Speed"), len(SPEEDS) - 1)
        self.speed.setFixedWidth(theme.px(100))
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
        self.position.setMinimumWidth(theme.px(POSITION_WIDTH))
        self.scene = SceneButton(context)
        export = controls.action_button(actions["export"], with_text=True)
        speed_name = controls.label(_("Speed"), "muted")
        speed_name.setContentsMargins(0, 0, theme.px(4), 0)
        moving: list[controls.Item] = [*before, 4, self.play, 4, *after, 14, self.position]
        speed: list[controls.Item] = [speed_name, self.speed, 4, self._speed_text]
        spare = self._speed_text, *edits[::-1], export, speed_name, self.speed
        self.setLayout(controls.row(Toolbar(*moving, *speed, self.scene, *edits, export, spare=spare)))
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
