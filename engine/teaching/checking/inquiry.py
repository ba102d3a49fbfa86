"""Finds the first row of a log that differs from the training loop, and its likely cause.

A log does not say how it is to be read, so every usual reading is tried. It is right if one of them
agrees throughout. Otherwise the reading is the one under which some program, right or with a slip,
agrees for longest.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice, product
from typing import ClassVar, NamedTuple

import numpy as np

from neuronscope.engine.data.dataset import LARGEST_VALUE
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import number
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.teaching.checking import doubts
from neuronscope.engine.teaching.checking.candidate_programs import Candidate, Candidates
from neuronscope.engine.teaching.checking.causes import habit, onset
from neuronscope.engine.teaching.checking.digits import agrees
from neuronscope.engine.teaching.checking.layouts import Layout
from neuronscope.engine.teaching.checking.log import Log
from neuronscope.engine.teaching.checking.replays import MethodReplay
from neuronscope.engine.teaching.checking.trial import Compared, Start, Trial
from neuronscope.engine.teaching.checking.verdict import Difference, UndecidedError, Verdict
from neuronscope.engine.teaching.slips import Cause

EVIDENCE = 40  # rows past the first difference that a reading is tested on
FURTHEST_FIRST_ROW = 10_000  # samples; each slip has to be followed that far before it can fail


class Brief(NamedTuple):
    """What is known about the program, beside its log."""

    experiment: Experiment
    per: str
    length: int | None  # the steps that it must take
    starts: list[Start]  # the readings of a line of starting weights
    any_start: bool  # whether it may start from other weights than the experiment does
    knows_start: bool  # or else it may have drawn a start that it did not log
    tick: Callable[[], None]
    likely_length: int | None = None


class Inquiry(ABC):
    compared: ClassVar[str]

    def __init__(self, log: Log, layouts: list[Layout], brief: Brief) -> None:
        self.log, self.layouts, self.brief, self.experiment = log, layouts, brief, brief.experiment
        self.candidates = Candidates(brief.experiment, brief.tick)
        self.loop = self.candidates.loop
        self.inputs, self.per_epoch = (
            len(self.loop.replay.weights) - 1,
            self.loop.replay.learner.steps_per_epoch,
        )
        self.total = len(log.lines)

    @cached_property
    def starts(self) -> list[Start | None]:
        """None stands for the experiment's own."""
        here, logged = self.loop.replay.weights, self.brief.starts
        for start in logged:
            if agrees(start.weights, here[: len(start.weights)], np.array(start.unit), 1e-9).all():
                return [None]
        return [start for start in logged if (np.abs(start.weights) < LARGEST_VALUE).all()] or [None]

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
            if (
                rows == self.total
                and not trial.from_first_row
                and (self._worth(trial, rows) > 0 or fits_length)
            ):
                if not self._is_short(trial, self.loop):
                    return self._concluded(trial, self.loop, rows, [])
                right_but_short = right_but_short or trial
        if right_but_short:
            return self._concluded(right_but_short, self._finisher(right_but_short), self.total, [])
        agreed = self.agreed
        # Rows that agree again after a stray one tell two readings apart.
        leader = max(agreed, key=lambda t: (self._worth(t, agreed[t]), self._recovery(t, agreed[t])))
        if 0 < agreed[leader] < self.total and self._around(leader, self.loop, agreed[leader])[1] is None:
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
        others = self.candidates.innocent(0) if self.experiment.settings.model == "perceptron" else ()
        done = (c for c in others if trial.agreed(c.replay) == self.total and not self._is_short(trial, c))
        return next(done, self.loop)

    def _slips(self, leader: Trial) -> list[Candidate]:
        slips = [
            *self.candidates.slips(self._still(leader)),
            *self.candidates.settings(self._rates(leader)),
        ]
        return [
            slip for slip in slips if not (self._is_far(leader) and isinstance(slip.replay, MethodReplay))
        ]

    def _is_far(self, trial: Trial) -> bool:
        return int(trial.timing.counts[0]) * self.loop.replay.learner.batch > FURTHEST_FIRST_ROW

    def _still(self, trial: Trial) -> tuple[int, ...]:
        start = trial.begin(self.loop.replay).weights[: self.inputs]
        return tuple(np.flatnonzero((trial.layout.values[:, : self.inputs] == start).all(axis=0)).tolist())

    def _best_reading(self, leader: Trial, rows: int, candidates: list[Candidate]) -> Trial:
        """The loop agrees with `leader` for `rows`. Another reading wins if some program does better."""
        if leader.moves(rows) >= EVIDENCE and not leader.from_first_row:
            return leader
        most = min(len(self.log.lines), rows + EVIDENCE)
        chosen, best = leader, self._worth(leader, rows)
        for trial, candidate in product(self.agreed, candidates):
            if best >= most:
                break
            if trial.from_first_row and best >= most - 1:  # its first row is no evidence
                continue
            rows = trial.agreed(candidate.replay, most)
            # With a slip, an unusual reading fits a few rows by chance all too easily.
            if (trial.is_usual or rows == most) and self._worth(trial, rows) > best:
                chosen, best = trial, self._worth(trial, rows)
        return chosen

    def _worth(self, trial: Trial, rows: int) -> int:
        """Agreeing rows, as evidence. A reading that was not asked for has to show some updates."""
        if trial.is_usual:
            return rows
        return rows - 1 if trial.moves(rows) >= 2 else -1

    def _recovery(self, trial: Trial, rows: int) -> int:
        if self._worth(trial, rows) < 0 or not trial.timing.is_stated:
            return 0
        return sum(row.agrees for row in islice(trial.rows(self.loop.replay), rows, rows + 12))

    def _rates(self, trial: Trial) -> list[float]:
        """Other rates worth trying: the one that the first difference suggests, and a misplaced point."""
        rate, rows = self.experiment.settings.rate, self.agreed[trial]
        rates = [rate / 10, rate * 10]
        before, differing = self._around(trial, self.loop, rows)
        if differing and (move := differing.weights - before.weights).any():
            ratio = float((trial.layout.values[rows] - before.weights) @ move / (move @ move))
            rates.insert(0, float(f"{rate * ratio:.2g}"))
        return [rate for rate in rates if np.isfinite(rate)]  # a log may hold nan

    def _around(self, trial: Trial, right: Candidate, rows: int) -> tuple[Compared, Compared | None]:
        """The last row that agrees, or the start; and the row after it."""
        start = trial.begin(right.replay).weights[: len(trial.layout.columns)]
        before, compared = Compared(0, start, start == start), trial.rows(right.replay)
        for before in islice(compared, rows):  # noqa: B007
            pass
        return before, next(compared, None)

    def _concluded(self, trial: Trial, right: Candidate, rows: int, slips: list[Candidate]) -> Verdict:
        culprit = habit(trial, rows, slips, self.candidates) if rows < self.total else None
        if culprit:
            rows = onset(trial, rows, right.replay, culprit.replay)
        before, differing = self._around(trial, right, rows)
        if not differing and not before.step:
            raise UndecidedError(doubts.only_start(self.log.name) if rows else doubts.out_of_reach())
        difference = differing and Difference(
            max(differing.step, 1),
            self.log.lines[rows],
            before.weights,
            differing.weights,
            trial.layout.values[rows],
            differing.agreeing,
            culprit.cause if culprit else self._lapse(trial, rows, right, slips, before, differing),
        )
        if trial.start and not self.brief.any_start:
            return self._other_start(trial, trial.start)
        if doubt := self._doubt(trial, right, rows, before, difference):
            raise UndecidedError(doubt)
        experiment = self.experiment
        if trial.start and not trial.start.step:
            experiment = experiment.with_settings(init=tuple(trial.begin(right.replay).weights.tolist()))
        parting = None if right is self.loop else self._parting(trial, right, before.step)
        notes = list(self._notes(trial))
        if not differing and rows < self.total:
            text = _("The rows after step {step:,} are not checked: training diverges there.")
            if isinstance(right.replay, MethodReplay):
                text = _("The rows after step {step:,} are not checked: the run is too long to follow.")
            notes.append(text.format(step=before.step))
        if right is not self.loop and parting is None:
            drift = _("Rounding in your program adds up, so its last digits drift from the exact ones.")
            notes.append(right.note or drift)
        if difference and not difference.cause and self._is_far(trial):
            notes.append(_("The first row comes so late that only other settings were tried as causes."))
        short_of = self.brief.length if rows == self.total and self._is_short(trial, right) else None
        if not differing and not short_of and before.step + self._lag(trial) < (self.brief.length or 0):
            notes.append(
                _("No row is due after step {step:,}, so the rest is not checked.").format(step=before.step)
            )
        said = tuple(filter(None, notes))
        return Verdict(experiment, rows, before.step, difference, said, parting, short_of, self.compared)

    def _lapse(
        self,
        trial: Trial,
        rows: int,
        right: Candidate,
        slips: list[Candidate],
        before: Compared,
        row: Compared,
    ) -> Cause | None:
        """A slip in this row alone, which only rows of weights can show."""
        return None

    def _notes(self, trial: Trial) -> Iterator[str]:
        yield from (trial.layout.note, trial.timing.note)
        if len(trial.layout.columns) == self.inputs and self.experiment.settings.bias:
            yield _("The log has no column for the bias, so the bias is not checked.")
        if trial.start and trial.start.step:
            yield _("The log does not show its start, so it is checked from its first row on.")
        elif trial.start:
            yield _("The log's starting weights are not those set here, so training is checked from them.")

    def _is_short(self, trial: Trial, right: Candidate) -> bool:
        """Whether a program that ran for the whole length would have logged another row."""
        length, counts = self.brief.length, trial.timing.counts
        if length is None:
            return False
        last = int(counts[-1])
        if not trial.timing.of_updates:
            gaps = np.diff(counts[-4:])
            stride = int(gaps.min()) if len(gaps) > 1 else 1  # as when every 100th epoch is printed
            if last + self._lag(trial) + max(stride, 1) > length:
                return False
            if last % self.per_epoch or self.experiment.settings.model != "perceptron":
                return True
        replay = trial.begin(right.replay)
        (replay.go_to_update if trial.timing.of_updates else replay.go_to)(last)
        updates = replay.updates
        replay.go_to(min(length, replay.step + 2 * self.per_epoch))
        return replay.updates > updates  # a perceptron may stop once it has converged

    def _lag(self, trial: Trial) -> int:
        return trial.timing.lag

    @abstractmethod
    def _doubt(
        self, trial: Trial, right: Candidate, rows: int, before: Compared, difference: Difference | None
    ) -> str:
        """Why the verdict cannot be trusted, if it cannot."""

    def _may_be_trained(self, trial: Trial) -> bool:
        """Whether a first row that is taken for the start could as well come after some steps."""
        if not trial.start or not trial.from_first_row:
            return False
        if trial.start.step:
            return True
        if trial.timing.counts[-1] == self.brief.length:
            return False
        return self.per_epoch == 1 or (trial.timing.counts % self.per_epoch == 0).all().item()

    def _other_start(self, trial: Trial, start: Start) -> Verdict:
        here = self.loop.replay.weights[: len(start.weights)]
        text = _("The program starts from other weights: {weights}.")
        if self._may_be_trained(trial):
            text = _("The program starts from other weights than those set here.")
        cause = Cause("init", text.format(weights=", ".join(map(number, start.weights[:8]))))
        line = start.line or self.log.lines[0]
        is_whole = self.agreed[trial] == self.total
        difference = Difference(
            1, line, here, here, start.weights, start.weights == here, cause if is_whole else None
        )
        return Verdict(self.experiment, 0, 0, difference, (trial.timing.note,) if trial.timing.note else ())

    def _parting(self, trial: Trial, right: Candidate, last: int) -> int | None:
        """The first step at which the loop and a program in plain floats decide differently."""
        exact, plain = trial.begin(self.loop.replay), trial.begin(right.replay)
        if not isinstance(plain, MethodReplay) or not plain.method.has_ties or plain.method.decimals:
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
