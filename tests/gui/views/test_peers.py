from PySide6.QtCore import QPoint, Qt

from tests.gui.views.comparing import opened, settle, table
from tests.helpers import builtin, overlapping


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
    user.workspace.stage.show_tab("step")
    user.open(builtin("and"))
    assert not panel.worker.is_busy
    assert user.document.overlays == []


def test_one_click_matches_the_convention_of_scikit_learn(user):
    panel = opened(user, "scikit-learn", builtin("and", rate=1))
    settle(user, panel)
    assert "differ" in panel.verdict.text()
    user.click(panel.bridge)
    settle(user, panel)
    assert "agree" in panel.verdict.text()


def test_esc_stops_the_fit_until_it_is_told_to_go_on(user):
    user.open(overlapping(50, 2, model="logistic"))
    panel = user.workspace.stage.show_tab("scikit-learn")
    user.window.stop()
    user.document.move_by(1)
    assert not panel.worker.is_busy and "stopped" in panel.verdict.text()
    user.click(panel.go_on)
    settle(user, panel)
    assert "agree" in panel.verdict.text() and not panel.go_on.isVisible()
