"""What a run's curves and states show, as numbers."""

from typing import NamedTuple

import numpy as np

from neuronscope.engine.analysis.trials import affordable_steps
from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.problem import Problem
from neuronscope.engine.data.task import Labels
from neuronscope.engine.models.learner import Learner
from neuronscope.engine.models.training import tally
from neuronscope.engine.progress import report
from neuronscope.engine.runs.history import Curves

LONGEST_CYCLE = 2000  # epochs


class Spread(NamedTuple):
    factor: float
    widest: str
    narrowest: str


class Offset(NamedTuple):
    feature: str
    mean: float
    deviation: float


class Cycle(NamedTuple):
    """Epoch `again` ends with the weights that epoch `first` ended with. Epoch 0 is the start."""

    first: int
    again: int


def spread(problem: Problem) -> Spread | None:
    """How far the deviations of the features differ. A constant feature has no scale."""
    names, _means, deviations = _varying(problem)
    if len(names) < 2:
        return None
    factor = float(deviations.max() / deviations.min())
    return Spread(factor, names[deviations.argmax()], names[deviations.argmin()])


def largest_offset(problem: Problem) -> Offset | None:
    """The feature whose mean is the most deviations away from 0."""
    offsets = [Offset(*each) for each in zip(*_varying(problem), strict=True)]
    return max(offsets, key=lambda offset: abs(offset.mean) / offset.deviation, default=None)


def _varying(problem: Problem) -> tuple[list[str], Floats, Floats]:
    """The name, mean and deviation of each feature that is not constant."""
    points = problem.points(problem.train.sample.rows)
    varying = np.flatnonzero((np.abs(points - points[:1]) > 1e-60).any(axis=0))
    points = points[:, varying]
    return [problem.features[j] for j in varying], points.mean(axis=0), points.std(axis=0)


def is_sorted(y: Labels) -> bool:
    """Whether the label changes from row to row under a fifth as much as it would in a random order."""
    if y.ndim == 2:
        return len(y) > 1 and bool(np.square(np.diff(y, axis=0)).mean() < 0.2 * 2 * y.var(axis=0).mean())
    shares = np.bincount(y) / len(y)
    return bool(np.count_nonzero(np.diff(y)) < 0.2 * len(y) * (1 - shares @ shares))


def find_cycle(learner: Learner) -> Cycle | None:
    """In a fixed order, an epoch that ends where an earlier one did is repeated for ever."""
    state, record, rows = learner.start(), learner.new_record(), np.arange(len(learner.problem.train))
    unit = learner.settings.rate * float(learner.problem.largest_inputs.max(initial=1.0))
    seen: dict[bytes, int] = {}
    for epoch in range(min(affordable_steps(learner) // learner.steps_per_epoch, LONGEST_CYCLE) + 1):
        report()
        learner.get_ready_for(epoch * len(rows))
        place = (np.round(state[tally.PARAMETERS :] / unit, 10) + 0.0).tobytes()
        if seen.setdefault(place, epoch) != epoch:
            return Cycle(seen[place], epoch)
        learner.advance(state, rows, record)
        if state[tally.STATUS] != tally.TRAINING:
            break
    return None


def overshoots(losses: Floats) -> bool:
    """Whether training has left the loss above its start, or keeps throwing it up by a large part of that."""
    if len(losses) < 2:
        return False
    rises = np.diff(losses[len(losses) // 2 :])
    return bool(losses[-1] > 1.2 * losses[0] or np.count_nonzero(rises > 0.15 * losses[0]) >= 2)


def lags_behind(losses: Floats, gentler: Floats) -> bool:
    """Whether the loss has stayed well above what smaller steps reach in as many epochs."""
    count = min(len(losses), len(gentler))
    recent = slice(count // 2, count)
    return count > 3 and bool((losses[recent] > 1.5 * gentler[recent] + 0.02 * losses[0]).all())


def is_level(losses: Floats) -> bool:
    """Whether the last quarter of the epochs has hardly lowered a loss that is still high."""
    if len(losses) < 20:
        return False
    return bool(losses[-1] > max(0.95 * losses[-len(losses) // 4], 0.2 * losses[0]))


def overfits_after(curves: Curves, part: str, step: int) -> int | None:
    """The step of this part's lowest loss, if that has clearly risen since while the training loss fell."""
    past = np.flatnonzero((curves.steps <= step) & np.isin(curves.steps, curves.epoch_ends))
    if not len(losses := curves.of(part)[0]) or len(past) < 6:
        return None
    held_out, train = losses[past], curves.train_loss[past]
    best = int(held_out.argmin())
    since = held_out[best + 1 :]
    if len(since) < 4 or train[-1] >= train[best]:
        return None
    earlier, later = np.array_split(since, 2)
    is_rising = later.mean() > earlier.mean() and later.min() > 1.05 * held_out[best]
    return int(curves.steps[past[best]]) if is_rising else None
