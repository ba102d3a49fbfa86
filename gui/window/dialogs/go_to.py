from typing import TYPE_CHECKING

from PySide6.QtWidgets import QInputDialog

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.settings import parse_whole

if TYPE_CHECKING:
    from neuronscope.gui.window.main_window import Window


def go_to_step(window: "Window") -> None:
    document = window.document
    prompt = _("Step, from 0 to {last:,}:").format(last=document.run.end)
    text, accepted = QInputDialog.getText(window, _("Go to a step"), prompt, text=str(document.moment.step))
    if accepted:
        try:
            document.go_to(parse_whole(text))
        except InputError as error:
            document.complain(str(error))
