from PySide6.QtWidgets import QInputDialog

from neuronscope.engine.i18n import _
from neuronscope.engine.models.parsing import parse_whole
from neuronscope.gui.views.base.view import Context


def go_to_step(context: Context) -> None:
    context.player.pause()
    document = context.document
    prompt = _("Step, from 0 to {last:,}:").format(last=document.run.end)
    text, accepted = QInputDialog.getText(
        context.frame, _("Go to a step"), prompt, text=str(document.moment.step)
    )
    if accepted:
        with document.complaining():
            document.go_to(parse_whole(text))
