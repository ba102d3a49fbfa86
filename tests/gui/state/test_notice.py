from PySide6.QtCore import Qt

from tests.gui.views.comparing import settle
from tests.helpers import builtin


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
