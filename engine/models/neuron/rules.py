"""The rules of a single neuron. These functions train, and the screen shows what they record.

    z = w·x + b        a = output(z)        e = y − a
    w ← w + η·e·x      b ← b + η·e

The three rules differ only in `output`, and in the loss that this step descends.
"""

import math
from typing import NamedTuple

from engine.arrays import Indices, Matrix, OutMatrix, OutVector, Vector
from engine.models import tally
from engine.models.compiled import Kernel, jitable

PERCEPTRON, ADALINE, LOGISTIC = range(3)
Z, OUTPUT, ERROR, LOSS = range(4)  # the columns of a record

# Courses clip the probability to [1e-10, 1 − 1e-10] when they plot the running loss.
CLIPPED_LOSSES = -math.log(1 - 1e-10), -math.log(1e-10)


class Rule(NamedTuple):
    kind: int
    rate: float
    batch: int
    low: float  # the first class's target, 0 or −1; the second's is 1
    by_margin: bool  # the perceptron updates whenever y·z ≤ 0
    has_bias: bool
    tolerance: float  # a z this near to a threshold is on it, as it would be on paper
    step_cutoff: float  # the least z at which the perceptron's step is up
    cutoff: float  # the least z that predicts the second class
    error_limit: float  # an error beyond this is divergence
    running_loss: bool


@jitable
def weighted_sum(w: Vector, b: float, x: Vector) -> float:
    """w·x + b. From eight terms on, they are added in eight interleaved sums, as in `numpy.sum`."""
    z: float
    if len(x) < 8:
        z, done = w[0] * x[0], 1
    else:
        s0 = s1 = s2 = s3 = s4 = s5 = s6 = s7 = 0.0
        for block in range(len(x) // 8):
            j = 8 * block
            s0, s1 = s0 + w[j] * x[j], s1 + w[j + 1] * x[j + 1]
            s2, s3 = s2 + w[j + 2] * x[j + 2], s3 + w[j + 3] * x[j + 3]
            s4, s5 = s4 + w[j + 4] * x[j + 4], s5 + w[j + 5] * x[j + 5]
            s6, s7 = s6 + w[j + 6] * x[j + 6], s7 + w[j + 7] * x[j + 7]
        z = ((s0 + s1) + (s2 + s3)) + ((s4 + s5) + (s6 + s7))
        done = len(x) // 8 * 8
    for j in range(max(done, 0), len(x)):  # max spares a check for negative indices
        z += w[j] * x[j]
    return z + b


@jitable
def sigmoid(z: float) -> float:
    """σ(z) = 1 / (1 + e⁻ᶻ)

    >>> sigmoid(0.0), sigmoid(-1000.0)
    (0.5, 0.0)
    """
    return 0.0 if z < -709 else 1 / (1 + math.exp(-z))


@jitable
def target(rule: Rule, label: int) -> float:
    return rule.low + label * (1 - rule.low)


@jitable
def output(rule: Rule, z: float) -> float:
    if rule.kind == PERCEPTRON:
        return 1.0 if z >= rule.step_cutoff else rule.low
    if rule.kind == ADALINE:
        return z
    return sigmoid(z)


@jitable
def error(rule: Rule, y: float, z: float, a: float) -> float:
    if rule.by_margin:
        return y if y * z <= rule.tolerance else 0.0
    return y - a


@jitable
def loss(rule: Rule, y: float, z: float) -> float:
    if rule.kind == PERCEPTRON:
        return 1.0 if output(rule, z) != y else 0.0
    if rule.kind == ADALINE:
        return (y - z) * (y - z)
    # −log σ(z) for y = 1 and −log(1 − σ(z)) for y = 0, in a form that cannot overflow.
    against = (1 - 2 * y) * z
    return max(against, 0.0) + math.log1p(math.exp(-abs(z)))


@jitable
def course_loss(rule: Rule, y: float, z: float) -> float:
    if rule.kind == LOGISTIC:
        return min(max(loss(rule, y, z), CLIPPED_LOSSES[0]), CLIPPED_LOSSES[1])
    return loss(rule, y, z)


@jitable
def add(w: OutVector, factor: float, x: Vector) -> None:
    for j in range(len(x)):
        w[j] += factor * x[j]


@Kernel
def advance(
    rule: Rule, X: Matrix, labels: Indices, rows: Indices, state: OutVector, record: OutMatrix
) -> int:
    """Learn from `rows` in turn. The state is the tally, then w and b, then a batch's sums of e·x and e."""
    n, d = X.shape
    w, pull = state[tally.PARAMETERS :], state[tally.PARAMETERS + d + 1 :]
    b = float(w[d])
    seen = int(state[tally.ROWS_SEEN])
    steps = in_batch = 0
    any_error = False

    for i in rows:
        x, y = X[i], target(rule, labels[i])
        z = weighted_sum(w, b, x)
        a = output(rule, z)
        e = error(rule, y, z, a)
        if not abs(e) <= rule.error_limit:
            state[tally.STATUS] = tally.DIVERGED
            break
        record[in_batch, Z], record[in_batch, OUTPUT], record[in_batch, ERROR] = z, a, e
        if rule.running_loss:
            state[tally.EPOCH_LOSS] += course_loss(rule, y, z)
        seen += 1

        if rule.batch == 1:
            steps += 1
            add(w, rule.rate * e, x)  # even when e is 0: a branch that is hard to guess costs more
            if rule.has_bias:
                b += rule.rate * e
            tally.count_step(state, e != 0)
        else:
            add(pull, e, x)
            pull[d] += e
            any_error |= e != 0
            in_batch += 1
            if in_batch == rule.batch or seen == n:
                steps += 1
                for j in range(d):
                    w[j] += rule.rate * (pull[j] / in_batch)
                if rule.has_bias:
                    b += rule.rate * float(pull[d] / in_batch)
                tally.count_step(state, any_error)
                for j in range(d + 1):
                    pull[j] = 0.0
                in_batch, any_error = 0, False

        if seen == n:
            seen = 0
            tally.close_epoch(state, n)
            if rule.kind == PERCEPTRON and state[tally.LAST_EPOCH_UPDATES] == 0:
                state[tally.STATUS] = tally.CONVERGED
                break

    w[d], state[tally.ROWS_SEEN] = b, seen
    return steps


@Kernel
def forward(rule: Rule, X: Matrix, labels: Indices, state: Vector, record: OutMatrix) -> None:
    """Each row's z, output and loss, with no learning."""
    w = state[tally.PARAMETERS :]
    for i in range(len(X)):
        z = weighted_sum(w, float(w[X.shape[1]]), X[i])
        record[i, Z], record[i, OUTPUT] = z, output(rule, z)
        record[i, LOSS] = loss(rule, target(rule, labels[i]), z)


@Kernel
def measure(rule: Rule, X: Matrix, labels: Indices, states: Matrix, scores: OutMatrix) -> None:
    """Each state's mean loss, and how many rows it predicts rightly."""
    for s in range(len(states)):
        w = states[s, tally.PARAMETERS :]
        total, correct = 0.0, 0
        for i in range(len(X)):
            z = weighted_sum(w, float(w[X.shape[1]]), X[i])
            total += loss(rule, target(rule, labels[i]), z)
            correct += int((z >= rule.cutoff) == (labels[i] == 1))
        scores[s, 0], scores[s, 1] = total / len(X), correct
