"""Settles the factors of one account, and weighs it: what it gives, and what it leaves unexplained."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.teaching.debugging.departures import righted
from neuronscope.engine.teaching.debugging.fitting import (
    DOUBLE,
    SINGLE,
    Factors,
    Fit,
    Seen,
    factors,
)
from neuronscope.engine.teaching.debugging.rates import own_strength, readings
from neuronscope.engine.teaching.debugging.source import flowing_from
from neuronscope.engine.teaching.debugging.trace import Variable
from neuronscope.engine.teaching.debugging.ways import work

MOST_CHECKED = 1_500_000_000  # products, in holding an account to every step
FEW = 10  # steps, on which the factors are fitted


def fitted(fit: Fit, numbers: list[float]) -> Fit | None:
    """With one rate and one strength, and each group's multiple of them."""
    steps = np.union1d(np.arange(FEW), fit.stretch.moving[: FEW * (1 + 2 * fit.way.jumps)])
    steps = next(fit.chunks(steps[steps < len(fit.stretch.looks)]))
    steps = np.union1d(steps, fit.stretch.probes)
    moves = fit.moves(steps)
    found = factors(*moves, fit.pull, fit.groups, fit.precision)
    weighty = np.bincount(fit.groups, ~fit.wiring.is_bias) > 0
    telling = sorted(
        np.flatnonzero(found.fits & (found.evidence > 0)),
        key=lambda g: (not weighty[g], -found.evidence[g]),
    )
    within = 1e-7 if fit.precision == DOUBLE else 5e-3 if fit.precision.stored == SINGLE.stored else 1e-3
    options: list[tuple[Any, bool, bool, bool, int, Fit]] = []
    for group in telling[:3] + telling[3:][-1:]:
        rate = abs(float(found.rate[group]))
        near = sorted(
            readings(fit, rate, numbers, within),
            key=lambda each: round(abs(each.factor / rate - 1), 5),
        )
        rated, own = (fit.but(rate=near[0].factor), near[0].own) if near else (fit.but(rate=rate), 1.0)
        is_odd = bool(near) and (own == 1 or near[0].is_odd)
        is_summed = bool(near) and near[0].reduce == "sum"  # a division is sooner forgotten than added
        tried = _strengths(rated, found, own)
        exact = ((own_strength(rated, rough, numbers, 10 * within), slip) for rough, slip in tried)
        for strength, slip in exact if fit.pull else [(0.0, "")]:
            if strength is None:
                continue
            option = _with_multiples(rated.but(strength=strength), moves, own, slip)
            missed = np.isnan(np.asarray(option.rates)).sum()
            options.append((missed, not near, is_odd, is_summed, len(options), option))
            if not missed:
                break
    return min(options)[-1] if options else None


def _strengths(fit: Fit, found: Factors, own_rate: float) -> Iterator[tuple[float, str]]:
    """What the pull's factor may be, and the slip that would hide it: a penalty slips with its gradient."""
    strengths = np.abs(found.strength * found.fits)
    strongest, is_decay = float(strengths.max()), fit.pull == "l2"
    share = abs(found.rate[strengths.argmax()]) / fit.rate
    if is_decay and own_rate != 1 and np.isclose(share * own_rate, 1, rtol=1e-3):
        yield strongest * own_rate, "no rate"
    yield strongest, ""
    if is_decay and abs(strongest - 1) < 0.5:
        yield float(np.minimum(strengths, np.abs(strengths - 1)).max()), "overwritten"


def is_convincing(fit: Fit, numbers: list[float]) -> bool:
    """Whether what it gives could hardly be chance, nor an odd rate's doing."""
    steps = np.union1d(fit.stretch.spread(300)[: 2 * FEW], fit.stretch.moving[: 2 * FEW])
    seen, move, size = fit.moves(next(fit.chunks(steps)))
    agrees = fit.expected(seen, move, size)[1]
    is_partial = fit.rates is not None and np.isnan(fit.rates).any()
    if is_partial and not agrees[:, ~np.isnan(np.asarray(fit.rates))[fit.groups]].all():
        return False
    worth = np.where(fit.wiring.is_bias & is_partial & fit.way.jumps, 0.5, 1)  # it shows only the sign
    given = float((worth * (agrees & (seen.change != 0))).sum())
    is_own = any(readings(fit, fit.rate, numbers))
    if len(fit.stretch.moving) < 2 < len(fit.stretch.looks) and fit.stretch.passes == 1:
        return False
    return given >= (4 if is_partial else 2) if is_own else given >= 8 and int(fit.exists.sum()) > 1


def misses_labels(fit: Fit) -> bool:
    """Whether its targets are outputs that stand still, or inputs while the update takes another list."""
    stretch, table = fit.stretch, fit.feed.labels.table
    if stretch.symbol(table.variable) in stretch.derived and len(table.start) > 1 and not np.ptp(table.start):
        return True
    if table.variable is not fit.feed.inputs[0].table.variable:
        return False
    weights, indices = stretch.names_of(fit.wiring.used), stretch.source.indices(stretch.statements)
    lists = (each for each in stretch.constants if each.values[0].size == max(table.start.shape) > 2)
    return any(
        weights & flowing_from([stretch.symbol(each)], stretch.statements, by_choice=True)
        for each in lists
        if each is not table.variable and stretch.symbol(each) not in indices | stretch.derived
        if not np.array_equal(each.values[0].ravel(), table.start[:, fit.feed.labels.columns].ravel())
    )


def checked(fit: Fit) -> Indices:
    """Every recorded step, unless that is too much work."""
    return fit.stretch.spread(max(200, MOST_CHECKED // (fit.batch * (len(fit.groups) + 20))))


def slips_throughout(fit: Fit) -> bool:
    """Or until the slip has driven the program where its own arithmetic gives out, as in ln 0."""
    steps = fit.stretch.spread(300 if len(fit.groups) < 2000 else 30)
    agrees = fit.replay(steps)[1].all(axis=1)
    good = steps[: np.append(agrees, False).argmin()]
    if len(good) < len(steps):
        step = steps[[len(good)]]
        seen, batches = Seen.of(fit.stretch, fit.wiring, step), fit.feed.at(step)
        z = work(fit.way, seen.before, seen.after, batches).stages["z"][-1] if batches else np.zeros(1)
        if len(good) < 3 or fit.way.jumps or np.abs(z).max() < (1e9 if fit.way.last == "linear" else 12):
            return False
    return not righted(fit).holds(good)


def _with_multiples(fit: Fit, moves: tuple[Seen, Floats, Floats], own_rate: float, slip: str) -> Fit:
    count, rows = fit.groups.max() + 1, fit.batch
    multiples = dict.fromkeys(
        [1, -1, 0, 2, 0.5, rows, 1 / rows, 1 / own_rate, own_rate, 2 * rows, 0.5 / rows]
        + [(rows / size) ** power for size in fit.way.sizes[:: len(fit.way.sizes) - 1] for power in (1, -1)]
    )
    passes, tried = {}, list(product(multiples, (1.0, 0.0, -1.0) if fit.pull else (1.0,)))
    if slip == "no rate":
        tried.append((1 / own_rate, 1 / own_rate))
    elif slip == "overwritten":
        tried += [(sign, 1 / fit.strength + sign * decays) for sign in (1, -1) for decays in (0, 1)]
    for pair in tried:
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
