import pytest
from PySide6.QtWidgets import QMessageBox

from neuronscope.gui.state.pins import Pins
from tests.api.commands.test_page_option import PROGRAM
from tests.gui.views.test_check import OTHER_TIE_RULE, paste
from tests.helpers import builtin
from tests.pages import unpacked

YES, NO = QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.No


def exported(user, path):
    user.answer(YES, path)
    user.window.commands["export-page"].trigger()
    user.qtbot.waitUntil(path.exists, timeout=30_000)
    return unpacked(path.read_text("utf-8"))


def test_it_holds_the_pins_and_opens_at_the_cursor(user, tmp_path):
    user.open(builtin("and", model="adaline", rate=0.1, epochs=3))
    user.document.shared(Pins).pin_live()
    user.document.set("rate", rate=0.2)
    user.document.go_to(5)
    user.wait()
    film = exported(user, tmp_path / "run.html")
    assert film["frames"][film["opensAt"]]["position"] == "Epoch 2 · sample 1 of 4 · step 5"
    assert film["comparison"][1][0] == ["Rate", "0.2", "0.1"]


def test_a_checked_log_brings_its_verdict(user, tmp_path):
    user.open(builtin("and"))
    paste(user, OTHER_TIE_RULE)
    assert "tie rule" in exported(user, tmp_path / "run.html")["verdict"]["sentences"][0]


def test_it_first_says_what_the_page_shows(user, monkeypatch):
    asked = []
    monkeypatch.setattr(QMessageBox, "exec", lambda box: asked.append(box.text()) or NO)
    user.open(builtin("study-hours"))
    user.window.commands["export-page"].trigger()
    assert "whoever gets it: hours, " in asked[0]


@pytest.mark.parametrize(("source", "line", "plays"), [(PROGRAM, "8", True), ("w = []\nw[3]\n", "2", False)])
def test_a_debugged_program_brings_its_source(user, tmp_path, source, line, plays):
    (tmp_path / "hw.py").write_text(source)
    user.window.take(tmp_path / "hw.py")
    user.qtbot.waitUntil(lambda: user.window.program.is_shown, timeout=30_000)
    assert not user.window.commands["export-page"].isEnabled()
    user.window.program.run()
    user.qtbot.waitUntil(lambda: user.window.commands["export-page"].isEnabled(), timeout=60_000)
    film = exported(user, tmp_path / "run.html")
    assert [number for number, _text, role in film["verdict"]["source"] if role == "wrong"] == [line]
    assert ("frames" in film) == plays
