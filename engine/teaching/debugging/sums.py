"""What a neuron's own lines give for z. Its updates alone may fit many accounts, above all a perceptron's."""

import ast
from collections.abc import Iterator

import numpy as np

from neuronscope.engine.teaching.debugging.feeds import Batches
from neuronscope.engine.teaching.debugging.fitting import Fit, Seen, factors
from neuronscope.engine.teaching.debugging.source import (
    PRODUCTS,
    Statement,
    flowing_from,
    multiplies,
    word_of,
)
from neuronscope.engine.teaching.debugging.stretches import Stretch
from neuronscope.engine.teaching.debugging.trials import Trial
from neuronscope.engine.teaching.debugging.ways import work
from neuronscope.engine.teaching.debugging.wirings import NONE, Wiring

FIRST_STEPS = 24
_PLAIN = {*PRODUCTS, "sum", "zip", "range", "len"}


def sum_lines(stretch: Stretch, wiring: Wiring) -> list[Statement]:
    """Those that only multiply and add the weights, on the way to their update."""
    if wiring.sizes[1:] != (1,):
        return []
    statements, own = stretch.statements, {stretch.symbol(each) for each in wiring.used}
    weights = flowing_from(own, [each for each in statements if each.kind == "pass"])
    return [
        each
        for each in statements
        if each.kind in ("assign", "augment", "return") and each.reads & weights and not each.writes & own
        if not (each.reads - weights - each.writes | each.conditions) & stretch.derived
        if _is_plain_product(each) and own & flowing_from(each.writes, statements, by_choice=True)
    ]


def _is_plain_product(statement: Statement) -> bool:
    nodes = list(ast.walk(statement.node))
    called = {word_of(node.func) for node in nodes if isinstance(node, ast.Call)}
    is_odd = any(isinstance(node, ast.Compare | ast.Div | ast.Pow) for node in nodes)
    return multiplies(statement.node) and called <= _PLAIN and not is_odd


def is_shown(fit: Fit) -> bool:
    """Whether its lines give this account's z in each of the first steps, with or without the bias."""
    steps = np.arange(min(len(fit.stretch.looks), FIRST_STEPS))
    if not (batches := fit.feed.at(steps)):
        return False
    seen, way = Seen.of(fit.stretch, fit.wiring, steps), fit.slip[1] if fit.slip else fit.way
    z = work(way, seen.before, seen.after, batches).stages["z"][-1][:, 0, 0]
    forms = np.abs([z, z - way.threshold, z - seen.before[:, -1]])
    lines = {each.line for each in sum_lines(fit.stretch, fit.wiring)}
    matches = np.ones(len(forms), bool)
    for step in steps.tolist():
        notes = fit.stretch.notes(step)
        if step and lines - {note.line for note in notes}:
            break  # a line is noted only so often
        noted = np.abs(np.concatenate([[0], *(note.numbers for note in notes)]))
        matches &= np.isclose(forms[:, step, None], noted, 1e-5, 1e-6).any(axis=1)
    return bool(matches.any())


def is_belied(fit: Fit) -> bool:
    """Whether it has a line for z, and that gives another."""
    return bool(sum_lines(fit.stretch, fit.wiring)) and not is_shown(fit)


def from_own_sum(trial: Trial) -> Iterator[Fit]:
    """Rules that give the updates from the z that one line works out, though that is not w·x + b."""
    stretch, (X, y, present) = trial.stretch, trial.batches
    for w, wiring in enumerate(trial.wirings[:8]):
        lines = {each.line for each in sum_lines(stretch, wiring)}
        noted = [
            [note.numbers for note in stretch.notes(step) if note.line in lines]
            for step in stretch.probes.tolist()
        ]
        if len(lines) != 1 or not all(each and len(each[-1]) == X.shape[-2] for each in noted):
            continue
        # Their z is one more input, and the only one with a weight.
        z, count = np.array([each[-1] for each in noted])[..., None], wiring.sizes[0]
        wider = np.concatenate([X + 0 * z, z + 0 * X[..., :1]], axis=-1)
        seen, exists = Seen._make(each[w] for each in trial.seen), wiring.places != NONE
        before = np.tile(np.eye(count + 2)[count], (len(z), 1))
        after = before + seen.moved[0]
        for way in (each for each in trial.ways() if each.last not in ("tanh", "hinge")):
            worked = work(way.but(sizes=(count + 1, 1)), before, after, Batches(wider, y, present))
            move, size = (np.delete(each, count, axis=-1) * exists for each in worked[:2])
            found = factors(seen, move, size, "", np.zeros(count + 1, np.int64), trial.precision)
            holds = (found.fits & (found.evidence >= 6) & (found.rate > 0))[:, 0] & way.suits(y)
            for f in np.flatnonzero(holds):
                yield Fit(stretch, wiring, trial.feeds[f], way, trial.precision, rate=float(found.rate[f, 0]))
