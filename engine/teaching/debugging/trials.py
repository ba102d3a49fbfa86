"""Wirings and feeds on a few steps, stacked so that a rule is tried on all of them at once."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import groupby, islice, product
from typing import Any, NamedTuple

import numpy as np

from neuronscope.engine import progress
from neuronscope.engine.arrays import Floats
from neuronscope.engine.teaching.debugging.feeds import Batches, Feed, Feeds
from neuronscope.engine.teaching.debugging.fitting import (
    CHUNK,
    DOUBLE,
    PULLS,
    SINGLE,
    Precision,
    Seen,
    factors,
    groups_of,
)
from neuronscope.engine.teaching.debugging.stretches import Stretch
from neuronscope.engine.teaching.debugging.ways import Way, known_ways, work
from neuronscope.engine.teaching.debugging.wirings import NONE, Wiring, idle_weights, wirings

MOST_SLIPPING = 40  # feeds of one shape that slips are tried on
MOST_HELD = 20_000_000  # numbers in one tier's trials: large working arrays can be wired in countless ways
MANY_ROWS = 300
ROUGH = 1e-4


class Trial(NamedTuple):
    """Candidates of one shape on the first few steps. The axes are wirings, feeds, steps."""

    stretch: Stretch
    wirings: list[Wiring]
    feeds: list[Feed]
    seen: Seen
    batches: Batches
    precision: Precision

    def only(self, wirings: list[int], feeds: list[int]) -> "Trial":
        seen, batches = (
            Seen._make(each[wirings] for each in self.seen),
            Batches._make(each[feeds] for each in self.batches),
        )
        return Trial(
            self.stretch,
            [self.wirings[k] for k in wirings],
            [self.feeds[k] for k in feeds],
            seen,
            batches,
            self.precision,
        )

    def ways(self) -> Iterator[Way]:
        present = self.batches.present
        is_smooth = self.stretch.has_autograd and not self.stretch.has_cut  # nothing in its loss can jump
        for way in (each for each in known_ways(self.wirings[0].sizes) if not (is_smooth and each.jumps)):
            ties = (
                ("positive", "negative", "both") if way.last == "step" and present.shape[-1] > 1 else ("any",)
            )
            levels = dict.fromkeys((0.0, self.stretch.threshold * (way.last == "step")))
            for level, tie, reduce in product(levels, ties, ("mean",) if present.all() else ("mean", "sum")):
                yield way.but(threshold=level, tie=tie, reduce=reduce)

    def shown(self, way: Way) -> Floats:
        """For each wiring and feed, how much of this rule's working the program's lines gave."""
        progress.report(None)
        rows = int(self.batches.present.sum(axis=-1).min())
        count = self._shown_for(way, rows - 1)
        # One row of a batch shows as much as the batch does. A second row tells them apart.
        return count + 0.5 * (count > 0) * (rows > 1 and self._shown_for(way, rows - 2) > 0)

    def _shown_for(self, way: Way, row: int) -> Floats:
        probe, noted = self.stretch.noted
        seen = Seen._make(each[:, :, [probe]] for each in self.seen)
        batches = Batches._make(each[:, [min(probe, each.shape[1] - 1)]] for each in self.batches)
        batches = Batches._make(each[:, :, row : row + 1] for each in batches)
        stages = work(way, seen.before, seen.after, batches).stages
        outputs = stages["a"][:-1] if way.last in ("linear", "hinge") else stages["a"]
        count, counted = np.zeros((len(self.wirings), len(self.feeds))), np.zeros(1)
        for values in (*stages["z"], *outputs, stages["sent"][-1], *stages["delta"][-1:] * way.keeps_slope):
            sizes = np.abs(values[..., 0, -1, 0])
            above = noted[np.searchsorted(noted, sizes * (1 - 2e-6)).clip(max=len(noted) - 1)]
            count += (
                (above <= sizes * (1 + 2e-6))
                & (sizes % 0.5 > 1e-5)
                & (sizes % 0.5 < 0.49999)
                & (sizes != counted)
            )
            counted = sizes  # where y is 0, the error is as large as the output
        return np.asarray(count * [not (each.unused or each.is_miscast) for each in self.feeds])

    def is_near(self, way: Way) -> bool:
        """Whether the rule roughly gives the updates, with any rate and penalty for each group of weights."""
        worked = work(way, self.seen.before, self.seen.after, self.batches)
        exists = np.array([wiring.places != NONE for wiring in self.wirings])[:, None, None]
        groups, rough = groups_of(self.wirings[0]), self.precision._replace(worked=ROUGH)
        found = (
            factors(self.seen, worked.move * exists, worked.size, pull, groups, rough) for pull in PULLS[:2]
        )
        return any(each.fits.all(axis=-1).any() for each in found)


class Trials:
    """Every pairing of a wiring and a feed, in tiers: the likeliest wirings come first."""

    def __init__(self, stretch: Stretch, chosen: Mapping[str, Any]) -> None:
        """`chosen` may name the variables that are the weights, the inputs or the targets."""
        self.stretch, self._chosen = stretch, chosen
        self.choices: dict[str, dict[str, None]] = defaultdict(dict)
        self._known: dict[int, list[Trial]] = {}

    @cached_property
    def tiers(self) -> list[list[Wiring]]:
        return wirings(self.stretch, idle_weights(self.stretch))

    @cached_property
    def _feeds(self) -> tuple[Feeds, dict[Any, Any]]:
        is_small = all(each.values[0].size < 20_000 for each in self.stretch.loop.variables.values())
        return Feeds(
            self.stretch, np.union1d(self.stretch.probes, self.stretch.spread(48 if is_small else 3))
        ), {}

    def of(self, tier: list[Wiring]) -> list[Trial]:
        if id(tier) in self._known:
            return self._known[id(tier)]
        trials = self._known[id(tier)] = []
        (feeds, blocks), alike = self._feeds, defaultdict(list)
        for wiring in tier:
            alike[wiring.sizes].append(wiring)
        room = MOST_HELD
        for sizes, group in alike.items():
            needs = 3 * len(group[:64]) * len(self.stretch.probes) * len(group[0].places)
            if trials and needs > room:
                continue
            fitting = [
                (feed, feed.at(self.stretch.probes, blocks)) for feed in feeds.fitting(sizes[0], sizes[-1])
            ]
            group = [each for each in group if fitting and self._is_allowed({"weights": each.title})][:64]
            fed = [
                (feed, batches)
                for feed, batches in fitting
                if batches and group and not _has_a_neuron_a_row(sizes, batches)
                if self._is_allowed(feed.titles)
            ]
            fed.sort(key=lambda each: each[1].present.shape[1])
            if not fed:
                continue
            room -= needs + sum(part.size for _feed, batches in fed for part in batches)
            seen = [Seen.of(self.stretch, wiring, self.stretch.probes) for wiring in group]
            stacked = Seen._make(np.array(part)[:, None] for part in zip(*seen, strict=True))
            for rows, same in groupby(fed, key=lambda each: each[1].present.shape[1]):
                each_takes = (
                    len(group) * len(self.stretch.probes) * (rows * sum(sizes) + len(group[0].places))
                )
                while part := list(islice(same, max(1, CHUNK // each_takes))):
                    arrays = zip(*(batches for _feed, batches in part), strict=True)
                    batches = Batches._make(np.array(np.broadcast_arrays(*each)) for each in arrays)
                    is_single = any(each.is_single for wiring in group for each in wiring.used)
                    trials.append(
                        Trial(
                            self.stretch,
                            group,
                            [f for f, _b in part],
                            stacked,
                            batches,
                            SINGLE if is_single else DOUBLE,
                        )
                    )
        trials.sort(
            key=lambda each: (len(each.wirings[0].sizes), each.feeds[0].unused > 0, each.batches.y[0].size)
        )
        return trials

    def _is_allowed(self, titles: Mapping[str, str]) -> bool:
        for role, title in titles.items():
            self.choices[role][title] = None
        return all(self._chosen.get(role, title) == title for role, title in titles.items())


def _has_a_neuron_a_row(sizes: tuple[int, ...], batches: Batches) -> bool:
    """Then a step's outputs are posing as weights, and to try them takes the square of the rows."""
    return (rows := batches.present.shape[1]) > MANY_ROWS and rows in sizes[1:]


def likeliest(trials: list[Trial]) -> list[tuple[float, Trial, Way]]:
    """The rules of which most is shown come first, each with the candidates that show it."""
    shown = []
    for trial in [each for each in trials if not all(feed.unused for feed in each.feeds)][:20]:
        narrowed: dict[object, Trial] = {}  # each is a copy, which most rules can share
        for way in trial.ways():
            count = trial.shown(way)
            is_best = (count >= count.max() - 1) & [not each.unused for each in trial.feeds]
            w, f = np.flatnonzero(is_best.any(axis=1)), np.flatnonzero(is_best.any(axis=0))
            if (key := (tuple(w), tuple(f))) not in narrowed:
                narrowed[key] = trial.only(w.tolist(), f[:MOST_SLIPPING].tolist())
            shown.append((float((count * way.suits(trial.batches.y)).max()), narrowed[key], way))

    def rank(count: float, trial: Trial, way: Way) -> tuple[object, ...]:
        has_exp = trial.stretch.source.mentions("exp", "expit", "torch")
        is_odd = (way.last in ("sigmoid", "softmax")) != has_exp
        return (
            way.hidden == "relu" and not trial.stretch.has_cut,
            -count,
            way.last in ("tanh", "hinge"),
            is_odd,
            way.last == "step" and way.threshold != trial.stretch.threshold,
            way.last != "softmax",
        )

    return sorted(shown, key=lambda each: rank(*each))
