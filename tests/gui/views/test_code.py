import runpy

import pytest
from PySide6.QtGui import QGuiApplication

from tests.gui.views.comparing import opened, settle
from tests.helpers import builtin


def test_the_code_trains_to_the_cursor(user, tmp_path, monkeypatch):
    panel = opened(user, "code", builtin("overlap", model="adaline"))
    settle(user, panel)
    assert "epochs=100" in panel.box.toPlainText()
    user.document.go_to(123)
    settle(user, panel)
    assert "steps=123" in panel.box.toPlainText()
    monkeypatch.setattr(
        "neuronscope.gui.views.base.exporting.ask_save_path", lambda *_arguments: tmp_path / "code.py"
    )
    user.click(panel.export)
    user.click(panel.copy)
    assert QGuiApplication.clipboard().text() == (tmp_path / "code.py").read_text("utf-8")
    model = runpy.run_path(str(tmp_path / "code.py"))["model"]
    assert [*model.w, model.b] == pytest.approx(user.document.moment.model.parameters)
