"""Which slip explains a log. One is named only if it gives every row."""

from dataclasses import replace
from itertools import islice

import numpy as np

from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.checking.candidate_programs import Candidate, Candidates
from neuronscope.engine.teaching.checking.digits import agrees
from neuronscope.engine.teaching.checking.layouts import Layout
from neuronscope.engine.teaching.checking.replays import MethodReplay, Replay
from neuronscope.engine.teaching.checking.trial import Compared, Start, Trial
from neuronscope.engine.teaching.slips import RESCALING, Cause, with_twins

OVERFLOWING = 1e12


def habit(trial: Trial, rows: int, slips: list[Candidate], candidates: Candidates) -> Candidate | None:
    """The likeliest slip that, made at every step, gives the whole log. The first `rows` are right."""
    promising = [slip for slip in slips if trial.agreed(slip.replay, rows + 1) > rows]
    exact = next((slip for slip in promising if reproduces(trial, slip.replay)), None)
    if exact and exact.cause:
        fitting = (slip.cause for slip in promising if slip.cause and _is_twin(trial, slip))
        return exact._replace(cause=with_twins(exact.cause, fitting))
    decimals = trial.layout.precision.decimals
    rounded = (
        slip._replace(replay=replay)
        for slip in promising
        for replay in candidates.roundings(slip.replay, decimals)
        if reproduces(trial, replay)
    )
    return next(rounded, None)


def _is_twin(trial: Trial, slip: Candidate) -> bool:
    return bool(slip.cause and slip.cause.name in RESCALING and reproduces(trial, slip.replay))


def reproduces(trial: Trial, replay: Replay) -> bool:
    """Past an overflow, there is nothing more to reproduce."""
    rows = trial.agreed(replay)
    rest = np.abs(trial.layout.values[rows:]).max(axis=1, initial=0)
    return not len(rest) or (trial.moves(rows) > 1 and not (rest < OVERFLOWING).any())


def onset(trial: Trial, rows: int, right: Replay, slipping: Replay) -> int:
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
    trial: Trial, rows: int, right: Replay, slips: list[Candidate], before: Compared, differing: Compared
) -> Cause | None:
    """What went wrong in this row alone, as it may in a table that was worked by hand."""
    logged, units = trial.layout.values[rows], trial.layout.precision.units[rows]
    if not np.isfinite(logged).all():
        return Cause("not-a-number", _("This row lacks a number. Look for an overflow or an empty cell."))
    is_next = differing.step > before.step if trial.timing.of_updates else differing.step == before.step + 1
    if not is_next or (logged == before.weights).all():  # too many slips would explain no change
        return None
    for candidate in slips:
        if isinstance(candidate.replay, MethodReplay) and len(candidate.replay.weights) == len(logged):
            once = candidate.replay.begun(before.weights, differing.step - 1)
            once.go_to(differing.step)
            if agrees(logged, once.weights, units, 1e-9).all() and _goes_on(trial, rows, right, once):
                return candidate.cause
    return None


def _goes_on(trial: Trial, row: int, right: Replay, slipped: Replay) -> bool:
    """Whether the rows from `row` on are right, given the slip in it."""
    layout = Layout([c._replace(values=c.values[row:]) for c in trial.layout.columns])
    layout.precision = trial.layout.precision._replace(units=trial.layout.precision.units[row:])
    counts = trial.timing.counts[row:]
    timing = trial.timing._replace(counts=counts - counts[0] * trial.timing.of_updates)
    start = Start(slipped.weights, float(layout.precision.units[0].min()), slipped.step)
    return reproduces(replace(trial, layout=layout, timing=timing, start=start), right)


def is_some_samples_step(trial: Trial, row: int, right: Replay, before: Compared) -> bool:
    """Whether the row would be right if the samples came in another order."""
    logged, units = trial.layout.values[row], trial.layout.precision.units[row]
    for step in range(trial.steps_per_epoch):
        once = right.begun(np.append(before.weights, right.weights[len(logged) :]), step)
        once.go_to(step + 1)
        if agrees(logged, once.weights[: len(logged)], units, 1e-6).all():
            return True
    return False
