"""Times frames of the real window beside the bare one. Both are 1280×720, and they take turns."""

import os
import statistics
import tempfile
from collections.abc import Callable

from PySide6.QtWidgets import QApplication, QWidget

from benchmarks.common import seconds
from engine.experiment import Experiment
from gui.window import Window

ROUNDS, FRAMES = 6, 25
HOME = tempfile.TemporaryDirectory()
os.environ["NEURONSCOPE_HOME"] = HOME.name
app = QApplication.instance() or QApplication([])
app.setStyle("Fusion")

Contender = tuple[QWidget, Callable[[], object]]


def window_on(experiment: Experiment) -> Window:
    experiment.kind.learner_class().compile()
    window = Window(experiment)
    window.resize(1280, 720)
    return window


def paint(window: QWidget) -> None:
    """Scenes ask for their repaint one turn of the event loop late."""
    for _turn in range(3):
        app.processEvents()
    while isinstance(window, Window) and not window.document.is_ready:
        app.processEvents()


def frame_times(*contenders: Contender) -> list[float]:
    """The median time of an action and all the painting that follows it."""
    times: list[list[float]] = [[] for _contender in contenders]
    for _round in range(ROUNDS):
        for (window, act), taken in zip(contenders, times, strict=True):

            def frame(window: QWidget = window, act: Callable[[], object] = act) -> None:
                act()
                paint(window)

            window.resize(1280, 720)
            window.show()
            while not window.windowHandle().isExposed():
                app.processEvents()
            taken += [seconds(frame) for _frame in range(FRAMES)][3:]
            window.hide()
    return [statistics.median(taken) for taken in times]
