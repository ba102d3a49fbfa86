"""A log of one row of weights, which does not say how long they were trained for."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from neuronscope.engine.i18n import _
from neuronscope.engine.notation import number
from neuronscope.engine.teaching.checking import doubts
from neuronscope.engine.teaching.checking.conclusion import Finding
from neuronscope.engine.teaching.checking.digits import agrees
from neuronscope.engine.teaching.checking.inquiry import Brief, Inquiry
from neuronscope.engine.teaching.checking.layouts import Layout
from neuronscope.engine.teaching.checking.log import Log
from neuronscope.engine.teaching.checking.timings import Timing
from neuronscope.engine.teaching.checking.trial import Start, Trial
from neuronscope.engine.teaching.checking.verdict import UndecidedError, Verdict


class FinalInquiry(Inquiry):
    compared = "final-weights"

    def __init__(self, log: Log, layouts: list[Layout], brief: Brief, *, is_labelled: bool) -> None:
        super().__init__(log, layouts, brief)
        self._is_labelled = is_labelled  # or else it may be the first row of a log that was cut off
        self._length = brief.length or brief.likely_length or self.loop.replay.learner.length
        self._may_stop_early = not (brief.length or brief.likely_length)

    def verdict(self) -> Verdict:
        """With a known length, an early stop is the last explanation to be tried."""
        if not self._may_stop_early:
            with suppress(UndecidedError):
                if not (verdict := super().verdict()).difference or verdict.difference.cause:
                    return _with_its_twin(verdict)
            self._may_stop_early = True
        return super().verdict()

    def _trials(self) -> Iterator[Trial]:
        readings = self.readings
        if not self._is_labelled and any(self._after(0, *each).agreed(self.loop.replay) for each in readings):
            raise UndecidedError(_(doubts.ONLY_START).format(name=self.log.name))
        yield from (self._after(self._length, *reading) for reading in readings)
        for reading in readings if self._may_stop_early else ():
            if step := self._step_that_fits(self._after(0, *reading)):
                yield self._after(step, *reading)

    def _after(self, step: int, layout: Layout, start: Start | None) -> Trial:
        return Trial(layout, Timing(np.array([step])), self.per_epoch, start)

    def _step_that_fits(self, trial: Trial) -> int | None:
        replay, logged = trial.begin(self.loop.replay), trial.layout.values[0]
        if (logged == replay.weights[: len(logged)]).all():
            return None
        last = self.brief.length or max(self._length, replay.learner.length)
        for step in [*[1] * (not self._is_labelled), *range(self.per_epoch, last + 1, self.per_epoch)]:
            replay.go_to(step)
            if agrees(logged, replay.weights[: len(logged)], trial.layout.precision.units[0], 1e-9).all():
                return step
        return None

    def _doubt(self, finding: Finding) -> str:
        trial, right, _rows, _before, difference = finding
        if difference is None:
            logged, units = trial.layout.values[0], trial.layout.precision.units[0]
            moved = np.abs(logged - trial.begin(right.replay).weights[: len(logged)])
            is_telling = self.jumps or (moved > 10 * units).any()
            return "" if is_telling else _(doubts.FEW_DIGITS)
        if not self.brief.length:  # a higher rate, say, ends much where a longer run does
            return _(doubts.UNKNOWN_LENGTH)
        if difference.cause:
            return ""
        if trial.layout.is_guess:
            return _(doubts.UNNAMED_NUMBERS)
        if not self.brief.knows_start:
            return _(doubts.UNKNOWN_FINAL_START).format(weights=", ".join(map(number, difference.right[:8])))
        is_shuffled = self.experiment.settings.order == "shuffled" and self.per_epoch > 1
        return _(doubts.UNKNOWN_ORDER) if is_shuffled else ""


def _with_its_twin(verdict: Verdict) -> Verdict:
    """Weights that start anew in each epoch end just where one epoch does."""
    difference = verdict.difference
    if not (difference and difference.cause and difference.cause.name == "weights-reset"):
        return verdict
    twin = _("Or else it trained for only one epoch, which ends on the same weights.")
    cause = difference.cause._replace(text=f"{difference.cause.text} {twin}")
    return replace(verdict, difference=difference._replace(cause=cause))
