"""What a run's curves and states show, as numbers."""

from typing import NamedTuple

import numpy as np

from engine.analysis.trials import Progress, affordable_steps
from engine.arrays import Floats
from engine.data.problem import Problem
from engine.history import Curves
from engine.models import tally
from engine.models.learner import Learner

LONGEST_CYCLE = 2000  # epochs


class Spread(NamedTuple):
    factor: float
    widest: str
    narrowest: str


class Cycle(NamedTuple):
    """Epoch `again` ends with the weights that epoch `first` ended with. Epoch 0 is the start."""

    first: int
    again: int


def spread(problem: Problem) -> Spread | None:
    """How far the deviations of the features differ. A constant feature has no scale."""
    points = problem.points(problem.train.sample.rows)
    varying = np.flatnonzero((np.abs(points - points[:1]) > 1e-60).any(axis=0))
    if len(varying) < 2:
        return None
    deviations = points[:, varying].std(axis=0)
    widest, narrowest = (problem.features[varying[j]] for j in (deviations.argmax(), deviations.argmin()))
    return Spread(float(deviations.max() / deviations.min()), widest, narrowest)


def find_cycle(learner: Learner, progress: Progress) -> Cycle | None:
    """In a fixed order, an epoch that ends where an earlier one did is repeated for ever."""
    learner.compile()
    state, record, rows = learner.start(), learner.new_record(), np.arange(len(learner.problem.train))
    unit = learner.settings.rate * float(learner.problem.largest_inputs.max(initial=1.0))
    seen: dict[bytes, int] = {}
    for epoch in range(min(affordable_steps(learner) // learner.steps_per_epoch, LONGEST_CYCLE) + 1):
        progress(0.0)
        place = (np.round(state[tally.PARAMETERS :] / unit, 10) + 0.0).tobytes()
        if seen.setdefault(place, epoch) != epoch:
            return Cycle(seen[place], epoch)
        learner.advance(state, rows, record)
        if state[tally.STATUS] != tally.TRAINING:
            break
    return None


def epoch_losses(curves: Curves, step: int) -> Floats:
    """The training loss at the start, and at the ends of epochs up to `step`."""
    return curves.train_loss[(curves.steps <= step) & np.isin(curves.steps, [0, *curves.epoch_ends])]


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


def overfits_after(curves: Curves, step: int) -> int | None:
    """The step of the lowest test loss, if that has clearly risen since while the training loss fell."""
    past = np.flatnonzero((curves.steps <= step) & np.isin(curves.steps, curves.epoch_ends))
    if not len(curves.test_loss) or len(past) < 6:
        return None
    test, train = curves.test_loss[past], curves.train_loss[past]
    best = int(test.argmin())
    since = test[best + 1 :]
    if len(since) < 4 or train[-1] >= train[best]:
        return None
    earlier, later = np.array_split(since, 2)
    is_rising = later.mean() > earlier.mean() and later.min() > 1.05 * test[best]
    return int(curves.steps[past[best]]) if is_rising else None
