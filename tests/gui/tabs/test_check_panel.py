from PySide6.QtWidgets import QApplication

from tests.helpers import builtin

OTHER_TIE_RULE = "w1,w2,b\n0,0,0\n0,0,0\n0,0,0\n0.1,0.1,0.1\n0.1,0.1,0\n"


def paste(user, text):
    user.window.commands["check"].trigger()
    panel = user.workspace.deck.views["check"]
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
    assert "w1, w2, b" in paste(user, "loss,accuracy\n0.5,0.7\n0.4,0.8\n").headline.text()
