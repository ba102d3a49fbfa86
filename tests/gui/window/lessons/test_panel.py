import re

import pytest
from PySide6.QtWidgets import QLabel

from neuronscope.engine.teaching.lessons.lesson import Name
from neuronscope.engine.teaching.lessons.reading import built_in_examples, built_in_lessons
from neuronscope.engine.teaching.lessons.working import Scene
from neuronscope.gui.window.lessons.prose import ABSENT, spoken
from neuronscope.gui.window.lessons.vocabulary import BUTTONS, VOCABULARY
from tests.conftest import ROOT

LESSONS = built_in_lessons(VOCABULARY)
# The choice that each page's answer is written for. The product computes its own.
KEY = {
    "00a-fitting": "BBACBA",
    "00b-bowl": "ABABB",
    "01-line": "-BCA-B",
    "02-perceptron": "BCCABC",
    "03-failure": "BBBBA",
    "04-adaline": "BCCCBB",
    "05-activations": "BACBC",
    "06-study-hours": "CBBAB",
    "07-odds": "BCBCC",
    "08-likelihood": "BACAB",
    "09-chain-rule": "BBAAAB",
    "10-breast-cancer": "BBBBC",
    "11-scaling": "BB-BB",
    "11a-overfitting": "ACBBAB",
    "11b-regularisation": "BBABA",
    "12-scikit-learn": "ABAB-",
    "13-hidden-layers": "BBBAA",
    "13a-backpropagation": "BBACBA",
    "14-other-models": "B-CACC",
    "15-digits": "CBABB",
}


def shown_text(student):
    return " ".join(
        spoken(label.text()) for label in student.panel.sheet.findChildren(QLabel) if label.isVisible()
    )


def test_the_lessons_stand_in_the_order_of_the_course():
    assert [lesson.key for lesson in LESSONS] == list(KEY)


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.key)
def test_every_lesson_plays_to_its_end(student, lesson, language):
    """In English each task is done with the window's controls, and in Korean by Show me."""
    student.window.remember("language", language)
    student.begin(lesson.key)
    for letter in KEY[lesson.key]:
        play_page(student, letter, by_hand=language == "en")
        text = shown_text(student)
        assert not re.search(f"[{{}}`*]|(?<!\\w){ABSENT}", text)
        assert bool(re.search("[가-힣]", text)) == (language == "ko")
        student.click(student.panel.next)
    assert student.course.lesson is None
    missed = ["shown" if letter == "-" else "wrong" for letter in KEY[lesson.key]]
    assert student.course.record.outcomes(lesson) == (
        ["solved"] * len(missed) if language == "en" else missed
    )


def play_page(student, letter, *, by_hand):
    course, sheet = student.course, student.panel.sheet
    worked, page = course.worked, course.worked.page
    assert student.window.memory["filled"] == page.show.get("fill", ""), page.place
    if "scene" in page.show:
        assert student.window.memory["scene"] == page.show["scene"], page.place
    else:
        assert student.user.current == page.show.get("tab", "step"), page.place
    assert worked.right_choice == (None if letter == "-" else "ABC".index(letter)), page.place
    start = student.document.moment
    if page.choices:
        assert not sheet.task.isVisible()
        student.click(sheet.choices[worked.right_choice if by_hand else worked.right_choice - 1])
    assert course.answer is None, page.place
    assert not sheet.outcome.isVisible()
    if by_hand:
        student.do_task()
    else:
        student.click(sheet.show_me)
    assert sheet.answer.isVisible(), page.place
    if page.choices:
        assert ("✓" in sheet.verdict.text()) == by_hand
        assert_confirmed(worked, start, student.document.moment)


def assert_confirmed(worked, start, now):
    """The right prediction also holds of the window's own run."""
    real = {"start": start, "goal": now} | ({"end": now} if worked.page.solution == {"at": "end"} else {})
    scene = Scene(worked.page, worked.moments | real, worked.page.show)
    for index, choice in enumerate(worked.page.choices):
        holds = all(condition.holds(scene.value_of) for condition in choice.right_when)
        assert holds == (index == worked.right_choice), worked.page.place


def test_both_languages_say_everything_and_quote_the_same():
    for lesson in (*LESSONS, built_in_examples(VOCABULARY)):
        texts = [text for page in lesson.pages for text in (*page.opening_texts, page.answer) if text]
        for text in filter(None, (lesson.title, lesson.summary, *texts)):
            assert set(text.versions) == {"en", "ko"}
            english, korean = (
                {Name.of(name) for name in re.findall("{(.*?)}", text.versions[code])}
                for code in ("en", "ko")
            )
            assert english == korean, text.versions["en"]


def test_buttons_are_named_as_the_window_names_them():
    files = [
        *ROOT.glob("gui/views/**/*.py"),
        *ROOT.glob("gui/window/*.py"),
        *ROOT.glob("gui/window/stage/*.py"),
        ROOT / "gui/widgets/fit_tools.py",
        ROOT / "engine/data/problem.py",
        ROOT / "engine/analysis/chain.py",
    ]
    source = "".join(file.read_text("utf-8") for file in files)
    assert [title for title in BUTTONS.values() if f'_("{title}")' not in source] == []
