import pytest
from PySide6.QtWidgets import QToolButton

from neuronscope.engine.models.catalogue import MODELS
from neuronscope.engine.runs.run import Run
from tests.gui.views.comparing import opened, settle, table
from tests.helpers import builtin


def test_a_pin_stays_as_it_was_and_follows_the_cursor_in_epochs(user):
    first = builtin("overlap", model="logistic")
    panel = opened(user, "compare", first)
    user.click(panel.pin)
    assert not panel.pin.isEnabled()
    user.document.set("batch", batch=10)
    user.document.go_to(30)
    settle(user, panel.pins)
    assert table(panel)["Batch"] == ["10", "1"]
    user.workspace.stage.show_tab("step")
    (overlay,) = user.document.overlays
    assert overlay.model.parameters.tolist() == Run(first).at(300).model.parameters.tolist()


def test_a_pin_can_be_made_live_or_dropped(user):
    panel = opened(user, "compare", builtin("and"))
    user.click(panel.pin)
    user.document.set("rate", rate=0.5)
    user.click(user.find(QToolButton, "Make run A the live one"))
    assert table(panel)["Rate"] == ["0.1", "0.5"]
    user.click(user.find(QToolButton, "Unpin run A"))
    assert user.document.overlays == []
    assert panel.empty.isVisible()


def test_a_race_is_on_accuracy_and_lasts_as_long_as_its_longest_run(user):
    panel = opened(user, "compare", builtin("and"))
    user.click(panel.presets["race"])
    settle(user, panel.pins)
    assert user.window.player.playing or user.document.moment.status  # it may be over already
    assert user.window.memory["loss-quantity"] == "accuracy"
    ends = dict(zip(table(panel)["Model"], table(panel)["After"], strict=True))
    assert ends == {"Perceptron": "epoch 6", "Adaline": "epoch 100", "Logistic": "epoch 100"}
    assert user.document.run.end == 400


def test_a_sweep_and_scaling_replace_the_pins(user):
    panel = opened(user, "compare", builtin("blobs", model="adaline", rate=0.1))
    user.window.remember("filled", "compare")
    user.qtbot.waitUntil(panel.presets["scaling"].isVisible)  # a narrow slot has them in a menu
    user.click(panel.presets["sweep"])
    settle(user, panel.pins)
    ends = dict(zip(table(panel)["Rate"], table(panel)["Ends"], strict=True))
    assert (len(ends), ends["0.001"], ends["1"]) == (4, "at set length", "diverged")
    assert not panel.pin.isEnabled()
    user.click(panel.presets["scaling"])
    settle(user, panel.pins)
    assert sorted(table(panel)["Scaling"]) == ["none", "standard"]


@pytest.mark.parametrize("model", ["svm", "softmax", "network", "tree", "forest"])
def test_every_model_is_compared_matched_and_written(user, model):
    panel = opened(user, "compare", builtin("iris", model=model, epochs=2))
    user.click(panel.pin)
    user.document.edit("model", lambda experiment: experiment.with_model("logistic"))
    settle(user, panel.pins)
    assert table(panel)["Model"] == ["Logistic", MODELS[model].title]
    user.click(user.find(QToolButton, "Make run A the live one"))
    peers = user.workspace.stage.show_tab("scikit-learn")
    settle(user, peers)
    assert peers.table.rows[1][-1] == "agree"
    code = user.workspace.stage.show_tab("code")
    settle(user, code)
    assert "model.fit(" in code.box.toPlainText()


def test_escape_stops_the_search_for_how_a_long_run_ends(user):
    panel = opened(user, "compare", builtin("overlap", model="logistic", epochs=10**9))
    panel.pins.pin_live()
    user.qtbot.waitUntil(lambda: user.document.run.frontier > 1000)
    user.window.stop()
    reached = user.document.run.frontier
    user.document.announce()
    user.qtbot.wait(50)
    assert user.document.run.frontier == reached
    user.document.move_by(1)
    user.qtbot.waitUntil(lambda: user.document.run.frontier > reached)
    user.window.stop()
