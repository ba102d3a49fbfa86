"""A seeded random user. For the long version, set ABUSE_ACTIONS=20000 and ABUSE_SEED=1."""

import os
import random
import re
import shutil
import sys

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QListView,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QSlider,
    QTextEdit,
)

from neuronscope.engine.analysis import comparison
from neuronscope.engine.data.builtins import BUILTINS, Recipe
from neuronscope.engine.models.catalogue import MODELS
from neuronscope.engine.models.network.sheet import Sheet
from neuronscope.engine.runs import messages, saving
from neuronscope.engine.runs.recording import timeline_of
from neuronscope.engine.teaching.homework.handout import students_copy
from neuronscope.engine.teaching.lessons.reading import read_lesson
from neuronscope.gui.plots.plot import Plot
from neuronscope.gui.state.pins import Pins
from neuronscope.gui.widgets.controls import Picker
from neuronscope.gui.widgets.readout import Readout
from neuronscope.gui.window.dialogs.grading.request import Request
from neuronscope.gui.window.dialogs.preview import Preview
from neuronscope.gui.window.lessons.course import Course
from neuronscope.gui.window.lessons.vocabulary import VOCABULARY
from neuronscope.gui.window.stage.picker import ViewPicker
from neuronscope.gui.window.view_table import TABS
from scripts import programs
from tests.conftest import FILES
from tests.helpers import experiment_of, overlapping, regression_of
from tests.product.ledger import Ledger

ACTIONS = int(os.environ.get("ABUSE_ACTIONS", 300))
SEED = int(os.environ.get("ABUSE_SEED", 0))
TYPED = [
    "0",
    "1",
    "2",
    "3",
    "7",
    "0.2",
    "0.5",
    "-1",
    "1e-9",
    "1e9",
    "all",
    "abc",
    "",
    "nan",
    "1,2,3",
    "4,2",
    "<b>",
]
NOT_A_NUMBER = re.compile(r"(?<!np\.)\b(nan|inf)\b")  # generated code writes a gap as np.nan
LONGEST = 30_000  # steps; a typed 1e9 must not make the comparison with a fresh run endless
AWKWARD_DATA = [
    lambda: experiment_of([(1, 1)], [1]),
    lambda: experiment_of([(1, 1), (1, 1)], [0, 1]),
    lambda: experiment_of([(1e9, 2e9), (3e9, 1e9), (2e9, 5e9)], [0, 1, 1]),
    lambda: experiment_of([(1e-6, 0), (3e-6, 1e-6)], [0, 1]),
    lambda: experiment_of([(1, np.nan, 3), (2, 2, 3), (0, 1, 3), (5, 1, 3)], [0, 1, 2, 2]),
    lambda: experiment_of([[1], [2], [3]], [0, 1, 2]),
    lambda: overlapping(2500, 3, epochs=2),
    lambda: regression_of([2], [3]),
    lambda: regression_of([(1, 0), (2, 5), (3, 1)], [5, 5, 5]),
    lambda: regression_of([1, 2, 3], [1e9, 3e9, 2e9], rate=1),
    lambda: regression_of([1, 2, 3], [(1, 0), (2, 5), (3, 1)], model="network"),
    lambda: regression_of(overlapping(2500, 3).data.X, np.arange(2500) % 7, epochs=2, rate=0.01),
    lambda: experiment_of(np.arange(60 * 64).reshape(60, 64) % 251, np.arange(60) % 12, model="softmax"),
    lambda: overlapping(40, 3, model="network", hidden=(64, 2), epochs=2),
]
STUDENTS = [("김하늘", "2024001"), ("김하늘", "2024002"), ("<b>Bo</b>", "=1"), ("", "")]
PROGRAMS = [programs.WRONG_BIAS, programs.TWO_MODELS, programs.CRASHING, programs.UNREADABLE]


class RandomUser:
    def __init__(self, user, folder, ledger, seed):
        self.ledger, self.folder = ledger, folder
        self.user, self.window, self.document, self.qtbot = user, user.window, user.document, user.qtbot
        self.random, self.file, self.log = random.Random(seed), folder / "kept.nscope", []
        self.week, self.copy = folder / "week.toml", folder / "copy.toml"
        for name in ("tables", "logs", "released", "homework"):
            shutil.copytree(FILES / name, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("home"))
        shutil.copy(folder / "version-1.toml", self.week)
        self.copy.write_text(students_copy(read_lesson(self.week, VOCABULARY)), "utf-8")
        self._uses_dialog = False
        self._dismisser = QTimer(self.window, interval=5)
        self._dismisser.timeout.connect(self._dismiss)
        self._dismisser.start()

    def _dismiss(self):
        if popup := QApplication.activePopupWidget():
            entries = [action for action in popup.actions() if action.isEnabled()]
            if isinstance(popup, ViewPicker):
                self.random.choice(list(popup.tiles.values())).click()
            popup.close()
            if entries:  # later, or this timer could not dismiss a dialog that the entry opens
                entry = self.random.choice(entries)
                QTimer.singleShot(0, entry, entry.trigger)
        # Searching the whole window so often would leave a compiling thread no time on a busy machine.
        for dialog in [each for each in QApplication.topLevelWidgets() if isinstance(each, QDialog)]:
            discard = isinstance(dialog, QMessageBox) and dialog.button(QMessageBox.StandardButton.Discard)
            if dialog.isVisible() and discard:
                if not dialog.button(QMessageBox.StandardButton.NoToAll):  # the last such question
                    self.ledger.let_go()
                discard.click()
            elif dialog.isVisible() and isinstance(dialog, QFileDialog):
                self._name_a_file(dialog)
            elif dialog.isVisible() and isinstance(dialog, QMessageBox):
                yes = dialog.button(QMessageBox.StandardButton.Yes)
                yes.click() if yes and self.random.random() < 0.7 else dialog.reject()
            elif dialog.isVisible() and not self._uses_dialog:
                dialog.reject()

    def _name_a_file(self, dialog):
        """Always in its own folder: a new name, or any file at all."""
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            path = self.folder / f"{len(self.log)}-{self.random.randrange(10**9)}"
        else:
            path = self._any_file()
        if dialog.fileMode() != QFileDialog.FileMode.Directory and self.random.random() < 0.7:
            self.log.append(path.name)
            dialog.findChild(QListView, "listView").clearSelection()
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()
        else:
            dialog.reject()

    def _any_file(self):
        """Each ending is as likely as another, those that it has exported too."""
        files = sorted(path for path in self.folder.glob("[!.]*.*") if path.is_file())
        ending = self.random.choice(sorted({path.suffix for path in files}))
        return self.random.choice([path for path in files if path.suffix == ending])

    def any(self, kind, within=None):
        found = (within or self.window.workspace).findChildren(kind)
        found = [each for each in found if each.isVisible() and each.isEnabled()]
        chosen = self.random.choice(found) if found else None
        self.log.append(chosen and (chosen.accessibleName() or repr(chosen)))
        return chosen

    def command(self):
        names = [name for name in self.window.commands if name != "quit"]
        rare = ("theme", "language", "present", "export", "open", "save", "sidebar")
        (name,) = self.random.choices(names, [0.15 if name.startswith(rare) else 1 for name in names])
        self.log.append(name)
        self.window.commands[name].trigger()

    def step(self):
        self.window.commands[
            self.random.choice(["step", "step", "epoch", "play", "step-back", "undo"])
        ].trigger()

    def tab(self):
        experiment = self.document.run.experiment
        self.log.append(self.random.choice([key for key, tab in TABS.items() if tab.suits(experiment)]))
        stage = self.window.workspace.stage
        stage.put(self.random.randrange(len(stage.keys)), self.log[-1])

    def model(self):
        self.log.append(name := self.random.choice(list(MODELS)))
        self.document.edit("model", lambda experiment: experiment.with_model(name))

    def click(self, within=None):
        if button := self.any(QAbstractButton, within):
            self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton, pos=QPoint(8, button.height() // 2))

    def pick(self, within=None):
        if (picker := self.any(Picker, within)) and picker.count():
            picker.setCurrentIndex(self.random.randrange(picker.count()))
            picker.activated.emit(picker.currentIndex())

    def type(self, within=None):
        if (entry := self.any(QLineEdit, within)) and not entry.isReadOnly():
            self.log.append(self.random.choice(TYPED))
            entry.selectAll()
            self.qtbot.keyClicks(entry, self.log[-1])
            self.qtbot.keyClick(entry, Qt.Key.Key_Return)

    def write(self, within=None):
        if (box := self.any(QPlainTextEdit, within)) and not box.isReadOnly():
            box.setPlainText(self.random.choice([*TYPED, *PROGRAMS, "{start.b} {", "1. `w₁` **가**"]))

    def slide(self):
        if slider := self.any(QSlider):
            slider.setValue(self.random.randint(slider.minimum(), slider.maximum()))

    def point(self):
        if plot := self.any(Plot):
            start, end = (
                QPoint(self.random.randrange(plot.width()), self.random.randrange(plot.height()))
                for _ in "ab"
            )
            button = self.random.choice([Qt.MouseButton.LeftButton] * 3 + [Qt.MouseButton.RightButton])
            end = self.random.choice([start, end])
            self.qtbot.mousePress(plot.viewport(), button, pos=start)
            self.qtbot.mouseMove(plot.viewport(), end)
            self.qtbot.mouseRelease(plot.viewport(), button, pos=end)

    def draw(self):
        plane = self.window.workspace.stage.show_tab("plane").plane
        place = QPoint(self.random.randrange(plane.width()), self.random.randrange(plane.height()))
        self.window.workspace.plane_view.choose_class(0)
        self.qtbot.mouseClick(plane.viewport(), Qt.MouseButton.LeftButton, pos=place)

    def pin(self):
        pins, has_points = self.document.shared(Pins), len(self.document.experiment.data) > 0
        self.log.append(deed := self.random.choice(["pin", "pin", "pin", "swap", "remove", "race"]))
        if deed == "pin" and has_points:
            pins.pin_live()
        elif deed == "race" and has_points and len(self.document.experiment.data.targets) < 2:
            pins.compare(comparison.race(self.document.experiment))
        elif deed in ("swap", "remove") and pins.pins:
            getattr(pins, deed)(self.random.choice(pins.pins))

    def wheel(self):
        if plot := self.any(Plot):
            place, turn = QPointF(plot.rect().center()), QPoint(0, self.random.randint(-900, 900))
            rest = (
                Qt.MouseButton.NoButton,
                Qt.KeyboardModifier.NoModifier,
                Qt.ScrollPhase.NoScrollPhase,
                False,
            )
            QApplication.sendEvent(plot.viewport(), QWheelEvent(place, place, QPoint(), turn, *rest))

    def load(self):
        self.log.append(self.random.randrange(len(AWKWARD_DATA)))
        self.document.restart("load", AWKWARD_DATA[self.log[-1]]())

    def data(self):
        self.log.append(name := self.random.choice(list(BUILTINS)))
        self.document.restart("load", self.document.experiment.with_builtin(Recipe(name)))

    def drop(self):
        self.log.append((path := self._any_file()).name)
        self._use_dialog(lambda: self.window.take(path), Preview, lambda dialog: None)

    def grade(self):
        def ask():
            self.window.take(self.week)
            self.user.wait()
            self.window.commands["grade"].trigger()

        self._use_dialog(ask, Request, lambda dialog: dialog.take(self.folder))

    def _use_dialog(self, bring_up, kind, fill_in):
        """Presses its buttons, and those of any dialog that follows it."""
        self._uses_dialog = True
        bring_up()
        for turn in range(5):
            self.user.wait()
            dialogs = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
            if not (dialogs := [each for each in dialogs if not isinstance(each, QMessageBox | QFileDialog)]):
                break
            if not turn and isinstance(dialogs[-1], kind):
                fill_in(dialogs[-1])
            if isinstance(dialogs[-1], kind) and self.random.random() < 0.5:
                next(each for each in dialogs[-1].findChildren(QPushButton) if each.isDefault()).click()
            else:
                self.random.choice([self.click, self.pick, self.type])(dialogs[-1])
        self._uses_dialog = False

    def homework(self):
        """Takes it up as a student or as its author, and works at it for a while."""
        course = self.window.findChild(Course)
        if not (course and course.activity) or self.random.random() < 0.2:
            self.log.append(path := self.random.choice([self.copy, self.copy, self.week, None]))
            self.window.take(path) if path else self.window.commands["add-page"].trigger()
        for _turn in range(8):
            self.user.wait()
            panel = self.window.workspace.sidebar.lessons
            if not (panel and panel.isVisible()):
                break
            if isinstance(getattr(panel.body, "id", None), QLineEdit):
                for box, text in zip(
                    (panel.body.name, panel.body.id), self.random.choice(STUDENTS), strict=True
                ):
                    box.setText(text)
                panel.body.start.click()
            else:
                self.random.choice([self.click, self.click, self.click, self.type, self.write, self.pick])(
                    panel
                )

    def save_or_open(self):
        if self.file.exists() and self.random.random() < 0.5:
            self.window.take(self.file)
        elif self.document.is_ready:
            saving.save(saving.Saved(self.document.experiment, self.document.goal), self.file)
            self.ledger.note_file(self.file)

    def debug(self):
        """Drops a program and runs it, or saves another in its place; then looks around a little."""
        path, program = self.file.with_name("mine.py"), self.window.program
        self.log.append(self.random.randrange(len(PROGRAMS)))
        self.user.wait()  # or a file that is still being opened takes its place
        path.write_text(PROGRAMS[self.log[-1]])
        self.window.take(path)
        self.user.wait()
        if not program.is_watching and self.random.random() < 0.8:
            self.user.click(self.window.workspace.sidebar.program.start)
        for deed in self.random.choices([self.step, self.tab, self.slide, self.pick, self.click], k=6):
            self.check()
            deed()

    def resize(self):
        self.window.resize(self.random.randint(900, 1900), self.random.randint(560, 1100))

    def act(self):
        weights = {
            "command": 14, "step": 18, "tab": 8, "model": 5, "click": 20, "pick": 6, "type": 6, "slide": 6,
            "point": 12, "wheel": 2, "load": 1.5, "save_or_open": 1, "resize": 0.5, "draw": 5, "pin": 5,
            "debug": 1, "data": 1.5, "drop": 2, "homework": 3, "grade": 0.3, "write": 1,
        }  # fmt: skip
        (name,) = self.random.choices(list(weights), list(weights.values()))
        self.log.append(name)
        getattr(self, name)()
        self.qtbot.wait(1)
        self.ledger.check_the_questions()
        if self.document.goal > LONGEST:
            self.window.player.pause()
            self.document.go_to(LONGEST // 10)

    def check(self):
        """The screen's numbers are those of a fresh run."""
        self.window.player.pause()
        self.document.resume()  # after Stop, the screen shows an older run, and says so
        self.user.wait()
        self.ledger.check_the_copies()
        self.ledger.check_the_homework()
        self.user.wait()
        shown, workspace = self.document.moment, self.window.workspace
        if self.window.program.is_apart:  # so nothing may show that is not the program's
            assert not (workspace.stage.isVisible() or workspace.status.isVisible())
            return
        if recorded := shown.experiment.recorded:
            kept = dict(zip(recorded.steps.tolist(), recorded.parameters.tolist(), strict=True))
            assert shown.model.parameters.tolist() == kept[shown.step]
        fresh = timeline_of(self.document.experiment, running_loss=self.document.running_loss).at(shown.step)
        assert (shown.step, shown.model.state.tolist()) == (fresh.step, fresh.model.state.tolist())
        assert np.isfinite(shown.model.state).all()
        heading = workspace.strip if workspace.strip.isVisible() else workspace.transport
        assert heading.position.text == messages.position(fresh.model.learner, fresh.step)
        if fresh.train:
            assert fresh.train.headline() in workspace.status.score.text
        if fresh.train and self.user.plane.isVisible() and not shown.experiment.data.targets:
            scores = [getattr(fresh, part) for part in self.document.scored_parts]
            assert len(self.user.plane.wrong) == sum(s.rows - s.correct for s in scores if s)
        panel = workspace.stage.views.get("step")
        if panel and panel.sheet and panel.sheet.isVisible():
            fresh_sheet = Sheet(fresh.model.learner, fresh.shown, in_full=panel.in_full.isChecked())
            assert panel.sheet.sheet.folds == fresh_sheet.folds
        elif panel and panel.isVisible() and fresh.shown:
            words = panel.text.toPlainText().split()
            panel.text._lines = []  # every row is written anew, in the same room, which decides what is cut
            panel._show_rows(fresh.shown)
            assert words == panel.text.toPlainText().split()
        for kind, read in (
            (QLabel, QLabel.text),
            (Readout, lambda each: each.text),
            (QTextEdit, QTextEdit.toPlainText),
            (QPlainTextEdit, QPlainTextEdit.toPlainText),
        ):
            for text in (read(each) for each in workspace.findChildren(kind) if self._is_ours(each)):
                assert not NOT_A_NUMBER.search(text.replace("“nan”", "")), text

    def _is_ours(self, widget):
        """In sight, and not the user's own words, as homework and a pasted log are."""
        is_typed_in = isinstance(widget, QPlainTextEdit | QTextEdit) and not widget.isReadOnly()
        course, panel = self.window.findChild(Course), self.window.workspace.sidebar.lessons
        is_homework = course and course.activity and panel and panel.body.isAncestorOf(widget)
        return widget.isVisible() and not (is_typed_in or is_homework)


def test_random_use_raises_nothing_loses_nothing_and_shows_true_numbers(user, tmp_path, monkeypatch):
    failures = []
    monkeypatch.setattr(sys, "excepthook", lambda _kind, error, _traceback: failures.append(error))
    driver = RandomUser(user, tmp_path, Ledger(user, monkeypatch), SEED)
    for count in range(1, ACTIONS + 1):
        try:
            driver.act()
            if count % 20 == 0:
                driver.check()
            if failures:
                raise failures[0]
        except Exception as error:
            data, settings = user.document.experiment.data, user.document.experiment.settings
            error.add_note(f"action {count}: {driver.log[-40:]}\n{data.name} {data.X.shape} {settings}")
            raise
    assert driver.ledger.checked
