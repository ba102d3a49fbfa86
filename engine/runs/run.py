"""A run of an experiment: the model at any step, replayed from a bounded number of keyframes."""

import copy
import time
from collections.abc import Iterable, Iterator

import numpy as np

from neuronscope.engine.arrays import Floats, Vector
from neuronscope.engine.models.learner import Model, Step
from neuronscope.engine.models.training import tally
from neuronscope.engine.models.training.keyframes import Keyframes
from neuronscope.engine.progress import report
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.history import Curves, History
from neuronscope.engine.runs.replay import PIECE_WORK, Replay
from neuronscope.engine.runs.swing import Swing, find_swing
from neuronscope.engine.runs.timeline import Moment, Status, Timeline

# Multiplications between looks at the clock: a millisecond or two, compiled or not.
SLICE_WORK = {True: 2_000_000, False: 4_000}
# A large state is slow to copy. The work of a slice, and that between keyframes, for each of its values:
SLICE_PER_VALUE, KEYFRAME_PER_VALUE = 150, 450
# Keyframes take the first; up to the second, where a replay between two would take longer than REPLAY_WORK.
KEYFRAME_BYTES, MOST_KEYFRAME_BYTES = 64 * 2**20, 128 * 2**20
REPLAY_WORK = 250_000_000
MOST_KEYFRAMES = 4096


class Run(Timeline):
    """States are never changed once kept, so stepping, playing and jumping give the same bits."""

    def __init__(self, experiment: Experiment, *, running_loss: bool = False) -> None:
        self.experiment = experiment.with_recorded(None) if experiment.recorded else experiment
        self.learner = learner = experiment.learner(running_loss=running_loss)
        start = learner.start()
        self.length = learner.length
        self.end = self.length  # comes earlier, once the run is found to converge or diverge
        self.status: Status = "finished"
        self.frontier = 0  # the furthest step reached
        self.history = History(learner, start)
        self._replay = Replay(learner)
        self._order = self._replay.order
        self._compiled = False
        self._work_per_step = learner.work_per_step
        between = max(SLICE_WORK[True], min(KEYFRAME_PER_VALUE * len(start), REPLAY_WORK))
        wanted = min(self.length * self._work_per_step // REPLAY_WORK, MOST_KEYFRAME_BYTES // start.nbytes)
        self._keyframes: Keyframes[Vector] = Keyframes(
            start,
            spacing=max(1, between // self._work_per_step),
            capacity=max(8, min(MOST_KEYFRAMES, max(KEYFRAME_BYTES // start.nbytes, wanted))),
        )

    def extended(self, experiment: Experiment, *, running_loss: bool) -> "Run | None":
        length = {"epochs": experiment.settings.epochs, "steps": experiment.settings.steps}
        if running_loss != self.learner.running_loss or experiment != self.experiment.with_settings(**length):
            return None
        if (learner := self.learner.lengthened(experiment.applied)) is None:
            return self if experiment == self.experiment else None
        longer = copy.copy(self)
        longer.experiment, longer.learner = experiment, learner
        longer.length = longer.learner.length
        longer.end = longer.length if self.status == "finished" else self.end
        return longer if longer.length >= self.length else None

    def at(self, step: int) -> Moment:
        self._state_at(max(step - 1, 0))
        step = max(0, min(step, self.end))
        last = self._take(step) if step else None
        if last is None and step:  # this very step diverged
            return self.at(step - 1)
        model = last.after if last else Model(self.learner, self._state_at(0))
        upcoming = self._try(step + 1, model) if step < self.end else None
        return Moment(self.experiment, step, model, last, upcoming, self.status if step == self.end else None)

    def curves(self) -> Curves:
        return self.history.curves()

    def states_at(self, steps: Iterable[int]) -> Iterator[Vector]:
        return self._replay.through(self._state_at(0), 0, steps)

    def swing(self, points: Floats, known: Swing | None = None) -> Swing:
        return find_swing(self.learner, points, known)

    def finish(self) -> Moment:
        return self.at(self.length)

    def steps(self, count: int) -> Iterator[Step]:
        """Every step from the first, for as long as the run lasts."""
        self.get_ready_for(count)
        model = Model(self.learner, self._state_at(0))
        for number in range(1, min(count, self.length) + 1):
            if model.state[tally.STATUS] != tally.TRAINING or not (step := self._try(number, model)):
                return
            yield step
            model = step.after

    def get_ready_for(self, step: int) -> None:
        """Compile now, if that reaches `step` sooner."""
        steps = step - self._keyframes.at_or_before(step)[0]
        points = min(max(step - self.frontier, 0), 200)
        rows_per_step = self._work_per_step // self.learner.work_per_row
        self.learner.get_ready_for(steps * rows_per_step + points * self.history.rows_per_point)

    def work_towards(self, step: int, seconds: float) -> int:
        deadline = time.perf_counter() + seconds
        reached, state = self._keyframes.at_or_before(max(step - 1, 0))
        while reached < min(step - 1, self.end):
            reached, state = self._slice(reached, state, step - 1)
            if time.perf_counter() > deadline:
                break
        return max(0, min(step - 1, self.end) - reached)

    def next_update(self, step: int) -> int | None:
        updates = self._state_at(step)[tally.UPDATES]
        # Two epochs hold every sample, in any order; if none of them updates, none ever will.
        limit, low, gap = step + 2 * self.learner.steps_per_epoch, step, 1
        while low < min(limit, self.end):
            high = min(low + gap, self.end)
            # A replay leaves the frontier where it is.
            if self._replay.between(self._state_at(low), low, high)[tally.UPDATES] == updates:
                low, gap = high, 2 * gap
            elif high - low > 1:
                gap = (high - low) // 2
            else:
                return high
        return None

    def _state_at(self, step: int) -> Vector:
        self.get_ready_for(min(step, self.end))
        reached, state = self._keyframes.at_or_before(min(step, self.end))
        while reached < min(step, self.end):
            reached, state = self._slice(reached, state, step)
        return state

    def _slice(self, step: int, state: Vector, goal: int) -> tuple[int, Vector]:
        """Advance until the goal, a keyframe, or time to look at the clock, noting the curve's points."""
        report()
        self._compiled = self._compiled or self.learner.is_compiled()
        work, spacing, history = SLICE_WORK[self._compiled], self._keyframes.spacing, self.history
        work = max(work, self._compiled * min(SLICE_PER_VALUE * len(state), PIECE_WORK))
        last = min(step + max(1, work // self._work_per_step), step - step % spacing + spacing)
        most_waiting = work // max(history.rows_per_point * self.learner.work_per_row, 1)
        stops = history.stops_until(min(goal, self.end, last, self._order.block_end(step)), most_waiting)
        states = np.zeros((len(stops), len(state)))
        states[0] = state
        rows, ends = self._order.rows(step, stops[-1] - step), self._order.counts(step, stops)
        step += self.learner.advance_through(states, rows, ends, self._replay.record)
        passed = int(np.append(states[:-1, tally.STATUS], 1).nonzero()[0][0])
        history.add(stops[:passed], states[:passed])
        state = states[passed].copy()
        self._keep(step, state)
        if history.waiting > most_waiting:
            history.measure_waiting()
        return step, state

    def _keep(self, step: int, state: Vector) -> None:
        if state[tally.STATUS] != tally.TRAINING:
            self.end = step
            self.status = "converged" if state[tally.STATUS] == tally.CONVERGED else "diverged"
        self.frontier = max(self.frontier, step)
        if step in (self.history.next_step, self.end):
            self.history.add([step], state[None])
        if state[tally.STATUS] != tally.DIVERGED:  # that state holds part of the refused step's tally
            self._keyframes.offer(step, state)

    def _take(self, number: int) -> Step | None:
        step = self._try(number, Model(self.learner, self._state_at(number - 1)))
        if step:
            self._keep(number, step.after.state)
        return step

    def _try(self, number: int, before: Model) -> Step | None:
        """One step, with its record; None if it diverges."""
        state, record, rows = before.state.copy(), self.learner.new_record(), self._order.rows(number - 1, 1)
        if not self.learner.advance(state, rows, record):
            self.end, self.status = number - 1, "diverged"
            return None
        return Step(number, before, Model(self.learner, state), self.learner.rows_of(number, rows), record)
