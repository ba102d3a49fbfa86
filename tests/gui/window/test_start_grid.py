from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from neuronscope.gui.window.start_grid import StartDialog
from tests.gui.plots.looking import opened
from tests.helpers import builtin


def test_a_pasted_layer_and_a_typed_fraction_become_the_start(user, qtbot):
    view = opened(user, builtin("xor", model="network", hidden=(2,), init="zeros"), 0, "step")
    dialog = StartDialog(view.context)
    dialog.open()
    hidden, output = dialog.tables
    QGuiApplication.clipboard().setText("1\t2\t3\n4\t5\t6")
    qtbot.keyClick(hidden, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    assert output.cells.setData(output.cells.index(0, 1), "-1/3")
    assert not output.cells.setData(output.cells.index(0, 0), "one")
    assert "not a number" in dialog.error.text() and not dialog.ok.isEnabled()
    dialog.accept()
    assert user.document.experiment.settings.init == (1, 2, 3, 4, 5, 6, 0, -1 / 3, 0)


def test_the_loss_view_gives_the_cost_only_where_it_differs(user):
    view = opened(user, builtin("and", model="adaline", batch=0, reduce="sum"), 0, "loss")
    assert view.cost.text().endswith("J = 0.5")  # ½·Σ(y − 0)²
    user.document.set("model", model="logistic", reduce="mean")
    assert view.cost.isHidden()
