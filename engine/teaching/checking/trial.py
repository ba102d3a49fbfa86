"""One way of reading a log, held against one way of training."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Mask
from engine.teaching.checking.digits import agrees
from engine.teaching.checking.layouts import Layout
from engine.teaching.checking.timings import Timing
from engine.teaching.checking.walks import Walk

FLOAT32_ERROR, FLOAT64_ERROR = 6e-8, 1e-11


class Compared(NamedTuple):
    step: int
    weights: Floats
    agreeing: Mask

    @property
    def agrees(self) -> bool:
        return bool(self.agreeing.all())


@dataclass(frozen=True, eq=False)
class Trial:
    layout: Layout
    timing: Timing
    steps_per_epoch: int
    own_start: bool = False  # training begins from the log's first row

    @property
    def is_usual(self) -> bool:
        return self.timing.is_stated and not self.own_start

    def begin(self, walk: Walk) -> Walk:
        if not self.own_start:
            return walk.begun()
        first = self.layout.values[0]
        return walk.begun(np.append(first, walk.weights[len(first) :]))

    def rows(self, walk: Walk) -> Iterator[Compared]:
        """Each row beside the walk's weights, until the log ends or the walk does."""
        walk, precision = self.begin(walk), self.layout.precision
        error = FLOAT32_ERROR if precision.may_be_float32 else FLOAT64_ERROR
        start_error = 2 * float(precision.units[0].min()) * self.own_start
        start_error = min(start_error, walk.learner.settings.rate / 20)
        # A row for each epoch stays one for each epoch, if the walk has batches of another size.
        per_epoch = not (self.timing.counts % self.steps_per_epoch).any()
        stretch = walk.learner.steps_per_epoch / self.steps_per_epoch if per_epoch else 1
        largest = 0.0
        for count, logged, units in zip(
            self.timing.counts.tolist(), self.layout.values, precision.units, strict=True
        ):
            if self.timing.of_updates:
                walk.go_to_update(count)
            else:
                walk.go_to(round(count * stretch))
            if walk.has_stopped:
                return
            true = walk.weights[: len(logged)].astype(np.float64)
            largest = max(largest, float(np.abs(true).max()))
            drift = largest * error * (8 + 2 * math.sqrt(walk.step)) + start_error
            yield Compared(walk.step, true, agrees(logged, true, units, drift) & math.isfinite(largest))

    def agreed(self, walk: Walk, most: int | None = None) -> int:
        """How many rows agree, from the first on."""
        return sum(1 for _row in takewhile(lambda row: row.agrees, islice(self.rows(walk), most)))
