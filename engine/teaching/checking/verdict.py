"""Finds the first row of a log that differs from the training loop, and its likely cause.

A log does not say how it is to be read, so every usual reading is tried. It is right if one of them
agrees throughout. Otherwise the reading is the one under which some program, right or with a slip,
agrees for longest.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Mask
from engine.data.dataset import LARGEST_VALUE
from engine.errors import InputError
from engine.experiment import Experiment
from engine.i18n import _
from engine.models.neuron.learner import Neuron
from engine.notation import number
from engine.teaching.checking.causes import EVIDENCE, habit, lapse, onset
from engine.teaching.checking.layouts import layouts
from engine.teaching.checking.reading import Log
from engine.teaching.checking.suspects import Suspect, Suspects
from engine.teaching.checking.timings import timings
from engine.teaching.checking.trial import Compared, Trial
from engine.teaching.checking.walks import MethodWalk
from engine.teaching.slips import Cause

PERS = ("step", "epoch")


class Difference(NamedTuple):
    step: int
    line: int
    before: Floats
    right: Floats
    logged: Floats
    agreeing: Mask
    cause: Cause | None


@dataclass(frozen=True, eq=False)
class Verdict:
    experiment: Experiment  # from the log's own start, if it has one
    rows: int  # that agree
    steps: int  # that those rows cover
    difference: Difference | None
    notes: tuple[str, ...]
    parting: int | None = None  # the step at which a right program's rounding took it another way


def obstacle(experiment: Experiment) -> str:
    if not issubclass(experiment.kind.learner_class(), Neuron):
        return _("Logs can be checked for a single neuron, not for this model.")
    return "" if len(experiment.problem.train) else _("There are no points to learn from yet.")


def check(
    log: Log,
    experiment: Experiment,
    per: str = "step",
    *,
    any_start: bool = True,
    tick: Callable[[], None] = lambda: None,
) -> Verdict:
    """`any_start` lets the log begin from weights of its own. `tick` is called often, and may raise."""
    if reason := obstacle(experiment):
        raise InputError(reason)
    with np.errstate(all="ignore"):
        return _Inquiry(log, experiment, per, any_start, tick).verdict()


class _Inquiry:
    def __init__(
        self, log: Log, experiment: Experiment, per: str, any_start: bool, tick: Callable[[], None]
    ) -> None:
        self.log, self.experiment, self.any_start = log, experiment, any_start
        self.suspects = Suspects(experiment, tick)
        self.loop = self.suspects.loop
        learner = self.loop.walk.learner
        self.inputs, per_epoch = len(self.loop.walk.weights) - 1, learner.steps_per_epoch
        columns = layouts(log, learner.problem.input_names)
        readings = [(layout, timing) for timing in timings(log, per, per_epoch) for layout in columns]
        self.trials = [Trial(layout, timing, per_epoch) for layout, timing in readings] + [
            Trial(layout, timing, per_epoch, own_start=True)
            for layout, timing in readings
            if timing.counts[0] == 0
            and (np.abs(layout.values[0]) < LARGEST_VALUE).all()
            and not Trial(layout, timing, per_epoch).agreed(self.loop.walk, 1)
        ]

    def verdict(self) -> Verdict:
        total, agreed = len(self.log.lines), {}
        for trial in self.trials:
            agreed[trial] = trial.agreed(self.loop.walk)
            if agreed[trial] == total and not trial.own_start and self._worth(trial, total) > 0:
                return self._concluded(trial, self.loop, total, [])
        # Rows that agree again after a stray one tell two readings apart.
        leader = max(self.trials, key=lambda t: (self._worth(t, agreed[t]), self._recovery(t, agreed[t])))
        if agreed[leader] < total and self._around(leader, self.loop, agreed[leader])[1] is None:
            return self._concluded(leader, self.loop, agreed[leader], [])  # right until training diverges
        innocent = list(self.suspects.innocent(leader.layout.precision.decimals))
        slips = [*self.suspects.slips(), *self.suspects.settings(self._rates(leader, agreed[leader]))]
        trial = self._best_reading(leader, agreed[leader], [*innocent, *slips])
        right, rows = self.loop, agreed[trial]
        for suspect in innocent:
            if rows < total and (further := trial.agreed(suspect.walk)) > rows:
                right, rows = suspect, further
        return self._concluded(trial, right, rows, slips)

    def _best_reading(self, leader: Trial, rows: int, suspects: list[Suspect]) -> Trial:
        """The loop agrees with `leader` for `rows`. Another reading wins if some program does better."""
        if rows >= EVIDENCE and np.diff(leader.layout.values[:rows], axis=0).any(axis=1).sum() >= EVIDENCE:
            return leader
        most = min(len(self.log.lines), rows + EVIDENCE)
        chosen, best = leader, self._worth(leader, rows)
        for trial, suspect in product(self.trials, suspects):
            if best >= most:
                break
            rows = trial.agreed(suspect.walk, most)
            # With a slip, an unusual reading fits a few rows by chance all too easily.
            if (trial.is_usual or rows == most) and self._worth(trial, rows) > best:
                chosen, best = trial, self._worth(trial, rows)
        return chosen

    def _worth(self, trial: Trial, rows: int) -> int:
        """Agreeing rows, as evidence. A reading that was not asked for has to show some updates."""
        if trial.is_usual:
            return rows
        moves = int(np.diff(trial.layout.values[:rows], axis=0).any(axis=1).sum())
        return rows - 1 if moves >= 2 else -1

    def _recovery(self, trial: Trial, rows: int) -> int:
        if self._worth(trial, rows) < 0 or not trial.timing.is_stated:
            return 0
        return sum(row.agrees for row in islice(trial.rows(self.loop.walk), rows, rows + 12))

    def _rates(self, trial: Trial, rows: int) -> list[float]:
        """Other rates worth trying: the one that the first difference suggests, and a misplaced point."""
        rate = self.experiment.settings.rate
        rates = [rate / 10, rate * 10]
        before, differing = self._around(trial, self.loop, rows)
        if differing and (move := differing.weights - before.weights).any():
            ratio = float((trial.layout.values[rows] - before.weights) @ move / (move @ move))
            rates.insert(0, float(f"{rate * ratio:.2g}"))
        return [rate for rate in rates if np.isfinite(rate)]  # a log may hold nan

    def _around(self, trial: Trial, right: Suspect, rows: int) -> tuple[Compared, Compared | None]:
        """The last row that agrees, or the start; and the row after it."""
        start = trial.begin(right.walk).weights[: len(trial.layout.columns)]
        before, compared = Compared(0, start, start == start), trial.rows(right.walk)
        for before in islice(compared, rows):  # noqa: B007
            pass
        return before, next(compared, None)

    def _concluded(self, trial: Trial, right: Suspect, rows: int, slips: list[Suspect]) -> Verdict:
        total, experiment = len(self.log.lines), self.experiment
        if culprit := habit(trial, rows, slips) if rows < total else None:
            rows = onset(trial, rows, right.walk, culprit.walk)
        before, differing = self._around(trial, right, rows)
        if rows == total and not before.step:
            raise InputError(_("{name} holds only the starting weights.").format(name=self.log.name))
        notes = [trial.layout.note, trial.timing.note]
        if len(trial.layout.columns) == self.inputs and experiment.settings.bias:
            notes.append(_("The log has no column for the bias, so the bias is not checked."))
        if trial.own_start:
            start = trial.begin(right.walk).weights
            if not self.any_start:
                return self._other_start(trial)
            experiment = experiment.with_settings(init=tuple(start.tolist()))
            notes.append(_("They are not the start that is set here, so training is checked from them."))
        if differing is None and rows < total:
            text = _("The rows after step {step:,} are not checked: training diverges there.")
            if isinstance(right.walk, MethodWalk):
                text = _("The rows after step {step:,} are not checked: the run is too long to follow.")
            notes.append(text.format(step=before.step))
        parting = None if right is self.loop else self._parting(trial, right, before.step)
        difference = differing and Difference(
            max(differing.step, 1),
            self.log.lines[rows],
            before.weights,
            differing.weights,
            trial.layout.values[rows],
            differing.agreeing,
            culprit.cause if culprit else lapse(trial, rows, slips, before, differing),
        )
        if right is not self.loop and parting is None:
            drift = _("Rounding in your program adds up, so its last digits drift from the exact ones.")
            notes.append(right.note or drift)
        return Verdict(experiment, rows, before.step, difference, tuple(filter(None, notes)), parting)

    def _other_start(self, trial: Trial) -> Verdict:
        logged = trial.layout.values[0]
        start = self.loop.walk.weights[: len(logged)]
        text = _("The program starts from other weights: {weights}.")
        cause = Cause("init", text.format(weights=", ".join(map(number, logged[:8]))))
        difference = Difference(1, self.log.lines[0], start, start, logged, logged == start, cause)
        return Verdict(self.experiment, 0, 0, difference, (trial.timing.note,))

    def _parting(self, trial: Trial, right: Suspect, last: int) -> int | None:
        """The first step at which the loop and a program in plain floats decide differently."""
        exact, plain = trial.begin(self.loop.walk), trial.begin(right.walk)
        if not isinstance(plain, MethodWalk) or not plain.method.has_ties or plain.method.decimals:
            return None
        for step in range(1, last + 1):
            exact.go_to(step)
            plain.go_to(step)
            if (
                np.abs(exact.weights - plain.weights).max()
                > 1e-4 * np.abs(exact.weights).max() + 1e-6 * plain.method.rate
            ):
                return step
        return None
