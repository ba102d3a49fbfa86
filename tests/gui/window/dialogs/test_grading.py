import csv
import shutil
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from neuronscope.engine.progress import report
from neuronscope.engine.teaching.homework.submission import Submission, write_submission
from neuronscope.engine.teaching.lessons.reading import read_lesson
from neuronscope.gui.window.dialogs.grading import flow
from neuronscope.gui.window.dialogs.grading.request import Request
from neuronscope.gui.window.dialogs.grading.results import ResultsDialog
from neuronscope.gui.window.lessons.course import Course
from neuronscope.gui.window.lessons.vocabulary import VOCABULARY
from tests.helpers import builtin


@pytest.fixture
def handed_in(desk):
    """Ada is right about the choice. Bo is not, and slips in the second step. His program leaves a mark."""
    (folder := desk.folder / "in").mkdir()
    lesson = read_lesson(desk.week, VOCABULARY)
    program = f"open({str(desk.folder / 'ran')!r}, 'w')"
    ada = Submission.begin(lesson, "Ada", "1").with_answer(0, choice=0)
    bo = Submission.begin(lesson, "<b>Bo</b>", "2").with_answer(0, choice=1).with_answer(4, program=program)
    for work in (ada, bo.with_answer(2, by_hand=((), ("99",)))):
        write_submission(work, folder / work.file_name)
    (folder / "photo.png").write_bytes(b"\x89PNG")
    return folder


def request(desk, source):
    desk.user.answer(desk.week)
    desk.command("grade")
    dialog = desk.user.shown(Request)
    dialog.take(source)
    return dialog


@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_class_is_graded_and_a_slip_opens_at_its_step(desk, handed_in, is_zipped):
    own = desk.document.experiment
    source = Path(shutil.make_archive(handed_in, "zip", handed_in)) if is_zipped else handed_in
    desk.click(request(desk, source).ok)
    results = desk.user.shown(ResultsDialog)
    assert [line.cells[1:4] for line in results.lines.lines] == [
        ("photo.png", None, "damaged"),
        ("Ada", 1, "graded"),
        ("<b>Bo</b>", 0, "graded"),
    ]
    results.table.selectRow(2)
    assert "<b>Bo</b> (2)" in results.feedback.toPlainText()
    with (desk.folder / "week-grades.csv").open(encoding="utf-8-sig") as file:
        assert [row["points"] for row in csv.DictReader(file)] == ["1", "0", ""]
    assert (len(list((desk.folder / "week-grades-feedback").iterdir())), (desk.folder / "ran").exists()) == (
        2,
        False,
    )
    results.tabs.by_key["1"].click()
    desk.click(next(slip for slip in results.slips if "Step 2" in slip.accessibleName()))
    assert (desk.document.experiment.data.features[0], desk.document.moment.step) == ("공부 시간", 2)
    Course.of(desk.window.context).leave()
    assert desk.document.experiment == own


def test_programs_run_only_when_that_is_ticked(desk, handed_in):
    dialog = request(desk, handed_in)
    dialog.findChild(QCheckBox).click()
    assert dialog.ok.text() == "Run them, and grade"
    desk.click(dialog.ok)
    desk.user.shown(ResultsDialog).reject()
    assert (desk.folder / "ran").exists()
    assert not request(desk, handed_in).findChild(QCheckBox).isChecked()


def test_esc_stops_grading_and_nothing_is_written(desk, handed_in, monkeypatch):
    def endless(*arguments, **options):
        while True:
            report(0.5)
            threading.Event().wait(0.005)

    monkeypatch.setattr(flow, "grade", endless)
    desk.take(desk.week)
    desk.screen.take(handed_in)
    desk.user.shown(Request).ok.click()
    desk.user.press(Qt.Key.Key_Escape)
    assert (list(desk.folder.glob("week-grades*")), desk.window.findChild(ResultsDialog)) == ([], None)


def test_results_are_not_lost_when_the_gradebook_cannot_be_written(desk, handed_in):
    dialog = request(desk, handed_in)
    (gone := desk.folder / "gone").mkdir()
    dialog.gradebook.show_path(gone / "grades.csv")
    dialog.ok.click()
    gone.rmdir()
    assert "Cannot write" in desk.dismiss()
    desk.user.answer(path := desk.folder / "grades.csv")
    desk.click(desk.user.shown(ResultsDialog).files)
    assert "Ada" in path.read_text("utf-8-sig")


def test_a_folder_of_logs_is_checked_against_the_window(desk):
    desk.user.open(builtin("and", rate=1.0))
    (folder := desk.folder / "logs").mkdir()
    (folder / "ada.csv").write_text("w1,w2,b\n0,0,-1\n0,0,-1\n0,0,-1\n1,1,0\n")
    (folder / "bo.csv").write_text("w1,w2,b\n0,0,-1\n0,0,-1\n0,0,-1\n1,1,-1\n")
    desk.command("check-logs")
    (dialog := desk.user.shown(Request)).take(folder)
    desk.click(dialog.ok)
    lines = desk.user.shown(ResultsDialog).lines.lines
    assert [line.cells[:3] for line in lines] == [("bo.csv", "wrong", 4), ("ada.csv", "right", None)]
    assert (desk.folder / "logs-grades.csv").exists()
