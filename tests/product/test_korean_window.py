"""Walks the real window in Korean. An English word there is a string that never met the catalogue."""

import re

import pytest
from PySide6.QtCore import QLocale, QTimer
from PySide6.QtGui import QFontDatabase, QTextLayout
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLineEdit, QToolButton

from neuronscope.engine.data.dataset import REST
from neuronscope.engine.models.settings import WHOLE_SET
from neuronscope.gui.state import preferences
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.window.dialogs.preview import Preview
from neuronscope.gui.window.look import Look
from neuronscope.gui.window.view_table import TABS
from scripts.translations import stored
from tests.helpers import CLASSIFIERS, builtin
from tests.product.reading_the_screen import ScreenReader

SYMBOLS = "step exp ln max sin tanh relu adam svm roc auc mse rmse wj xj and or nand xor"
NAMES = "neuronscope scikit learn python numpy jupyter markdown latex mit english mazur"
FORMATS = "csv json png svg pdf gif py ipynb utf cp gb us"
KEYS = "ctrl shift enter alt esc tab home end pgup pgdown del backspace"
ALLOWED = set(f"{SYMBOLS} {NAMES} {FORMATS} {KEYS}".split())
ESTIMATOR = re.compile(r"Perceptron|Ridge|\w+Regression|\w+(Classifier|Regressor)")  # scikit-learn's names
WORD = re.compile("[a-z]{2,}+(?!…)")

CASES = [
    *(("xor", {"model": model}) for model in CLASSIFIERS),
    ("study-hours", {}),
    ("study-marks", {}),
    ("surface", {"model": "network"}),
    ("curve", {"model": "tree"}),
    ("diabetes", {"l2": 0.01}),
    ("iris", {"model": "softmax", "batch": 0}),
    ("digits", {"model": "network", "activation": "relu"}),
    ("circles", {"model": "logistic", "degree": 2, "optimiser": "adam", "l2": 0.01, "batch": 4}),
    ("overlap", {"pocket": True, "convention": "margin"}),
]


@pytest.fixture(autouse=True)
def english_afterwards(user):
    yield
    user.window.remember("language", "en")


@pytest.fixture
def screen(user, monkeypatch):
    user.window.memory.update({"data-fold": True, "training-fold": True})
    user.window.commands["language-ko"].trigger()
    user.wait()
    return ScreenReader(monkeypatch)


def english(screen, data=None):
    """The words that are neither allowed nor from the data, each with a line that has it."""
    names = [data.name, data.label, *data.features, *data.classes] if data else ["blobs"]
    allowed = ALLOWED | set(WORD.findall(" ".join(names).lower()))
    allowed |= {symbol + name for symbol in "zawbpy" for name in allowed}  # a class's name as a subscript
    assert any(re.search("[가-힣]", text) for text in screen.texts)
    lines = {line for text in screen.texts for line in text.splitlines() if not ESTIMATOR.fullmatch(line)}
    found = {word: line for line in sorted(lines) for word in WORD.findall(line.lower())}
    return [(word, line) for word, line in found.items() if word not in allowed]


def settle(user, view):
    user.qtbot.waitUntil(lambda: not (hasattr(view, "worker") and view.worker.is_busy), timeout=60_000)
    user.wait()


def visit_every_page(user, look):
    for key in [key for key, tab in TABS.items() if tab.suits(user.document.experiment)]:
        view = user.tab(key)
        settle(user, view)
        look(key)
        for place, button in enumerate(view.findChildren(QToolButton)):
            if button.isVisible() and button.isCheckable() and not button.isChecked():
                user.click(button)
                settle(user, view)
                look(f"{key}-{place}")


def open_every_dialog(user, look):
    window, seen = user.window, []

    def dismiss():
        for dialog in window.findChildren(QDialog):
            if dialog.isVisible():
                look(dialog)
                seen.append(dialog.windowTitle())
                dialog.reject()
        if popup := QApplication.activePopupWidget():
            look(popup)
            seen.append(popup.accessibleName())
            popup.close()

    timer = QTimer(window, interval=30, timeout=dismiss)
    timer.start()
    for name, action in window.commands.items():
        if action.text().endswith("…") or name in ("help", "about"):
            before = len(seen)
            action.trigger()
            user.qtbot.waitUntil(lambda before=before: len(seen) > before, timeout=30_000)
    timer.stop()


@pytest.mark.parametrize(("name", "settings"), CASES)
def test_every_page_is_korean(user, screen, name, settings):
    user.document.restart("열기", builtin(name, steps=5, **settings))
    user.wait()
    screen.read(user.window)
    user.document.go_to(3)
    visit_every_page(user, lambda _page: screen.read(user.window))
    assert english(screen, user.document.experiment.data) == []


def test_every_dialog_is_korean(user, screen):
    user.document.go_to(3)
    user.wait()
    open_every_dialog(user, screen.read)
    assert english(screen, user.document.experiment.data) == []


def test_a_table_and_its_notes_are_korean(user, screen, tmp_path):
    (path := tmp_path / "자료" / "표.csv").parent.mkdir()
    path.write_text("1;2,5;가\n2;?;나\n3;1,5;나\n4;0,5;가\n5;3,5;다\n", "utf-8")
    user.window.take(path)
    screen.read(preview := user.shown(Preview))
    user.click(next(each for each in preview.findChildren(QAbstractButton) if each.text() == "열기"))
    assert user.document.experiment.data.features == ("column 1", "column 2")
    user.document.set("나머지", classes=(0, REST))
    user.wait()
    visit_every_page(user, lambda _page: screen.read(user.window))
    assert english(screen) == []


def test_the_lessons_panel_is_korean(user, screen):
    user.window.commands["lessons"].trigger()
    user.wait()
    screen.read(user.window)
    assert english(screen) == []


def test_comparing_practising_and_checking_are_korean(user, screen):
    user.document.restart("열기", builtin("and", epochs=3))
    for key, titles in {
        "compare": ["규칙 비교", "모두 해제", "학습률 비교", "모두 해제"],
        "practice": ["채점", "정답 보기", "새 문제"],
        "check": ["붙여넣기"],
    }.items():
        QApplication.clipboard().setText("w1,w2,b\n0,0,0\n0,0,0\n")
        view = user.tab(key)
        for title in titles:
            buttons = view.findChildren(QAbstractButton)
            user.click(next(each for each in buttons if each.text() == title and each.isVisible()))
            screen.read(user.window)
    assert english(screen, user.document.experiment.data) == []


def test_nothing_english_outlives_a_change_of_language(user, monkeypatch):
    user.document.restart("열기", builtin("iris", steps=5))
    user.wait()
    user.document.go_to(3)
    visit_every_page(user, lambda _page: None)
    user.window.commands["language-ko"].trigger()
    user.wait()
    screen = ScreenReader(monkeypatch)
    visit_every_page(user, lambda _page: screen.read(user.window))
    assert english(screen, user.document.experiment.data) == []


@pytest.mark.parametrize(
    ("remembered", "environment", "system", "expected"),
    [
        (None, "", ["ko-Kore-KR", "en-US"], "ko"),
        (None, "", ["fr-FR"], "en"),
        (None, "en", ["ko-KR"], "en"),
        ("system", "ko", ["en-US"], "ko"),
        ("en", "ko", ["ko-KR"], "en"),
        ("ko", "en", ["en-US"], "ko"),
    ],
)
def test_the_menu_comes_before_the_environment_and_that_before_the_system(
    user, monkeypatch, remembered, environment, system, expected
):
    monkeypatch.setenv("LANGUAGE", environment)
    monkeypatch.setenv("LC_ALL", "C")
    monkeypatch.setattr(QLocale, "uiLanguages", lambda _locale: system)
    assert Look.wanted(user.window.app, {"language": remembered}, user.window.size()).language == expected


def test_the_choice_is_remembered(user, screen):
    user.window.close()
    assert preferences.read("window", {})["language"] == "ko"


def test_settings_take_the_words_that_they_show(user, screen):
    user.type(batch := user.find(QLineEdit, "배치"), "all")
    assert batch.text() == "전체"
    user.type(batch, "2")
    batch.entered.emit("전체")  # Qt's test keys have no Hangul
    assert user.document.experiment.settings.batch == WHOLE_SET


def test_wrapped_lines_end_between_words(user):
    text = controls.caption("학습률(0.1)이 너무 커서 “x1”의 가중치가 z를 지나칩니다.").text()
    layout = QTextLayout(text)
    layout.beginLayout()
    lines = []
    while (line := layout.createLine()).isValid():
        line.setLineWidth(1)
        lines.append(text[line.textStart() :][: line.textLength()].strip())
    layout.endLayout()
    assert lines == text.split(" ")


def test_the_fonts_have_every_letter(user):
    if not QFontDatabase.families(QFontDatabase.WritingSystem.Korean):
        pytest.skip("no Korean font is installed")
    letters = {letter for message in stored("ko") if message.id for letter in "".join(message.string)}
    layout = QTextLayout(" ".join(sorted(letters - {"\n"})), theme.font())
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    glyphs = [glyph for run in layout.glyphRuns() for glyph in run.glyphIndexes()]
    assert len(glyphs) > 500
    assert 0 not in glyphs
