import numpy as np
import pytest
from PySide6.QtCore import Qt

from tests.helpers import builtin, overlapping


def test_typed_weights_solve_and(user):
    user.open(builtin("and"))
    panel = user.workspace.stage.show_tab("by-hand")
    for knob, text in zip(panel.knobs, ("1", "1", "-1.5"), strict=True):
        user.type(knob.entry, text)
    assert (panel.loss.text, panel.accuracy.text) == ("Loss 0", "Accuracy 100%")
    for bad in ("1e300", "w"):
        user.type(panel.knobs[0].entry, bad)
        assert panel.knobs[0].entry.text() == "1"


def test_one_feature_shows_the_midpoint_and_the_loss_in_each_parameter(user, qtbot):
    user.open(builtin("study-hours", init=(1, -7)))
    panel = user.workspace.stage.show_tab("by-hand")
    assert "= 7 " in panel.shape_text.lines[0]
    qtbot.waitUntil(lambda: bool(panel.knobs[1].plot.curves), timeout=60_000)
    b, loss = panel.knobs[1].plot.curves[0].places.T
    hours = np.arange(2, 15, 2)
    assert loss == pytest.approx(np.logaddexp(0, -np.sign(hours - 7) * np.add.outer(b, hours)).mean(axis=1))
    user.drag((-7, 1), (-5, 1), (-3, 1), plot=panel.knobs[1].plot)
    assert panel.shape.marker[0] == pytest.approx((3, 0.5), abs=0.2)
    user.document.undo()
    assert user.document.experiment.settings.init == (1, -7)


def test_any_of_many_weights_can_be_slid_and_training_goes_on_from_there(user):
    user.open(overlapping(20, 6, model="logistic"))
    user.document.go_to(9)
    start = user.document.moment.model.parameters.copy()
    panel = user.workspace.stage.show_tab("by-hand")
    panel.knobs[0].picker.setFocus()
    for _weight in range(5):
        user.press(Qt.Key.Key_Down)
    panel.knobs[0].slider.setFocus()
    user.press(Qt.Key.Key_End)
    start[5] = panel.knobs[0].reach
    user.click(panel.train)
    assert user.window.player.playing
    assert user.document.run.at(0).model.parameters.tolist() == start.tolist()
