"""Walks the real window in Korean. An English word there is a string that never met the catalogue."""

import re

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QToolButton

from engine.models.catalogue import MODELS
from gui.dialogs.preview import Preview
from gui.panels.deck import TABS
from tests.gui.reading_the_screen import ScreenReader
from tests.helpers import builtin

SYMBOLS = "step exp ln max sin tanh relu adam svm roc wj xj and or nand xor"
NAMES = "neuronscope scikit learn python numpy jupyter markdown latex mit english"
FORMATS = "csv json png svg pdf gif utf cp gb us"
KEYS = "ctrl shift enter alt esc tab home end pgup pgdown del backspace"
ALLOWED = set(f"{SYMBOLS} {NAMES} {FORMATS} {KEYS}".split())
WORD = re.compile("[a-z]{2,}+(?!…)")

CASES = [
    *(("xor", {"model": model}) for model in MODELS),
    ("study-hours", {}),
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


def english(screen, user):
    """The words that are neither allowed nor from the data, each with a line that has it."""
    data = user.document.experiment.data
    allowed = ALLOWED | set(
        WORD.findall(" ".join([data.name, data.label, *data.features, *data.classes]).lower())
    )
    assert any(re.search("[가-힣]", text) for text in screen.texts)
    lines = {line for text in screen.texts for line in text.splitlines()}
    found = {word: line for line in sorted(lines) for word in WORD.findall(line.lower())}
    return [(word, line) for word, line in found.items() if word not in allowed]


def visit_every_page(user, look):
    for key in [key for key, tab in TABS.items() if tab.suits(user.document.experiment)]:
        view = user.tab(key)
        look(key)
        for place, button in enumerate(view.findChildren(QToolButton)):
            if button.isVisible() and button.isCheckable() and not button.isChecked():
                user.click(button)
                look(f"{key}-{place}")


def open_every_dialog(user, look):
    window, seen = user.window, []

    def dismiss():
        for dialog in window.findChildren(QDialog):
            if dialog.isVisible():
                look(dialog)
                seen.append(dialog.windowTitle())
                dialog.reject()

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
    assert english(screen, user) == []


def test_every_dialog_is_korean(user, screen):
    user.document.go_to(3)
    user.wait()
    open_every_dialog(user, screen.read)
    assert english(screen, user) == []


def test_a_table_and_its_notes_are_korean(user, screen, tmp_path):
    (tmp_path / "표.csv").write_text("1;2,5;가\n2;?;나\n3;1,5;나\n4;0,5;가\n5;3,5;다\n", "utf-8")
    user.window.open_path(tmp_path / "표.csv")
    screen.read(preview := user.shown(Preview))
    preview.reject()
    assert english(screen, user) == []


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
    assert english(screen, user) == []


def test_nothing_english_outlives_a_change_of_language(user, monkeypatch):
    user.document.restart("열기", builtin("iris", steps=5))
    user.wait()
    user.document.go_to(3)
    visit_every_page(user, lambda _page: None)
    user.window.commands["language-ko"].trigger()
    user.wait()
    screen = ScreenReader(monkeypatch)
    visit_every_page(user, lambda _page: screen.read(user.window))
    assert english(screen, user) == []
