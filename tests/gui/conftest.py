import gc

import pytest
from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QInputDialog, QLineEdit, QListView, QMessageBox

from neuronscope.engine.runs.experiment import opening_example
from neuronscope.gui.window.main_window import Window

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class User:
    """Drives a window with real mouse and key events."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.document = qtbot, window, window.document

    @property
    def workspace(self):
        return self.window.workspace

    @property
    def unsaved(self):
        return [each.state.experiment for each in self.window.work.unsaved]

    @property
    def current(self):
        """The view that was chosen last, if it is still there, or else the one at the side."""
        keys, tab = self.workspace.stage.keys, self.window.memory.get("tab")
        return tab if tab in keys else keys[1]

    def tab(self, key):
        view = self.workspace.stage.show_tab(key)
        self.wait()
        return view

    def shown(self, kind):
        """The dialog of this kind, once it is open."""
        self.qtbot.waitUntil(
            lambda: any(each.isVisible() for each in self.window.findChildren(kind)), timeout=30_000
        )
        self.wait()
        return next(each for each in self.window.findChildren(kind) if each.isVisible())

    def answer(self, *replies):
        """Reply to the next dialogs as they open: a path for a file dialog, a button for a question."""
        timer, waiting = QTimer(self.window, interval=10), list(replies)

        def reply():
            dialog = QApplication.activeModalWidget()
            if isinstance(dialog, QFileDialog):
                dialog.findChild(QListView, "listView").clearSelection()  # or it would win over the name
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(waiting.pop(0)))
                dialog.accept()
            elif isinstance(dialog, QInputDialog):
                dialog.setTextValue(waiting.pop(0))
                dialog.accept()
            elif isinstance(dialog, QMessageBox):
                dialog.button(waiting.pop(0)).click()
            if not waiting:
                timer.stop()

        timer.timeout.connect(reply)
        timer.start()
        return waiting

    @property
    def plane(self):
        return self.workspace.plane_view.plane

    def wait(self):
        """Until nothing is loading, replaying or about to become exact; then paint."""
        document = self.document
        self.qtbot.waitUntil(
            lambda: document.is_ready and document.settled and not document.jobs.running, timeout=90_000
        )
        self.window.grab()

    def open(self, experiment):
        self.document.restart("open", experiment)
        self.wait()

    def press(self, key, modifiers=NO_KEYS):
        if QApplication.activeWindow() is None:  # no window manager hands the keys back after a dialog
            with self.qtbot.waitActive(self.window):
                self.window.activateWindow()
        self.qtbot.keyClick(QApplication.focusWidget() or self.window, key, modifiers)
        self.wait()

    def click(self, widget):
        assert widget.isVisible()
        self.qtbot.mouseClick(widget, LEFT)
        self.wait()

    def type(self, entry, text):
        entry.setFocus()
        entry.selectAll()
        self.qtbot.keyClicks(entry, text)
        self.qtbot.keyClick(entry, Qt.Key.Key_Return)
        self.wait()

    def find(self, kind, name):
        """A visible control, by the name that a screen reader would give it."""
        return next(w for w in self.window.findChildren(kind) if w.accessibleName() == name and w.isVisible())

    def pixel(self, place, plot):
        return plot.mapFromScene(plot.box.mapToScene(QPointF(plot.frame.point(*place))))

    def click_at(self, place, button=LEFT, plot=None):
        plot = plot or self.plane
        self.qtbot.mouseClick(plot.viewport(), button, pos=self.pixel(place, plot))
        self.wait()

    def drag(self, *places, plot=None):
        plot = plot or self.plane
        first, *rest = [self.pixel(place, plot) for place in places]
        self.qtbot.mousePress(plot.viewport(), LEFT, pos=first)
        for pixel in rest:
            self.qtbot.mouseMove(plot.viewport(), pixel)
        self.qtbot.mouseRelease(plot.viewport(), LEFT, pos=rest[-1])
        self.wait()


@pytest.fixture
def user(qtbot):
    window = Window(opening_example())
    window.resize(1280, 720)
    with qtbot.waitActive(window):
        window.show()
    driver = User(qtbot, window)
    yield driver
    window.player.pause()
    driver.document.halt()
    driver.wait()
    window.hide()
    window.deleteLater()
    qtbot.wait(1)
    gc.collect(1)
