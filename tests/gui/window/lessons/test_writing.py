import tomllib

import numpy as np
import pytest
from PySide6.QtWidgets import QMessageBox

from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.teaching.lessons.reading import read_lesson
from neuronscope.engine.teaching.lessons.working import work_out
from neuronscope.engine.teaching.lessons.writing import lesson_text
from neuronscope.gui.state.pins import Pins
from neuronscope.gui.state.preferences import home
from neuronscope.gui.window.dialogs.grading.results import FeedbackDialog
from neuronscope.gui.window.dialogs.homework import draft_entries
from neuronscope.gui.window.lessons.vocabulary import VOCABULARY
from neuronscope.gui.window.lessons.writing.draft import Draft, kept_at, shelved
from neuronscope.gui.window.lessons.writing.fields import ChoiceList
from tests.gui.window.lessons.test_course import EXAMPLE
from tests.helpers import builtin

Button = QMessageBox.StandardButton


def add_choice(desk):
    desk.add_page("choice", Question="Does it stop?", Choice_1="Yes", Choice_2="No")
    desk.click("Choice 1 is right")


def save(desk, name):
    desk.user.answer(path := desk.folder / name)
    desk.command("save")
    return read_lesson(path, VOCABULARY)


def test_a_page_opens_with_the_users_own_data_step_scene_and_pins(desk):
    X = np.array([[0.1, 2], [1 / 3, -1], [4, 5]])
    data = Dataset("성적", ("공부 <b>", "sleep"), ("fail", "pass"), X, np.array([0, 1, 1]))
    desk.user.open(Experiment(data, Settings(model="adaline", rate=0.01)))
    desk.document.shared(Pins).pin_live()
    desk.document.set("rate", rate=0.02)
    desk.document.go_to(4)
    desk.user.tab("results")
    desk.add_page("number", Question="And b?", Right_answer="start.b", Tolerance="2%", Worth="2,5")
    page = save(desk, "own.toml").pages[0]
    worked = work_out(page)
    start = worked.moments["start"]
    assert (start.experiment.data.features, start.experiment.data.X.tolist()) == (data.features, X.tolist())
    assert start.model.parameters.tolist() == desk.document.moment.model.parameters.tolist()
    assert (page.show["scene"], page.points, str(page.tolerance)) == (["plane", "results", "loss"], 2.5, "2%")
    assert [worked.moments[name].experiment.settings.rate for name in page.compare] == [0.01]


def test_every_kind_is_written_and_handed_out_without_its_answer(desk):
    desk.user.open(builtin("and"))
    add_choice(desk)
    desk.add_page("number", Question="How many?", Right_answer="0.4321", Explanation="Because.")
    desk.add_page("by_hand", Steps_to_work_out="3")
    desk.add_page("program", Code_to_begin_from="w = [0, 0]\n")
    desk.add_page("task", Task="Make it converge.")
    desk.document.set("rate", rate=0.765)
    desk.command("end")
    desk.click(desk.screen.solve)
    assert "Still to fill in: It is done when." in desk.text
    desk.fill(It_is_done_when="now.status == converged")
    assert "The page works." in desk.text
    desk.click(desk.screen.done)
    desk.user.answer(own := desk.folder / "own.toml", copy := desk.folder / "copy.toml")
    desk.click(desk.screen.hand_out)
    assert "Give your students “copy.toml”" in desk.dismiss()
    pages = read_lesson(own, VOCABULARY).pages
    assert [(*page.parts, page.vary) for page in pages] == [
        ("choice", False),
        ("number", False),
        ("by_hand", True),
        ("program", False),
        ("task", False),
    ]
    assert (pages[4].solution, pages[4].controls) == ({"rate": 0.765, "at": "end"}, ("rate",))
    assert [
        word for word in ("right", "4321", "Because", "765", "converged") if word in copy.read_text()
    ] == []


def test_an_unfinished_draft_outlives_the_window_and_a_change_of_kind(desk, relaunch):
    desk.add_page("choice", Question="Half {a thought", Choice_1="한글")
    desk.screen.kind.picked.emit("by_hand")
    desk.screen.kind.picked.emit("choice")
    desk.settle()
    later = relaunch()
    draft_entries(later.window.context)[1][1]()
    later.settle()
    later.click(later.screen.entries[0])
    page = later.activity.page
    assert (page["question"], page["choices"][0]) == ("Half {a thought", {"en": "한글"})
    later.command("save")
    assert later.dismiss() == "page 1 ▸ Still to fill in: Choices, Right answer."


def test_a_file_that_was_written_by_hand_keeps_all_that_is_not_changed(desk):
    before = tomllib.loads(desk.week.read_text("utf-8"))["page"]
    desk.take(desk.week)
    for index in range(5):  # looking changes nothing
        desk.click(desk.screen.entries[index])
        assert "The page works." in desk.text
        desk.click(desk.screen.done)
    assert desk.activity.draft.is_saved
    desk.click(desk.screen.entries[1])
    desk.fill(Worth="7")
    desk.click(desk.screen.done)
    for button in ("Remove", "Move down"):
        desk.click(
            next(
                each
                for each in desk.screen.entries[0].children()
                if getattr(each, "accessibleName", str)() == button
            )
        )
    desk.activity.bring_back()
    desk.command("save")
    text = desk.week.read_text("utf-8")
    assert text.startswith("# Week 3.")
    assert tomllib.loads(text)["page"] == [
        before[2],
        before[1] | {"points": 7},
        before[3],
        before[4],
        before[0],
    ]


def test_a_file_that_changed_on_disk_is_not_replaced_unasked(desk):
    desk.take(desk.week)
    desk.fill(Title="Week 4")
    desk.week.write_text(edited := desk.week.read_text("utf-8") + "# by hand\n", "utf-8")
    desk.user.answer(Button.No, other := desk.folder / "other.toml")
    desk.command("save")
    assert (desk.week.read_text("utf-8"), str(read_lesson(other, VOCABULARY).title)) == (edited, "Week 4")


def test_an_ordinary_lesson_stays_one_when_a_page_is_added(desk):
    (path := desk.folder / "or.toml").write_text(EXAMPLE, "utf-8")
    desk.take(path)
    desk.click(desk.user.workspace.sidebar.lessons.edit)
    add_choice(desk)
    assert "Still to fill in: Explanation." in desk.text
    desk.fill(Explanation="A line parts them.")
    desk.command("save")
    lesson = read_lesson(path, VOCABULARY)
    assert (len(lesson.pages), lesson.is_assignment) == (2, False)


def test_a_try_is_graded_leaves_nothing_and_leads_back_to_the_draft(desk):
    add_choice(desk)
    desk.click(desk.screen.done)
    author = desk.activity
    desk.click(desk.screen.try_it)
    desk.click(desk.screen.start)
    desk.click(desk.screen.boxes["choice"].buttons[0])
    desk.command("save")
    dialog = desk.user.shown(FeedbackDialog)
    assert "1 / 1" in dialog.feedback.toPlainText()
    dialog.reject()
    desk.click(desk.screen.next)
    desk.click("Back to the draft")
    assert desk.activity is author
    assert not (home() / "homework").exists()


def test_two_windows_at_one_draft_each_keep_their_changes(desk, relaunch):
    add_choice(desk)
    desk.settle()
    other = relaunch()
    draft_entries(other.window.context)[1][1]()
    other.settle()
    for each, title in ((other, "There"), (desk, "Here")):
        each.activity.retitle(title=title)
        each.settle()
    kept = [Draft.from_bytes(kept_at(each.key).read_bytes()) for each in shelved()]
    assert {(draft.title, len(draft.pages)) for draft in kept} == {("There", 1), ("Here", 1)}


def test_the_form_tells_when_everyones_run_ends_alike(desk):
    desk.user.open(builtin("or", model="adaline", rate=0.1, epochs=100))
    desk.add_page("number", Question="And b?", Right_answer="end.b")
    assert "much the same number" in desk.text
    desk.fill(Right_answer="start.b")
    assert "The page works" in desk.text and "much the same number" not in desk.text


def test_a_draft_is_kept_though_a_date_was_typed_without_quotes():
    draft = Draft("key", tomllib.loads("setup.data_name = 2027-03-02"))
    assert Draft.from_bytes(draft.to_bytes()).heading == {"setup": {"data_name": "2027-03-02"}}


@pytest.mark.parametrize(("code", "other"), [("en", "ko"), ("ko", "en")])
def test_a_text_that_is_emptied_and_typed_anew_spares_its_translation(desk, code, other):
    both = {"en": "Yes", "ko": "예"}
    page = {"title": both, "text": both, "question": both, "choices": [both | {"right": True}, both]}
    desk.week.write_text(lesson_text({"title": "Both", "page": [page | {"points": 1}]}), "utf-8")
    desk.window.remember("language", code)
    desk.take(desk.week)
    desk.click(desk.screen.entries[0])
    form, choice = desk.screen, desk.screen.findChild(ChoiceList).entries[0]
    for typed in ("", "new"):
        form.title.setText(typed)
        form.text.setPlainText(typed)
        choice.setText(typed)
    wanted, page = {code: "new", other: both[other]}, desk.activity.page
    assert (page["title"], page["text"], page["choices"][0]) == (wanted, wanted, wanted | {"right": True})


def test_a_lesson_is_edited_and_listed_as_its_file_is_now(desk):
    (path := desk.folder / "or.toml").write_text(EXAMPLE, "utf-8")
    desk.take(path)
    panel = desk.user.workspace.sidebar.lessons
    path.write_text(EXAMPLE + "# by hand\n", "utf-8")
    desk.click(panel.edit)
    desk.fill(Title="Changed")
    desk.command("save")
    assert "# by hand" in path.read_text("utf-8")
    panel.course.leave()
    desk.click(panel.contents.entries[str(path)])
    assert str(panel.course.lesson.title) == "Changed"
