"""One way of reading a log, held against one way of training."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile
from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats, Mask
from neuronscope.engine.teaching.checking.digits import agrees
from neuronscope.engine.teaching.checking.layouts import Layout
from neuronscope.engine.teaching.checking.replays import MethodReplay, Replay
from neuronscope.engine.teaching.checking.timings import Timing

FLOAT32_ERROR, FLOAT64_ERROR = 6e-8, 1e-11
FURTHEST_FIRST_ROW = 10_000  # samples; each slip has to be followed that far before it can fail


class Compared(NamedTuple):
    step: int
    weights: Floats
    agreeing: Mask

    @property
    def agrees(self) -> bool:
        return bool(self.agreeing.all())


class Start(NamedTuple):
    """Weights from the log, to train on from."""

    weights: Floats  # the bias may be missing
    unit: float  # of the last digit of the least exact
    step: int = 0
    line: int | None = None  # that calls them the start; None if they are just the first row
    turned: tuple[bool, ...] = ()  # as in the layout that read them

    @property
    def may_be_rounded(self) -> bool:
        """People type starts such as 0.25 and −0.5. Others were probably printed with digits missing."""
        return self.unit > 0 and not np.allclose(self.weights * 20, np.round(self.weights * 20), 0, 1e-9)

    @classmethod
    def of(cls, layout: Layout, step: int = 0, line: int | None = None) -> "Start":
        units = layout.precision.units[0]
        # Among a network's many numbers, a few end in zeros that were not printed.
        unit = np.median(units) if layout.turned else units.max()
        return cls(layout.values[0], float(unit), step, line, layout.turned)

    def goes_with(self, layout: Layout) -> bool:
        return not layout.turned or layout.turned == self.turned


@dataclass(frozen=True, eq=False)
class Trial:
    layout: Layout
    timing: Timing
    steps_per_epoch: int
    start: Start | None = None

    @property
    def from_first_row(self) -> bool:
        return self.start is not None and self.start.line is None

    @property
    def is_usual(self) -> bool:
        return self.timing.is_stated and not self.from_first_row

    def moves(self, rows: int | None = None) -> int:
        """How often the first `rows` rows change."""
        return int(np.diff(self.layout.values[:rows], axis=0).any(axis=1).sum())

    def worth(self, rows: int) -> int:
        """Agreeing rows, as evidence. A reading that was not asked for has to show some updates."""
        if self.is_usual:
            return rows
        return rows - 1 if self.moves(rows) >= 2 else -1

    def may_start_trained(self, length: int | None) -> bool:
        """Whether a first row that is taken for the start could as well come after some steps."""
        if not self.start or not self.from_first_row:
            return False
        return bool(self.start.step) or (self.timing.counts[-1] != length and self._is_per_epoch)

    def begin(self, replay: Replay) -> Replay:
        if self.start is None:
            return replay.begun()
        first = self.start.weights
        return replay.begun(
            np.append(first, replay.weights[len(first) :]), self._step(replay, self.start.step)
        )

    def rows(self, replay: Replay) -> Iterator[Compared]:
        """Each row beside the replay's weights, until the log ends or the replay does."""
        replay, largest = self.begin(replay), 0.0
        for count, logged, units in self._logged():
            if self.timing.of_updates:
                replay.go_to_update(count)
            else:
                replay.go_to(self._step(replay, count))
            if replay.has_stopped:
                return
            true = replay.weights[: len(logged)].astype(np.float64)
            largest = max(largest, float(np.abs(true).max()))
            agreeing = agrees(logged, true, units, self.drift(replay, largest))
            yield Compared(replay.step, true, agreeing & math.isfinite(largest))

    def _logged(self) -> Iterator[tuple[int, Floats, Floats]]:
        return zip(self.timing.counts.tolist(), self.layout.values, self.layout.precision.units, strict=True)

    @cached_property
    def _is_per_epoch(self) -> bool:
        return not (self.timing.counts % self.steps_per_epoch).any()

    def _step(self, replay: Replay, count: int) -> int:
        """A row for each epoch stays one for each epoch, if the replay has batches of another size."""
        if self._is_per_epoch:
            return count // self.steps_per_epoch * replay.learner.steps_per_epoch
        return count

    def drift(self, replay: Replay, size: float) -> float:
        """How far rounding, in the program and in its logged start, may have moved a number of this size."""
        error = FLOAT32_ERROR if self.layout.precision.may_be_float32 else FLOAT64_ERROR
        at_start = min(2 * self.start.unit, replay.learner.settings.rate / 20) if self.start else 0.0
        if self.start and not replay.neuron and self.start.unit >= 0.01:
            at_start = 0.0  # taken as typed: so much room would hide all that a hidden layer does
        return size * error * (8 + 2 * math.sqrt(replay.step)) + at_start

    def agreed(self, replay: Replay, most: int | None = None) -> int:
        """How many rows agree, from the first on."""
        return sum(1 for _row in takewhile(lambda row: row.agrees, islice(self.rows(replay), most)))

    def recovery(self, replay: Replay, rows: int) -> int:
        """How many of the next rows agree again, after the first `rows`."""
        if self.worth(rows) < 0 or not self.timing.is_stated:
            return 0
        return sum(row.agrees for row in islice(self.rows(replay), rows, rows + 12))

    def around(self, replay: Replay, rows: int) -> tuple[Compared, Compared | None]:
        """The last of the first `rows` rows, or the start; and the row after it."""
        start = self.begin(replay).weights[: len(self.layout.columns)]
        before, compared = Compared(0, start, start == start), self.rows(replay)
        for before in islice(compared, rows):  # noqa: B007
            pass
        return before, next(compared, None)

    def still(self, replay: Replay) -> tuple[int, ...]:
        """The places of the weights that the log never moves."""
        if not replay.neuron:
            return ()
        start = self.begin(replay).weights[:-1]
        return tuple(np.flatnonzero((self.layout.values[:, : len(start)] == start).all(axis=0)).tolist())

    def is_far(self, replay: Replay) -> bool:
        return int(self.timing.counts[0]) * replay.learner.batch > FURTHEST_FIRST_ROW

    def affords(self, replay: Replay) -> bool:
        """A method is too slow to take far on the off chance."""
        return not (isinstance(replay, MethodReplay) and self.is_far(replay))

    def is_short(self, replay: Replay, length: int | None) -> bool:
        """Whether a program that ran for the whole length would have logged another row."""
        if length is None:
            return False
        timing, last = self.timing, int(self.timing.counts[-1])
        if not timing.of_updates:
            if last + timing.lag + timing.stride > length:
                return False
            if last % self.steps_per_epoch or not replay.jumps:
                return True
        replay = self.begin(replay)
        (replay.go_to_update if timing.of_updates else replay.go_to)(last)
        updates = replay.updates
        replay.go_to(min(length, replay.step + 2 * self.steps_per_epoch))
        return replay.updates > updates  # a perceptron may stop once it has converged
