"""What a network's log leaves open. Its slips can be tiny, and its training can magnify rounding."""

from dataclasses import replace

import numpy as np

from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.checking import doubts
from neuronscope.engine.teaching.checking.candidate_programs import Candidates
from neuronscope.engine.teaching.checking.conclusion import Finding
from neuronscope.engine.teaching.checking.replays import Replay
from neuronscope.engine.teaching.checking.trial import FLOAT32_ERROR, FLOAT64_ERROR, Start, Trial
from neuronscope.engine.teaching.checking.verdict import Difference

NUDGES, LEEWAY = 3, 10


def nearest_reading(leader: Trial, agreed: dict[Trial, int], loop: Replay) -> Trial:
    """Of the readings that are as good, the one that misses by least."""
    if not leader.layout.turned:
        return leader
    rows = agreed[leader]

    def miss(trial: Trial) -> float:
        differing = trial.around(loop, rows)[1]
        return float(np.abs(differing.weights - trial.layout.values[rows]).sum()) if differing else np.inf

    alike = [t for t in agreed if t.timing is leader.timing and t.from_first_row == leader.from_first_row]
    if not rows:  # nor is it known whether the first row comes before or after its step
        alike += [trial for trial in agreed if trial.is_usual and leader.is_usual]
    return min([leader, *(trial for trial in alike if agreed[trial] == rows)], key=miss)


def network_doubt(finding: Finding, candidates: Candidates) -> str:
    if candidates.loop.replay.neuron:
        return ""
    if finding.difference is None:
        return _hidden_slip(finding, candidates)
    if not finding.difference.cause and _may_be_rounding(finding, finding.difference, candidates.loop.replay):
        return _(doubts.SENSITIVE).format(step=finding.difference.step)
    return ""


def _hidden_slip(finding: Finding, candidates: Candidates) -> str:
    """Agreeing proves little if a slip, which ends on other weights, agrees as well."""
    trial, loop = finding.trial, candidates.loop.replay
    for slip in candidates.slips(()):
        if slip.cause and trial.affords(slip.replay) and trial.agreed(slip.replay) >= finding.rows:
            right, slipping = trial.begin(loop), trial.begin(slip.replay)
            for replay in (right, slipping):
                replay.go_to(finding.before.step)
            if not np.allclose(right.weights, slipping.weights, rtol=1e-9, atol=1e-12):
                return _(doubts.HIDDEN_SLIP).format(slip=slip.cause.text)
    return ""


def _may_be_rounding(finding: Finding, difference: Difference, loop: Replay) -> bool:
    """Whether a start that differs by no more than rounding moves this row about as far."""
    trial, random = finding.trial, np.random.RandomState(0)
    start = trial.start or Start(loop.weights, 0.0)
    error = FLOAT32_ERROR if trial.layout.precision.may_be_float32 else FLOAT64_ERROR
    reach = error * np.sqrt(difference.step) + start.unit / 2 * start.may_be_rounded
    gap = np.abs(difference.logged - difference.right)[~difference.agreeing].max(initial=0.0)
    gap -= trial.layout.precision.units[finding.rows][~difference.agreeing].max(initial=0.0)
    for _nudge in range(NUDGES):
        nudged = start._replace(weights=start.weights + reach * random.uniform(-1, 1, len(start.weights)))
        rows = replace(trial, start=nudged).around(loop, finding.rows)[1]
        if rows and LEEWAY * np.abs(rows.weights - difference.right).max() > gap:
            return True
    return False
