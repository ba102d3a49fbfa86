"""Writes and does homework in a real window."""

import shutil

from PySide6.QtWidgets import QAbstractButton, QLabel, QLineEdit, QMessageBox, QPlainTextEdit

from neuronscope.gui.state.keeper import Keeper
from neuronscope.gui.widgets.wrapping import WORD_JOINER
from neuronscope.gui.window.lessons.course import Course
from neuronscope.gui.window.lessons.prose import spoken
from tests.conftest import ROOT


class Desk:
    def __init__(self, user, folder):
        self.user, self.window, self.document, self.folder = user, user.window, user.document, folder
        self.week = folder / "week.toml"  # a choice, a number, steps by hand, a task and a program
        shutil.copy(ROOT / "tests/files/homework/version-1.toml", self.week)

    @property
    def activity(self):
        return Course.of(self.window.context).activity

    @property
    def screen(self):
        return self.user.workspace.sidebar.lessons.body

    @property
    def text(self):
        labels = [label for label in self.screen.findChildren(QLabel) if label.isVisible()]
        return " ".join(spoken(label.text()) for label in labels)

    def settle(self):
        """Until all is looked at, checked and kept."""
        for _round in range(3):
            self.user.qtbot.wait(12)
            self.user.qtbot.waitUntil(
                lambda: (
                    self.document.is_ready
                    and not (self.document.jobs.running or self.document.shared(Keeper).is_busy)
                ),
                timeout=90_000,
            )

    def take(self, path):
        self.window.take(path)
        self.settle()

    def command(self, name):
        self.window.commands[name].trigger()
        self.settle()

    def click(self, button):
        button = self.user.find(QAbstractButton, button) if isinstance(button, str) else button
        assert button.isVisible()
        button.click()
        self.settle()

    def fill(self, **texts):
        """By the fields' names, with _ for a space."""
        for name, text in texts.items():
            box = next(
                each
                for kind in (QLineEdit, QPlainTextEdit)
                for each in self.screen.findChildren(kind)
                if each.accessibleName() == name.replace("_", " ") and each.isVisible()
            )
            box.setText(text) if isinstance(box, QLineEdit) else box.setPlainText(text)
        self.settle()

    def add_page(self, kind, **texts):
        self.command("add-page")
        self.screen.kind.picked.emit(kind)
        self.settle()
        self.fill(Text="Read this.", **texts)

    def dismiss(self):
        """The message that is open."""
        box = self.user.shown(QMessageBox)
        said = box.text().replace(WORD_JOINER, "")
        box.accept()
        return said
