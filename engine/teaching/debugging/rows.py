"""The data as it was trained on: its rows, which of them each step took, and whether any were left out."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.teaching.debugging.feeds import NO_ROW, Columns, Feed, Table
from neuronscope.engine.teaching.debugging.fitting import Fit


@dataclass(frozen=True, eq=False)
class Rows:
    fit: Fit
    steps: Indices  # that were checked
    X: Floats
    y: Floats
    taken: Indices  # for each of those steps, padded with NO_ROW; or one entry for them all
    has_strangers: bool = False  # some step took a row that the table did not hold at first

    @classmethod
    def of(cls, fit: Fit, steps: Indices) -> "Rows":
        """A row is known by its values, since a program may shuffle the table itself."""
        feed, inputs = fit.feed, fit.wiring.sizes[0]
        if fit.is_full_batch and (whole := feed.at(steps[:1])):
            return cls(fit, steps, whole.X[0], whole.y[0], np.arange(fit.batch)[None])
        known: dict[float, Floats] = {}
        keys = []
        for part in fit.chunks(steps):
            batches = feed.at(part)
            assert batches
            rows = _side_by_side(batches.X, batches.y)
            marks = _keys(rows)
            keys += list(np.where(batches.present, marks, np.nan))
            rows, marks = rows[batches.present], marks[batches.present]
            for first in np.sort(np.unique(marks, return_index=True)[1]):
                known.setdefault(float(marks[first]), rows[first].copy())
        padded = np.full((len(keys), max(map(len, keys))), np.nan)
        for place, each in enumerate(keys):
            padded[place, : len(each)] = each
        table = _whole_table(feed, _first_pass(fit, padded, known))
        own = _keys(table)
        in_turn = _in_turn(fit, steps, len(table), padded.shape[1])
        if np.array_equal(np.where(in_turn == NO_ROW, np.nan, own[in_turn]), padded, equal_nan=True):
            return cls(fit, steps, table[:, :inputs], table[:, inputs:], in_turn)
        order = np.argsort(own, kind="stable")
        found = order[np.searchsorted(own[order], padded).clip(max=len(own) - 1)]
        taken = np.where(own[found] == padded, found, NO_ROW)
        has_strangers = bool(((taken == NO_ROW) & ~np.isnan(padded)).any())
        return cls(fit, steps, table[:, :inputs], table[:, inputs:], taken, has_strangers)

    @property
    def is_in_order(self) -> bool:
        in_turn = _in_turn(self.fit, self.steps, len(self.X), self.taken.shape[1])
        return self.fit.batch >= len(self.X) or np.array_equal(self.taken, in_turn)

    @property
    def is_mismatched(self) -> bool:
        """Whether the same inputs come with other targets, beyond what a table of the program's can hold."""
        inputs, pairs = (
            len(np.unique(_keys(each))) for each in (self.X, np.nan_to_num(np.hstack([self.X, self.y])))
        )
        longest = max(
            max(each.values[-1].shape, default=1) for each in self.fit.stretch.loop.variables.values()
        )
        return self.has_strangers or (
            pairs > inputs
            and (
                inputs == 1
                or pairs > longest
                or (pairs > 1.5 * inputs and not self.fit.feed.labels.table.is_whole)
            )
        )

    @cached_property
    def left_out(self) -> Indices:
        """Those that no step took, beyond what chance explains where rows are drawn at random."""
        keys, taken, stretch = (
            _keys(np.hstack([self.X, self.y])),
            self.taken[self.taken != NO_ROW],
            self.fit.stretch,
        )
        missing = np.flatnonzero(~np.isin(keys, keys[taken]))
        table = self.fit.feed.inputs[0].table
        places = table.order(self.steps, len(keys)) if table.order and table.is_fixed else None
        if places is not None and len(table.start) == len(keys) and self.fit.feed.labels.table.order:
            taken = places[places != NO_ROW]  # so a row that is skipped shows, though it has a twin
            missing = np.setdiff1d(np.arange(len(keys)), taken)
        if len(self.steps) < stretch.length and len(taken) < 3 * len(keys):
            return missing[:0]  # too little was recorded to tell
        if stretch.overflows:
            return missing[:0]
        is_regular = len(set(np.diff(taken).tolist())) <= 2
        expected = len(keys) * math.exp(-len(taken) / len(keys))
        takes_mistakes = (
            self.fit.way.jumps and (np.diff(self.fit.wiring.at(stretch.looks[:-1]), axis=0)).any(axis=1).all()
        )
        is_chance = not is_regular and (
            len(missing) <= expected + 5 * math.sqrt(expected) + (expected > 1e-4)
        )
        return missing[:0] if is_chance or (takes_mistakes and not is_regular) else missing


def _side_by_side(X: Floats, y: Floats) -> Floats:
    count = max(len(X), len(y))
    return np.concatenate([np.broadcast_to(each, (count, *each.shape[1:])) for each in (X, y)], axis=-1)


def _keys(rows: Floats) -> Floats:
    mixing = np.random.RandomState(0).uniform(1, 2, rows.shape[-1])
    return np.asarray(np.ascontiguousarray(rows * mixing).sum(axis=-1))


def _in_turn(fit: Fit, steps: Indices, count: int, batch: int) -> Indices:
    rows = (fit.stretch.numbers[steps, None] - 1) % -(-count // batch) * batch + np.arange(batch)
    return np.where(rows < count, rows, NO_ROW)


def _first_pass(fit: Fit, keys: Floats, known: dict[float, Floats]) -> Floats:
    """The rows that were seen. Repeated ones count if a single pass takes them all."""
    beginnings = np.flatnonzero(fit.stretch.loop.position[fit.stretch.looks] == 1)
    first = keys[: beginnings[1] if len(beginnings) > 1 else 1].ravel()
    first = first[~np.isnan(first)].tolist()
    return np.array([known[key] for key in (first if set(first) == set(known) else known)])


def _whole_table(feed: Feed, seen: Floats) -> Floats:
    """The program's table that the rows come from, if there is one to be found."""
    parts = (*feed.inputs, feed.labels)
    if all(part.table.order for part in parts):
        *inputs, labels = (part.of(part.table.start) for part in parts)
        return np.hstack([*inputs, feed.coding.of(labels)])
    stretch, width = feed.labels.table.stretch, sum(len(part.columns) for part in feed.inputs)
    distinct, best = np.unique(_keys(seen[:, :width])), None
    for variable, form in ((each, form) for each in stretch.constants for form in ("rows", "columns")):
        table = Table(stretch, variable, form)
        for first in {0, table.start.shape[1] - width} if table.start.shape[1] >= width else ():
            X = Columns(table, range(first, first + width)).of(table.start)
            if np.isin(distinct, keys := _keys(X)).all():
                others = X[~np.isin(keys, distinct)]
                best = others if best is None or len(others) < len(best) else best
    if best is None or not len(best):
        return seen
    # The targets of rows that no step took are unknown. They serve only to be counted.
    return np.vstack([seen, np.hstack([best, np.full((len(best), seen.shape[1] - width), np.nan)])])
