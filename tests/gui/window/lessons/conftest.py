import pytest

from neuronscope.engine.i18n import set_language
from neuronscope.engine.teaching.lessons.working import work_out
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
