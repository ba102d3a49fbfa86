"""A seeded random user. For the long version, set ABUSE_ACTIONS=20000 and ABUSE_SEED=1."""

import os
import random
import re
import sys

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QLabel,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QSlider,
    QTextEdit,
)

from neuronscope.engine.analysis import comparison
from neuronscope.engine.models.catalogue import MODELS
from neuronscope.engine.models.network.sheet import Sheet
from neuronscope.engine.runs import messages, saving
from neuronscope.engine.runs.recording import timeline_of
from neuronscope.gui.plots.plot import Plot
from neuronscope.gui.state.pins import Pins
from neuronscope.gui.widgets.arithmetic import Arithmetic
from neuronscope.gui.widgets.controls import Picker
from neuronscope.gui.widgets.readout import Readout
from neuronscope.gui.window.stage.picker import ViewPicker
from neuronscope.gui.window.view_table import TABS
from scripts import programs
from tests.helpers import experiment_of, overlapping, regression_of
from tests.product.ledger import Ledger

ACTIONS = int(os.environ.get("ABUSE_ACTIONS", 400))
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
NOT_A_NUMBER = re.compile(r"\b(nan|inf)\b")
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
]
PROGRAMS = [programs.WRONG_BIAS, programs.TWO_MODELS, programs.CRASHING, programs.UNREADABLE]


class RandomUser:
    def __init__(self, user, folder, ledger):
        self.ledger = ledger
        self.user, self.window, self.document, self.qtbot = user, user.window, user.document, user.qtbot
        self.random, self.file, self.log = random.Random(SEED), folder / "kept.nscope", []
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
        for dialog in self.window.findChildren(QDialog):
            discard = isinstance(dialog, QMessageBox) and dialog.button(QMessageBox.StandardButton.Discard)
            if dialog.isVisible() and discard:
                if not dialog.button(QMessageBox.StandardButton.NoToAll):  # the last such question
                    self.ledger.let_go()
                discard.click()
            elif dialog.isVisible():
                dialog.reject()

    def any(self, kind):
        found = [
            each for each in self.window.workspace.findChildren(kind) if each.isVisible() and each.isEnabled()
        ]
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

    def click(self):
        if button := self.any(QAbstractButton):
            self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton, pos=QPoint(8, button.height() // 2))

    def pick(self):
        if (picker := self.any(Picker)) and picker.count():
            picker.setCurrentIndex(self.random.randrange(picker.count()))
            picker.activated.emit(picker.currentIndex())

    def type(self):
        if (entry := self.any(QLineEdit)) and not entry.isReadOnly():
            self.log.append(self.random.choice(TYPED))
            entry.selectAll()
            self.qtbot.keyClicks(entry, self.log[-1])
            self.qtbot.keyClick(entry, Qt.Key.Key_Return)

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
        elif deed == "race" and has_points:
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
            "debug": 1,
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
        self.user.wait()
        self.ledger.check_the_copies()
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
            assert len(self.user.plane.wrong) == sum(
                s.rows - s.correct for s in (fresh.train, fresh.test) if s
            )
        panel = workspace.stage.views.get("step")
        if panel and panel.sheet and panel.sheet.isVisible():
            fresh_sheet = Sheet(fresh.model.learner, fresh.shown, in_full=panel.in_full.isChecked())
            assert panel.sheet.sheet.folds == fresh_sheet.folds
        elif panel and panel.isVisible() and fresh.shown:
            expected = Arithmetic("")
            expected.resize(panel.text.size())
            expected.viewport().resize(panel.text.viewport().size())
            expected.show_sections(fresh.shown.explain(in_full=panel.in_full.isChecked()).sections)
            assert panel.text.toPlainText() == expected.toPlainText()
        for kind, read in (
            (QLabel, QLabel.text),
            (Readout, lambda each: each.text),
            (QTextEdit, QTextEdit.toPlainText),
            (QPlainTextEdit, QPlainTextEdit.toPlainText),
        ):
            for text in (read(each) for each in workspace.findChildren(kind) if each.isVisible()):
                assert not NOT_A_NUMBER.search(text.replace("“nan”", "")), text


def test_random_use_raises_nothing_loses_nothing_and_shows_true_numbers(user, tmp_path, monkeypatch):
    failures = []
    monkeypatch.setattr(sys, "excepthook", lambda _kind, error, _traceback: failures.append(error))
    driver = RandomUser(user, tmp_path, Ledger(user, monkeypatch))
    for count in range(1, ACTIONS + 1):
        try:
            driver.act()
            if count % 20 == 0:
                driver.check()
            if failures:
                raise failures[0]
        except Exception as error:
            data, settings = user.document.experiment.data, user.document.experiment.settings
            error.add_note(f"action {count}: {driver.log[-14:]}\n{data.name} {data.X.shape} {settings}")
            raise
    assert driver.ledger.checked
