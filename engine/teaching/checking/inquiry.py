"""Finds the first row of a log that differs from the training loop, and its likely cause.

A log does not say how it is to be read, so every usual reading is tried. It is right if one of them
agrees throughout. Otherwise the reading is the one under which some program, right or with a slip,
agrees for longest.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import ClassVar, NamedTuple

import numpy as np

from neuronscope.engine.data.dataset import LARGEST_VALUE
from neuronscope.engine.i18n import _
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.teaching.checking import doubts
from neuronscope.engine.teaching.checking.candidate_programs import Candidate, Candidates
from neuronscope.engine.teaching.checking.causes import habit, lapse, onset
from neuronscope.engine.teaching.checking.conclusion import Finding, concluded, other_start
from neuronscope.engine.teaching.checking.digits import agrees
from neuronscope.engine.teaching.checking.layouts import Layout
from neuronscope.engine.teaching.checking.log import Log
from neuronscope.engine.teaching.checking.network_doubts import nearest_reading, network_doubt
from neuronscope.engine.teaching.checking.trial import Start, Trial
from neuronscope.engine.teaching.checking.verdict import Difference, UndecidedError, Verdict

EVIDENCE = 40  # rows past the first difference that a reading is tested on


class Brief(NamedTuple):
    """What is known about the program, beside its log."""

    experiment: Experiment
    per: str
    length: int | None  # the steps that it must take
    starts: list[Start]  # the readings of a line of starting weights
    any_start: bool  # whether it may start from other weights than the experiment does
    knows_start: bool  # or else it may have drawn a start that it did not log
    likely_length: int | None = None


class Inquiry(ABC):
    compared: ClassVar[str]

    def __init__(self, log: Log, layouts: list[Layout], brief: Brief) -> None:
        self.log, self.layouts, self.brief, self.experiment = log, layouts, brief, brief.experiment
        self.candidates = Candidates(brief.experiment)
        self.loop = self.candidates.loop
        self.jumps = self.loop.replay.jumps
        self.per_epoch, self.total = self.loop.replay.learner.steps_per_epoch, len(log.lines)

    @cached_property
    def starts(self) -> list[Start | None]:
        """None stands for the experiment's own."""
        here, logged = self.loop.replay.weights, self.brief.starts
        for start in logged:
            if agrees(start.weights, here[: len(start.weights)], np.array(start.unit), 1e-9).all():
                return [None]
        return [start for start in logged if (np.abs(start.weights) < LARGEST_VALUE).all()] or [None]

    @property
    def readings(self) -> list[tuple[Layout, Start | None]]:
        pairs = product(self.layouts, self.starts)
        return [(layout, start) for layout, start in pairs if start is None or start.goes_with(layout)]

    @abstractmethod
    def _trials(self) -> Iterator[Trial]:
        """The ways of reading the log, likeliest first."""

    def verdict(self) -> Verdict:
        self.agreed: dict[Trial, int] = {}
        right_but_short = None
        for trial in self._trials():
            if right_but_short and trial.from_first_row:
                break
            rows = self.agreed[trial] = trial.agreed(self.loop.replay)
            fits_length = trial.timing.counts[-1] == self.brief.length
            if rows == self.total and not trial.from_first_row and (trial.worth(rows) > 0 or fits_length):
                if not trial.is_short(self.loop.replay, self.brief.length):
                    return self._concluded(trial, self.loop, rows, [])
                right_but_short = right_but_short or trial
        if right_but_short:
            return self._concluded(right_but_short, self._finisher(right_but_short), self.total, [])
        agreed = self.agreed
        # Rows that agree again after a stray one tell two readings apart.
        leader = max(agreed, key=lambda t: (t.worth(agreed[t]), t.recovery(self.loop.replay, agreed[t])))
        leader = nearest_reading(leader, agreed, self.loop.replay)
        if 0 < agreed[leader] < self.total and leader.around(self.loop.replay, agreed[leader])[1] is None:
            return self._concluded(leader, self.loop, agreed[leader], [])  # right until training diverges
        innocent = list(self.candidates.innocent(leader.layout.precision.decimals))
        slips = self._slips(leader)
        trial = self._best_reading(leader, agreed[leader], [*innocent, *slips])
        right, rows = self.loop, agreed[trial]
        for candidate in innocent:
            if rows < self.total and (further := trial.agreed(candidate.replay)) > rows:
                right, rows = candidate, further
        return self._concluded(trial, right, rows, slips)

    def _finisher(self, trial: Trial) -> Candidate:
        """In plain floats, a perceptron may have converged where the exact one goes on."""
        others = self.candidates.innocent(0) if self.jumps else ()
        agreeing = (each for each in others if trial.agreed(each.replay) == self.total)
        done = (each for each in agreeing if not trial.is_short(each.replay, self.brief.length))
        return next(done, self.loop)

    def _slips(self, leader: Trial) -> list[Candidate]:
        loop = self.loop.replay
        slips = [*self.candidates.slips(leader.still(loop)), *self.candidates.settings(self._rates(leader))]
        return [slip for slip in slips if leader.affords(slip.replay)]

    def _best_reading(self, leader: Trial, rows: int, candidates: list[Candidate]) -> Trial:
        """The loop agrees with `leader` for `rows`. Another reading wins if some program does better."""
        if leader.moves(rows) >= EVIDENCE and not leader.from_first_row:
            return leader
        most = min(self.total, rows + EVIDENCE)
        chosen, best = leader, leader.worth(rows)
        for trial, candidate in product(self.agreed, candidates):
            if best >= most:
                break
            if trial.from_first_row and best >= most - 1:  # its first row is no evidence
                continue
            if not trial.affords(candidate.replay):
                continue
            rows = trial.agreed(candidate.replay, most)
            # With a slip, an unusual reading fits a few rows by chance all too easily.
            if (trial.is_usual or rows == most) and trial.worth(rows) > best:
                chosen, best = trial, trial.worth(rows)
        return chosen

    def _rates(self, trial: Trial) -> list[float]:
        """Other rates worth trying: the one that the first difference suggests, and a misplaced point."""
        rate, rows = self.experiment.settings.rate, self.agreed[trial]
        rates = [rate / 10, rate * 10]
        before, differing = trial.around(self.loop.replay, rows)
        if differing and (move := differing.weights - before.weights).any():
            ratio = float((trial.layout.values[rows] - before.weights) @ move / (move @ move))
            rates.insert(0, float(f"{rate * ratio:.2g}"))
        return [rate for rate in rates if np.isfinite(rate)]  # a log may hold nan

    def _concluded(self, trial: Trial, right: Candidate, rows: int, slips: list[Candidate]) -> Verdict:
        culprit = habit(trial, rows, slips, self.candidates) if rows < self.total else None
        if culprit:
            rows = onset(trial, rows, right.replay, culprit.replay)
        before, differing = trial.around(right.replay, rows)
        if not differing and not before.step:
            raise UndecidedError(
                _(doubts.ONLY_START).format(name=self.log.name) if rows else _(doubts.OUT_OF_REACH)
            )
        if trial.start and not self.brief.any_start:
            return other_start(trial, trial.start, self.loop.replay, self.brief.length, self.log.lines[0])
        cause = culprit.cause if culprit else None
        if differing and not culprit and self.compared == "weights":  # only they show a slip in one row
            cause = lapse(trial, rows, right.replay, slips, before, differing)
        difference = differing and Difference(
            max(differing.step, 1),
            self.log.lines[rows],
            before.weights,
            differing.weights,
            trial.layout.values[rows],
            differing.agreeing,
            cause,
        )
        self.finding = Finding(trial, right, rows, before, difference)
        if doubt := self._doubt(self.finding) or network_doubt(self.finding, self.candidates):
            raise UndecidedError(doubt)
        verdict = concluded(self.finding, self.loop.replay, self.brief.length)
        notes = (*filter(None, self._notes(trial)), *verdict.notes)
        return replace(verdict, notes=notes, compared=self.compared)

    def _notes(self, trial: Trial) -> Iterator[str]:
        yield from (trial.layout.note, trial.timing.note)
        if len(trial.layout.columns) < len(self.loop.replay.weights) and self.experiment.settings.bias:
            yield _("The log has no column for the bias, so the bias is not checked.")
        if trial.start and trial.start.step:
            yield _("The log does not show its start, so it is checked from its first row on.")
        elif trial.start:
            yield _("The log's starting weights are not those set here, so training is checked from them.")

    @abstractmethod
    def _doubt(self, finding: Finding) -> str:
        """Why the verdict cannot be trusted, if it cannot."""
