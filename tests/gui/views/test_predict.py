import pytest
from PySide6.QtCore import QCoreApplication, QEvent

from tests.helpers import builtin


@pytest.mark.parametrize(
    "text", ["1, 1\n0, 1", "1\t1\n0\t1\n", "x2,note,x1\n1,a,1\n1,b,0", "1 1\n0 1", "1,1\n0,1"]
)
def test_new_samples_are_predicted(user, text):
    user.open(builtin("and", init=(1, 2, -2.5)))
    panel = user.tab("predict")
    panel.samples.setPlainText(text)
    user.qtbot.waitUntil(lambda: bool(panel.predictions.toPlainText() or panel.error.text()), timeout=20_000)
    assert panel.predictions.toPlainText() == "1.  class 1 \tz = 0.5 \ta = 1\n2.  class 0 \tz = −0.5 \ta = 0"


@pytest.mark.parametrize(
    ("text", "cause"), [("1, 2, 3", "2 in all, not 3"), ("7, 8\n3 0.9\n7,80\n5", "Line 4 needs")]
)
def test_a_sample_of_the_wrong_length_is_explained(user, text, cause):
    panel = user.tab("predict")
    panel.samples.setPlainText(text)
    user.qtbot.waitUntil(panel.error.isVisible, timeout=20_000)
    assert cause in panel.error.text()


def test_a_sample_in_another_unit_is_doubted(user):
    user.open(builtin("and"))
    panel = user.tab("predict")
    panel.samples.setPlainText("1, 2\n1, 80")
    user.qtbot.waitUntil(lambda: bool(panel.predictions.toPlainText()), timeout=20_000)
    assert ["unit" in line for line in panel.predictions.toPlainText().splitlines()] == [False, False, True]


def test_a_result_that_outlives_its_view_is_dropped(user):
    old = user.workspace.stage.show_tab("features")
    user.window.remember("theme", "dark")
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    user.wait()
    assert user.tab("features") is not old


def test_typed_samples_outlast_a_change_of_theme(user):
    user.tab("predict").samples.setPlainText("1, 2")
    user.window.remember("theme", "dark")
    assert user.tab("predict").samples.toPlainText() == "1, 2"
