"""The loop that trains a single neuron by any rule. The screen shows what it records."""

from typing import Any, NamedTuple

from neuronscope.engine.arrays import Indices, Matrix, OutMatrix, OutVector, Vector
from neuronscope.engine.models.compiled import Kernel, jitable
from neuronscope.engine.models.rule import Rule
from neuronscope.engine.models.training import tally
from neuronscope.engine.models.training.descent import POWERS, Descent, clear, descend
from neuronscope.engine.models.training.sums import add, add_and_weigh, weigh

Z, OUTPUT, ERROR = range(3)  # the columns of a record


class Loop(NamedTuple):
    batch: int
    has_bias: bool
    error_limit: float  # an error beyond this is divergence
    running_loss: bool
    pocket: bool
    is_textbook: bool  # one sample a step, and w ← w + η·e·x with nothing added
    decays: bool  # one sample a step, with an L2 penalty that can only shrink the weights
    descent: Descent


def advance_through(
    rule: Rule,
    loop: Loop,
    X: Matrix,
    y: Vector,
    rows: Indices,
    ends: Indices,
    states: OutMatrix,
    record: OutMatrix,
) -> int:
    """As `Learner.advance_through`. A call from Python costs as much as hundreds of steps."""
    steps = 0
    for k in range(len(ends)):
        for j in range(states.shape[1] if k else 0):
            states[k, j] = states[k - 1, j]
        steps += advance(rule, loop, X, y, rows[ends[k - 1] if k else 0 : ends[k]], states[k], record)
        if states[k, tally.STATUS] != tally.TRAINING:
            break
    return steps


@jitable
def advance(
    rule: Rule, loop: Loop, X: Matrix, y: Vector, rows: Indices, state: OutVector, record: OutMatrix
) -> int:
    """Learn from `rows` in turn. The state is the tally, any pocket, w and b, and the descent's memory."""
    w = state[tally.PARAMETERS + loop.pocket * (X.shape[1] + 3) :]
    steps = 0
    while len(rows):
        left = len(X) - int(state[tally.ROWS_SEEN])
        if loop.is_textbook:
            steps += by_sample(rule, loop, X, y, rows[:left], w, state, record)
        else:  # only the last step's arithmetic is kept, so those before it may take the short way
            short = min(left, len(rows) - 1) if loop.decays else 0
            steps += with_decay(rule, loop, X, y, rows[:short], w, state)
            if state[tally.STATUS] == tally.TRAINING:
                steps += by_batch(rule, loop, X, y, rows[short:left], w, state, record)
        if state[tally.STATUS] == tally.DIVERGED or len(rows) < left:
            state[tally.ROWS_SEEN] += len(rows)
            break
        tally.close_epoch(state, len(X))
        if rule.has_converged(state[tally.LAST_EPOCH_UPDATES]):
            state[tally.STATUS] = tally.CONVERGED
            break
        rows = rows[left:]
    return steps


@jitable
def by_sample(
    rule: Rule,
    loop: Loop,
    X: Matrix,
    y: Vector,
    rows: Indices,
    w: OutVector,
    state: OutVector,
    record: OutMatrix,
) -> int:
    d, rate = X.shape[1], loop.descent.rate * loop.descent.factor
    b, z, a, e, x = float(w[d]), 0.0, 0.0, 0.0, X[0]
    steps = updates = 0
    for i in rows:
        z, x = add_and_weigh(w, rate * e, x, X[i]) + b, X[i]  # w ← w + η·e·x is the last sample's
        a = rule.output(z)
        e = rule.error(y[i], z, a)
        if not abs(e) <= loop.error_limit:
            state[tally.STATUS], e = tally.DIVERGED, 0.0
            break
        if loop.has_bias:
            b += rate * e
        if loop.running_loss:
            state[tally.EPOCH_LOSS] += rule.course_loss(y[i], z)
        steps, updates = steps + 1, updates + (e != 0)
    add(w, rate * e, x)
    w[d], record[0, Z], record[0, OUTPUT], record[0, ERROR] = b, z, a, e
    tally.count_updates(state, updates)
    return steps


@jitable
def with_decay(
    rule: Rule, loop: Loop, X: Matrix, y: Vector, rows: Indices, w: OutVector, state: OutVector
) -> int:
    """The bits of `by_batch`, without its notes: w ← w − η·(δ·x + λ·w)."""
    d, rate, l2 = X.shape[1], loop.descent.rate, loop.descent.l2
    b, steps, updates = float(w[d]), 0, 0
    for i in rows:
        x = X[i]
        z = weigh(w, x) + b
        a = rule.output(z)
        e = rule.error(y[i], z, a)
        if not abs(e) <= loop.error_limit:
            state[tally.STATUS] = tally.DIVERGED
            break
        delta = -loop.descent.factor * rule.pull(e, a)
        for j in range(d):
            w[j] -= rate * (delta * x[j] + l2 * w[j])
        if loop.has_bias:
            b -= rate * delta
        if loop.running_loss:
            state[tally.EPOCH_LOSS] += rule.course_loss(y[i], z)
        steps, updates = steps + 1, updates + (e != 0)
    w[d] = b
    tally.count_updates(state, updates)
    return steps


@jitable
def by_batch(
    rule: Rule,
    loop: Loop,
    X: Matrix,
    y: Vector,
    rows: Indices,
    w: OutVector,
    state: OutVector,
    record: OutMatrix,
) -> int:
    d, steps = X.shape[1], 0
    gradient = w[d + 1 + POWERS :][: d + 1]
    for first in range(0, len(rows), loop.batch):
        batch, any_error = rows[first : first + loop.batch], False
        clear(gradient)
        for k in range(len(batch)):
            i = batch[k]
            z = weigh(w, X[i]) + float(w[d])
            a = rule.output(z)
            e = rule.error(y[i], z, a)
            if not abs(e) <= loop.error_limit:
                state[tally.STATUS] = tally.DIVERGED
                return steps
            delta = -loop.descent.factor * rule.pull(e, a)  # ∂L/∂z
            add(gradient, delta, X[i])
            if loop.has_bias:
                gradient[d] += delta
            if loop.running_loss:
                state[tally.EPOCH_LOSS] += rule.course_loss(y[i], z)
            record[k, Z], record[k, OUTPUT], record[k, ERROR] = z, a, e
            any_error |= e != 0
        if not descend(loop.descent, w[: d + 1], w[d + 1 :], len(batch)):
            state[tally.STATUS] = tally.DIVERGED
            break
        steps += 1
        tally.count_updates(state, int(any_error))
        if loop.pocket and any_error:
            fill_pocket(rule, X, y, w, state[tally.PARAMETERS :])
    return steps


@jitable
def fill_pocket(rule: Rule, X: Matrix, y: Vector, w: Vector, pocket: OutVector) -> None:
    """The pocket holds weights, a bias and their count of mistakes. It takes w if w makes fewer."""
    d, wrong = X.shape[1], 0
    for i in range(len(X)):
        z = float(w[d])
        for j in range(d):
            z += w[j] * X[i, j]
        wrong += rule.output(z) != y[i]
    pocket[d + 2] = wrong
    if wrong < pocket[d + 1]:
        pocket[d + 1] = wrong
        for j in range(d + 1):
            pocket[j] = w[j]


def forward(rule: Rule, X: Matrix, y: Vector, w: Vector, out: OutMatrix) -> None:
    """Each row's z, output and loss, with no learning."""
    for i in range(len(X)):
        z = weigh(w, X[i]) + float(w[X.shape[1]])
        out[i, 0], out[i, 1], out[i, 2] = z, rule.output(z), rule.loss(y[i], z)


def measure(
    rule: Rule, X: Matrix, y: Vector, parameters: Matrix, cutoff: float, descended: bool, out: OutMatrix
) -> None:
    """For each row of parameters, the mean loss, and how many samples are predicted rightly."""
    for s in range(len(parameters)):
        w, total, correct = parameters[s], 0.0, 0
        for i in range(len(X)):
            z = weigh(w, X[i]) + float(w[X.shape[1]])
            total += rule.descended(y[i], z) if descended else rule.loss(y[i], z)
            correct += int((z >= cutoff) == (y[i] == 1))
        out[s, 0], out[s, 1] = total / len(X), correct


class Kernels(NamedTuple):
    advance: Kernel[..., Any]
    forward: Kernel[..., Any]
    measure: Kernel[..., Any]


_kernels: dict[type[Rule], Kernels] = {}


def kernels_for(rule: type[Rule]) -> Kernels:
    """Each rule gets the loops compiled with its own functions written in, so choosing one costs nothing."""
    fresh = Kernels(
        Kernel(advance_through, rule=rule), Kernel(forward, rule=rule), Kernel(measure, rule=rule)
    )
    return _kernels.setdefault(rule, fresh)
