"""The ways in which a log's rows may stand for steps, likeliest first."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.i18n import _
from neuronscope.engine.models.learner import Learner
from neuronscope.engine.teaching.checking import doubts
from neuronscope.engine.teaching.checking.log import Log
from neuronscope.engine.teaching.checking.names import COUNTERS, role_of
from neuronscope.engine.teaching.checking.verdict import UndecidedError

FURTHEST_STEP = 10**9
MOST_SAMPLES = 10_000_000  # that are replayed on a log's word alone: its “step” may be a student's id


class Timing(NamedTuple):
    counts: Indices  # for each row, how many steps came before it; or how many updates
    note: str = ""
    of_updates: bool = False
    is_stated: bool = True  # whether it goes with the `per` that the user gave
    lag: int = 0  # steps that the program took after its last row, if it logs before each step

    @property
    def stride(self) -> int:
        """From row to row at the end, as when every 100th epoch is printed."""
        gaps = np.diff(self.counts[-4:])
        return max(int(gaps.min()), 1) if len(gaps) > 1 else 1


def timings(log: Log, per: str, learner: Learner) -> list[Timing]:
    steps_per_epoch = learner.steps_per_epoch
    epochs = [_whole(column.values) for column in log.named("epoch")]
    # One row of the first epoch may as well be its first step.
    counts_epochs = any(each is not None and (np.diff(each) > 0).all() and each[-1] > 1 for each in epochs)
    if counts_epochs and not log.named("step"):
        per = "epoch"
    other = "epoch" if per == "step" else "step"
    note = _("The log has a row for each epoch.") if per == "step" else _("The log has a row for each step.")
    found = [
        *_timings(log, per, steps_per_epoch),
        *(t._replace(note=note, is_stated=False) for t in _timings(log, other, steps_per_epoch)),
    ]
    expected = max(learner.length + steps_per_epoch, len(log.lines) * steps_per_epoch)
    furthest = max(expected, MOST_SAMPLES // learner.batch)
    if found[0].counts[-1] > furthest and any(map(log.named, COUNTERS)):
        raise UndecidedError(_(doubts.TOO_FAR).format(step=found[0].counts[-1]))
    distinct: dict[tuple[bytes, bool], Timing] = {}
    for timing in found:
        counts = timing.counts
        if counts[0] >= 0 and counts[-1] <= furthest and (np.diff(counts) >= 0).all():
            distinct.setdefault((counts.tobytes(), timing.of_updates), timing)
    return list(distinct.values())


def _timings(log: Log, per: str, steps_per_epoch: int) -> Iterator[Timing]:
    rows, size = np.arange(len(log.lines)), steps_per_epoch if per == "epoch" else 1
    from_start = _("The first row holds the starting weights.")
    for numbers in _numberings(log, per, steps_per_epoch):
        yield Timing(numbers * size, "" if numbers[0] else from_start)
        if numbers[0] != 1:  # counted from 0
            yield Timing((numbers + 1) * size)
        yield Timing((numbers - 1) * size, "" if numbers[0] > 1 else from_start, lag=size)
    yield Timing((rows + 1) * size)
    yield Timing(rows * size, from_start)
    if per == "step":
        only_updates = _("The log has rows only for the steps that update.")
        yield Timing(rows + 1, only_updates, of_updates=True)
        yield Timing(rows, f"{from_start} {only_updates}", of_updates=True)


def _numberings(log: Log, per: str, steps_per_epoch: int) -> Iterator[Indices]:
    """The log's own numbers for its steps or epochs."""
    counters: dict[str, Indices] = {}
    for place, column in enumerate(log.columns):
        role = role_of(column.name)[0] if column.name or place else "first"
        if (whole := _whole(column.values)) is not None:
            counters.setdefault(role, whole)
    for role in ("epoch", "step", "sample", "first") if per == "epoch" else ("step", "sample", "first"):
        if role in counters and (np.diff(counters[role][1:]) > 0).all():
            yield counters[role]
    if per == "step" and "epoch" in counters:
        epochs = counters["epoch"]
        _epochs, firsts, places = np.unique(epochs, return_index=True, return_inverse=True)
        in_turn = np.arange(len(epochs)) - firsts[places] + 1
        for within in [*(counters[role] for role in ("sample", "step") if role in counters), in_turn]:
            for first_epoch in (1, 0):
                yield (epochs - first_epoch) * steps_per_epoch + within


def _whole(values: Floats) -> Indices | None:
    if len(values) > 1 and np.isnan(values[0]):  # the row of starting weights has no number
        values = np.append(min(values[1] - 1, 0), values[1:])
    is_whole = (np.abs(values) <= FURTHEST_STEP).all() and (values == values.round()).all()
    return values.astype(np.int64) if is_whole else None
