"""Moves the cursor on by itself."""

import math
import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from neuronscope.engine.i18n import _
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.gui.state.document import Document

SPEEDS = (0.5, 1, 2, 5, 10, 20, 50, 100, 300, 1_000, 10_000, 100_000, 1_000_000, math.inf)  # steps a second
FRAME_MILLISECONDS = 16
READING_SPEED, MOST_STEPS_TO_READ, SECONDS_TO_WATCH = 5, 2_000, 120


class Player(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.chosen_speed: float | None = None
        self._due = 0.0
        self._last_tick = 0.0
        self._loads = document.loads
        self._timer = QTimer(self, interval=FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def speed(self) -> float:
        """Until one is chosen, a short run plays slowly enough to read, and a long one is seen to learn."""
        steps = self._document.run.end
        least = READING_SPEED if steps <= MOST_STEPS_TO_READ else steps / SECONDS_TO_WATCH
        return next(speed for speed in SPEEDS if speed >= (self.chosen_speed or least))

    @property
    def level(self) -> int:
        return SPEEDS.index(self.speed)

    @property
    def speed_text(self) -> str:
        if self.speed == math.inf:
            return _("full speed")
        return _("1 step in 2 s") if self.speed < 1 else _("{count:,} per second").format(count=self.speed)

    def set_level(self, level: int) -> None:
        self.choose_speed(SPEEDS[max(0, min(level, len(SPEEDS) - 1))])

    def choose_speed(self, speed: float | None) -> None:
        self.chosen_speed = speed
        if self.playing:
            self._document.halt()
        self.changed.emit()

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def play(self) -> None:
        """From the end, it plays again from the start."""
        self._document.resume()
        if self._document.moment.status and not self._document.waiting_for:
            self._document.go_to(0)
        self._due, self._last_tick, self._loads = 1.0, time.perf_counter(), self._document.loads
        self._timer.start()
        self.changed.emit()

    def train_on(self) -> None:
        self._document.edit(_("train on"), Experiment.longer)
        self.play()

    def pause(self) -> None:
        if self.playing:
            self._timer.stop()
            self._document.halt()
            self.changed.emit()

    def _tick(self) -> None:
        document, now = self._document, time.perf_counter()
        elapsed, self._last_tick = min(now - self._last_tick, 0.25), now
        if document.loads != self._loads:  # new data waits at step 0
            self.pause()
        elif not document.is_ready:
            return
        elif document.moment.status:
            self.pause()
        elif self.speed == math.inf:
            document.go_to(document.run.end)
        else:
            steps, self._due = divmod(self._due + elapsed * self.speed, 1)
            if steps:
                document.move_by(int(steps))
