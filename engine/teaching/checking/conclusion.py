"""From what an inquiry found to a verdict, with a note on all that was not checked."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from neuronscope.engine.i18n import _
from neuronscope.engine.notation import number
from neuronscope.engine.teaching.checking.candidate_programs import Candidate
from neuronscope.engine.teaching.checking.replays import MethodReplay, Replay
from neuronscope.engine.teaching.checking.trial import Compared, Start, Trial
from neuronscope.engine.teaching.checking.verdict import Difference, Verdict
from neuronscope.engine.teaching.slips import Cause


class Finding(NamedTuple):
    trial: Trial  # the reading that fits best
    right: Candidate  # the right program that agrees for longest
    rows: int  # that agree
    before: Compared  # the last of them, or the start
    difference: Difference | None


def concluded(finding: Finding, loop: Replay, length: int | None) -> Verdict:
    trial, right, rows, before, difference = finding
    experiment, is_whole = loop.experiment, rows == len(trial.layout.values)
    if trial.start and not trial.start.step:
        experiment = experiment.with_settings(init=tuple(trial.begin(right.replay).weights.tolist()))
    parting = _parting(trial.begin(loop), trial.begin(right.replay), before.step)
    short_of = length if is_whole and trial.is_short(right.replay, length) else None

    def notes() -> Iterator[str]:
        if not difference and not is_whole:
            if isinstance(right.replay, MethodReplay):
                yield _("The rows after step {step:,} are not checked: the run is too long to follow.")
            else:
                yield _("The rows after step {step:,} are not checked: training diverges there.")
        if right.replay is not loop and parting is None:
            drift = _("Rounding in your program adds up, so its last digits drift from the exact ones.")
            yield right.note or drift
        if difference and not difference.cause and trial.is_far(loop):
            yield _("The first row comes so late that only other settings were tried as causes.")
        if not difference and not short_of and before.step + trial.timing.lag < (length or 0):
            yield _("No row is due after step {step:,}, so the rest is not checked.")

    said = tuple(note.format(step=before.step) for note in notes())
    return Verdict(experiment, rows, before.step, difference, said, parting, short_of)


def other_start(trial: Trial, start: Start, loop: Replay, length: int | None, line: int) -> Verdict:
    """The start is the first difference. It is the cause too, if all is right from there."""
    here = loop.weights[: len(start.weights)]
    text = _("The program starts from other weights: {weights}.")
    if trial.may_start_trained(length):
        text = _("The program starts from other weights than those set here.")
    cause = Cause("init", text.format(weights=", ".join(map(number, start.weights[:8]))))
    named = cause if trial.agreed(loop) == len(trial.layout.values) else None
    difference = Difference(1, start.line or line, here, here, start.weights, start.weights == here, named)
    return Verdict(loop.experiment, 0, 0, difference, (trial.timing.note,) if trial.timing.note else ())


def _parting(exact: Replay, plain: Replay, last: int) -> int | None:
    """The first step at which the loop and a program in plain floats decide differently."""
    if not isinstance(plain, MethodReplay) or not plain.method.has_ties or plain.method.decimals:
        return None
    for step in range(1, last + 1):
        exact.go_to(step)
        plain.go_to(step)
        allowed = 1e-4 * np.abs(exact.weights).max() + 1e-6 * plain.method.rate
        if np.abs(exact.weights - plain.weights).max() > allowed:
            return step
    return None
