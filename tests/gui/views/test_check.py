from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.helpers import builtin
from tests.product.test_teaching_networks import LINE_STYLES, backpropagated, fitted, line, network, printed

OTHER_TIE_RULE = "w1,w2,b\n0,0,0\n0,0,0\n0,0,0\n0.1,0.1,0.1\n0.1,0.1,0\n"


def paste(user, text):
    user.window.commands["check"].trigger()
    panel = user.workspace.stage.views["check"]
    QApplication.clipboard().setText(text)
    user.click(panel.paste)
    return panel


def test_it_jumps_to_the_difference_and_follows_the_settings(user):
    user.open(builtin("and"))
    panel = paste(user, OTHER_TIE_RULE)
    assert user.document.moment.step == 1
    assert "tie rule" in panel.explanation.text()
    assert panel.comparison.rows[-1][1:] == ("0", "−0.1", "0", False)
    assert [overlay.name for overlay in user.document.overlays] == ["yours"]
    user.document.go_to(3)
    assert not user.document.overlays
    user.click(panel.go)
    assert user.document.moment.step == 1
    user.document.set("tie", tie="negative")
    user.wait()
    assert panel.headline.text() == "Your trace is right: 5 rows, up to step 5."


def test_a_run_is_lengthened_to_reach_the_difference(user):
    user.open(builtin("and", tie="negative", epochs=1))
    panel = paste(user, OTHER_TIE_RULE + "7,7,7\n")
    assert user.document.moment.step == 6
    assert "No known slip" in panel.explanation.text()
    user.window.commands["practice"].trigger()
    assert not user.document.overlays


def test_a_log_without_weights_is_refused_in_words(user):
    assert "w1, w2, b" in paste(user, "rate,accuracy\n0.5,0.7\n0.4,0.8\n").headline.text()


def test_the_paste_key_brings_a_log_only_while_the_view_shows(user):
    user.open(builtin("and"))
    user.window.commands["check"].trigger()
    panel = user.workspace.stage.views["check"]
    QApplication.clipboard().setText(OTHER_TIE_RULE)
    QTest.keySequence(user.window.windowHandle(), QKeySequence.StandardKey.Paste)
    user.wait()
    assert "tie rule" in panel.explanation.text()
    assert len(user.document.experiment.data) == 4


def test_each_kind_of_verdict(user):
    user.open(builtin("and", model="logistic", rate=0.5, epochs=10))
    assert "1 step of the 40" in paste(user, "step 1: w = [0.0 0.0], b = -0.25").headline.text()
    panel = paste(user, "Final weights: [1.4321 1.2987] bias: -1.9012")
    assert "cannot tell" in panel.headline.text()
    assert "starting weights" in panel.explanation.text()
    panel = paste(user, "epoch 1 loss 0.62455\nepoch 2 loss 0.57154\nepoch 3 loss 0.60000")
    assert panel.comparison.rows == [("[L]", "0.5715", "0.5282", "0.6", False)]
    assert not user.document.overlays


def test_a_network_s_slip_and_a_line_s_are_named(user):
    user.open(network())
    panel = paste(user, printed(backpropagated("transposed"), turn=True))
    assert "transposed matrix" in panel.explanation.text()
    assert user.document.moment.step == 1
    assert next(row.symbol for row in panel.comparison.rows if not row.agrees) == "[w_1,1][^(1)]"
    user.open(line())
    panel = paste(user, LINE_STYLES["w, b"](fitted(sum, 1)))
    assert "are summed" in panel.explanation.text()
