from PySide6.QtWidgets import QMessageBox, QWidget

from neuronscope.engine import VERSION
from neuronscope.engine.i18n import _


def show_about(window: QWidget) -> None:
    lines = [
        f"Neuronscope {VERSION}",
        _("Step a learning algorithm through data, and read its arithmetic."),
        _("MIT licence. Iris, wine, breast cancer and digits come with scikit-learn."),
    ]
    QMessageBox.about(window, _("About Neuronscope"), "\n\n".join(lines))
