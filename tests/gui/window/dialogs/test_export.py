import shutil

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox

from neuronscope.gui.views.base import exporting
from neuronscope.gui.window.dialogs import export, figures, step_table, worksheets
from neuronscope.gui.window.dialogs.preview import Preview
from tests.helpers import builtin

MARKS = "hours,sleep,result\n1,5,fail\n2,8,fail\n7,6,pass\n9,7,pass\n"
YES, NO = QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.No


def open_table(user, path):
    path.write_text(MARKS)
    user.window.take(path)
    user.click(user.shown(Preview).open_button)


def complaint(user):
    box = user.shown(QMessageBox)
    text = box.text()
    box.close()
    return text


@pytest.fixture
def choose(monkeypatch):
    """Stands for the file dialog, and accepts the dialogs before it as they are."""

    def choose(path):
        for module in (exporting, worksheets):
            monkeypatch.setattr(module, "ask_save_path", lambda *_arguments: path)
        for dialog in (step_table.StretchDialog, worksheets.WorksheetsDialog):
            monkeypatch.setattr(dialog, "exec", lambda _self: True)

    return choose


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("marks.csv", export.export_weights),
        ("marks.csv", export.export_steps),
        ("link.csv", export.export_data),
        ("link.csv", export.export_judged_points),
        ("link.md", step_table.export_step_table),
        ("link.png", lambda context: figures.FigureDialog(context).ok.click()),
        ("link.pdf", worksheets.make_worksheets),
        ("sheets.pdf", worksheets.make_worksheets),
    ],
)
def test_no_export_goes_over_the_table(user, tmp_path, choose, name, start):
    open_table(user, tmp_path / "marks.csv")
    user.document.edit_points("delete", lambda data: data.with_rows(np.arange(1, len(data))))
    if name != "marks.csv":
        (tmp_path / name.replace("sheets", "sheets-key")).symlink_to("marks.csv")
    choose(tmp_path / name)
    start(user.window.context)
    assert "the data itself" in complaint(user)
    assert (tmp_path / "marks.csv").read_text() == MARKS


@pytest.mark.parametrize("ending", [".csv", ".nscope", ".toml", ".json", ".npz"])
def test_opening_a_name_that_is_too_long(user, tmp_path, ending):
    user.window.take(tmp_path / ("n" * 300 + ending))
    assert "name too long" in complaint(user)


@pytest.mark.parametrize("start", [export.export_weights, export.export_steps, worksheets.make_worksheets])
def test_exporting_to_a_name_that_is_too_long(user, tmp_path, choose, start):
    choose(tmp_path / ("n" * 300 + ".csv"))
    start(user.window.context)
    assert "name too long" in complaint(user)


def test_a_table_with_a_long_legal_name_exports_under_the_suggested_one(user, tmp_path):
    open_table(user, tmp_path / ("n" * 246 + ".csv"))
    user.window.memory["folder"] = str(tmp_path)
    QTimer.singleShot(0, lambda: user.window.app.activeModalWidget().accept())
    export.export_weights(user.window.context)
    user.wait()
    assert [path.name for path in tmp_path.glob("*.json")] == ["n" * 50 + "-weights.json"]


def test_a_large_trace_is_asked_about_and_one_too_large_refused(user, tmp_path, choose, monkeypatch):
    monkeypatch.setattr("neuronscope.engine.export.trace.LARGE_BYTES", 1000)
    user.open(builtin("overlap", model="logistic", epochs=2))
    choose(tmp_path / "t.csv")
    for reply in (NO, YES):
        waiting = user.answer(reply)
        export.export_steps(user.window.context)
        user.qtbot.waitUntil(lambda waiting=waiting: not waiting, timeout=30_000)
        user.wait()
        assert (tmp_path / "t.csv").exists() == (reply == YES)
    usage = shutil.disk_usage(tmp_path)._replace(free=10)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage)
    export.export_steps(user.window.context)
    assert "The disk has only" in complaint(user)


def test_arrays_that_are_no_weights_open_as_a_table(user, tmp_path):
    np.savez(tmp_path / "small.npz", X=np.arange(8.0).reshape(4, 2) ** 2, y=[0, 0, 1, 1])
    user.window.take(tmp_path / "small.npz")
    user.click(user.shown(Preview).open_button)
    assert user.document.experiment.data.y.tolist() == [0, 0, 1, 1]
