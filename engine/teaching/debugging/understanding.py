"""Searches wirings, feeds, rules and slips for the account that gives a stretch's every update.

All are first tried at once on a few steps. What passes is fitted on more, and then held to all of them.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import groupby, islice, product
from typing import Any, NamedTuple

import numpy as np

from neuronscope.engine import progress
from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.teaching.debugging.departures import departure
from neuronscope.engine.teaching.debugging.feeds import Batches, Feed, Feeds
from neuronscope.engine.teaching.debugging.fitting import (
    CHUNK,
    DOUBLE,
    PULLS,
    SINGLE,
    Fit,
    Precision,
    Seen,
    factors,
    groups_of,
)
from neuronscope.engine.teaching.debugging.program_slips import cause_named, slipped
from neuronscope.engine.teaching.debugging.rates import own_numbers, own_strength, readings
from neuronscope.engine.teaching.debugging.stretches import Stretch, weights_of
from neuronscope.engine.teaching.debugging.trace import Variable
from neuronscope.engine.teaching.debugging.ways import Way, known_ways, work
from neuronscope.engine.teaching.debugging.wirings import NONE, Wiring, idle_weights, wirings
from neuronscope.engine.teaching.slips import Cause

MOST_EFFORT = 250_000_000  # numbers worked on in trying, for one stretch
MOST_CHECKED = 1_500_000_000  # products, in holding an account to every step
MOST_FITTED = 12  # of the candidates that pass with one rule
LOOSE = 2e-5  # a numerical gradient's precision, or that of a loss with an ε in it


class Trial(NamedTuple):
    """Candidates of one shape on the first few steps. The axes are wirings, feeds, steps."""

    wirings: list[Wiring]
    feeds: list[Feed]
    seen: Seen
    batches: Batches
    precision: Precision


class Search:
    def __init__(self, stretch: Stretch, chosen: Mapping[str, Any]) -> None:
        """`chosen` may name the variables that are the weights, the inputs or the targets."""
        self.stretch, self._chosen = stretch, chosen
        self.numbers = own_numbers(stretch)
        self.choices: dict[str, dict[str, None]] = defaultdict(dict)
        self.partial: list[Fit] = []  # these give some of the weights
        self.early: list[Fit] = []  # these give the first steps
        self._effort = 0
        self._known_trials: dict[int, list[Trial]] = {}

    def best(self, *, with_slips: bool) -> Fit | None:
        for tier in self._tiers:
            trials = self._trials(tier)
            fits = [fit for trial in trials for way in self._ways(trial) for fit in self._fits(trial, way)]
            fits = fits or [fit for trial in trials for fit in self._variants(trial)]
            found = min(fits, key=self._rank, default=None)
            if found and not self._rank(found)[0]:
                return found
            if with_slips and (slip := next(self._slips(trials), None)):
                return slip
            if found := found or (next(self._loosely(trials), None) if with_slips else None):
                return found
            if not with_slips:
                return None
        return None

    def nearest(self) -> Fit | None:
        """The account that gives the first steps; or else the most weights, if that is beyond chance."""
        ranked = sorted(
            self.partial,
            key=lambda fit: (-len(fit.wiring.used), np.isnan(np.asarray(fit.rates)).sum(), bool(fit.pull)),
        )
        fits = (fit for fit in (*self.early, *ranked) if self.is_convincing(fit) and not unexplained(fit))
        return next(fits, None)

    def is_convincing(self, fit: Fit) -> bool:
        """Whether what it gives could hardly be chance, nor an odd rate's doing."""
        steps = self._spread(100)
        seen, move, size = fit.moves(next(fit.chunks(steps)))
        agrees = fit.expected(seen, move, size)[1]
        is_partial = fit.rates is not None and np.isnan(fit.rates).any()
        if is_partial and not agrees.all(axis=0)[~np.isnan(np.asarray(fit.rates))[fit.groups]].all():
            return False
        counts = ~fit.wiring.is_bias if is_partial and fit.way.jumps else True
        given = np.count_nonzero(agrees & (seen.change != 0) & counts)
        is_own = any(readings(fit, fit.rate, self.numbers))
        return given >= (4 if is_partial else 2) if is_own else given >= 8 and fit.exists.sum() > 1

    def checked(self, fit: Fit) -> Indices:
        """Every recorded step, unless that is too much work."""
        return self._spread(max(200, MOST_CHECKED // (fit.batch * (len(fit.groups) + 20))))

    def _rank(self, fit: Fit) -> tuple[object, ...]:
        is_odd = not any(readings(fit, fit.rate, self.numbers))
        return (
            is_odd,
            -len(fit.wiring.used),
            bool(departure(fit)),
            fit.feed.unused,
            bool(fit.pull),
            bool(fit.feed.coding.ones),
        )

    @cached_property
    def _tiers(self) -> list[list[Wiring]]:
        idle, changers = idle_weights(self.stretch), self.stretch.changers[:8]
        first = wirings(self.stretch, idle)[:4]
        more = wirings(self.stretch, idle + changers) if changers else []
        more = [[each for each in tier if set(each.used) & set(changers)] for tier in more]
        tiers = [tier for tier in (*first[:2], *more[::-1][:5], *first[2:]) if tier]
        return tiers

    @cached_property
    def _moving(self) -> Indices:
        looks = self.stretch.looks
        changed = [
            v.versions(looks) != v.versions(looks - 1) for v in self.stretch.learners or self.stretch.movers
        ]
        return np.flatnonzero(np.any(changed or [looks > 0], axis=0))

    @cached_property
    def _probes(self) -> Indices:
        """Early steps, most of them ones that move, and the end of a pass, whose batch may be short."""
        count, moving = len(self.stretch.looks), self._moving
        is_large = sum(each.values[0].size for each in self.stretch.movers) > 2000
        last = (
            int(self.stretch.loop.position[self.stretch.looks[:200]].argmax())
            if self.stretch.passes > 1
            else 2
        )
        picked = [1, last, 0] if is_large else [0, 1, 2, last, *moving[:4], *moving[5:40:12], 17]
        return np.unique(np.minimum(picked, count - 1))

    def _spread(self, count: int) -> Indices:
        total = len(self.stretch.looks)
        if total <= count:
            return np.arange(total)
        evenly = np.linspace(0, total - 1, count // 3).astype(np.int64)
        return np.unique(np.concatenate([np.arange(count // 3), self._moving[: count // 3], evenly]))

    @cached_property
    def _feeds(self) -> tuple[Feeds, dict[Any, Any]]:
        is_small = all(each.values[0].size < 20_000 for each in self.stretch.loop.variables.values())
        return Feeds(self.stretch, np.union1d(self._probes, self._spread(48 if is_small else 3))), {}

    def _trials(self, tier: list[Wiring]) -> list[Trial]:
        if id(tier) in self._known_trials:
            return self._known_trials[id(tier)]
        trials = self._known_trials[id(tier)] = []
        (feeds, blocks), alike = self._feeds, defaultdict(list)
        for wiring in tier:
            alike[wiring.sizes].append(wiring)
        for sizes, group in alike.items():
            fitting = [(feed, feed.at(self._probes, blocks)) for feed in feeds.fitting(sizes[0], sizes[-1])]
            group = [each for each in group if fitting and self._is_allowed({"weights": each.title})][:64]
            fed = [
                (feed, batches)
                for feed, batches in fitting
                if batches and group and self._is_allowed(feed.titles)
            ]
            fed.sort(key=lambda each: each[1].present.shape[1])
            for rows, same in groupby(fed, key=lambda each: each[1].present.shape[1]):
                seen = [Seen.of(self.stretch, wiring, self._probes) for wiring in group]
                stacked = Seen(*(np.array(part)[:, None] for part in zip(*seen, strict=True)))
                each_takes = len(group) * len(self._probes) * (rows * sum(sizes) + len(group[0].places))
                while part := list(islice(same, max(1, CHUNK // each_takes))):
                    arrays = zip(*(batches for _feed, batches in part), strict=True)
                    batches = Batches(*(np.array(np.broadcast_arrays(*each)) for each in arrays))
                    is_single = any(each.is_single for wiring in group for each in wiring.used)
                    trials.append(
                        Trial(group, [f for f, _b in part], stacked, batches, SINGLE if is_single else DOUBLE)
                    )
        return trials

    def _is_allowed(self, titles: Mapping[str, str]) -> bool:
        for role, title in titles.items():
            self.choices[role][title] = None
        return all(self._chosen.get(role, title) == title for role, title in titles.items())

    def _ways(self, trial: Trial) -> Iterator[Way]:
        present = trial.batches.present
        for way in known_ways(trial.wirings[0].sizes):
            ties = (
                ("positive", "negative", "both") if way.last == "step" and present.shape[-1] > 1 else ("any",)
            )
            for tie, reduce in product(ties, ("mean",) if present.all() else ("mean", "sum")):
                yield way.but(tie=tie, reduce=reduce)

    def _variants(self, trial: Trial) -> Iterator[Fit]:
        """Less usual forms of the right rules."""
        for way in self._ways(trial):
            if way.last == "step":
                yield from self._fits(trial, way.but(tie="half"))
                for threshold in self._thresholds:
                    yield from self._fits(trial, way.but(threshold=threshold))
            if way.hidden == "relu":
                yield from self._fits(trial, way.but(tie="positive"))
            for schedule in self._schedules:
                yield from self._fits(trial, way, schedule=schedule)

    @cached_property
    def _thresholds(self) -> list[float]:
        compared = self.stretch.source.compared(self.stretch.statements)
        values = [
            each.at(self.stretch.first)
            for each in self.stretch.constants
            if self.stretch.symbol(each) in compared
        ]
        found = [float(each.item()) for each in values if each is not None and each.size == 1]
        return [
            each for each in dict.fromkeys([*found, *(c for c in compared if isinstance(c, float))]) if each
        ][:5]

    @cached_property
    def _schedules(self) -> list[Floats]:
        """Numbers that only ever fall, as a rate may."""
        stretch, found = self.stretch, []
        for each, looks in product(stretch.loop.variables.values(), (stretch.looks, stretch.looks - 1)):
            if each.values[0].size == 1 and each.is_steady(looks):
                values = each.series(looks)[:, 0]
                if (
                    values[0] > values[-1] >= 0
                    and (np.diff(values) <= 0).all()
                    and stretch.symbol(each) not in stretch.derived
                ):
                    found.append(values / values[0])
        return found[:4]

    def _slips(self, trials: list[Trial]) -> Iterator[Fit]:
        likely = [(fit.way, fit.wiring) for fit in self.partial]
        pairs = [(trial, way) for trial in trials for way in self._ways(trial)]
        pairs.sort(
            key=lambda pair: not any(way == pair[1] and wiring in pair[0].wirings for way, wiring in likely)
        )
        for trial, way in pairs:
            for slip in slipped(way):
                yield from self._fits(trial, way, slip)
        for trial, way in pairs:
            if way.last in ("step", "sigmoid"):
                yield from self._fits(trial, way, (cause_named("targets-unsuited", way), way))

    def _loosely(self, trials: list[Trial]) -> Iterator[Fit]:
        if sum(number <= 1e-4 for number in self.numbers):
            for trial in trials:
                loose = trial._replace(precision=trial.precision._replace(worked=LOOSE))
                fits = (fit for way in self._ways(trial) if not way.jumps for fit in self._fits(loose, way))
                yield from (fit for fit in fits if not departure(fit))

    def _fits(
        self, trial: Trial, way: Way, slip: tuple[Cause, Way] | None = None, schedule: Floats | None = None
    ) -> Iterator[Fit]:
        """Those that hold."""
        progress.report(None)
        suits = way.suits(trial.batches.y + 0 * trial.batches.X[..., :1]) != bool(slip and slip[1] is way)
        if self._effort > MOST_EFFORT or not suits.any():
            return
        feeds = [feed for feed, does in zip(trial.feeds, suits, strict=True) if does]
        batches = Batches(*(each[suits] for each in trial.batches))
        worked = work(slip[1] if slip else way, trial.seen.before, trial.seen.after, batches)
        self._effort += (
            20_000 + 3 * worked.move.size + 2 * sum(z.size for z in worked.stages["z"]) + batches.X.size
        )
        share = np.array([wiring.places != NONE for wiring in trial.wirings])[:, None, None]
        share = share * (1.0 if schedule is None else schedule[self._probes, None])
        move, size, groups = worked.move * share, worked.size * share, groups_of(trial.wirings[0])
        pulls = [each for each in PULLS[: 2 if slip else None] if way.jumps or "mistakes" not in each]
        tried, budget = set(), MOST_FITTED
        for pull in pulls:
            found = factors(trial.seen, move, size, pull, groups, trial.precision)
            shown = (found.fits * found.evidence).sum(axis=-1)
            is_whole = found.fits.all(axis=-1)
            passing = np.argwhere((shown > 0) & (is_whole | (not slip and pull in ("", "l2")))).tolist()
            passing.sort(key=lambda at: (not is_whole[*at], -found.fits[*at].sum(), at[::-1]))
            for w, f in [at for at in passing if tuple(at) not in tried][: budget if is_whole.any() else 2]:
                fit = Fit(
                    self.stretch,
                    trial.wirings[w],
                    feeds[f],
                    way,
                    trial.precision,
                    slip,
                    schedule=schedule,
                    pull=pull,
                )
                self._effort += 200_000
                if (fitted := self._fitted(fit)) and self._holds(fitted):
                    tried.add((w, f))
                    yield fitted
                    if not departure(fitted) and len(tried) >= 3:
                        return

    def _holds(self, fit: Fit) -> bool:
        assert fit.rates is not None
        is_own = any(readings(fit, fit.rate, self.numbers))
        if np.isnan(fit.rates).any():
            self.partial += [fit] * (is_own and not fit.slip)
            return False
        if (fit.slip or departure(fit) or fit.pull) and not is_own:
            return False
        if fit.slip and len(set(fit.rates.tolist())) > 1:
            return False
        if fit.holds(self._spread(300)) and (fit.slip or departure(fit) or fit.holds(self.checked(fit))):
            return True
        self.early += [fit] * (is_own and not fit.slip and not departure(fit))
        return False

    def _fitted(self, fit: Fit) -> Fit | None:
        """With one rate and one strength, and each group's multiple of them."""
        steps = np.union1d(self._probes, np.union1d(np.arange(24), self._moving[:24]))
        steps = next(fit.chunks(steps[steps < len(self.stretch.looks)]))
        steps = np.union1d(steps, self._probes)
        moves = fit.moves(steps)
        found = factors(*moves, fit.pull, fit.groups, fit.precision)
        weighty = np.bincount(fit.groups, ~fit.wiring.is_bias) > 0
        telling = sorted(
            np.flatnonzero(found.fits & (found.evidence > 0)),
            key=lambda g: (not weighty[g], -found.evidence[g]),
        )
        within = 1e-7 if fit.precision == DOUBLE else 5e-3 if fit.precision.stored == SINGLE.stored else 1e-3
        options = []
        for group in telling[:3] + telling[3:][-1:]:
            rate = abs(float(found.rate[group]))
            near = sorted(
                readings(fit, rate, self.numbers, within),
                key=lambda each: round(abs(each.factor / rate - 1), 5),
            )
            option = fit.but(rate=near[0].factor if near else rate)
            if fit.pull:
                strongest = float(np.abs(found.strength * found.fits).max())
                if not (strength := own_strength(option, strongest, self.numbers, 10 * within)):
                    continue
                option = option.but(strength=strength)
            option = _with_multiples(option, moves, near[0].own if near else 1.0)
            assert option.rates is not None
            options.append(
                (
                    np.isnan(option.rates).sum(),
                    not near,
                    bool(near) and near[0].own == 1,
                    len(options),
                    option,
                )
            )
        return min(options)[-1] if options else None


def _with_multiples(fit: Fit, moves: tuple[Seen, Floats, Floats], own_rate: float) -> Fit:
    count, rows = fit.groups.max() + 1, fit.batch
    multiples = dict.fromkeys(
        [1, -1, 0, 2, 0.5, rows, 1 / rows, 1 / own_rate, own_rate, 2 * rows, 0.5 / rows]
    )
    passes = {}
    for pair in product(multiples, (1, 0, -1) if fit.pull else (1,)):
        agrees = fit.but(rates=np.full(count, pair[0]), strengths=np.full(count, pair[1])).expected(*moves)[1]
        passes[pair] = np.bincount(fit.groups, ~agrees.all(axis=0), count) == 0
        if passes[pair].all():
            return fit.but(rates=np.full(count, 1.0 * pair[0]), strengths=np.full(count, 1.0 * pair[1]))
    usual = max(passes, key=lambda pair: (abs(pair[0]) == 1, passes[pair].sum()))  # for a group that fits any
    pairs = [next((p for p in (usual, *passes) if passes[p][group]), (np.nan, 0)) for group in range(count)]
    return fit.but(
        rates=np.array([1.0 * p[0] for p in pairs]), strengths=np.array([1.0 * p[1] for p in pairs])
    )


def unexplained(fit: Fit) -> list[Variable]:
    """The movers that are no weights of this account, and could be weights."""
    stretch = fit.stretch
    looks = stretch.looks[:200]
    change = fit.wiring.at(looks) - fit.wiring.at(looks - 1)

    def is_harmless(variable: Variable) -> bool:
        if not variable.is_steady(np.append(looks, looks - 1)):
            return True
        values = weights_of([variable], looks)[:, :-1]
        moved = values - variable.series(looks - 1)
        is_tally = ((moved >= 0).all() or (moved <= 0).all()) and variable not in stretch.learners
        course = values[:, np.abs(values).sum(axis=0).argmax()]
        likeness = np.abs(course @ change) / (np.linalg.norm(course) * np.linalg.norm(change, axis=0))
        is_buffer = (likeness > 1 - 1e-6).any()  # a gradient or a velocity
        return bool(is_tally or is_buffer or np.abs(moved).max() < 1e-5 * np.abs(change).max())

    return [each for each in stretch.movers if each not in fit.wiring.used and not is_harmless(each)]
