"""Which slip explains the row at which a log parts from the right weights."""

from itertools import islice

import numpy as np

from engine.i18n import _
from engine.teaching.checking.digits import agrees
from engine.teaching.checking.suspects import Suspect
from engine.teaching.checking.trial import Compared, Trial
from engine.teaching.checking.walks import MethodWalk, Walk
from engine.teaching.slips import Cause

EVIDENCE = 40  # rows past the first difference that a slip is tested on


def habit(trial: Trial, rows: int, slips: list[Suspect]) -> Suspect | None:
    """The slip that, made at every step, agrees for longest past the `rows` that are right."""
    reach = [trial.agreed(suspect.walk, rows + EVIDENCE) for suspect in slips]
    return slips[reach.index(max(reach))] if max(reach, default=0) > rows else None


def onset(trial: Trial, rows: int, right: Walk, slipping: Walk) -> int:
    """The first row that shows the slip. Its round 0.1 may have passed for a rounded 0.09."""
    pairs = zip(trial.layout.values, trial.rows(right), trial.rows(slipping), strict=False)
    first = rows
    for row, (logged, true, slipped) in enumerate(islice(pairs, rows + 1)):
        if not np.allclose(logged, slipped.weights, rtol=1e-9, atol=1e-12):
            return rows
        if not np.allclose(logged, true.weights, rtol=1e-6, atol=1e-9):
            first = min(first, row)
    return first


def lapse(
    trial: Trial, rows: int, slips: list[Suspect], before: Compared, differing: Compared
) -> Cause | None:
    """What went wrong in this row alone, as it may in a table that was worked by hand."""
    logged, units = trial.layout.values[rows], trial.layout.precision.units[rows]
    if not np.isfinite(logged).all():
        return Cause("not-a-number", _("This row lacks a number. Look for an overflow or an empty cell."))
    is_next = differing.step > before.step if trial.timing.of_updates else differing.step == before.step + 1
    if not is_next or (logged == before.weights).all():  # too many slips would explain no change
        return None
    for suspect in slips:
        if isinstance(suspect.walk, MethodWalk) and len(suspect.walk.weights) == len(logged):
            once = suspect.walk.begun(before.weights, differing.step - 1)
            once.go_to(differing.step)
            if agrees(logged, once.weights, units, 1e-9).all():
                return suspect.cause
    return None
