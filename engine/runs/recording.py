"""The timeline of someone's own program. Its weights are theirs, and its arithmetic is the rule's."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from neuronscope.engine.arrays import Floats, Indices, Mask, Matrix
from neuronscope.engine.data.dataset import LARGEST_VALUE
from neuronscope.engine.i18n import _
from neuronscope.engine.models.learner import Model, Step
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.models.training import tally
from neuronscope.engine.progress import report
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.history import MOST_IN_A_ROW, Curves, History
from neuronscope.engine.runs.recorded import UNKNOWN, Recorded
from neuronscope.engine.runs.run import Run
from neuronscope.engine.runs.swing import Swing, stride_for
from neuronscope.engine.runs.timeline import Moment, Status, Timeline

# Two weights agree within this share of the largest: in 64 bits, in 32, and where the verdict says so.
DOUBLE, SINGLE, JUDGED = 1e-11, 2e-6, 2e-5
PATH_GROWTH = 100  # the gap after a point of the path is the points so far divided by this


def timeline_of(experiment: Experiment, *, running_loss: bool = False) -> Timeline:
    if experiment.recorded:
        return Recording(experiment, experiment.recorded)
    return Run(experiment, running_loss=running_loss)


def _goes_in_epochs(recorded: Recorded, steps: int, rows: int) -> bool:
    """Whether its first steps take each row once. A program may leave some out, or draw them at random."""
    taken = recorded.rows[1 : steps + 1]
    known = taken[taken != UNKNOWN]
    return not taken.size or len(np.unique(known)) == len(known) >= min(rows, taken.size)


class Recording(Timeline):
    """A moment's `model` is the program's. Its `last` is the step that the rule takes from the program's
    weights before it, and `departs` says whether the program went elsewhere.
    """

    def __init__(self, experiment: Experiment, recorded: Recorded) -> None:
        self.experiment, self.recorded = experiment, recorded
        self.learner = learner = experiment.learner()
        learner.curves = tuple(name for name in learner.curves if name != "running")  # it was not recorded
        self._goes_in_epochs = _goes_in_epochs(recorded, learner.steps_per_epoch, len(learner.problem.train))
        if not self._goes_in_epochs:
            vars(learner)["position"] = lambda step: _("Step {step:,}").format(step=step)
        self._blank = Model(learner, learner.start())
        can_show = (np.abs(recorded.parameters) <= LARGEST_VALUE).all(axis=1)
        count = max(1, int(np.append(can_show, False).argmin()))
        self.steps, self._parameters = recorded.steps[:count], recorded.parameters[:count]
        self.end = self.frontier = int(self.steps[-1])
        self._updates = np.cumsum(np.append(0, np.diff(self._parameters, axis=0).any(axis=1)))
        is_single = np.array_equal(self._parameters, self._parameters.astype(np.float32))
        self._precision = SINGLE if is_single else DOUBLE
        learner.get_ready_for(
            max(self.end * learner.batch, min(count, MOST_IN_A_ROW) * len(learner.problem.train))
        )
        self._curves = self._measured()
        self.status: Status = "diverged" if count < len(recorded.steps) else self._ending()
        self.right: Recording | None = self._right_run() if recorded.verdict == "wrong" else None

    def at(self, step: int) -> Moment:
        place = self._place(step)
        step, model, last = int(self.steps[place]), self._model(place), self._worked(place)
        upcoming = self._worked(place + 1) if last or not step else None
        departs = last is not None and step > self.recorded.right_until and not self.agreeing(last).all()
        status = self.status if step == self.end else None
        return Moment(self.experiment, step, model, last, upcoming, status, departs)

    def curves(self) -> Curves:
        return self._curves

    def swing(self, points: Floats, known: Swing | None = None) -> Swing:
        low, high, is_exact = [], [], len(self.steps) == self.end + 1
        for first, last in pairwise(self._place(int(step)) for step in points):
            report()
            stride = stride_for(self.learner, last - first)
            is_exact &= stride == 1
            states = np.array([self._model(place).state for place in (*range(first, last, stride), last)])
            seen = self.learner.measure(states, self.learner.problem.train.sample)
            low.append(seen.min(axis=0))
            high.append(seen.max(axis=0))
        return Swing(np.reshape(low, (-1, 2)), np.reshape(high, (-1, 2)), is_exact, self._blank.state)

    def nearest(self, step: int, direction: int) -> int:
        place = self._place(step)
        return int(self.steps[min(place + (direction > 0 and self.steps[place] < step), len(self.steps) - 1)])

    def next_update(self, step: int) -> int | None:
        place = np.searchsorted(self._updates, self._updates[self._place(step)], side="right")
        return int(self.steps[place]) if place < len(self.steps) else None

    def extended(self, experiment: Experiment, *, running_loss: bool) -> "Recording | None":
        return self if experiment == self.experiment else None

    def path(self, step: int) -> tuple[Indices, Matrix]:
        places, last = [0], self._place(step)
        while (place := places[-1] + max(1, places[-1] // PATH_GROWTH)) <= last:
            places.append(place)
        return self.steps[places], self._parameters[places]

    def agreeing(self, step: Step) -> Mask:
        """For each parameter, whether the program's after this step is the rule's."""
        theirs, right = self._parameters[self._place(step.number)], step.after.parameters
        precision = JUDGED if step.number <= self.recorded.right_until else self._precision
        return np.asarray(np.abs(theirs - right) <= precision * np.abs([right, step.before.parameters]).max())

    def _place(self, step: int) -> int:
        """Of the last step that is kept, up to this one."""
        return max(0, int(np.searchsorted(self.steps, step, side="right")) - 1)

    def _model(self, place: int) -> Model:
        model = self._blank.with_parameters(self._parameters[place])
        model.state[tally.UPDATES] = self._updates[place]
        return model

    def _rows(self, place: int) -> Indices:
        """Those of a step that follows the one kept before it; none if they are not known."""
        rows: Indices = self.recorded.rows[place]
        if self.steps[place] - self.steps[place - 1] != 1:
            return rows[:0]
        return rows[rows != UNKNOWN] if len(rows) else np.arange(len(self.learner.problem.train))

    def _worked(self, place: int) -> Step | None:
        if not 0 < place < len(self.steps) or not len(rows := self._rows(place)):
            return None
        before, record = self._model(place - 1), self.learner.new_record()
        state = before.state.copy()
        if self.learner.advance(state, rows, record) != 1:
            return None
        step = Step(int(self.steps[place]), before, Model(self.learner, state), rows, record)
        # A right program may use a variant that no setting gives. This arithmetic is then not its rule's.
        return step if step.number > self.recorded.right_until or self.agreeing(step).all() else None

    def _ending(self) -> Status:
        neuron, last = self.learner.able(Neuron), self._model(len(self.steps) - 1)
        score = last.score(self.learner.problem.train) if neuron and neuron.rule.jumps else None
        return "converged" if score and score.merit == 1 else "finished"

    def _measured(self) -> Curves:
        history, place = History(self.learner, self._model(0).state), 0
        while place < len(self.steps) - 1:
            place = max(place + 1, self._place(history.next_step))
            history.add([int(self.steps[place])], self._model(place).state[None])
        curves, per_epoch = history.curves(), self.learner.steps_per_epoch
        ends = np.searchsorted(self.steps, curves.epoch_ends)
        ends = ends[self.steps[np.maximum(ends - per_epoch, 0)] == self.steps[ends] - per_epoch]
        ends = ends[ends >= per_epoch]  # updates can be counted only in epochs that are kept whole
        updates = (self._updates[ends] - self._updates[ends - per_epoch]).astype(np.float64)
        return curves._replace(
            epoch_ends=self.steps[ends].astype(np.float64), updates=updates, running_loss=np.nan * updates
        )

    def _right_run(self) -> "Recording | None":
        """On the program's own rows, where they are known; unless its choice of rows is all that is wrong."""
        for keeps_rows in (True, False)[: 1 if self._goes_in_epochs else 2]:
            right = self._put_right(keeps_rows)
            if not np.allclose(right.parameters, self._parameters, self._precision, 0):
                return Recording(self.experiment, right)
        return None

    def _put_right(self, keeps_rows: bool) -> Recorded:
        first, order, learner = self._place(self.recorded.right_until), self.learner.new_order(), self.learner
        parameters, record = self.recorded.parameters[: len(self.steps)].copy(), learner.new_record()
        state = self._model(first).state

        def advance(rows: Indices, seen: int) -> int:
            state[: tally.PARAMETERS] = 0
            state[tally.ROWS_SEEN], state[tally.EPOCH_UPDATES] = seen, 1  # part of an epoch shows no end
            return learner.advance(state, rows, record)

        for place in range(first + 1, len(self.steps)):
            step, goal = self.steps[place - 1 : place + 1].tolist()
            if len(rows := self._rows(place) if keeps_rows else np.arange(0)):
                advance(rows, 0)
            while not len(rows) and step < goal and state[tally.STATUS] == tally.TRAINING:
                report()
                step += advance(order.rows(step, goal - step), step % learner.steps_per_epoch * learner.batch)
            if state[tally.STATUS] == tally.DIVERGED:
                parameters[place:] = np.nan
                break
            parameters[place] = learner.parameters(state)
        rows = self.recorded.rows[: len(self.steps)]
        return replace(
            self.recorded, steps=self.steps, parameters=parameters, rows=rows, verdict="right",
            right_until=self.end,
        )  # fmt: skip
