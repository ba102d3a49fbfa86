"""Searches wirings, feeds, rules and slips for the account that gives a stretch's every update.

All are first tried at once on a few steps. What passes is fitted on more, and then held to all of them.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import compress, product
from typing import Any

import numpy as np

from neuronscope.engine import progress
from neuronscope.engine.arrays import Floats
from neuronscope.engine.teaching.debugging.departures import UNUSUAL, departure, righted, unpenalised
from neuronscope.engine.teaching.debugging.evidence import (
    checked,
    fitted,
    is_convincing,
    misses_labels,
    slips_throughout,
    unexplained,
)
from neuronscope.engine.teaching.debugging.feeds import Batches, Feed
from neuronscope.engine.teaching.debugging.fitting import (
    PULLS,
    Fit,
    Seen,
    factors,
    groups_of,
)
from neuronscope.engine.teaching.debugging.program_slips import cause_named, slipped, wrong_losses
from neuronscope.engine.teaching.debugging.rates import own_numbers, readings
from neuronscope.engine.teaching.debugging.signs import fires_backwards, misfires, tests_only_z
from neuronscope.engine.teaching.debugging.stretches import Stretch
from neuronscope.engine.teaching.debugging.sums import from_own_sum, is_belied, is_shown
from neuronscope.engine.teaching.debugging.trials import Trial, Trials, likeliest
from neuronscope.engine.teaching.debugging.ways import Way, work
from neuronscope.engine.teaching.debugging.wirings import NONE, Wiring
from neuronscope.engine.teaching.slips import Cause

MOST_EFFORT = 70_000_000  # numbers worked on in trying the first tier's rules, and again its slips
MOST_FITTED = 8  # of the candidates that pass with one rule
MOST_IN_PART = 40  # rules that are tried on some of the weights
LOOSE = 2e-5  # a numerical gradient's precision, or that of a loss with an ε in it


class Search:
    def __init__(self, stretch: Stretch, chosen: Mapping[str, Any]) -> None:
        """`chosen` may name the variables that are the weights, the inputs or the targets."""
        self.stretch, self.trials = stretch, Trials(stretch, chosen)
        self.numbers = own_numbers(stretch)
        self.partial: list[Fit] = []  # these give some of the weights
        self.early: list[Fit] = []  # these give the first steps
        self._effort = 0.0
        self._right: dict[int, Fit | None] = {}  # by tier
        self._credible: dict[Fit, bool] = {}

    def best(self, *, with_slips: bool) -> Fit | None:
        """The cheapest tries come first. Each tier gets less work than the one before."""
        lacking = None  # an account of some of the weights, while a later tier may give them all
        for place, tier in enumerate(self.trials.tiers[: 4 if with_slips else 1]):
            trials, self._effort = self.trials.of(tier), MOST_EFFORT * (1 - 0.4**place)
            if place not in self._right:
                found = self._best_of(trials, PULLS[:2]) or self._best_of(trials, PULLS[2:])
                variants = (fit for trial in trials[:4] for fit in self._variants(trial))
                if not found or departure(found):  # a right account goes before any slip
                    found = next((fit for fit in variants if not (found and departure(fit))), found)
                self._right[place] = found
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
        if fit.feed.unused or fit.feed.is_miscast or (fit.way.jumps and is_belied(fit)):
            return True
        is_uneven = (cause := departure(fit)) and cause.name == "uneven-rate"
        rates = np.asarray(fit.rates)
        is_turned_and_uneven = rates.min() < 0 < np.ptp(abs(rates))
        if is_turned_and_uneven or (is_uneven and fit.pull and (np.asarray(fit.strengths) < 0).any()):
            return True  # it would take two slips
        has_more = (
            righted(fit).pull not in ("", "l2") or fit.feed.is_lone or fit.way.last in ("tanh", "hinge")
        )
        return bool(departure(fit)) and bool(
            has_more or unexplained(fit) or not is_convincing(fit, self.numbers)
        )

    def _best_of(self, trials: list[Trial], pulls: tuple[str, ...]) -> Fit | None:
        fits: list[Fit] = []
        for trial in trials:
            if not any(self._is_whole(fit, trial) for fit in fits):
                fits += [fit for way in trial.ways() for fit in self._fits(trial, way, pulls=pulls)]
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
            for tier in self.trials.tiers[:4]:
                for trial in self.trials.of(tier) if set(tier[0].used) > set(fit.wiring.used) else ():
                    way = fit.way.but(sizes=trial.wirings[0].sizes)
                    for slip in slipped(way) if way.sizes[1:] == fit.way.sizes[1:] else ():
                        is_of_sum = slip[0].name in ("bias-not-in-sum", "wrong-term")
                        if is_of_sum and (found := next(self._fits(trial, way, slip), None)):
                            return found
        return None

    def nearest(self) -> Fit | None:
        """The account that gives the first steps; or else the most weights, if that is beyond chance."""
        early = [fit for fit in self.early[:12] if self._is_credible(fit)]
        return next((fit for fit in (*early, *self._convincing()) if not unexplained(fit)), None)

    def begun(self) -> Iterator[Fit]:
        """Rules whose working the program's lines begin."""
        trials = [trial for tier in self.trials.tiers[:1] for trial in self.trials.of(tier)]
        likely = [(trial, way) for count, trial, way in likeliest(trials) if count and not way.jumps]
        for trial, way in likely[:16]:
            count = trial.shown(way) * way.suits(trial.batches.y)
            for w, f in np.argwhere(count == max(count.max(), 1))[:3]:
                yield from self._whole(trial, trial.wirings[w], trial.feeds[f], way)
        for trial in (each for each in trials if each.wirings[0].sizes[1:] == (1,)):
            steps = (way for way in trial.ways() if way.last == "step" and way.tie == "any")
            for way in (way for way in steps if way.threshold == self.stretch.threshold):
                feeds = list(compress(trial.feeds, way.suits(trial.batches.y)))[:4]
                for wiring, feed in product(trial.wirings[:8], feeds):
                    yield from filter(is_shown, self._whole(trial, wiring, feed, way))

    def _whole(self, trial: Trial, wiring: Wiring, feed: Feed, way: Way) -> Iterator[Fit]:
        fit = Fit(self.stretch, wiring, feed, way, trial.precision, rate=self.numbers[0])
        yield from [fit] * self._has_all(fit)

    def _has_all(self, fit: Fit) -> bool:
        learning = set(self.stretch.learners) & set(self.stretch.movers)
        is_fed = not (fit.feed.unused or fit.feed.is_miscast or misses_labels(fit))
        return is_fed and learning <= set(fit.wiring.used) and not unexplained(fit)

    def misadded(self) -> Iterator[Fit]:
        """Rules that are followed from a wrong z on."""
        for trial in (trial for tier in self.trials.tiers[:1] for trial in self.trials.of(tier)[:6]):
            for fit in filter(self._has_all, from_own_sum(trial)):
                if (reading := next(readings(fit, fit.rate, self.numbers), None)) and is_belied(fit):
                    yield fit.but(rate=reading.factor)

    def is_near_a_rule(self, fit: Fit) -> bool:
        """Whether any rule roughly gives the updates of its weights from such rows."""
        trials = (
            each
            for each in self.trials.of(self.trials.tiers[0])
            if fit.feed in each.feeds and fit.wiring in each.wirings
        )
        narrowed = (
            each.only([each.wirings.index(fit.wiring)], list(range(len(each.feeds)))) for each in trials
        )
        return any(trial.is_near(way) for trial in narrowed for way in trial.ways())

    def _convincing(self) -> list[Fit]:
        def rank(fit: Fit) -> tuple[object, ...]:
            rates = np.asarray(fit.rates)
            return (
                -len(fit.wiring.used),
                np.isnan(rates).sum(),
                bool(fit.pull),
                (rates != 1).sum(),
                fit.feed.unused,
            )

        return [fit for fit in sorted(self.partial, key=rank)[:12] if self._is_credible(fit)]

    def _is_credible(self, fit: Fit) -> bool:
        if fit not in self._credible:
            self._credible[fit] = is_convincing(fit, self.numbers) and not _is_contradicted(fit)
        return self._credible[fit]

    def _rank(self, fit: Fit) -> tuple[object, ...]:
        is_odd = not any(readings(fit, fit.rate, self.numbers))
        return (
            is_odd,
            -len(fit.wiring.used),
            bool(departure(fit)),
            fit.feed.unused,
            bool(fit.pull),
            unpenalised(fit).any(),
            bool(fit.feed.coding.ones),
            fit.way.jumps and self.stretch.source.mentions("exp"),  # a saturated sigmoid passes for a step
        )

    def _variants(self, trial: Trial) -> Iterator[Fit]:
        """Less usual forms of the right rules."""
        for way in trial.ways():
            if way.last == "step" and not way.threshold:
                yield from self._fits(trial, way.but(tie="half"))
                for threshold in [each for each in self.stretch.thresholds if each][:5]:
                    yield from self._fits(trial, way.but(threshold=threshold))
            if way.hidden == "relu":
                yield from self._fits(trial, way.but(tie="positive"))
            for schedule in self._schedules:
                yield from self._fits(trial, way, schedule=schedule)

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
        """The likeliest rules first: those that give some of the weights, or the program's own z and a."""
        pairs = [(trial, way) for _count, trial, way in likeliest(trials)]
        for trial, way in pairs[:MOST_IN_PART]:
            # A weight that moves wrongly at a tie says nothing of how the others take it.
            for tie in (way.tie, *("positive", "negative") * (way.last == "step" and way.tie == "any")):
                yield from self._fits(trial, way.but(tie=tie), in_part=True)
            likely = [fit for fit in self._convincing() if fit.way.but(tie=way.tie) == way]
            if likely := [fit for fit in likely if fit.feed in trial.feeds and not _gives_only_a_sign(fit)]:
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
            losses = wrong_losses(way) if self._may_have_wrong_loss else ()
            for slip in (*losses, *slipped(way), *unsuited) if self._effort < MOST_EFFORT else ():
                yield from self._fits(trial, way, slip, pulls=(pull,))

    @cached_property
    def _may_have_wrong_loss(self) -> bool:
        """The absolute error has the gradient of some of those slips, and may be meant."""
        return self.stretch.has_autograd and not self.stretch.source.mentions("abs", "L1Loss", "l1_loss")

    def _loosely(self, trials: list[Trial]) -> Iterator[Fit]:
        if sum(number <= 1e-4 for number in self.numbers):
            self._effort = 0.8 * MOST_EFFORT
            for trial in trials:
                loose = trial._replace(precision=trial.precision._replace(worked=LOOSE))
                fits = (fit for way in trial.ways() if not way.jumps for fit in self._fits(loose, way))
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
        if self._effort > MOST_EFFORT:
            return
        if not (suits := way.suits(trial.batches.y) != bool(slip and slip[1] is way)).any():
            return
        feeds = [feed for feed, does in zip(trial.feeds, suits, strict=True) if does]
        seen, batches = trial.seen, Batches._make(each[suits] for each in trial.batches)
        worked = work(slip[1] if slip else way, seen.before, seen.after, batches)
        self._effort += (
            15_000 + 4 * worked.move.size + 2 * sum(z.size for z in worked.stages["z"]) + batches.X.size
        )
        share = np.array([wiring.places != NONE for wiring in trial.wirings])[:, None, None]
        share = share * (1.0 if schedule is None else schedule[self.stretch.probes, None])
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
                if (settled := fitted(fit.but(schedule=schedule, pull=pull), self.numbers)) and self._holds(
                    settled
                ):
                    held.add((w[k], f[k]))
                    yield settled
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
        if fit.slip and departure(fit.but(slip=None, rates=None)):
            return False  # and its penalty is wrong too
        may_turn = fit.slip and fit.slip[1].error and not (fit.way.jumps and fit.feed.coding.ones)
        if fit.slip and (len(set(fit.rates.tolist())) > 1 or (fit.rates[0] != 1 and not may_turn)):
            return False  # a wrong error may be taken either way round; nothing else may
        is_blind = fit.slip and fit.slip[1].error.startswith("one") and not fit.way.jumps
        if is_blind and self.stretch.learners and not self._may_have_wrong_loss:
            return False  # their error does depend on the weights
        if departure(fit):
            return slips_throughout(fit) and not _is_contradicted(fit)
        if fit.holds(self.stretch.spread(300)) and fit.holds(checked(fit)):
            return True
        self.early += [fit] * is_own
        return False


def _gives_only_a_sign(fit: Fit) -> bool:
    """A perceptron's bias may move rightly by chance, so the search goes on."""
    return fit.way.jumps and bool(np.isnan(np.asarray(fit.rates)[fit.groups][~fit.wiring.is_bias]).all())


def _is_contradicted(fit: Fit) -> bool:
    """By the program's own lines. On a few round numbers, many a slip gives the updates by chance."""
    if fit.feed.is_miscast or misses_labels(fit) or (fit.way.jumps and is_belied(fit)):
        return True
    if fit.slip and fit.slip[1].error == "target" and fit.way.sizes[0] == 1 < fit.way.sizes[-1]:
        return True  # y·x is the same either way round, and these targets are the inputs
    if fit.slip and fit.slip[1].error and fit.way.jumps and misfires(fit):
        return True  # the slip is made before the error
    if fit.slip and fit.slip[1].error == "target-if-right" and tests_only_z(fit):
        return True  # y + a gives the same numbers
    return fires_backwards(fit) not in (None, bool(fit.slip and fit.slip[1].output == "mirrored"))
