from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from neuronscope.engine.teaching.practice import Question
from tests.helpers import builtin, experiment_of


def practise(user, experiment):
    user.open(experiment)
    user.window.commands["practice"].trigger()
    return user.workspace.stage.views["practice"]


def answer(user, panel, texts):
    for row, text in zip(panel.rows, texts.split(), strict=False):
        row.entry.setFocus()
        row.entry.selectAll()
        user.qtbot.keyClicks(row.entry, text)
    user.press(Qt.Key.Key_Return)


def test_a_slip_is_named_and_a_right_answer_moves_on(user):
    panel = practise(user, experiment_of([[2, -1], [1, 1]], [1, 0], init=(0.1, 0.6, 0.2)))
    assert not user.workspace.stage.views["step"].isVisible()
    answer(user, panel, "-0.2 0 1 0.3 0.5 0.2")
    assert "bias is not updated" in panel.feedback.text()
    assert QApplication.focusWidget() is panel.rows[5].entry
    answer(user, panel, "-0.2 0 1 0.3 0.5 0.3")
    assert panel.feedback.text().startswith("Every answer is right.")
    user.press(Qt.Key.Key_Return)
    assert user.document.moment.step == 1
    assert [row.entry.text() for row in panel.rows] == [""] * 6
    answer(user, panel, "1.1 1 -1 0.2 0.4 0.2")
    assert panel.score.text() == "1 of 2 right first time"


def test_answers_show_on_request_and_typing_outlasts_a_theme(user):
    panel = practise(user, builtin("study-hours"))
    user.qtbot.keyClicks(panel.rows[0].entry, "0")
    user.window.commands["theme-dark"].trigger()
    user.wait()
    panel = user.workspace.stage.views["practice"]
    assert panel.rows[0].entry.text() == "0"
    user.click(panel.reveal)
    assert [row.mark.text for row in panel.rows[:5]] == ["✓ right", "= 0.5", "= −0.5", "= −0.05", "= −0.025"]


def test_an_unfit_experiment_gets_an_offer_that_can_be_undone(user):
    batches = builtin("blobs", batch=20, convention="margin")
    panel = practise(user, batches)
    assert "batch" in panel.caption.text
    assert not panel.sheet.isVisible()
    user.click(panel.new)
    assert panel.sheet.isVisible()
    assert user.document.experiment.settings.convention == "margin"
    user.type(panel.number, "7")
    assert user.document.experiment.data.name == "exercise-7"
    for _edit in range(2):
        user.document.undo()
    assert user.document.experiment is batches


def test_a_network_s_last_answer_is_brought_into_view(user):
    panel = practise(user, builtin("xor", model="network", hidden=(2,), activation="sigmoid"))
    answers = Question(user.document.moment.upcoming).written_answers
    assert sum(row.isVisible() for row in panel.rows) == len(answers) == 18
    answer(user, panel, " ".join([*answers[:-1], "77"]).replace("−", "-"))
    assert panel.feedback.text().startswith("b₁⁽²⁾ is not right.")
    assert not panel.rows[17].entry.visibleRegion().isEmpty()
