from PySide6.QtWidgets import QMessageBox

from neuronscope.engine import VERSION
from neuronscope.engine.i18n import _
from neuronscope.gui.views.base.view import Context


def show_about(context: Context) -> None:
    lines = [
        f"Neuronscope {VERSION}",
        _("Step a learning algorithm through data, and read its arithmetic."),
        _("MIT licence. Iris, wine, breast cancer and digits come with scikit-learn."),
    ]
    QMessageBox.about(context.frame, _("About Neuronscope"), "\n\n".join(lines))
