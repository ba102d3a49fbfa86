"""The swing of each run on screen, found in the background as its curve grows."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QObject, Signal

from neuronscope.engine.arrays import Floats
from neuronscope.engine.runs.swing import Swing
from neuronscope.engine.runs.timeline import Timeline
from neuronscope.gui.state.jobs import Jobs
from neuronscope.gui.state.worker import STILL_MILLISECONDS, Worker


class Swings(QObject):
    found = Signal()

    def __init__(self, jobs: Jobs, owner: QObject) -> None:
        super().__init__(owner)
        self.known: dict[Timeline, Swing] = {}
        self.worker: Worker[None] = Worker(jobs, self)
        self._sought: Timeline | None = None

    def follow(self, points: Mapping[Timeline, Floats]) -> None:
        """Given the steps of each run's curve."""
        self.known = {run: swing for run, swing in self.known.items() if run in points}
        if self._sought not in points:
            self.worker.cancel()
            self._sought = None
        for run, steps in points.items():
            if not self.worker.is_busy and self._lags(run, steps):
                self._sought = run
                find = partial(run.swing, steps, self.known.get(run))
                self.worker.start(find, partial(self._keep, run), delay=STILL_MILLISECONDS)

    def _lags(self, run: Timeline, steps: Floats) -> bool:
        if run not in self.known:
            return bool(steps[-1] >= len(steps))  # the curve skips steps
        return len(self.known[run].low) < len(steps) - 1

    def _keep(self, run: Timeline, swing: Swing) -> None:
        self.known[run] = swing
        self.found.emit()
