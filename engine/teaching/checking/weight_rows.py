"""A log with rows of weights: how it may be read, and when it cannot decide."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from neuronscope.engine.data.dataset import LARGEST_VALUE
from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.checking import doubts
from neuronscope.engine.teaching.checking.causes import is_some_samples_step
from neuronscope.engine.teaching.checking.conclusion import Finding
from neuronscope.engine.teaching.checking.inquiry import Inquiry
from neuronscope.engine.teaching.checking.replays import LoopReplay
from neuronscope.engine.teaching.checking.timings import timings
from neuronscope.engine.teaching.checking.trial import Start, Trial
from neuronscope.engine.teaching.checking.verdict import Difference
from neuronscope.engine.teaching.methods import has_method


class WeightsInquiry(Inquiry):
    compared = "weights"

    def _trials(self) -> Iterator[Trial]:
        readings = list(product(timings(self.log, self.brief.per, self.loop.replay.learner), self.layouts))
        for (timing, layout), start in product(readings, self.starts):
            if start is None or start.goes_with(layout):
                yield Trial(layout, timing, self.per_epoch, start)
        for timing, layout in [] if self.brief.starts else readings:
            first = int(timing.counts[0])
            if (
                (first == 0 or not (self.brief.knows_start or timing.of_updates))
                and (np.abs(layout.values[0]) < LARGEST_VALUE).all()
                and not Trial(layout, timing, self.per_epoch).agreed(self.loop.replay, 1)
            ):
                yield Trial(layout, timing, self.per_epoch, Start.of(layout, first))

    def _doubt(self, finding: Finding) -> str:
        trial, right, rows, before, difference = finding
        if difference is None:
            is_short = trial.from_first_row and trial.is_short(right.replay, self.brief.length)
            return _(doubts.UNKNOWN_START) if is_short or trial.may_start_trained(self.brief.length) else ""
        if any(
            count == self.total and not (t.start or t.timing.is_stated) for t, count in self.agreed.items()
        ):
            return _(doubts.UNKNOWN_PER)
        if self._may_lie_in_start(trial, rows, difference):
            return _(doubts.UNKNOWN_START)
        if difference.cause:
            return ""
        if self._is_chaotic(trial, rows, difference):
            return _(doubts.CHAOTIC).format(step=difference.step)
        if self._is_stray(trial, rows):
            return ""
        if trial.layout.is_guess and not trial.moves(rows) and not (rows and before.weights.any()):
            return _(doubts.UNNAMED_NUMBERS)
        settings = self.experiment.settings
        if settings.order == "shuffled" and self.per_epoch > 1 and before.step < 2 * self.per_epoch:
            is_one_step = difference.step == before.step + 1 and self.loop.replay.learner.batch == 1
            if not is_one_step or is_some_samples_step(trial, rows, right.replay, before):
                return _(doubts.UNKNOWN_ORDER)
        return ""

    def _is_stray(self, trial: Trial, row: int) -> bool:
        return bool(not trial.from_first_row and trial.moves() and trial.recovery(self.loop.replay, row + 1))

    def _may_lie_in_start(self, trial: Trial, rows: int, difference: Difference) -> bool:
        """Whether a start that is unknown, or known only roughly, could make the difference."""
        settings, start, cause = self.experiment.settings, trial.start, difference.cause
        has_ties = self.candidates.method.has_ties
        if cause and not (start and start.may_be_rounded and cause.name == "tie-rule"):
            return False
        if start:
            if start.step and (has_ties or not has_method(self.experiment)):
                return True  # a row says nothing of the last digit that decides a tie, or of momentum
            gap = np.abs(difference.logged - difference.right).max()
            return start.may_be_rounded and bool(start.unit >= 1e-3 if has_ties else gap < 4 * start.unit)
        if rows or self.brief.knows_start or self._is_stray(trial, rows):
            return False
        first = Start.of(trial.layout)
        return (
            any(t.moves(count) for t, count in self.agreed.items() if t.from_first_row)
            or (first.may_be_rounded and first.unit > settings.rate / 40)  # too rough to train on from
            or not (has_method(self.experiment) and trial.moves())
            or settings.init == "random"
        )

    def _is_chaotic(self, trial: Trial, row: int, difference: Difference) -> bool:
        """Whether the last bit of the rate changes this row's weights out of recognition."""
        if self.candidates.method.has_ties or trial.timing.of_updates or not trial.timing.counts[row]:
            return False
        nudged = self.experiment.with_settings(rate=self.experiment.settings.rate * (1 - 1e-14))
        replay = trial.begin(LoopReplay(nudged))
        replay.go_to(difference.step)
        gap = np.abs(replay.weights[: len(difference.right)] - difference.right).max()
        return bool(100 * gap > np.abs(difference.logged - difference.right).max())
