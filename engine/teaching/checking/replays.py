"""Training, taken to wherever a log's next row stands, by the loop or by a student's method."""

import copy
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Self

from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.models.training import tally
from neuronscope.engine.progress import report
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.teaching.method import Method

# A method is plain Python. It is given up after this many samples, so that a verdict comes in good time.
MOST_METHOD_ROWS = 500_000


class Replay(ABC):
    """Unlike a run, it has no set length, and goes on past convergence as a student's program may."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.learner = learner = experiment.learner()
        self.neuron = learner.able(Neuron)
        self.jumps = bool(self.neuron and self.neuron.rule.jumps)
        self._order = learner.new_order()
        self.step = self.updates = 0
        self.has_stopped = False
        self.weights: Floats = learner.parameters(learner.start())

    def begun(self, weights: Floats | None = None, step: int = 0) -> Self:
        """A replay of its own, from the start or from the weights given."""
        replay = copy.copy(self)
        replay.step = step
        replay._begin(self.weights if weights is None else weights)
        return replay

    def forked(self) -> Self:
        """One that goes on from here by itself."""
        return copy.copy(self)

    def go_to(self, step: int) -> None:
        still_since = self.step
        while self.step < step and not self.has_stopped:
            report()
            updates, weights = self.updates, self.weights
            self._advance(self._order.rows(self.step, min(step - self.step, 4096)))
            if not self.jumps or self.updates > updates or (self.weights != weights).any():
                still_since = self.step
            elif self.step - still_since >= 2 * self.learner.steps_per_epoch:  # a perceptron has converged
                self.step = step

    def next_rows(self) -> Indices:
        """The samples of the coming step."""
        return self._order.rows(self.step, 1)

    def next_weights(self) -> Floats:
        """The weights that the coming step begins with."""
        return self.weights

    def go_to_update(self, count: int) -> None:
        """If two epochs bring no update, none will come: the replay then moves on by one step."""
        step, updates = self.step, self.updates
        while self.updates < count and not self.has_stopped:
            if self.updates > updates:
                step, updates = self.step, self.updates
            if self.step > step + 2 * self.learner.steps_per_epoch:
                self.step = step + 1
                return
            self.go_to(self.step + 1)

    @abstractmethod
    def _begin(self, weights: Floats) -> None: ...

    @abstractmethod
    def _advance(self, rows: Indices) -> None: ...


class LoopReplay(Replay):
    def _begin(self, weights: Floats) -> None:
        learner = self.learner
        if weights is not self.weights:
            learner = type(learner)(learner.problem, replace(learner.settings, init=tuple(weights.tolist())))
        self._state, self._record, self.weights = learner.start(), learner.new_record(), weights

    def forked(self) -> Self:
        replay = super().forked()
        replay._state = self._state.copy()
        return replay

    def _logged(self) -> Floats:
        return (self.neuron.paper_weights if self.neuron else self.learner.parameters)(self._state)

    def _advance(self, rows: Indices) -> None:
        state = self._state
        self.learner.get_ready_for(self.step * self.learner.batch + len(rows))
        self.step += self.learner.advance(state, rows, self._record)
        self.has_stopped = bool(state[tally.STATUS] == tally.DIVERGED)
        state[tally.STATUS] = tally.TRAINING
        self.weights, self.updates = self._logged().copy(), int(state[tally.UPDATES])


class PocketReplay(LoopReplay):
    def _logged(self) -> Floats:
        return self.learner.parameters(self._state)


class MethodReplay(Replay):
    method: Method

    def by(self, method: Method) -> Self:
        replay = copy.copy(self)
        replay.method = method
        return replay

    def go_to(self, step: int) -> None:
        """It does not set out for a step that it would never reach."""
        rows = (step - self.step) * len(self.learner.problem.train) // self.learner.steps_per_epoch
        self.has_stopped |= self._rows_done + rows > MOST_METHOD_ROWS
        super().go_to(step)

    def _begin(self, weights: Floats) -> None:
        self.weights, self._rows_done = weights.astype(self.method.weight_type), 0
        self._start, self._carried = self.weights, 0 * self.weights

    def _advance(self, rows: Indices) -> None:
        train, batch, done = self.learner.problem.train, self.learner.batch, 0
        while done < len(rows):
            within = self.step % self.learner.steps_per_epoch
            taken = rows[done : done + min(batch, len(train) - within * batch)]
            self.weights = self.next_weights()
            working = self.method.work(self.weights, train.X[taken], train.y[taken])
            self.weights = self._with_old_gradients(working.weights, within)
            self.updates += working.has_error
            self.step, done = self.step + 1, done + len(taken)
        self._rows_done += done

    def next_weights(self) -> Floats:
        is_reset = self.method.resets and self.step % self.learner.steps_per_epoch == 0
        return self._start if is_reset else self.weights

    def _with_old_gradients(self, new: Floats, within: int) -> Floats:
        if not self.method.keeps_gradients:
            return new
        is_cleared = within == 0 and self.method.keeps_gradients == "epoch"
        self._carried = new - self.weights + (0 if is_cleared else self._carried)
        return self.weights + self._carried
