"""How far the loss and the merit swing between the curve's points, found by taking the steps again."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats, Vector
from neuronscope.engine.models.learner import Learner
from neuronscope.engine.runs.replay import Replay

STRETCH_WORK = 20_000_000  # multiplications for measuring one stretch; past it, steps are skipped
FEWEST_LOOKS = 8
BLOCK_WORK = 2_000_000  # for the states that are kept, and then measured together


class Swing(NamedTuple):
    """On the training rows of the curve. Stretch k is from its point k to the next, both included."""

    low: Floats  # a row for each stretch: the loss, the merit
    high: Floats
    is_exact: bool  # every step was measured; else the true swing may be wider
    state: Vector  # at the last point, to go on from


def find_swing(learner: Learner, points: Floats, known: Swing | None = None) -> Swing:
    """`known` is the swing of this run's first points."""
    part, replay = learner.problem.train.sample, Replay(learner)
    learner.get_ready_for(len(part) * int(points[-1]))
    low, high, is_exact, state = known or Swing(np.empty((0, 2)), np.empty((0, 2)), True, learner.start())
    look_work = len(part) * learner.work_per_row
    for start, end in itertools.pairwise(map(int, points[len(low) :])):
        stride = stride_for(learner, end - start)
        is_exact &= stride == 1
        stops, scores = [*range(start, end, stride), end], [learner.measure(state[None], part)]
        count = max(1, BLOCK_WORK // (look_work + stride * learner.work_per_step))
        for first in range(0, len(stops) - 1, count):
            states = np.array([*replay.through(state, stops[first], stops[first + 1 : first + count + 1])])
            state = states[-1].copy()
            scores.append(learner.measure(states, part))
        seen = np.vstack(scores)
        low, high = np.vstack([low, seen.min(axis=0)]), np.vstack([high, seen.max(axis=0)])
    return Swing(low, high, is_exact, state)


def stride_for(learner: Learner, steps: int) -> int:
    """How far apart the looks are, in a stretch of so many steps."""
    look_work = len(learner.problem.train.sample) * learner.work_per_row
    stride = -(-steps // max(STRETCH_WORK // look_work, FEWEST_LOOKS))
    while math.gcd(stride, learner.steps_per_epoch) > 1:  # or it would meet the same samples each epoch
        stride += 1
    return stride
