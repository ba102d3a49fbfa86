"""Takes a learner's steps again, and keeps no history of them."""

from collections.abc import Iterable, Iterator

from neuronscope.engine.arrays import Vector
from neuronscope.engine.models.learner import Learner
from neuronscope.engine.models.training import tally
from neuronscope.engine.progress import report

PIECE_WORK = 16_000_000  # multiplications between chances to be cancelled


class Replay:
    def __init__(self, learner: Learner) -> None:
        self.learner, self.order, self.record = learner, learner.new_order(), learner.new_record()

    def between(self, state: Vector, step: int, stop: int) -> Vector:
        """From the state at `step`, a new one: that at `stop`, or the last if training ends sooner."""
        state, most = state.copy(), max(1, self.learner.steps_within(PIECE_WORK))
        while step < stop and state[tally.STATUS] == tally.TRAINING:
            report()
            step += self.learner.advance(state, self.order.rows(step, min(most, stop - step)), self.record)
        return state

    def through(self, state: Vector, step: int, stops: Iterable[int]) -> Iterator[Vector]:
        for stop in stops:
            state, step = self.between(state, step, stop), stop
            yield state
