"""The table of points, the features and new samples."""

import csv

import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtWidgets import QLineEdit

from neuronscope.engine.data import tables
from tests.helpers import builtin


def click_cell(user, panel, row, column):
    cell = panel.grid.visualRect(panel.table.index(row, column))
    user.qtbot.mouseClick(panel.grid.viewport(), Qt.MouseButton.LeftButton, pos=cell.center())
    user.wait()


def test_the_table_and_the_plane_share_a_selection_and_edits(user):
    user.open(builtin("and", init=(1, 2, -2.5)))
    panel = user.tab("points")
    user.click_at((1, 0))
    assert [index.row() for index in panel.grid.selectionModel().selectedRows()] == [2]
    click_cell(user, panel, 1, 0)
    assert user.document.selection == {1}
    user.press(Qt.Key.Key_F2)
    user.type(panel.grid.findChild(QLineEdit), "0.125")
    user.qtbot.waitUntil(lambda: user.document.experiment.data.X[1, 0] == 0.125)
    assert [panel.table.cell(1, column)[0] for column in range(7)] == [
        "0.125",
        "1",
        "0",
        "−0.375",
        "0",
        "0",
        "train",
    ]


def test_rows_are_reordered_deleted_and_added(user):
    user.open(builtin("and"))
    panel = user.tab("points")
    click_cell(user, panel, 3, 0)
    user.click(panel.up)
    user.click(panel.up)
    assert user.document.experiment.data.y.tolist() == [0, 1, 0, 0]
    user.click(panel.remove)
    user.click(panel.add)
    assert user.document.experiment.data.X.tolist() == [[0, 0], [0, 1], [1, 0], [0, 0]]


def test_exported_points_read_back_the_same(user, tmp_path):
    user.open(builtin("iris", model="logistic"))
    user.document.go_to(40)
    for command in ("export-points", "export-figures", "export-trace"):
        user.answer(tmp_path / f"{command}.csv")
        user.window.commands[command].trigger()
        user.wait()
    table = tables.read_table(tmp_path / "export-points.csv")
    data = user.document.experiment.data
    assert tables.to_dataset(table, tables.guess_roles(table)).dataset.X.tolist() == data.X.tolist()
    rows = list(csv.DictReader((tmp_path / "export-figures.csv").read_text().splitlines()))
    test_losses = [float(row["loss"]) for row in rows if row["set"] == "test"]
    assert np.mean(test_losses) == pytest.approx(user.document.moment.test.loss)
    assert len((tmp_path / "export-trace.csv").read_text().splitlines()) == 1 + 80 * 20


def test_the_box_plot_shows_the_spread_and_features_are_chosen_with_undo(user):
    user.open(builtin("breast-cancer", seed=42))
    panel = user.tab("features")
    names = user.document.experiment.data.features
    assert {names[j] for j in np.argsort(panel.as_given.quartiles[-1])[-3:]} == {
        "mean area",
        "area error",
        "worst area",
    }
    assert np.abs(panel.scaled.quartiles[2]).max() < 0.5
    assert "malignant: 170 train, 42 test" in panel.counts.toPlainText()
    panel.features.setFocus()
    panel.features.setCurrentRow(0)
    user.press(Qt.Key.Key_Space)
    assert user.document.run.learner.problem.features == names[1:]
    user.press(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert panel.features.item(0).checkState() == Qt.CheckState.Checked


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
    old = user.workspace.tabs.show_tab("features")
    user.window.remember("theme", "dark")
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    user.wait()
    assert user.tab("features") is not old


def test_typed_samples_outlast_a_change_of_theme(user):
    user.tab("predict").samples.setPlainText("1, 2")
    user.window.remember("theme", "dark")
    assert user.tab("predict").samples.toPlainText() == "1, 2"
