import re
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QLabel

from neuronscope.engine.teaching.lessons.figures import FIGURES
from neuronscope.engine.teaching.lessons.working import rehearse
from neuronscope.gui.window.finder.entries import entries, found
from neuronscope.gui.window.lessons.course import examples
from neuronscope.gui.window.lessons.prose import spoken
from tests.gui.window.lessons.student import Student

PAGES = examples().pages


@pytest.fixture
def student(user):
    return Student(user)


def choose(student, title):
    menu = student.window.commands["examples"].menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == title).trigger()
    student.user.wait()
    student.settle()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.title.versions["en"])
def test_an_example_opens_in_its_scene_and_gives_its_digits(student, page):
    choose(student, str(page.title))
    sheet = student.panel.sheet
    assert student.window.memory["scene"] == page.show["scene"]
    assert page.task or (page.expected and page.source)
    assert any(str(page.source) in spoken(label.text()) for label in sheet.findChildren(QLabel))
    for row, box in zip(page.expected, sheet.comparisons, strict=True):
        student.click(box)
        assert "✓" in box.accessibleName()
        for name, digits in row.digits.items():
            half_a_digit = 0.5 * 10.0 ** -len(digits.partition(".")[2])
            assert FIGURES[name].read(student.document.moment) == pytest.approx(
                float(digits), abs=half_a_digit
            )
    if page.task:
        rehearse(replace(examples(), pages=(page,)))
        student.do_task()
        assert sheet.answer.isVisible()


def test_digits_that_the_run_does_not_give_are_marked(student, tmp_path):
    path = tmp_path / "and.toml"
    path.write_text(
        'title = "AND"\n[[page]]\ntitle = "AND"\ntext = "AND"\nsetup = { data = "and" }\n'
        'expected = [{ title = "b", digits = { b = "-0.20" } }]'
    )
    student.window.take(path)
    student.user.wait()
    student.settle()
    assert re.search("−0.20.*−0.30.✗", student.panel.sheet.comparisons[0].accessibleName(), re.DOTALL)


def test_the_users_own_work_comes_back_after_examples(student):
    student.user.click_at((2, 3))
    own = student.document.experiment
    for page in PAGES[:2]:
        choose(student, str(page.title))
        assert student.document.experiment != own
    student.click(student.panel.leave)
    assert (student.document.experiment, student.user.unsaved) == (own, [own])


@pytest.mark.parametrize(("typed", "title"), [("mazur", "Mazur"), ("그레이디언트 소실", "vanishing")])
def test_the_finder_opens_an_example(student, typed, title):
    found(entries(student.window.context), typed)[0].run()
    student.user.wait()
    student.settle()
    assert title in str(student.course.worked.page.title)
