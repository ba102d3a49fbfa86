"""Times frames of the real window beside the bare one. Both are 1280×720, and they take turns."""

import math
import os
import statistics
import tempfile
import time
from collections.abc import Callable

from PySide6.QtWidgets import QApplication, QWidget

from neuronscope.engine.runs.experiment import Experiment
from neuronscope.gui.window.app import make_room_for_threads, warm_up
from neuronscope.gui.window.main_window import Window

ROUNDS, FRAMES = 6, 25
LONGEST_STALL, RESTING_SECONDS = 0.1, 0.35
# On a busy machine, BENCHMARK_CLOCK=cpu counts only the window's own thread. It misses waits for a job.
CLOCK = time.thread_time if os.environ.get("BENCHMARK_CLOCK") == "cpu" else time.perf_counter
HOME = tempfile.TemporaryDirectory()
os.environ["NEURONSCOPE_HOME"] = HOME.name
make_room_for_threads()
app = QApplication.instance() or QApplication([])
app.setStyle("Fusion")

Contender = tuple[QWidget, Callable[[], object]]


def window_on(experiment: Experiment) -> Window:
    experiment.compile()
    window = Window(experiment)
    window.resize(1280, 720)
    return window


def paint(window: QWidget) -> None:
    """Scenes ask for their repaint one turn of the event loop late."""
    for _turn in range(3):
        app.processEvents()
    while isinstance(window, Window) and not window.document.is_ready:
        app.processEvents()


def frame_times(*contenders: Contender, rounds: int = ROUNDS, frames: int = FRAMES) -> list[float]:
    """The median time of an action and all the painting that follows it."""
    times: list[list[float]] = [[] for _contender in contenders]
    for _round in range(rounds):
        for (window, act), taken in zip(contenders, times, strict=True):

            def frame(window: QWidget = window, act: Callable[[], object] = act) -> None:
                act()
                paint(window)

            window.resize(1280, 720)
            window.show()
            while not window.windowHandle().isExposed():
                app.processEvents()
            taken += [_turn(frame) for _frame in range(frames)][3:]
            window.hide()
    return [statistics.median(taken) for taken in times]


def longest_stall(
    window: Window, *acts: Callable[[], object], rest: float = RESTING_SECONDS, patience: float = math.inf
) -> float:
    """The longest turn of the event loop, from the actions until the window has been at rest for a while.

    Once the run itself is ready, other jobs are watched for `patience` seconds at most.
    """
    document = window.document
    longest = max(_turn(work) for act in acts for work in (act, app.processEvents))
    ready_since = resting_since = time.perf_counter()
    while (now := time.perf_counter()) - resting_since < rest and now - ready_since < patience:
        longest = max(longest, _turn(app.processEvents))
        if not (document.is_ready and document.settled):
            ready_since = resting_since = time.perf_counter()
        elif document.jobs.running:
            resting_since = time.perf_counter()
        time.sleep(0.001)
    return longest


def _turn(work: Callable[[], object]) -> float:
    started = CLOCK()
    work()
    return CLOCK() - started


def launched(experiment: Experiment) -> Window:
    """A window on screen, once it has loaded what a launch loads in the background."""
    window = window_on(experiment)
    window.show()
    longest_stall(window, lambda: warm_up(window))
    return window
