"""The loss curve of a run: every step at first, then wider apart."""

from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats, Matrix, Vector
from neuronscope.engine.models.abilities import SlowToMeasure
from neuronscope.engine.models.learner import Learner
from neuronscope.engine.models.training import tally

# The gap after a point is the steps so far divided by the first; later, the epochs by the second.
STEP_GROWTH, EPOCH_GROWTH = 8, 28
EVERY_EPOCH_UNTIL = 100
# A small set keeps every step for longer: its loss jumps about, and gaps would hide that.
MOST_IN_A_ROW, ROWS_IN_A_ROW = 600, 8000
NO_VALUES = np.empty(0)


class Curves(NamedTuple):
    """A part without rows has no values. Epochs' ends, updates and running loss have one for each epoch."""

    steps: Floats
    train_loss: Floats
    train_merit: Floats
    validation_loss: Floats
    validation_merit: Floats
    test_loss: Floats
    test_merit: Floats
    epoch_ends: Floats
    updates: Floats
    running_loss: Floats

    def of(self, part: str) -> tuple[Floats, Floats]:
        """The loss and the merit on the part of this name."""
        return getattr(self, f"{part}_loss"), getattr(self, f"{part}_merit")


class History:
    def __init__(self, learner: Learner, start: Vector) -> None:
        self._learner, self._slow = learner, learner.able(SlowToMeasure)
        problem = learner.problem
        self._parts = [part.sample for part in problem.parts.values()]
        self.rows_per_point = sum(map(len, self._parts))
        self._every_step_until = min(MOST_IN_A_ROW, ROWS_IN_A_ROW // max(self.rows_per_point, 1))
        self._steps: list[int] = []
        self._waiting: list[Matrix] = []
        self._measured = [np.empty((0, 2 + 2 * len(self._parts)))]
        self.next_step = self.waiting = 0
        self.add([0], start[None])

    def stops_until(self, step: int, most_waiting: int) -> list[int]:
        """The points that are due before `step`, and then that step; or fewer, so that few wait."""
        stops = [self.next_step]
        while stops[-1] < step and self.waiting + len(stops) <= most_waiting:
            stops.append(self._step_after(stops[-1]))
        return [*stops[:-1], min(stops[-1], step)]

    def add(self, steps: list[int], states: Matrix) -> None:
        if steps and not (self._steps and steps[-1] <= self._steps[-1]):
            self._steps += steps
            self._waiting.append(states)
            self.waiting += len(steps)
            if steps[-1] >= self.next_step:
                self.next_step = self._step_after(steps[-1])

    def _step_after(self, step: int) -> int:
        least = self._slow.steps_between_points(self.rows_per_point, step) if self._slow else 1
        if step < self._every_step_until and least == 1:
            return step + 1
        per_epoch = self._learner.steps_per_epoch
        epoch, gap = step // per_epoch, max(least, step // STEP_GROWTH)
        if epoch < EVERY_EPOCH_UNTIL:
            return min(step + gap, (epoch + 1) * per_epoch)
        return (epoch + epoch // EPOCH_GROWTH) * per_epoch

    def measure_waiting(self) -> None:
        """Points are measured many at a time, as a call costs more than a small set does."""
        if self._waiting:
            states = np.vstack(self._waiting)
            scores = [self._learner.measure(states, part) for part in self._parts]
            tallies = states[:, [tally.LAST_EPOCH_UPDATES, tally.LAST_EPOCH_LOSS]]
            self._measured.append(np.hstack([tallies, *scores]))
            self._waiting, self.waiting = [], 0

    def curves(self) -> Curves:
        self.measure_waiting()
        self._measured = [np.vstack(self._measured)]
        updates, running, *scores = self._measured[0].T
        names = (f"{part}_{figure}" for part in self._learner.problem.parts for figure in ("loss", "merit"))
        values = dict.fromkeys(Curves._fields, NO_VALUES) | dict(zip(names, scores, strict=True))
        steps = np.array(self._steps, dtype=np.float64)
        ends = (steps > 0) & (steps % self._learner.steps_per_epoch == 0)
        return Curves(**values)._replace(
            steps=steps, epoch_ends=steps[ends], updates=updates[ends], running_loss=running[ends]
        )
