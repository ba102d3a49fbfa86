"""Holds a line of final weights against the end of a run whose rows were right."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.checking import doubts
from neuronscope.engine.teaching.checking.digits import agrees
from neuronscope.engine.teaching.checking.inquiry import Inquiry
from neuronscope.engine.teaching.checking.layouts import Layout
from neuronscope.engine.teaching.checking.replays import PocketReplay, Replay
from neuronscope.engine.teaching.checking.verdict import Difference, UndecidedError, Verdict


def with_summary(verdict: Verdict, inquiry: Inquiry, layouts: list[Layout], line: int) -> Verdict | None:
    """None if the line cannot be checked: its numbers have no names, or the run does not reach its end."""
    trial, right, _rows, last, _difference = inquiry.finding
    length, done = inquiry.brief.length, last.step + trial.timing.lag
    end = max(length or right.replay.learner.length, done)
    steps = [end]
    if end != length:  # it may have stopped anywhere before another row was due
        may_log_before = trial.timing.counts[0] == 0  # so a whole stride may follow the last row
        later = range(0, max(end + 1, done + trial.timing.stride + int(may_log_before)), inquiry.per_epoch)
        steps = sorted({last.step, done, end, *later[done // inquiry.per_epoch + 1 :]})
    programs = [right.replay]
    if inquiry.experiment.applied.pocket:  # the rows may hold the one, and the summary the other
        programs += [inquiry.loop.replay, PocketReplay(inquiry.experiment)]
    replays = list(map(trial.begin, programs))
    # Rounding that the rows' digits hide is not held against the summary.
    hidden = trial.layout.precision.units[-1].max()
    due, nearest = end if end == length else done, None
    for step, replay in product(steps, replays):
        replay.go_to(step)
        if replay.has_stopped:
            return None
        for true, layout in product(_as_printed(replay), layouts):
            logged, units = layout.values[0], np.maximum(layout.precision.units[0], hidden)
            drift = trial.drift(replay, float(np.abs(true).max()))
            agreeing = agrees(logged, true[: len(logged)], units, drift)
            if agreeing.all():
                return verdict
            if step == due and nearest is None:
                before = np.full(len(logged), np.nan)
                nearest = Difference(step, line, before, true[: len(logged)], logged, agreeing, None)
    if layouts[0].is_guess:
        return None
    if not length and done < end:
        raise UndecidedError(_(doubts.UNKNOWN_END).format(line=line))
    return replace(verdict, difference=nearest, compared="final-weights")


def _as_printed(replay: Replay) -> Iterator[Floats]:
    """The weights as trained, and in the features' own units."""
    yield (weights := replay.weights.astype(np.float64))
    if replay.neuron and (scaling := replay.learner.problem.scaling):
        unscaled = weights[:-1] / scaling.std
        yield np.append(unscaled, weights[-1] - unscaled @ scaling.mean)
