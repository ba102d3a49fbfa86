import re
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox

from neuronscope.engine.runs import saving
from neuronscope.gui.state.pins import Pins
from neuronscope.gui.state.preferences import home
from neuronscope.gui.window.data_panel import load_builtin
from neuronscope.gui.window.dialogs.lessons import open_example
from neuronscope.gui.window.lessons.done_pages import DonePages
from neuronscope.gui.window.lessons.prose import spoken
from tests.conftest import ROOT
from tests.helpers import builtin

CTRL, Button = Qt.KeyboardModifier.ControlModifier, QMessageBox.StandardButton
EXAMPLE = re.search("```toml\n(.*?)```", (ROOT / "docs/lessons.md").read_text("utf-8"), re.DOTALL)[1]
LAUNCH = """
import sys
from neuronscope.gui.window.app import start
start(None)
print([name for name in sys.modules if "lessons" in name])
"""


def solved(lesson):
    return {page for page, outcome in enumerate(DonePages().outcomes(lesson)) if outcome == "solved"}


def draw(student):
    student.user.click_at((2, 3))
    return student.document.experiment


def test_the_experiment_comes_back_with_its_cursor_undo_pins_and_views(student):
    user, document = student.user, student.document
    document.shared(Pins).pin_live()
    own = draw(student)
    document.go_to(33)
    user.tab("results")
    student.begin("04-adaline")
    user.press(Qt.Key.Key_Z, CTRL)
    assert document.experiment.settings.model == "adaline"
    assert document.shared(Pins).pins == []
    student.click(student.panel.next)
    student.window.remember("theme", "dark")
    student.window.remember("language", "ko")
    user.wait()
    assert (student.course.index, student.panel.sheet.isVisible()) == (1, True)
    student.click(student.panel.leave)
    assert (document.experiment, document.moment.step, user.unsaved) == (own, 33, [own])
    assert (user.current, len(document.shared(Pins).pins)) == ("results", 1)
    document.undo()
    assert len(document.experiment.data) == 20


def test_a_crash_in_a_lesson_leaves_the_users_points_and_those_drawn_on_the_page(student):
    draw(student)
    student.begin("02-perceptron")
    student.user.click_at((0.5, 0.5))
    student.document.restock(builtin("xor"))
    student.user.qtbot.wait(350)
    student.user.wait()
    copies = (home() / "unsaved").glob("*.nscope")
    assert sorted(len(saving.load(copy).experiment.data) for copy in copies) == [5, 21]


def test_quit_and_cancel_leave_the_page_as_it_was(student):
    draw(student)
    student.begin("02-perceptron")
    student.user.click_at((0.5, 0.5))
    page = student.document.experiment
    waiting = student.user.answer(Button.Discard, Button.Cancel)
    student.user.press(Qt.Key.Key_Q, CTRL)
    assert (waiting, student.course.lesson.key, student.document.experiment) == ([], "02-perceptron", page)
    assert len(student.user.unsaved) == 2


def test_points_drawn_on_a_page_can_be_had_back_after_turning_it(student):
    student.begin("02-perceptron")
    student.user.click_at((0.5, 0.5))
    page = student.document.experiment
    student.click(student.panel.next)
    student.window.commands["restore"].trigger()
    assert (student.course.lesson, student.document.experiment, student.user.unsaved) == (None, page, [page])


def test_the_status_line_says_nothing_of_the_run_while_a_question_is_open(student):
    student.begin("03-failure")
    student.click(student.panel.next)
    student.user.press(Qt.Key.Key_End)
    status = student.user.workspace.status
    student.user.qtbot.waitUntil(lambda: status.noticer.current() is not None, timeout=30_000)
    assert (status.sentence.text, status.remedy.text()) == ("Make your prediction in the lesson first.", "")
    student.click(student.panel.sheet.choices[0])
    assert status.noticer.current().text in status.sentence.text


def test_quitting_in_a_lesson_asks_about_the_users_work(student, tmp_path):
    draw(student)
    student.begin("02-perceptron")
    student.user.answer(Button.Save, tmp_path / "mine.nscope")
    student.user.press(Qt.Key.Key_Q, CTRL)
    student.user.qtbot.waitUntil(lambda: not student.window.isVisible())
    assert len(saving.load(tmp_path / "mine.nscope").experiment.data) == 21


def test_a_lesson_is_not_work_and_its_views_are_not_remembered(student):
    student.begin("01-line")
    student.do_task()
    assert student.window.close()
    assert (student.window.memory["scene"], student.window.memory["tab"]) == ("", None)


@pytest.mark.parametrize("model", ["perceptron", "tree"])  # a tree is prepared in the background
def test_saving_a_page_leaves_the_open_file_alone(student, tmp_path, model):
    user, work, mine = student.user, student.window.work, tmp_path / "mine.nscope"
    user.open(builtin("blobs", model=model))
    user.answer(mine)
    user.press(Qt.Key.Key_S, CTRL)
    own = draw(student)
    student.begin("02-perceptron")
    user.answer(tmp_path / "page.nscope")
    user.press(Qt.Key.Key_S, CTRL)
    assert [len(saving.load(tmp_path / f"{name}.nscope").experiment.data) for name in ("mine", "page")] == [
        20,
        4,
    ]
    student.click(student.panel.closer)
    assert (work.path, user.unsaved) == (mine, [own])
    assert user.workspace.sidebar.controls.isVisible()


def test_opening_a_file_asks_first_and_only_then_leaves_the_lesson(student, tmp_path):
    saving.save(saving.Saved(builtin("moons"), 0), tmp_path / "other.nscope")
    own = draw(student)
    student.begin("02-perceptron")
    waiting = student.user.answer(Button.Cancel)
    student.window.take(tmp_path / "other.nscope")
    student.user.wait()
    assert (waiting, student.course.lesson.key, student.user.unsaved) == ([], "02-perceptron", [own])
    waiting = student.user.answer(Button.Discard)
    student.window.take(tmp_path / "other.nscope")
    student.user.wait()
    assert (waiting, student.course.lesson, student.user.unsaved) == ([], None, [])
    assert student.document.experiment.data.name == "moons"


def test_progress_is_remembered_and_a_skipped_page_is_not_done(student):
    student.begin("01-line")
    student.do_task()
    lesson = student.course.lesson
    for button in (student.panel.next, student.panel.next, student.panel.leave):
        student.click(button)
    assert solved(lesson) == {0}
    student.begin("01-line")
    assert student.course.index == 1


def test_a_damaged_record_is_an_empty_one(student):
    (home() / "lessons.json").write_text('{"00a-fitting": [0, "x", 99, [1]], "00b-bowl": 3}')
    assert [solved(lesson) for lesson in student.course.built_in[:2]] == [{0}, set()]


def test_the_wrong_action_does_not_pass(student):
    student.begin("01-line")
    student.user.click_at((0.5, 2))  # an orange point on its own side
    student.user.press(Qt.Key.Key_Right)
    student.settle()
    assert student.course.answer is None
    student.click(student.panel.again)
    assert (len(student.document.experiment.data), student.document.moment.step) == (20, 0)


def test_a_page_works_from_the_keyboard(student):
    student.panel.contents.entries["02-perceptron"].setFocus()
    student.user.press(Qt.Key.Key_Space)
    student.settle()
    assert QApplication.focusWidget() is student.panel.sheet.choices[0]
    for key in (Qt.Key.Key_Tab, Qt.Key.Key_Space, Qt.Key.Key_Right):
        student.user.press(key)
    student.settle()
    assert "✓" in student.panel.sheet.verdict.text()


def test_the_manuals_example_opens_and_its_text_stays_text(student, tmp_path):
    path = tmp_path / "or.toml"
    path.write_text(EXAMPLE.replace("OR is 1", "<img src=x> OR is 1"), "utf-8")
    student.user.answer(path)
    student.window.commands["open-lesson"].trigger()
    student.user.wait()
    student.click(student.panel.sheet.choices[0])
    student.do_task()
    texts = [spoken(label.text()) for label in student.panel.sheet.findChildren(QLabel)]
    assert any(text.startswith("<img src=x> OR is 1") for text in texts)
    assert spoken(student.panel.sheet.answer.text()).startswith("It took 5 corrections")


def test_a_faulty_file_names_the_place_and_changes_nothing(student, tmp_path):
    own, path = student.document.experiment, tmp_path / "or.toml"
    path.write_text(EXAMPLE.replace("{now.updates}", "{now.update}"), "utf-8")
    said = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("neuronscope.gui.views.base.asking.warn", lambda _window, message: said.append(message))
        student.window.take(path)
        student.user.wait()
    assert said == ["or.toml ▸ page 1 ▸ answer ▸ “update” is unknown. Did you mean “updates”?"]
    assert (student.course.lesson, student.document.experiment) == (None, own)


def test_launch_loads_no_lesson_code():
    done = subprocess.run(
        [sys.executable, "-c", LAUNCH], cwd=ROOT, capture_output=True, text=True, timeout=120
    )
    assert done.stdout.strip() == "[]"


def test_esc_stops_a_page_from_being_set_up(student):
    student.begin("04-adaline")
    course = student.course
    course.turn_to(1)
    student.user.window.commands["stop"].trigger()
    student.user.wait()
    assert course.worked is None
    assert course.fault.startswith("Stopped")
    course.turn_to(1)
    student.user.qtbot.waitUntil(lambda: course.worked is not None, timeout=60_000)


def test_only_a_solved_page_counts_towards_the_tick_and_a_second_try_can_solve_it(student):
    student.begin("02-perceptron")
    lesson, panel = student.course.lesson, student.panel
    for choice, by_hand in ((0, True), (2, False), (2, True)):  # the key is B, C, C
        student.click(panel.sheet.choices[choice])
        student.do_task() if by_hand else student.click(panel.sheet.show_me)
        student.click(panel.next)
    assert DonePages().outcomes(lesson) == ["wrong", "shown", "solved", None, None, None]
    student.click(panel.leave)
    assert panel.contents.entries[lesson.key].accessibleName().splitlines()[1:] == [
        "✗ Answered wrongly: 1",
        "○ Shown to you: 1",
    ]
    student.course.begin(lesson, 0)
    student.settle()
    student.click(panel.sheet.choices[1])
    student.do_task()
    assert solved(lesson) == {0, 2}


LEAVINGS = {
    "dataset": lambda user: load_builtin(user.document, "moons"),
    "slow dataset": lambda user: load_builtin(user.document, "iris"),
    "clear": lambda user: user.window.commands["clear"].trigger(),
    "exercise": lambda user: user.tab("practice").new.click(),
}


@pytest.mark.parametrize("way", LEAVINGS)
def test_other_data_ends_an_example_and_undo_leads_to_the_users_own(student, way):
    own, user = draw(student), student.user
    open_example(student.window.context, 1)
    user.wait()
    example = student.document.experiment
    LEAVINGS[way](user)
    user.qtbot.waitUntil(lambda: student.course.lesson is None, timeout=30_000)
    user.wait()
    assert not student.panel.isVisible()
    assert student.document.experiment.data not in (own.data, example.data)
    assert ("practice" in user.workspace.stage.keys, user.unsaved) == (way == "exercise", [own])
    student.document.undo()
    assert student.document.experiment == own


def test_an_examples_ticks_show_only_beside_its_own_experiment(student):
    open_example(student.window.context, 1)
    student.user.wait()
    example, sheet = student.document.experiment, student.panel.sheet
    student.user.click_at((0.5, 0.5))
    assert not any(box.isVisible() for box in sheet.comparisons)
    student.click(sheet.way_back)
    assert (student.document.experiment, sheet.comparisons[0].isVisible()) == (example, True)


def test_the_arithmetic_does_not_give_the_chain_rules_predictions_away(student):
    student.begin(next(each.key for each in student.course.built_in if "chain" in each.key))
    for page in range(2):
        student.course.turn_to(page)
        student.settle()
        assert student.course.awaits_prediction and "step" not in student.user.window.context.memory["scene"]
