import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from neuronscope.gui.state.preferences import recent_files
from neuronscope.gui.window.dialogs.preview import Preview
from neuronscope.gui.window.dialogs.preview_table import FEATURE, LABEL
from tests.troubles import as_csv, uneven_scales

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
    user.window.take(tmp_path / name)
    box = user.shown(QMessageBox)
    assert box.text()
    box.close()
    assert user.document.experiment is before


def previewed(user, path, text):
    path.write_text(text)
    user.window.take(path)
    user.wait()
    return user.shown(Preview)


def test_suggestions_are_ticked_and_follow_the_model(user, tmp_path):
    preview = previewed(user, tmp_path / "shop.csv", as_csv(uneven_scales()))
    assert preview.suggested.text().startswith("Suggested: scale the features")
    user.click(preview.open_button)
    experiment = user.document.experiment
    assert experiment.settings.scale == "standard"
    assert experiment.with_model("adaline").settings.scale == "standard"
    assert experiment.with_model("tree").settings.scale == "none"
    assert experiment.with_settings(rate=0.5).with_model("adaline").settings.rate == 0.5


def test_one_click_gives_the_plain_defaults(user, tmp_path):
    preview = previewed(user, tmp_path / "shop.csv", as_csv(uneven_scales()))
    preview.suggested.click()
    user.click(preview.open_button)
    assert user.document.experiment.with_model("adaline").settings.scale == "none"
    assert user.document.experiment.settings.scale == "none"


def test_gaps_and_text_columns_are_one_click_each(user, marks):
    preview = previewed(user, marks, MARKS)
    assert preview.size_line.text() == "Rows that will train: 3 of 4. Features: 2."
    struck = [preview.table.index(row, 0).data(Qt.ItemDataRole.FontRole) is not None for row in range(2, 6)]
    assert struck == [False, True, False, False]
    for box in (preview.fill_gaps, preview.use_text):
        box.click()
        user.wait()
    assert preview.size_line.text() == "Rows that will train: 4 of 4. Features: 4."
    user.click(preview.open_button)
    assert user.document.run.learner.problem.train.X.shape == (4, 4)


def test_a_copy_of_the_label_comes_back_in_one_click(user, tmp_path):
    rows = "".join(f"{n * 7 % 11},{n % 2},{['no', 'yes'][n % 2]}\n" for n in range(30))
    preview = previewed(user, tmp_path / "ship.csv", "age,alive,survived\n" + rows)
    assert preview.table.index(FEATURE, 1).data() == "copy of the label"
    tick(user, preview, FEATURE, 1)
    user.click(preview.open_button)
    assert user.document.experiment.data.features == ("age", "alive")


def test_arrays_open_as_a_table(user, tmp_path):
    np.savez(tmp_path / "data.npz", X=[[1.0, 2], [3, 4], [5, 7]], y=[0, 1, 1])
    user.window.take(tmp_path / "data.npz")
    user.click(user.shown(Preview).open_button)
    assert user.document.experiment.data.X.tolist() == [[1, 2], [3, 4], [5, 7]]


GRADES = "hours,sleep,grade\n" + "".join(
    f"{3 * (row % 6) + row / 50},{row % 5},{row % 6 + 3}\n" for row in range(36)
)


def choose_task(user, preview, key):
    user.click(preview.task.tasks.by_key[key])
    user.wait()


def test_grades_open_as_regression_that_does_not_diverge(user, tmp_path):
    preview = previewed(user, tmp_path / "grades.csv", GRADES)
    assert preview.task.tasks.by_key["regression"].isChecked()
    assert "--" not in preview.notes.toPlainText()
    user.click(preview.open_button)
    experiment = user.document.experiment
    assert (experiment.settings.model, experiment.data.targets) == ("linear", ("grade",))
    assert user.document.run.finish().train.r2 > 0.95


def test_grades_can_be_classes_or_be_split_at_a_value(user, tmp_path):
    preview = previewed(user, tmp_path / "grades.csv", GRADES)
    choose_task(user, preview, "classification")
    assert "“3” is trained as 0" in preview.notes.toPlainText()
    choose_task(user, preview, "split")
    assert preview.task.split_at.text() == "6"
    for typed, opens in (("9", False), ("4.5", True)):
        preview.task.split_at.entered.emit(typed)
        user.wait()
        assert preview.open_button.isEnabled() == opens
    user.click(preview.open_button)
    data = user.document.experiment.data
    assert (data.classes, data.class_counts.tolist()) == (("grade < 4.5", "grade ≥ 4.5"), [12, 24])


def test_several_labels_can_be_ticked(user, tmp_path):
    preview = previewed(user, tmp_path / "grades.csv", GRADES)
    preview.task.several.click()
    tick(user, preview, LABEL, 1)
    user.click(preview.open_button)
    experiment = user.document.experiment
    assert (experiment.settings.model, experiment.data.targets) == ("network", ("grade", "sleep"))


def test_labels_of_plus_and_minus_one_are_kept_or_said_to_be_replaced(user, tmp_path):
    preview = previewed(user, tmp_path / "signs.csv", "x,y\n-2,-1\n-1,-1\n1,+1\n2,+1\n")
    assert "is trained as" not in preview.notes.toPlainText()
    preview.suggested.click()
    assert "“-1” is trained as 0" in preview.notes.toPlainText()
    preview.suggested.click()
    user.click(preview.open_button)
    assert user.document.experiment.settings.convention == "plus-minus"


def test_a_reading_that_is_stopped_leaves_no_hidden_preview(user, marks):
    user.window.take(marks)
    user.window.stop()
    user.wait()
    user.qtbot.waitUntil(lambda: not user.window.findChildren(Preview))
