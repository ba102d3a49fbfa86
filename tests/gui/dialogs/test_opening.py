import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from gui.dialogs.preview import Preview
from gui.dialogs.preview_table import FEATURE, LABEL
from gui.keeping.preferences import recent_files

CTRL = Qt.KeyboardModifier.ControlModifier
MARKS = "id,<b>hours,club,sleep,result\n1,1,art,5,fail\n2,2,go,?,fail\n3,7,go,6,pass\n4,9,art,7,pass\n"


@pytest.fixture
def marks(tmp_path):
    (tmp_path / "marks.csv").write_text(MARKS)
    return tmp_path / "marks.csv"


def tick(user, preview, row, column):
    cell = preview.grid.visualRect(preview.table.index(row, column))
    user.qtbot.mouseClick(preview.grid.viewport(), Qt.MouseButton.LeftButton, pos=cell.center())
    user.wait()


def test_the_preview_says_what_it_guessed_and_each_guess_changes_in_a_click(user, marks):
    user.answer(marks)
    user.press(Qt.Key.Key_O, CTRL)
    preview = user.shown(Preview)
    assert "row ids: id" in preview.notes.toPlainText()
    assert "line 3" in preview.notes.toPlainText()
    tick(user, preview, LABEL, 2)
    tick(user, preview, FEATURE, 4)
    tick(user, preview, FEATURE, 3)
    user.click(preview.open_button)
    problem = user.document.run.learner.problem
    assert (problem.features, problem.classes) == (("<b>hours", "result=fail", "result=pass"), ("art", "go"))
    assert recent_files() == [marks]


def test_a_dropped_file_opens_and_its_names_stay_text(user, marks):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(marks)])
    no_keys = Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, Qt.MouseButton.NoButton, no_keys)
    )
    user.click(user.shown(Preview).open_button)
    assert len(user.document.run.learner.problem.train) == 3
    assert user.plane.across.label.toPlainText().strip() == "<b>hours"


def test_a_pasted_block_is_unsaved_work(user):
    QApplication.clipboard().setText("1\t2\tno\n3\t4\tyes\n")
    user.press(Qt.Key.Key_V, CTRL)
    user.click(user.shown(Preview).open_button)
    assert user.document.experiment.data.X.tolist() == [[1, 2], [3, 4]]
    assert user.window.work.unsaved


@pytest.mark.parametrize("name", ["empty.csv", "damaged.nscope", "absent.csv"])
def test_a_bad_file_gets_one_message_and_changes_nothing(user, tmp_path, name):
    (tmp_path / "empty.csv").touch()
    (tmp_path / "damaged.nscope").write_bytes(b"PK\x03\x04")
    before = user.document.experiment
    user.window.open_path(tmp_path / name)
    box = user.shown(QMessageBox)
    assert box.text()
    box.close()
    assert user.document.experiment is before
