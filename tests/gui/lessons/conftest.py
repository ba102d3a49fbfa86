import pytest

from engine.i18n import set_language
from tests.gui.lessons.student import Student


@pytest.fixture
def student(user, monkeypatch):
    monkeypatch.setattr("gui.lessons.course.LOOK_MILLISECONDS", 5)
    yield Student(user)
    set_language("en")
