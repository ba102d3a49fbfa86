import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from neuronscope.engine.teaching.homework.grading import Grader
from neuronscope.engine.teaching.homework.handout import students_copy
from neuronscope.engine.teaching.homework.submission import read_submission
from neuronscope.engine.teaching.lessons.reading import read_lesson
from neuronscope.gui.state.preferences import home
from neuronscope.gui.widgets.arithmetic import Arithmetic
from neuronscope.gui.window.lessons.vocabulary import VOCABULARY
from tests.product.measuring_the_screen import faults_in

Button = QMessageBox.StandardButton
CHOICE, NUMBER, BY_HAND, TASK, PROGRAM = range(5)


@pytest.fixture
def copy(desk):
    path = desk.folder / "copy.toml"
    path.write_text(students_copy(read_lesson(desk.week, VOCABULARY)), "utf-8")
    return path


def begin(desk, copy, student="2024001"):
    desk.take(copy)
    desk.screen.name.setText("김하늘")
    desk.screen.id.setText(student)
    desk.click(desk.screen.start)


def turn_to(desk, index):
    desk.activity.turn_to(index)
    desk.settle()
    return next(iter(desk.screen.boxes.values()))


def do_task(desk):
    turn_to(desk, TASK)
    desk.document.set("rate", rate=0.01)
    desk.command("end")


def hand_in(desk, *replies):
    desk.user.answer(*replies, path := desk.folder / "mine.nswork")
    desk.command("save")
    return path


def test_a_students_file_earns_what_was_typed_and_done(desk, copy):
    begin(desk, copy)
    desk.click(desk.screen.boxes["choice"].buttons[0])
    number = turn_to(desk, NUMBER)
    desk.command("end")
    number.entry.setText(f"{desk.document.moment.model.parameters[0]:.3f}")
    steps = turn_to(desk, BY_HAND)
    (w1, w2, b), typed = desk.document.experiment.settings.init, []
    for x1, x2, y in ((1, 2, 1), (2, -1, 0)):  # Adaline, on paper
        z = w1 * x1 + w2 * x2 + b
        w1, w2, b = w1 + 0.1 * (y - z) * x1, w2 + 0.1 * (y - z) * x2, b + 0.1 * (y - z)
        typed.append([z, z, y - z, w1, w2, b])
    for rows, values in zip(steps.rows, typed, strict=True):
        for row, value in zip(rows, values[-len(rows) :], strict=True):
            row.entry.setText(f"{value:.4f}")
    do_task(desk)
    turn_to(desk, PROGRAM)
    desk.click(desk.screen.next)
    assert "1 page is still open." in desk.text
    work = read_submission(hand_in(desk, Button.Yes))
    row = Grader(read_lesson(desk.week, VOCABULARY)).grade(work)
    assert (row.name, [page.points for page in row.pages]) == ("김하늘", [1, 2, 6, 3, 0])
    assert "Saved as “mine.nswork”" in desk.text
    desk.click(turn_to(desk, CHOICE).buttons[1])
    desk.click("All the pages, and handing in")
    assert "Your answers have changed" in desk.text


def test_right_and_wrong_answers_look_the_same_and_the_arithmetic_is_away(desk, copy):
    begin(desk, copy)
    seen = set()
    for button in desk.screen.boxes["choice"].buttons:
        desk.click(button)
        seen.add("".join(sorted(desk.text)))
    assert len(seen) == 1
    turn_to(desk, BY_HAND)
    first, second = (each.toPlainText() for each in desk.screen.findChildren(Arithmetic))
    assert ("Weights" in first, "Weights" in second, desk.window.memory["in-sight"]) == (
        True,
        False,
        ["plane"],
    )


def test_work_outlives_turning_a_new_look_and_the_window_itself(desk, copy, relaunch):
    begin(desk, copy)
    turn_to(desk, PROGRAM).editor.setPlainText("w = 1")
    do_task(desk)
    assert not desk.user.workspace.status.train_on.isVisible()  # more epochs would cost the task its points
    desk.window.remember("theme", "dark")
    turn_to(desk, BY_HAND).rows[1][0].entry.setText("0.5")
    desk.settle()
    copy.unlink()
    later = relaunch()
    later.click("Your homework, and lessons")
    later.click(later.screen.homework[0])
    assert [later.activity.progress(page) for page in range(5)] == [
        "open",
        "open",
        "begun",
        "answered",
        "answered",
    ]
    assert turn_to(later, BY_HAND).rows[1][0].entry.text() == "0.5"
    assert turn_to(later, PROGRAM).editor.toPlainText() == "w = 1"
    turn_to(later, TASK)
    assert (later.document.experiment.settings.rate, later.document.moment.step) == (0.01, 20)


def test_quitting_keeps_the_last_keystroke_and_asks_nothing(desk, copy):
    begin(desk, copy)
    number = turn_to(desk, NUMBER)
    desk.user.click_at((0.5, 0.5))
    desk.settle()
    number.entry.setText("1/4")
    desk.window.close()
    desk.user.qtbot.waitUntil(lambda: not desk.window.isVisible())
    answer = read_submission(next((home() / "homework").glob("*.nswork"))).answers[NUMBER]
    assert (answer.number, list(answer.task.changes)) == ("1/4", ["add"])


def test_another_id_has_other_numbers_and_its_own_answers(desk, copy):
    starts, found = [], []
    for student in ("2024001", "2024002", " 2024-001"):
        begin(desk, copy, student)
        number = turn_to(desk, NUMBER)
        starts.append(desk.document.experiment.settings.init)
        found.append(number.entry.text())
        number.entry.setText(student)
    assert (starts[0] == starts[2] != starts[1], found) == (True, ["", "", "2024001"])


def test_a_change_that_would_cost_the_points_is_named_at_once(desk, copy):
    begin(desk, copy)
    do_task(desk)
    desk.document.set("epochs", epochs=3)
    desk.settle()
    assert ("allows no change to: Epochs" in desk.text, desk.activity.progress(TASK)) == (True, "begun")
    desk.click(desk.screen.again)
    assert (desk.document.experiment.settings.rate, desk.activity.progress(TASK)) == (0.5, "open")


def test_a_saved_file_brings_its_answers_back_only_with_consent(desk, copy):
    begin(desk, copy)
    turn_to(desk, NUMBER).entry.setText("1")
    path = hand_in(desk, Button.Yes)
    turn_to(desk, NUMBER).entry.setText("2")
    for reply, expected in ((Button.No, "2"), (Button.Yes, "1")):
        desk.user.answer(reply)
        desk.take(path)
        assert turn_to(desk, NUMBER).entry.text() == expected


def test_a_program_is_typed_or_dropped_and_nothing_else_is_taken_for_one(desk, copy):
    begin(desk, copy)
    box = turn_to(desk, PROGRAM)
    desk.user.qtbot.keyClicks(box.editor, "for x in X:")
    desk.user.qtbot.keyClick(box.editor, Qt.Key.Key_Return)
    assert desk.activity.answer.program == "for x in X:\n    "
    desk.screen.take(copy)
    assert "is not a Python program" in desk.dismiss()
    (path := desk.folder / "mine.ipynb").write_text('{"cells": []}')
    desk.user.answer(Button.Yes)
    desk.screen.take(path)
    assert (desk.activity.answer.program, desk.activity.answer.program_name) == (
        '{"cells": []}',
        "mine.ipynb",
    )


def test_a_student_is_told_when_work_cannot_be_kept(desk, copy):
    home().mkdir(parents=True, exist_ok=True)
    (home() / "homework").write_text("a file, where the folder should be")
    begin(desk, copy)
    assert "cannot be kept" in desk.text


def test_no_screen_is_clipped_on_a_small_display_in_korean(desk, copy):
    desk.window.resize(1024, 600)
    desk.window.remember("language", "ko")
    faults = []

    def look():
        desk.settle()
        faults.extend(faults_in(desk.user.workspace.sidebar, ()))

    desk.take(copy)
    look()
    begin(desk, copy)
    for index in (*range(5), None):
        desk.activity.turn_to(index)
        look()
    desk.take(desk.week)
    look()
    for index in range(5):
        desk.activity.open_page(index)
        look()
    assert [each for each in faults if not re.search("Button: .*…” is cut short", each)] == []  # its own dots


def test_correcting_an_id_keeps_the_answers_that_did_not_depend_on_it(desk, copy):
    begin(desk, copy)
    desk.click(desk.screen.boxes["choice"].buttons[1])
    turn_to(desk, NUMBER).entry.setText("1")
    desk.activity.ask_who()
    desk.screen.id.setText("2024010")
    desk.click(desk.screen.start)
    work = desk.activity.work
    assert (work.id, work.answers[CHOICE].choice, work.answers[NUMBER].number) == ("2024010", 1, "")


def test_a_second_window_does_not_erase_what_the_first_has_answered(desk, copy, relaunch):
    other = relaunch()
    for each in (desk, other):
        begin(each, copy)
    for each, page, text in ((desk, NUMBER, "1"), (other, PROGRAM, "w = 0")):
        turn_to(each, page)
        each.fill(**{"Your answer" if page == NUMBER else "Your program": text})
    answers = read_submission(next((home() / "homework").glob("*.nswork"))).answers
    assert (answers[NUMBER].number, answers[PROGRAM].program) == ("1", "w = 0")


def test_dropped_text_does_not_take_a_notebooks_place(desk, copy):
    begin(desk, copy)
    turn_to(desk, PROGRAM)
    (path := desk.folder / "mine.ipynb").write_text('{"cells": []}')
    desk.screen.take(path)
    desk.screen.take("a stray word")
    assert desk.activity.answer.program == '{"cells": []}'


def test_quitting_asks_while_answers_cannot_be_kept(desk, copy):
    home().mkdir(parents=True, exist_ok=True)
    (home() / "homework").write_text("a file, where the folder should be")
    begin(desk, copy)
    for reply, stays in ((Button.No, True), (Button.Yes, False)):
        unasked = desk.user.answer(reply)
        desk.window.close()
        desk.settle()
        assert (unasked, desk.window.isVisible()) == ([], stays)
