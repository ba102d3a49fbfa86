import runpy

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QToolButton

from neuronscope.engine.models.catalogue import MODELS
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin, overlapping


def settle(user, worker):
    user.qtbot.waitUntil(lambda: not worker.is_busy and not user.document.tasks.running, timeout=60_000)
    user.wait()


def opened(user, tab, experiment):
    user.open(experiment)
    return user.workspace.tabs.show_tab(tab)


def table(panel):
    return {title: cells for title, *cells in panel.table.rows}


def test_a_pin_stays_as_it_was_and_follows_the_cursor_in_epochs(user):
    first = builtin("overlap", model="logistic")
    panel = opened(user, "compare", first)
    user.click(panel.pin)
    assert not panel.pin.isEnabled()
    user.document.set("batch", batch=10)
    user.document.go_to(30)
    settle(user, panel.pins)
    assert table(panel)["Batch"] == ["10", "1"]
    user.workspace.tabs.show_tab("step")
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
    assert user.window.player.playing
    assert user.window.memory["loss-quantity"] == "accuracy"
    ends = dict(zip(table(panel)["Model"], table(panel)["After"], strict=True))
    assert ends == {"Perceptron": "epoch 6", "Adaline": "epoch 100", "Logistic": "epoch 100"}
    assert user.document.run.end == 400


def test_a_sweep_and_scaling_replace_the_pins(user):
    panel = opened(user, "compare", builtin("blobs", model="adaline", rate=0.1))
    user.click(panel.presets["sweep"])
    settle(user, panel.pins)
    ends = dict(zip(table(panel)["Rate"], table(panel)["Ends"], strict=True))
    assert (len(ends), ends["0.001"], ends["1"]) == (4, "at set length", "diverged")
    assert not panel.pin.isEnabled()
    user.click(panel.presets["scaling"])
    settle(user, panel.pins)
    assert sorted(table(panel)["Scaling"]) == ["none", "standard"]


def test_peers_are_drawn_while_ticked_and_in_sight(user):
    panel = opened(user, "scikit-learn", overlapping(50, 2, model="logistic"))
    settle(user, panel)
    assert "agree" in panel.verdict.text()
    assert [overlay.name for overlay in user.document.overlays] == ["SGDClassifier", "LogisticRegression"]
    row = panel.table.visualItemRect(panel.table.item(2, 0))
    for across in (100, 10):  # its name, and then its box
        spot = QPoint(across, row.center().y())
        user.qtbot.mouseClick(panel.table.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    assert "LogisticRegression(" in panel.call.toPlainText()
    assert [overlay.name for overlay in user.document.overlays] == ["SGDClassifier"]
    user.click(panel.modes.by_key["defaults"])
    settle(user, panel)
    assert table(panel)["SGDClassifier"][-1] == "differ"
    user.document.clear()
    settle(user, panel)
    assert "two classes" in panel.verdict.text()
    user.workspace.tabs.show_tab("step")
    user.open(builtin("and"))
    assert not panel.is_busy
    assert user.document.overlays == []


def test_the_code_trains_to_the_cursor(user, tmp_path, monkeypatch):
    panel = opened(user, "code", builtin("overlap", model="adaline"))
    settle(user, panel)
    assert "epochs=100" in panel.box.toPlainText()
    user.document.go_to(123)
    settle(user, panel)
    assert "steps=123" in panel.box.toPlainText()
    monkeypatch.setattr(
        "neuronscope.gui.window.dialogs.export.ask_save_path", lambda *_arguments: tmp_path / "code.py"
    )
    user.click(panel.export)
    user.click(panel.copy)
    assert QGuiApplication.clipboard().text() == (tmp_path / "code.py").read_text("utf-8")
    model = runpy.run_path(str(tmp_path / "code.py"))["model"]
    assert [*model.w, model.b] == pytest.approx(user.document.moment.model.parameters)


def test_one_click_applies_a_remedy_and_undo_takes_it_back(user):
    status = user.workspace.status
    assert not status.noticer.is_busy
    user.open(builtin("blobs", model="adaline", rate=1))
    user.press(Qt.Key.Key_End)
    settle(user, status.noticer)
    assert "too large" in status.sentence.text
    user.click(status.remedy)
    user.press(Qt.Key.Key_End)
    settle(user, status.noticer)
    assert user.document.moment.status == "finished"
    assert not status.remedy.isVisible()
    user.document.undo()
    assert user.document.experiment.settings.rate == 1


def test_a_notice_goes_when_it_no_longer_holds(user):
    status = user.workspace.status
    user.open(builtin("xor"))
    user.press(Qt.Key.Key_End)
    settle(user, status.noticer)
    assert "cycling" in status.sentence.text
    user.document.edit("flip", lambda experiment: experiment.with_data(experiment.data.with_label(3, 1)))
    assert "cycling" not in status.sentence.text


@pytest.mark.parametrize("model", ["svm", "softmax", "network", "tree", "forest"])
def test_every_model_is_compared_matched_and_written(user, model):
    panel = opened(user, "compare", builtin("iris", model=model, epochs=2))
    user.click(panel.pin)
    user.document.edit("model", lambda experiment: experiment.with_model("logistic"))
    settle(user, panel.pins)
    assert table(panel)["Model"] == ["Logistic", MODELS[model].title]
    user.click(user.find(QToolButton, "Make run A the live one"))
    peers = user.workspace.tabs.show_tab("scikit-learn")
    settle(user, peers)
    assert peers.table.rows[1][-1] == "agree"
    code = user.workspace.tabs.show_tab("code")
    settle(user, code)
    assert "model.fit(" in code.box.toPlainText()


def test_one_click_matches_the_convention_of_scikit_learn(user):
    panel = opened(user, "scikit-learn", builtin("and", rate=1))
    settle(user, panel)
    assert "differ" in panel.verdict.text()
    user.click(panel.bridge)
    settle(user, panel)
    assert "agree" in panel.verdict.text()
