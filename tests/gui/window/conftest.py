import pytest

from neuronscope.engine.i18n import set_language
from tests.gui.window.lessons.desk import Desk


@pytest.fixture
def desk(user, tmp_path, monkeypatch):
    for delay in (
        "state.keeper.KEEP_MILLISECONDS",
        "window.lessons.taking.sitting.LOOK_MILLISECONDS",
        "window.lessons.writing.author.TYPING_MILLISECONDS",
    ):
        monkeypatch.setattr(f"neuronscope.gui.{delay}", 2)
    desk = Desk(user, tmp_path)
    yield desk
    desk.settle()
    set_language("en")
