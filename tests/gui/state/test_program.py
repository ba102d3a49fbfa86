"""The user's own program in the window, from the drop to the saved recording."""

import json
import sys
import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt

from neuronscope.engine import progress
from neuronscope.engine.runs import saving
from neuronscope.engine.runs.run import Run
from neuronscope.gui.state.preferences import home
from neuronscope.gui.state.program import LOOK_MILLISECONDS, Program
from scripts.programs import CRASHING, LINE_FIT, TWO_MODELS, UNREADABLE, WRONG_BIAS
from tests.helpers import overlapping

COUNTS_RUNS = "open('runs', 'a').write('.')\n"
DIVIDES_BY_0 = """\
import numpy as np
X, y, w = np.array([[1.0, 2], [1, -1], [1, 3]]), np.array([1, 0, 1]), np.zeros(2)
for epoch in range(20):
    a = 1 / (1 - np.exp(-X @ w))
    w += 0.1 * X.T @ (y - a)
"""
HOURS, MARKS = [1, 2, 3, 4, 5, 6], [3.1, 3.9, 5.2, 5.8, 7.1, 7.7]


def by_hand(steps, *, slips=False):
    w, b = 0.0, 1.0
    for step in range(steps):
        x = HOURS[step % 6]
        error = MARKS[step % 6] - (w * x + b)
        w, b = w + 0.02 * error * x, b + 0.02 * error * (-1 if slips else 1)
    return pytest.approx([w, b])


class Student:
    def __init__(self, user, folder):
        self.user, self.folder, self.file = user, folder, folder / "hw1.py"
        self.program = user.document.shared(Program)

    @property
    def panel(self):
        return self.user.workspace.sidebar.program

    @property
    def source(self):
        workspace = self.user.workspace
        return workspace.lone_source if self.program.is_apart else workspace.stage.view("source")

    @property
    def runs(self):
        return len((self.folder / "runs").read_text()) if (self.folder / "runs").exists() else 0

    @property
    def word(self):
        return self.panel.findings.word.text()

    def drop(self, text):
        self.file.write_text(text)
        self.user.window.take(self.file)
        self.user.wait()

    def run(self, text):
        self.drop(text)
        self.user.click(self.panel.start)

    def save(self, text):
        """As an editor does that replaces the file."""
        (self.folder / "new").write_text(text)
        (self.folder / "new").replace(self.file)
        self.user.qtbot.waitUntil(lambda: self.program.is_running, timeout=30_000)
        self.user.wait()

    def save_unwatched(self, text):
        self.file.write_text(text)
        self.user.qtbot.wait(3 * LOOK_MILLISECONDS)
        self.user.wait()


@pytest.fixture
def student(user, tmp_path):
    return Student(user, tmp_path)


def test_nothing_runs_until_the_user_asks_for_that_file(student, user):
    first = user.document.state
    student.drop(LINE_FIT + COUNTS_RUNS)
    assert "your own rights" in student.panel.rights.text() and student.panel.rights.isVisible()
    assert "for epoch in range(20):" in student.source.box.toPlainText()
    assert not user.workspace.stage.isVisible()
    for key in (Qt.Key.Key_Return, Qt.Key.Key_Space, Qt.Key.Key_Escape):
        user.press(key)
    student.save_unwatched(WRONG_BIAS + COUNTS_RUNS)
    assert student.runs == 0
    user.click(student.panel.start)
    assert student.runs == 1
    student.file = student.folder / "hw2.py"
    student.drop(LINE_FIT + COUNTS_RUNS)
    user.click(student.panel.closer)
    user.window.commands["undo"].trigger()
    student.save_unwatched(WRONG_BIAS + COUNTS_RUNS)
    assert (student.runs, user.document.state) == (1, first)


def test_a_model_that_was_still_loading_does_not_push_the_program_away(student, user):
    may_end = threading.Event()
    user.document.timeline_of = lambda experiment, **options: may_end.wait(60) and Run(experiment, **options)
    user.document.edit("model", lambda experiment: overlapping(300_000, 2))
    student.file.write_text(LINE_FIT)
    user.window.take(student.file)
    user.qtbot.waitUntil(lambda: student.program.is_apart, timeout=30_000)
    may_end.set()
    user.wait()
    assert student.panel.start.isVisible() and len(user.document.run.experiment.data) == 300_000


def test_a_wrong_program_plays_beside_the_right_one_until_it_is_mended(student, user):
    student.run(WRONG_BIAS)
    document, stage = user.document, user.workspace.stage
    assert (stage.keys, student.word) == (["source", "plane", "loss"], "✗ Wrong at line 11")
    assert document.moment.model.parameters.tolist() == by_hand(120, slips=True)
    (right,) = document.overlays
    assert right.model.parameters.tolist() == by_hand(120)
    assert [each.name for each in stage.view("loss").plot.series] == ["yours", "right rule"]
    assert "epoch 19" in student.source.output.toPlainText()

    user.click(student.panel.findings.go)
    assert document.moment.step == 1
    assert student.source.box.marks[11][0] == "✗" and student.source.box.marks[10][0] == "▸"
    values = dict(student.source.variables.rows)
    assert [values[name] for name in ("x", "y", "error", "b")] == ["1", "3.1", "2.1", "0.958"]
    user.click(student.panel.findings.go)
    assert stage.keys == ["source", "step", "loss"]
    assert stage.view("step").summary.text.endswith("It gives b = 1.042; your program got 0.958.")
    for key, x in ((Qt.Key.Key_Right, "2"), (Qt.Key.Key_Left, "1")):
        user.press(key)
        assert dict(student.source.variables.rows)["x"] == x

    student.save(LINE_FIT)
    assert (student.word, document.overlays) == ("✓ Right", [])
    assert document.moment.model.parameters.tolist() == by_hand(120)
    assert stage.view("step").summary.text.endswith("Your program got the same weights.")
    user.window.commands["undo"].trigger()
    user.wait()
    assert student.word == "✗ Wrong at line 11" and "b -= rate" in student.source.box.toPlainText()


def test_a_wrong_line_without_numbers_is_marked_in_the_source(student, user):
    student.run(DIVIDES_BY_0)
    findings = student.panel.findings
    assert student.word == "✗ Wrong at line 4" and "divides by 0" in findings.sentences[0].text()
    assert not (findings.go.isVisible() or findings.parts.isVisible() or user.plane.isVisible())
    assert student.source.isVisible() and student.source.box.marks[4] == ("✗", "error")
    student.save(LINE_FIT)
    assert student.word == "✓ Right" and user.plane.isVisible()


def test_a_correction_judges_again_without_running(student, user):
    student.run(LINE_FIT + COUNTS_RUNS)
    user.type(student.panel.findings.understood.parts["rate"], "0.5")
    assert (student.word, student.runs) == ("✗ Wrong at line 10", 1)
    user.click(student.panel.findings.uncorrect)
    assert student.word == "✓ Right"


def test_each_model_can_be_chosen_and_gets_its_notice(student, user):
    student.run(TWO_MODELS)
    models = student.panel.findings.models
    assert models.count() == 2
    models.activated.emit(1)
    user.wait()
    student.save(TWO_MODELS.replace("range(12)", "range(9)"))
    assert (user.document.experiment.data.y.tolist(), user.document.run.end) == ([0, 1, 1, 0], 36)
    user.qtbot.waitUntil(lambda: "No line separates" in user.workspace.status.sentence.text, timeout=30_000)


def test_a_crash_keeps_its_steps_and_a_syntax_error_hides_the_older_ones(student, user):
    student.run(CRASHING)
    assert user.document.run.end == 24
    assert "ZeroDivisionError" in student.source.output.toPlainText() and student.source.output.isVisible()
    assert student.source.box.marks[13][0] == "✗"
    student.save(UNREADABLE)
    assert student.word == "✗ It crashed" and not user.plane.isVisible()
    assert student.source.box.marks == {7: ("✗", "error")}
    student.save(LINE_FIT)
    assert user.plane.isVisible() and user.document.run.end == 120


def test_esc_stops_an_endless_program_and_keeps_its_steps(student, user):
    student.drop(LINE_FIT + COUNTS_RUNS + "while True:\n    pass\n")
    user.qtbot.mouseClick(student.panel.start, Qt.MouseButton.LeftButton)
    user.qtbot.waitUntil(lambda: student.runs == 1, timeout=30_000)
    user.press(Qt.Key.Key_Escape)
    assert student.program.debugged.trace.ending.kind == "stopped"
    assert user.document.moment.model.parameters.tolist() == by_hand(120)


def test_esc_ends_the_judging_and_keeps_the_steps(student, user, monkeypatch):
    has_begun = threading.Event()

    def endless(*given):
        while True:
            has_begun.set()
            progress.report()

    monkeypatch.setattr("neuronscope.engine.teaching.debugging.judging._rulings", endless)
    student.drop(LINE_FIT)
    user.qtbot.mouseClick(student.panel.start, Qt.MouseButton.LeftButton)
    user.qtbot.waitUntil(has_begun.is_set, timeout=30_000)
    user.press(Qt.Key.Key_Escape)
    assert "Judging was stopped" in student.panel.findings.sentences[0].text()
    assert max(loop.turns[-1] for loop in student.program.debugged.trace.loops) == 120
    assert student.source.isVisible() and student.source.variables.rows
    monkeypatch.undo()
    user.click(student.panel.again)
    assert user.document.moment.model.parameters.tolist() == by_hand(120)


def test_a_saved_recording_opens_whole_and_runs_nothing(student, user, tmp_path):
    student.run(WRONG_BIAS + COUNTS_RUNS)
    user.click(student.panel.findings.go)
    said = student.program.debugged.verdict.explanation
    user.answer(tmp_path / "kept.nscope")
    user.window.commands["save"].trigger()
    user.wait()
    user.click(student.panel.closer)
    assert user.workspace.sidebar.controls.isVisible() and not user.unsaved
    user.window.take(tmp_path / "kept.nscope")
    user.wait()
    assert student.program.debugged.verdict.explanation == said
    assert user.document.moment.model.parameters.tolist() == by_hand(1, slips=True)
    assert dict(student.source.variables.rows)["error"] == "2.1"
    student.save_unwatched(LINE_FIT + COUNTS_RUNS)
    assert student.runs == 1 and not student.panel.start.isVisible()


def test_no_points_are_lost_to_a_program_or_to_its_next_run(student, user):
    user.click_at((0.0, 0.0))
    drawn = user.document.experiment
    student.run(LINE_FIT)
    assert user.unsaved == [drawn]
    user.workspace.plane_view.choose_tool("add")
    user.click_at((3.5, 4.0))
    edited = user.document.experiment
    assert not edited.recorded and "Neuronscope's own run" in user.workspace.status.sentence.text
    assert user.workspace.sidebar.controls.isVisible() and user.workspace.sidebar.way_back.isVisible()
    student.save(WRONG_BIAS)
    assert student.word == "✗ Wrong at line 11" and set(user.unsaved) == {drawn, edited}
    user.qtbot.waitUntil(lambda: user.window.work.recovery.is_current, timeout=30_000)
    copies = [saving.load(path).experiment.data.X for path in (home() / "unsaved").glob("*.nscope")]
    assert all(any(np.array_equal(copy, each.data.X) for copy in copies) for each in (drawn, edited))
    user.click(student.panel.closer)
    assert user.document.experiment is drawn


def test_other_settings_can_be_tried_and_left_again(student, user):
    student.run(WRONG_BIAS)
    user.click(student.panel.findings.leave)
    assert user.document.moment.model.parameters.tolist() == by_hand(120)
    user.click(user.workspace.sidebar.way_back)
    assert user.document.moment.model.parameters.tolist() == by_hand(120, slips=True)
    assert not user.unsaved


@pytest.mark.skipif(sys.platform == "win32", reason="there only an administrator may make symbolic links")
def test_the_chosen_python_is_remembered_with_its_link(student, user, tmp_path):
    (link := tmp_path / "python").symlink_to(sys.executable)
    student.drop("import sys\nprint(sys.executable)\n")
    picker = student.panel.python.picker
    user.answer(link)
    picker.activated.emit(picker.count() - 1)
    assert not student.program.is_running
    user.click(student.panel.start)
    assert student.source.output.toPlainText() == str(link)
    assert json.loads((home() / "python.json").read_text()) == {"path": str(link)}
    student.program.choose_python(str(tmp_path / "gone"))
    user.wait()
    assert "does not start Python" in student.panel.complaint.text() and student.panel.complaint.isVisible()


@pytest.mark.parametrize("ending", [".py", ".ipynb"])
def test_a_starter_is_saved_and_watched(student, user, tmp_path, ending):
    student.file = tmp_path / f"mine{ending}"
    user.answer(student.file)
    user.window.commands["starter"].trigger()
    user.wait()
    assert student.program.is_watching and student.program.debugged is None
    assert student.panel.rights.isVisible()
    student.save(student.file.read_text().replace("import numpy", "print(6 * 7); import numpy", 1))
    assert student.source.output.toPlainText().startswith("42")
