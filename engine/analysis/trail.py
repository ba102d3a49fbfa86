"""The path of a run's parameters: every step at first, then wider apart."""

import time

import numpy as np

from neuronscope.engine.arrays import Indices, Matrix
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.models.training import tally
from neuronscope.engine.runs.run import SLICE_WORK

MOST_NUMBERS_KEPT_CLOSELY = 200


class Trail:
    """It trains the learner again by itself, so a run need keep nothing for a view that may never open."""

    def __init__(self, learner: Neuron) -> None:
        self.learner = learner
        self._order = learner.new_order()
        self._state, self._record = learner.start(), learner.new_record()
        start = learner.paper_weights(self._state)
        self._growth = 100 if len(start) <= MOST_NUMBERS_KEPT_CLOSELY else 10
        self._steps, self._points, self._count = np.zeros(1, np.int64), np.array([start]), 1
        self._reached = 0

    def extend(self, step: int, seconds: float) -> bool:
        """Work towards `step` for a little while. Returns whether the path is known that far."""
        learner, deadline = self.learner, time.perf_counter() + seconds
        at_once = max(1, SLICE_WORK[learner.is_compiled()] // learner.work_per_step)
        while self._reached < step and self._state[tally.STATUS] == tally.TRAINING:
            if time.perf_counter() > deadline:
                return False
            last = int(self._steps[self._count - 1])
            due = last + max(1, last // self._growth)
            rows = self._order.rows(self._reached, min(min(due, step) - self._reached, at_once))
            self._reached += learner.advance(self._state, rows, self._record)
            if self._reached == due:
                self._keep()
        return True

    def _keep(self) -> None:
        if self._count == len(self._steps):
            self._steps, self._points = np.tile(self._steps, 2), np.tile(self._points, (2, 1))
        self._steps[self._count] = self._reached
        self._points[self._count] = self.learner.paper_weights(self._state)
        self._count += 1

    def until(self, step: int) -> tuple[Indices, Matrix]:
        """The steps that are kept, up to this one, and the parameters after each."""
        count = int(np.searchsorted(self._steps[: self._count], step, side="right"))
        return self._steps[:count], self._points[:count]
