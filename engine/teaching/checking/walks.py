"""Training, taken to wherever a log's next row stands, by the loop or by a student's method."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import Self, cast

from engine.arrays import Floats, Indices
from engine.experiment import Experiment
from engine.models import tally
from engine.models.neuron.learner import Neuron
from engine.teaching.method import Method

# A method is plain Python. It is given up after this many samples, so that a verdict comes in good time.
MOST_METHOD_ROWS = 500_000


class Walk(ABC):
    """Unlike a run, it has no set length, and goes on past convergence as a student's program may."""

    def __init__(self, experiment: Experiment, tick: Callable[[], None]) -> None:
        self.learner = learner = cast(Neuron, experiment.learner())
        self._order, self._tick = learner.new_order(), tick
        self.step = self.updates = 0
        self.has_stopped = False
        self.weights: Floats = learner.parameters(learner.start())

    def begun(self, weights: Floats | None = None, step: int = 0) -> Self:
        """A walk of its own, from the start or from the weights given."""
        walk = copy.copy(self)
        walk.step = step
        walk._begin(self.weights if weights is None else weights)
        return walk

    def go_to(self, step: int) -> None:
        while self.step < step and not self.has_stopped:
            self._tick()
            self._advance(self._order.rows(self.step, min(step - self.step, 4096)))

    def go_to_update(self, count: int) -> None:
        """If two epochs bring no update, none will come: the walk then moves on by one step."""
        step = self.step
        while self.updates < count and not self.has_stopped:
            if self.step > step + 2 * self.learner.steps_per_epoch:
                self.step = step + 1
                return
            self.go_to(self.step + 1)

    @abstractmethod
    def _begin(self, weights: Floats) -> None: ...

    @abstractmethod
    def _advance(self, rows: Indices) -> None: ...


class LoopWalk(Walk):
    def _begin(self, weights: Floats) -> None:
        learner = self.learner
        if weights is not self.weights:
            learner = type(learner)(learner.problem, replace(learner.settings, init=tuple(weights.tolist())))
        self._state, self._record, self.weights = learner.start(), learner.new_record(), weights

    def _logged(self) -> Floats:
        return self.learner.paper_weights(self._state)

    def _advance(self, rows: Indices) -> None:
        state = self._state
        self.learner.get_ready_for(self.step * self.learner.batch + len(rows))
        self.step += self.learner.advance(state, rows, self._record)
        self.has_stopped = bool(state[tally.STATUS] == tally.DIVERGED)
        state[tally.STATUS] = tally.TRAINING
        self.weights, self.updates = self._logged().copy(), int(state[tally.UPDATES])


class PocketWalk(LoopWalk):
    def _logged(self) -> Floats:
        return self.learner.parameters(self._state)


class MethodWalk(Walk):
    method: Method

    def by(self, method: Method) -> Self:
        walk = copy.copy(self)
        walk.method = method
        return walk

    def _begin(self, weights: Floats) -> None:
        self.weights, self._rows_done = weights.astype(self.method.weight_type), 0

    def _advance(self, rows: Indices) -> None:
        train, batch, done = self.learner.problem.train, self.learner.batch, 0
        while done < len(rows):
            within = self.step % self.learner.steps_per_epoch
            taken = rows[done : done + min(batch, len(train) - within * batch)]
            working = self.method.work_batch(self.weights, train.X[taken], train.y[taken])
            self.weights, self.updates = working.weights, self.updates + (working.e != 0)
            self.step, done = self.step + 1, done + len(taken)
        self._rows_done += done
        self.has_stopped = self._rows_done > MOST_METHOD_ROWS
