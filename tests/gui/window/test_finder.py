import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication

from neuronscope.engine.i18n import _
from neuronscope.gui.window.finder.box import Finder
from neuronscope.gui.window.finder.entries import entries, found
from neuronscope.gui.window.finder.matching import fit
from neuronscope.gui.window.lessons.course import Course, shelf
from tests.helpers import builtin


def open_finder(user):
    user.press(Qt.Key.Key_K, Qt.KeyboardModifier.ControlModifier)
    return user.shown(Finder)


def choose(user, typed):
    finder = open_finder(user)
    finder.query.setText(typed)
    user.qtbot.keyClick(finder.query, Qt.Key.Key_Return)
    user.qtbot.wait(10)
    user.wait()


@pytest.mark.parametrize(
    "typed", ["ㅎ", "하", "학", "학ㅅ", "학스", "학습", "학습ㄹ", "학습류", "ㅎㅅㄹ", "습률", "gkrtmq"]
)
def test_hangul_matches_at_every_key(typed):
    assert fit(typed, "학습률") > fit(typed, "데이터") == 0


@pytest.mark.parametrize("typed", ["RATE", "rate learn", "lerning", "laerning", "learningrate", "ㄱㅁㅅㄷ"])
def test_matching_forgives(typed):
    assert fit(typed, "Learning rate") > fit(typed, "Dark theme") == 0


def test_a_consonant_may_belong_to_the_next_syllable():
    assert fit("뉼", "뉴런") > fit("뉼", "뉴스") == 0


def test_everything_is_found_by_its_name_in_either_language(user):
    shelf()
    listed = entries(user.window.context)
    for entry in listed:
        for name in entry.names[:2]:
            assert entry in found(listed, name)[:6], name


def test_it_runs_a_command_and_opens_a_view_a_dataset_and_a_lesson(user):
    choose(user, "jump end")
    assert user.document.moment.status
    choose(user, "뉴런")
    assert "neuron" in user.workspace.stage.keys
    choose(user, "moons")
    assert user.document.experiment.origin.name == "moons"
    choose(user, "lesson 2")
    assert Course.of(user.window.context).lesson is shelf()[1]


def test_a_syllable_that_is_being_composed_counts(user):
    finder = open_finder(user)
    composing = QInputMethodEvent("류", [])
    composing.setCommitString("학습")
    QApplication.sendEvent(finder.query, composing)
    assert finder.query.text() == "학습"
    assert finder.shown[0].title == "Learning rate η"
    finder.close()


@pytest.mark.parametrize("model", ["logistic", "network"])
def test_every_setting_that_applies_leads_to_its_control(user, model):
    user.open(builtin("moons", model=model))
    user.window.remember("sidebar-hidden", True)
    for entry in entries(user.window.context):
        if entry.detail == _("Setting") and entry.run and entry.hints[4:]:
            user.window.rest_focus()
            entry.run()
            control = user.window.focusWidget()
            names = control.accessibleName(), control.parent().accessibleName(), control.property("text")
            assert entry.title in names
            user.qtbot.waitUntil(lambda control=control: not control.visibleRegion().isEmpty())
