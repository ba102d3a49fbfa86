"""How well a rule gives the program's own updates. Each step is worked from their weights before it.

    change = rate · move + strength · pull

The move is the rule's, and the pull is a penalty's or momentum's. Both factors are fitted for each group of
weights apart, so a group that goes its own way shows.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from neuronscope.engine import progress
from neuronscope.engine.arrays import Floats, Indices, Mask
from neuronscope.engine.teaching.debugging.feeds import Batches, Feed
from neuronscope.engine.teaching.debugging.stretches import Stretch
from neuronscope.engine.teaching.debugging.ways import Way, work
from neuronscope.engine.teaching.debugging.wirings import NONE, Wiring
from neuronscope.engine.teaching.slips import Cause

PULLS = ("", "l2", "l2 on mistakes", "momentum", "momentum in an epoch", "l1")
CLEAR = 20  # a change this many times the rounding is evidence
CHUNK = 500_000  # numbers worked on at once
MOST_APART = 8  # a neuron's weights are each a group, up to this many


class Precision(NamedTuple):
    stored: float  # of a weight
    worked: float  # of a sum, beside the size of its terms


DOUBLE, SINGLE = Precision(2.0**-51, 1e-10), Precision(2.0**-22, 2e-6)


class Seen(NamedTuple):
    """What the program did in some steps."""

    before: Floats
    after: Floats
    last_change: Floats
    follows: Mask  # the step before was recorded too
    begins_pass: Mask
    is_excused: Mask
    moved: Mask

    @classmethod
    def of(cls, stretch: Stretch, wiring: Wiring, steps: Indices) -> "Seen":
        looks, numbers, earlier = stretch.looks[steps], stretch.numbers[steps], np.maximum(steps - 1, 0)
        before, after = wiring.at(looks - 1), wiring.at(looks)
        last_change = before - wiring.at(stretch.looks[earlier] - 1)
        follows = (numbers - stretch.numbers[earlier] == 1) | (numbers == 1)
        # A program may stop early, between its test and its update.
        is_excused = (numbers == stretch.length) & (numbers > 2) & (before == after).all(axis=-1)
        marks = follows, stretch.loop.position[looks] == 1, is_excused, (before != after).any(axis=-1)
        return cls(before, after, last_change, *(mark[:, None] for mark in marks))

    @property
    def change(self) -> Floats:
        return self.after - self.before

    def pull(self, name: str) -> Floats:
        if name.startswith("momentum"):
            return self.last_change * (1 if name == "momentum" else ~self.begins_pass)
        if name == "l2 on mistakes":
            return -self.before * self.moved
        return -np.sign(self.before) if name == "l1" else -self.before * bool(name)

    def rounding(self, precision: Precision, pull: str) -> Floats:
        """In storing the weights. It is infinite where a step tells nothing."""
        has_memory = pull.startswith("momentum")
        size = np.maximum(np.abs(self.before), np.abs(self.after)) * (1 + 2 * has_memory)
        return np.where(
            self.is_excused | (~self.follows & has_memory), np.inf, precision.stored * size + 1e-300
        )


class Factors(NamedTuple):
    """An entry for each group."""

    rate: Floats
    strength: Floats
    fits: Mask
    evidence: Floats  # how many changes it gives that are clear of rounding


def _finite(values: Floats) -> Floats:
    return np.where(np.isfinite(values), values, 0.0)


def groups_of(wiring: Wiring) -> Indices:
    """For each parameter: a layer's weights are one group, and its biases another."""
    if wiring.sizes[1:] == (1,):
        places, count = np.arange(wiring.sizes[0] + 1), wiring.sizes[0]
        return places if count <= MOST_APART else np.digitize(places, [1, count - 1, count])
    layers = np.repeat(np.arange(len(wiring.layers)), [each.size for each in wiring.layers])
    return np.asarray(2 * layers + wiring.is_bias)


def factors(
    seen: Seen, move: Floats, size: Floats, pull: str, groups: Indices, precision: Precision
) -> Factors:
    """By least squares. Any axes before those of the steps and the weights are candidates."""
    members = 1.0 * (groups[:, None] == np.arange(groups.max() + 1))

    def total(values: Any) -> Floats:
        return values.sum(axis=-2) @ members  # type: ignore[no-any-return]

    change, pulled, rounding = seen.change, seen.pull(pull), seen.rounding(precision, pull)
    scale = np.abs(change).max(axis=-1, keepdims=True)
    scale = np.where(scale > 0, scale, scale.max(axis=-2, keepdims=True) + 1e-100)
    weight = 1 / (precision.worked * scale / 10 + rounding.max(axis=-1, keepdims=True))
    m, p, c = move * weight, pulled * weight, change * weight
    along = _finite(total(m * p) / total(p * p)) if pull else np.zeros(len(members.T))
    apart = m - along[..., None, groups] * p if pull else m
    is_apart = total(apart * apart) > 1e-20 * total(m * m)
    rate = _finite(np.where(is_apart, total(apart * c) / total(apart * apart), total(m * c) / total(m * m)))
    rest = c - rate[..., None, groups] * m
    strength = _finite(total(rest * p) / total(p * p)) if pull else 0 * rate
    miss = np.abs(rest - strength[..., None, groups] * p) / weight
    allowed = 4 * (rounding + precision.worked * (np.abs(rate[..., None, groups]) * size + np.abs(change)))
    evidence = total(np.abs(rate[..., None, groups] * move) > CLEAR * allowed)
    is_still = total(np.abs(change - strength[..., None, groups] * pulled) > 4 * rounding) == 0
    fits = (total(~(miss <= allowed) & np.isfinite(rounding)) == 0) & ((evidence > 0) | is_still)
    if not pull:  # a move that cancels out, as a sum of errors may, leaves only rounding
        noise, top = precision.worked * size, (np.abs(rate) * fits * (evidence > 0)).max(axis=-1)
        fits |= total(~(np.abs(move) <= noise) | (np.abs(change) > top[..., None, None] * noise)) == 0
    return Factors(rate, strength, fits, evidence)


@dataclass(frozen=True, eq=False)
class Fit:
    """An account of a stretch: a rule, and how the program departs from it."""

    stretch: Stretch
    wiring: Wiring
    feed: Feed
    way: Way  # the right one
    precision: Precision
    slip: tuple[Cause, Way] | None = None
    rate: float = 1.0  # on the move
    schedule: Floats | None = None  # each step's rate, as a share of that
    pull: str = ""
    strength: float = 0.0
    # For each group, the program's own factors, as multiples of those two. NaN if there are none that fit.
    rates: Floats | None = None
    strengths: Floats | None = None

    def but(self, **changes: Any) -> "Fit":
        return replace(self, **changes)

    @cached_property
    def groups(self) -> Indices:
        return groups_of(self.wiring)

    @cached_property
    def exists(self) -> Mask:
        """For each parameter."""
        return np.asarray(self.wiring.places != NONE)

    def moves(self, steps: Indices) -> tuple[Seen, Floats, Floats]:
        """With the size of what each is worked from. They are NaN if the feed has no rows for those steps."""
        seen = Seen.of(self.stretch, self.wiring, steps)
        if not (batches := self.feed.at(steps)):
            return seen, np.nan * seen.before, np.nan * seen.before
        worked = work(self.slip[1] if self.slip else self.way, seen.before, seen.after, batches)
        share = self.exists * (1.0 if self.schedule is None else self.schedule[steps, None])
        return seen, worked.move * share, worked.size * share

    def expected(self, seen: Seen, move: Floats, size: Floats) -> tuple[Floats, Mask]:
        """The weights after each step, and whether the program's are those."""
        rate = self.rate * (1.0 if self.rates is None else self.rates[self.groups])
        strength = self.strength * (1.0 if self.strengths is None else self.strengths[self.groups])
        change = rate * move + strength * seen.pull(self.pull)
        rounding = seen.rounding(self.precision, self.pull)
        allowed = rounding + self.precision.worked * (np.abs(rate) * size + np.abs(change))
        agrees = (np.abs(change - seen.change) <= allowed) & np.isfinite(change)
        return np.where(np.isinf(rounding), seen.after, seen.before + change), agrees | np.isinf(rounding)

    def replay(self, steps: Indices) -> tuple[Floats, Mask]:
        parts = [self.expected(*self.moves(part)) for part in self.chunks(steps)]
        return np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts])

    def holds(self, steps: Indices) -> bool:
        return all(self.expected(*self.moves(part))[1].all() for part in self.chunks(steps))

    def onward(self, weights: Floats, step: int, X: Floats | None = None, y: Floats | None = None) -> Floats:
        """One step from any weights, on the rows of this step or on those given."""
        own = self.feed.at(np.array([step]))
        assert own
        batches = own if X is None or y is None else Batches(X[None], y[None], own.present)
        return weights + self.rate * work(self.way, weights, weights, batches).move * self.exists

    def chunks(self, steps: Indices) -> Iterator[Indices]:
        width = sum(self.wiring.sizes[1:]) + (0 if self.is_full_batch else self.wiring.sizes[0])
        count = max(1, CHUNK // (self.batch * width + len(self.groups)))
        for start in range(0, len(steps), count):
            progress.report(None)
            yield steps[start : start + count]

    @cached_property
    def batch(self) -> int:
        first = self.feed.at(np.arange(1))
        return int(first.present.sum()) if first else 1

    @property
    def is_full_batch(self) -> bool:
        table = self.feed.inputs[0].table
        return table.is_fixed and not table.order
