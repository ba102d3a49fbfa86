import csv

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLineEdit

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


def test_a_books_table_is_typed_with_tabs_and_comes_into_view(user):
    user.open(builtin("line").cleared())
    user.click(user.tab("points").add)
    for text in ("2", "81", "4", "93", "6"):
        user.qtbot.keyClicks(QApplication.focusWidget(), text)
        user.press(Qt.Key.Key_Tab)
    user.type(QApplication.focusWidget(), "91")
    user.qtbot.waitUntil(lambda: user.document.experiment.data.y[-1, 0] == 91)
    user.wait()
    data = user.document.experiment.data
    assert np.hstack([data.X, data.y]).tolist() == [[2, 81], [4, 93], [6, 91]]
    left, right, bottom, top = user.plane.frame.limits
    assert left < 2 < 6 < right and bottom < 81 < 93 < top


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
