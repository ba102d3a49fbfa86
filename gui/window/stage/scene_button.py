"""Names the scene on the stage, and offers the others."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from neuronscope.engine.i18n import _
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls
from neuronscope.gui.window.stage.scenes import SCENES, scene_of


class SceneButton(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        menu = QMenu(self, toolTipsVisible=True)
        menu.setLayoutDirection(Qt.LayoutDirection.LeftToRight)  # not its button's
        for name, scene in SCENES.items():
            action = context.actions[f"scene-{name}"]
            action.setToolTip(controls.tip(_(scene.purpose)))
            menu.addAction(action)
        menu.addSeparator()
        menu.addActions([context.actions[name] for name in ("fill", "swap", "fourth")])
        self.button = controls.menu_button(_("Scene"), menu, "tab")
        self.button.setCheckable(False)
        self.button.setToolTip(controls.tip(_("Scenes: the views for one purpose, in one click")))
        self.setLayout(controls.row(self.button))

    def refresh(self) -> None:
        name = scene_of(self.memory.get("scene"), self.document.run.experiment)
        self.button.setText(
            _("Scene: {name}").format(name=_(SCENES[name].title)) if name else _("My own scene")
        )
