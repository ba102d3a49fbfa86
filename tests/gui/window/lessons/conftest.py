import pytest

from neuronscope.engine.i18n import set_language
from neuronscope.engine.runs.experiment import opening_example
from neuronscope.engine.teaching.lessons.working import work_out
from neuronscope.gui.window.lessons.course import Course
from neuronscope.gui.window.main_window import Window
from tests.gui.conftest import User
from tests.gui.window.lessons.desk import Desk
from tests.gui.window.lessons.student import Student

_worked = {}


def _work_out_once(page):
    """A page's figures are the same in every language."""
    key = page.place, page.text.versions.get("en")
    if key not in _worked:
        _worked[key] = work_out(page)
    return _worked[key]


@pytest.fixture
def student(user, monkeypatch):
    monkeypatch.setattr("neuronscope.gui.window.lessons.course.LOOK_MILLISECONDS", 5)
    monkeypatch.setattr("neuronscope.gui.window.lessons.course.work_out", _work_out_once)
    yield Student(user)
    set_language("en")


@pytest.fixture
def relaunch(qtbot, tmp_path):
    """Another window, which knows only what is on disk."""
    desks = []

    def launch():
        window = Window(opening_example())
        window.show()
        (folder := tmp_path / f"window{len(desks)}").mkdir()
        desks.append(Desk(User(qtbot, window), folder))
        return desks[-1]

    yield launch
    for desk in desks:
        Course.of(desk.window.context).take_up(None)
        desk.settle()
        desk.window.hide()
        desk.window.deleteLater()
