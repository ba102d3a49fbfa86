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
from neuronscope.engine.teaching.debugging.departures import UNUSUAL, departure, righted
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
from neuronscope.engine.teaching.debugging.stretches import Stretch
from neuronscope.engine.teaching.debugging.trace import Variable
from neuronscope.engine.teaching.debugging.ways import Way, known_ways, work
from neuronscope.engine.teaching.debugging.wirings import NONE, Wiring, idle_weights, wirings
from neuronscope.engine.teaching.slips import Cause

MOST_EFFORT = 70_000_000  # numbers worked on in trying the first tier's rules, and again its slips
MOST_CHECKED = 1_500_000_000  # products, in holding an account to every step
MOST_SLIPPING = 40  # feeds of one shape that slips are tried on
FEW = 10  # steps, on which the factors are fitted
MOST_FITTED = 8  # of the candidates that pass with one rule
LOOSE = 2e-5  # a numerical gradient's precision, or that of a loss with an ε in it
ROUGH = 1e-4


class Trial(NamedTuple):
    """Candidates of one shape on the first few steps. The axes are wirings, feeds, steps."""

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
            [self.wirings[k] for k in wirings], [self.feeds[k] for k in feeds], seen, batches, self.precision
        )


class Search:
    def __init__(self, stretch: Stretch, chosen: Mapping[str, Any]) -> None:
        """`chosen` may name the variables that are the weights, the inputs or the targets."""
        self.stretch, self._chosen = stretch, chosen
        self.numbers = own_numbers(stretch)
        self.choices: dict[str, dict[str, None]] = defaultdict(dict)
        self.partial: list[Fit] = []  # these give some of the weights
        self.early: list[Fit] = []  # these give the first steps
        self._effort = 0.0
        self._right: dict[int, Fit | None] = {}  # by tier
        self._known_trials: dict[int, list[Trial]] = {}

    def best(self, *, with_slips: bool) -> Fit | None:
        """The cheapest tries come first. Each tier gets less work than the one before."""
        lacking = None  # an account of some of the weights, while a later tier may give them all
        for place, tier in enumerate(self._tiers[: 4 if with_slips else 1]):
            trials, self._effort = self._trials(tier), MOST_EFFORT * (1 - 0.4**place)
            if place not in self._right:
                found = self._best_of(trials, PULLS[:2]) or self._best_of(trials, PULLS[2:])
                variants = (fit for trial in trials[:4] for fit in self._variants(trial))
                self._right[place] = found or next(variants, None)
            found, self._effort = self._right[place], MOST_EFFORT * (1 - 0.4**place)
            if not found or self._is_far_fetched(found):
                if not with_slips:
                    return None
                found = next(self._slips(trials), None) or found or next(self._loosely(trials), None)
            if found := found and (self._with_unread_weight(found) or found):
                if not (set(self.stretch.overwritten) - set(found.wiring.used)):
                    return found
                lacking = lacking or found
        return lacking if with_slips else None

    def _is_far_fetched(self, fit: Fit) -> bool:
        """Then a slip may be the simpler account."""
        if not any(readings(fit, fit.rate, self.numbers)):
            return True
        has_more = (
            righted(fit).pull not in ("", "l2") or fit.feed.is_lone or fit.way.last in ("tanh", "hinge")
        )
        return bool(departure(fit)) and bool(has_more or unexplained(fit) or not self.is_convincing(fit))

    def _best_of(self, trials: list[Trial], pulls: tuple[str, ...]) -> Fit | None:
        fits: list[Fit] = []
        for trial in trials:
            if not any(self._is_whole(fit, trial) for fit in fits):
                fits += [fit for way in self._ways(trial) for fit in self._fits(trial, way, pulls=pulls)]
        return min(fits, key=self._rank, default=None)

    def _is_whole(self, fit: Fit, rival: Trial) -> bool:
        """Whether the trial can hold nothing better."""
        is_clean = not self._rank(fit)[0] and not fit.feed.unused
        has_all = len(fit.wiring.used) >= max(len(each.used) for each in rival.wirings)
        return is_clean and (has_all or (bool(fit.exists.all()) and not departure(fit)))

    def _with_unread_weight(self, fit: Fit) -> Fit | None:
        """A variable beside the model that moves as a weight or a bias does, though the sum leaves it out."""
        left = set(self.stretch.movers) - set(fit.wiring.used) - set(self.stretch.learners)
        self._effort = 0.8 * MOST_EFFORT
        if left and (not fit.exists.all() or unexplained(fit)):
            for tier in self._tiers[:4]:
                for trial in self._trials(tier) if set(tier[0].used) > set(fit.wiring.used) else ():
                    way = fit.way.but(sizes=trial.wirings[0].sizes)
                    for slip in slipped(way) if way.sizes[1:] == fit.way.sizes[1:] else ():
                        is_of_sum = slip[0].name in ("bias-not-in-sum", "wrong-term")
                        if is_of_sum and (found := next(self._fits(trial, way, slip), None)):
                            return found
        return None

    def nearest(self) -> Fit | None:
        """The account that gives the first steps; or else the most weights, if that is beyond chance."""
        early = [fit for fit in self.early[:12] if self.is_convincing(fit)]
        return next((fit for fit in (*early, *self._convincing()) if not unexplained(fit)), None)

    def begun(self) -> Iterator[Fit]:
        """Rules whose working the program's lines begin."""
        trials = [trial for tier in self._tiers[:1] for trial in self._trials(tier)]
        likely = [(trial, way) for count, trial, way in self._likeliest(trials) if count and not way.jumps]
        for trial, way in likely[:16]:
            count = self._shown(trial, way) * way.suits(trial.batches.y)
            for w, f in np.argwhere(count == max(count.max(), 1))[:3]:
                fit = Fit(self.stretch, trial.wirings[w], trial.feeds[f], way, trial.precision)
                if not unexplained(fit) and set(self.stretch.learners) & set(self.stretch.movers) <= set(
                    fit.wiring.used
                ):
                    yield fit.but(rate=self.numbers[0])

    def is_near_a_rule(self, fit: Fit) -> bool:
        """Whether any rule roughly gives the updates of its weights from such rows."""
        trials = (
            each
            for each in self._trials(self._tiers[0])
            if fit.feed in each.feeds and fit.wiring in each.wirings
        )
        narrowed = (
            each.only([each.wirings.index(fit.wiring)], list(range(len(each.feeds)))) for each in trials
        )
        return any(_is_near(trial, way) for trial in narrowed for way in self._ways(trial))

    def _convincing(self) -> list[Fit]:
        def rank(fit: Fit) -> tuple[object, ...]:
            rates = np.asarray(fit.rates)
            return (
                bool(fit.pull),
                -len(fit.wiring.used),
                np.isnan(rates).sum(),
                (rates != 1).sum(),
                fit.feed.unused,
            )

        return [fit for fit in sorted(self.partial, key=rank)[:12] if self.is_convincing(fit)]

    def is_convincing(self, fit: Fit) -> bool:
        """Whether what it gives could hardly be chance, nor an odd rate's doing."""
        steps = np.union1d(self._spread(300)[: 2 * FEW], self._moving[: 2 * FEW])
        seen, move, size = fit.moves(next(fit.chunks(steps)))
        agrees = fit.expected(seen, move, size)[1]
        is_partial = fit.rates is not None and np.isnan(fit.rates).any()
        if is_partial and not agrees[:, ~np.isnan(np.asarray(fit.rates))[fit.groups]].all():
            return False
        worth = np.where(fit.wiring.is_bias & is_partial & fit.way.jumps, 0.5, 1)  # it shows only the sign
        given = float((worth * (agrees & (seen.change != 0))).sum())
        is_own = any(readings(fit, fit.rate, self.numbers))
        if len(self._moving) < 2 < len(self.stretch.looks) and self.stretch.passes == 1:
            return False
        return given >= (4 if is_partial else 2) if is_own else given >= 8 and int(fit.exists.sum()) > 1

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
        return wirings(self.stretch, idle_weights(self.stretch))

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
        picked = [1, last, 0] if is_large else [0, 1, 2, last, *moving[:5], *moving[7:8]]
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
                stacked = Seen._make(np.array(part)[:, None] for part in zip(*seen, strict=True))
                each_takes = len(group) * len(self._probes) * (rows * sum(sizes) + len(group[0].places))
                while part := list(islice(same, max(1, CHUNK // each_takes))):
                    arrays = zip(*(batches for _feed, batches in part), strict=True)
                    batches = Batches._make(np.array(np.broadcast_arrays(*each)) for each in arrays)
                    is_single = any(each.is_single for wiring in group for each in wiring.used)
                    trials.append(
                        Trial(group, [f for f, _b in part], stacked, batches, SINGLE if is_single else DOUBLE)
                    )
        trials.sort(
            key=lambda each: (len(each.wirings[0].sizes), each.feeds[0].unused > 0, each.batches.y[0].size)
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

    @cached_property
    def _noted(self) -> tuple[int, Floats]:
        """One of the probes, and the sizes of what the program's lines gave in it, in order."""
        probe = min(2, len(self._probes) - 1)
        notes = self.stretch.notes(int(self._probes[probe]))
        return probe, np.unique(np.abs(np.concatenate([[0, np.inf], *(each.numbers for each in notes)])))

    def _shown(self, trial: Trial, way: Way) -> Floats:
        """For each wiring and feed, how much of this rule's working the program's lines gave."""
        progress.report(None)
        probe, noted = self._noted
        seen = Seen._make(each[:, :, [probe]] for each in trial.seen)
        batches = Batches._make(each[:, [min(probe, each.shape[1] - 1)]] for each in trial.batches)
        last = int(batches.present.sum(axis=-1).min())
        batches = Batches._make(each[:, :, last - 1 : last] for each in batches)
        stages = work(way, seen.before, seen.after, batches).stages
        outputs = stages["a"][:-1] if way.last in ("linear", "hinge") else stages["a"]
        count, counted = np.zeros((len(trial.wirings), len(trial.feeds))), np.zeros(1)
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
        return np.asarray(count * [not each.unused for each in trial.feeds])

    def _likeliest(self, trials: list[Trial]) -> list[tuple[int, Trial, Way]]:
        """The rules of which most is shown come first, each with the candidates that show it."""
        shown, has_exp = [], self.stretch.source.mentions("exp", "expit", "torch")
        for trial in [each for each in trials if not all(feed.unused for feed in each.feeds)][:20]:
            for way in self._ways(trial):
                count = self._shown(trial, way)
                is_best = (count >= count.max() - 1) & [not each.unused for each in trial.feeds]
                w, f = np.flatnonzero(is_best.any(axis=1)), np.flatnonzero(is_best.any(axis=0))
                shown.append(
                    (
                        int((count * way.suits(trial.batches.y)).max()),
                        trial.only(w.tolist(), f[:MOST_SLIPPING].tolist()),
                        way,
                    )
                )

        def rank(count: int, _trial: Trial, way: Way) -> tuple[object, ...]:
            is_odd = (way.last in ("sigmoid", "softmax")) != has_exp
            return -count, way.last in ("tanh", "hinge"), is_odd, way.last != "softmax"

        return sorted(shown, key=lambda each: rank(*each))

    def _slips(self, trials: list[Trial]) -> Iterator[Fit]:
        """The likeliest rules first: those that give some of the weights, or the program's own z and a."""
        pairs = [(trial, way) for _count, trial, way in self._likeliest(trials)]
        for trial, way in pairs[:12]:
            yield from self._fits(trial, way, in_part=True)
            if likely := [fit for fit in self._convincing() if fit.way == way and fit.feed in trial.feeds]:
                w, f = (
                    [trial.wirings.index(each.wiring) for each in likely if each.wiring in trial.wirings],
                    trial.feeds.index(likely[0].feed),
                )
                pairs.insert(0, (trial.only(w[:2] or [0], [f]), way))
                break
        has_decay = any(fit.pull for fit in self._convincing()[:1])
        plain, decaying = ([(pull, *pair) for pair in pairs] for pull in ("", "l2"))
        for pull, trial, way in decaying[:has_decay] + plain[:4] + decaying[has_decay:3] + plain[4:]:
            unsuited = [(cause_named("targets-unsuited", way), way)] * (way.last in ("step", "sigmoid"))
            for slip in (*slipped(way), *unsuited) if self._effort < MOST_EFFORT else ():
                yield from self._fits(trial, way, slip, pulls=(pull,))

    def _loosely(self, trials: list[Trial]) -> Iterator[Fit]:
        if sum(number <= 1e-4 for number in self.numbers):
            self._effort = 0.8 * MOST_EFFORT
            for trial in trials:
                loose = trial._replace(precision=trial.precision._replace(worked=LOOSE))
                fits = (fit for way in self._ways(trial) if not way.jumps for fit in self._fits(loose, way))
                yield from (fit for fit in fits if not departure(fit))

    def _fits(
        self,
        trial: Trial,
        way: Way,
        slip: tuple[Cause, Way] | None = None,
        *,
        pulls: tuple[str, ...] = PULLS[:2],
        schedule: Floats | None = None,
        in_part: bool = False,
    ) -> Iterator[Fit]:
        """Those that hold. With `in_part`, those that give only some weights are kept in `partial`."""
        progress.report(None)
        suits = way.suits(trial.batches.y) != bool(slip and slip[1] is way)
        if self._effort > MOST_EFFORT or not suits.any():
            return
        feeds = [feed for feed, does in zip(trial.feeds, suits, strict=True) if does]
        seen, batches = trial.seen, Batches._make(each[suits] for each in trial.batches)
        worked = work(slip[1] if slip else way, seen.before, seen.after, batches)
        self._effort += (
            15_000 + 4 * worked.move.size + 2 * sum(z.size for z in worked.stages["z"]) + batches.X.size
        )
        share = np.array([wiring.places != NONE for wiring in trial.wirings])[:, None, None]
        share = share * (1.0 if schedule is None else schedule[self._probes, None])
        groups = groups_of(trial.wirings[0])
        # A few weights, those that move most, weed out nearly every candidate.
        motion = np.abs(seen.change).sum(axis=(0, 1, 2)) * share.all(axis=(0, 1, 2))
        few = np.array([np.where(groups == g, motion + 1e-300, 0).argmax() for g in np.unique(groups)])
        few = few if in_part else few[[motion[few].argmax()]]
        narrow = Seen._make(each[..., few] if each.dtype != bool else each for each in seen)
        moves = [each[..., few] * share[..., few] for each in worked[:2]]
        held: set[tuple[int, int]] = set()
        for pull in (each for each in pulls if way.jumps or "mistakes" not in each):
            self._effort += 10_000 + 3 * moves[0].size
            found = factors(narrow, moves[0], moves[1], pull, np.arange(len(few)), trial.precision)
            w, f = np.nonzero((found.fits & (found.evidence > 0) if in_part else found.fits).any(axis=-1))
            if not len(w):
                continue
            theirs = Seen._make(each[w, 0] for each in seen)
            move, size = (each[w, f] * share[w, 0] for each in worked[:2])
            self._effort += 10_000 + 3 * move.size
            found = factors(theirs, move, size, pull, groups, trial.precision)
            passes = (found.fits * found.evidence).any(axis=-1) & (found.fits.all(axis=-1) != in_part)
            ranked = sorted(np.flatnonzero(passes), key=lambda k: (-found.fits[k].sum(), f[k], w[k]))
            for k in [k for k in ranked if (w[k], f[k]) not in held][: 3 if in_part else MOST_FITTED]:
                fit = Fit(self.stretch, trial.wirings[w[k]], feeds[f[k]], way, trial.precision, slip)
                self._effort += 60_000 + 100 * len(groups)
                if (fitted := self._fitted(fit.but(schedule=schedule, pull=pull))) and self._holds(fitted):
                    held.add((w[k], f[k]))
                    yield fitted
                    if len(held) >= 3:
                        return

    def _holds(self, fit: Fit) -> bool:
        assert fit.rates is not None
        is_own = any(readings(fit, fit.rate, self.numbers))
        if np.isnan(fit.rates).any():
            pulled = np.asarray(fit.strengths)[fit.groups][
                ~np.isnan(fit.rates[fit.groups]) & ~fit.wiring.is_bias
            ]
            is_own &= not fit.pull or bool((pulled == 1).any())
            self.partial += [fit] * (
                is_own and not fit.slip and not fit.feed.unused and not np.isnan(fit.rates).all()
            )
            return False
        if (fit.slip or departure(fit) or fit.pull) and not is_own:
            return False
        if departure(fit) == UNUSUAL or (departure(fit) and fit.feed.unused):
            return False
        if departure(fit) and set(unexplained(fit)) & set(self.stretch.learners):
            return False  # a slip in a part of the weights is more likely a whole that was missed
        may_turn = fit.slip and fit.slip[1].error and not (fit.way.jumps and fit.feed.coding.ones)
        if fit.slip and (len(set(fit.rates.tolist())) > 1 or (fit.rates[0] != 1 and not may_turn)):
            return False  # a wrong error may be taken either way round; nothing else may
        is_blind = fit.slip and fit.slip[1].error.startswith("one") and not fit.way.jumps
        if is_blind and self.stretch.learners:
            return False  # their error does depend on the weights
        if departure(fit):
            return self._slips_throughout(fit)
        if fit.holds(self._spread(300)) and fit.holds(self.checked(fit)):
            return True
        self.early += [fit] * is_own
        return False

    def _slips_throughout(self, fit: Fit) -> bool:
        """Or until the slip has driven the program where its own arithmetic gives out, as in ln 0."""
        steps = self._spread(300 if len(fit.groups) < 2000 else 30)
        agrees = fit.replay(steps)[1].all(axis=1)
        good = steps[: np.append(agrees, False).argmin()]
        if len(good) < len(steps):
            step = steps[[len(good)]]
            seen, batches = Seen.of(self.stretch, fit.wiring, step), fit.feed.at(step)
            z = work(fit.way, seen.before, seen.after, batches).stages["z"][-1] if batches else np.zeros(1)
            if len(good) < 3 or fit.way.jumps or np.abs(z).max() < (1e9 if fit.way.last == "linear" else 12):
                return False
        return not righted(fit).holds(good)

    def _fitted(self, fit: Fit) -> Fit | None:
        """With one rate and one strength, and each group's multiple of them."""
        steps = np.union1d(np.arange(FEW), self._moving[: FEW * (1 + 2 * fit.way.jumps)])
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
        options: list[tuple[Any, bool, bool, int, Fit]] = []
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


def _is_near(trial: Trial, way: Way) -> bool:
    """Whether the rule roughly gives the updates, with any rate and penalty for each group of weights."""
    worked = work(way, trial.seen.before, trial.seen.after, trial.batches)
    exists = np.array([wiring.places != NONE for wiring in trial.wirings])[:, None, None]
    groups, rough = groups_of(trial.wirings[0]), trial.precision._replace(worked=ROUGH)
    found = (
        factors(trial.seen, worked.move * exists, worked.size, pull, groups, rough) for pull in PULLS[:2]
    )
    return any(each.fits.all(axis=-1).any() for each in found)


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
    weights = {stretch.symbol(each) for each in fit.wiring.used}
    rates = {stretch.symbol(each) for each in stretch.constants if each.values[0].size == 1}
    rates &= {symbol for each in fit.wiring.used for symbol in stretch.read_for(each)}
    fractions = {fraction for each in fit.wiring.used for fraction in stretch.fractions_for(each)}

    def is_harmless(variable: Variable) -> bool:
        if not variable.is_steady(np.append(looks, looks - 1)):
            return True
        values, read = variable.series(looks), stretch.read_for(variable)
        moved = values - variable.series(looks - 1)
        if np.abs(moved).max() < 1e-5 * np.abs(change).max():
            return True
        is_tally = any(((sign * moved >= 0) | (values == 0)).all() for sign in (1, -1))
        if not read & stretch.derived - weights - {stretch.symbol(variable)}:  # no error reaches it
            return variable not in stretch.learners
        has_rate = read & rates or stretch.fractions_for(variable) & fractions
        return bool(is_tally and variable not in stretch.learners and not has_rate)

    strays = [each for each in stretch.movers if each not in fit.wiring.used and not is_harmless(each)]
    return strays + [each for each in stretch.overwritten if each not in fit.wiring.used]
