"""The rules of a single neuron. These functions train, and the screen shows what they record.

    z = w·x + b        a = output(z)        e = y − a
    w ← w + η·e·x      b ← b + η·e

The rules differ only in `output` and `error`, and in the loss that this step descends.
"""

import math
from typing import NamedTuple

from neuronscope.engine.arrays import Indices, Matrix, OutMatrix, OutVector, Vector
from neuronscope.engine.models.activations import sigmoid as sigmoid
from neuronscope.engine.models.activations import softplus
from neuronscope.engine.models.training import tally
from neuronscope.engine.models.training.compiled import Kernel, jitable
from neuronscope.engine.models.training.descent import POWERS, Descent, clear, descend

PERCEPTRON, ADALINE, LOGISTIC, SVM = range(4)
Z, OUTPUT, ERROR, LOSS = range(4)  # the columns of a record

# Courses clip the probability to [1e-10, 1 − 1e-10] when they plot the running loss.
CLIPPED_LOSSES = -math.log(1 - 1e-10), -math.log(1e-10)


class Rule(NamedTuple):
    kind: int
    rate: float
    batch: int
    low: float  # the first class's target, 0 or −1; the second's is 1
    by_margin: bool  # e is y whenever y·z is within the margin, and otherwise 0
    has_bias: bool
    tolerance: float  # a z this near to a threshold is on it, as it would be on paper
    step_cutoff: float  # the least z at which the perceptron's step is up
    cutoff: float  # the least z that predicts the second class
    error_limit: float  # an error beyond this is divergence
    running_loss: bool
    margin: float  # 0 for the perceptron and 1 for the SVM, plus the tolerance
    squared: bool  # the logistic output descends ½(y − a)² in place of the cross-entropy
    pocket: bool
    has_options: bool  # any of those two, a penalty or an optimiser
    descent: Descent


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
def target(rule: Rule, label: int) -> float:
    return rule.low + label * (1 - rule.low)


@jitable
def output(rule: Rule, z: float) -> float:
    if rule.kind == PERCEPTRON:
        return 1.0 if z >= rule.step_cutoff else rule.low
    if rule.kind == LOGISTIC:
        return sigmoid(z)
    return z


@jitable
def error(rule: Rule, y: float, z: float, a: float) -> float:
    if rule.by_margin:
        return y if y * z <= rule.margin else 0.0
    return y - a


@jitable
def loss(rule: Rule, y: float, z: float) -> float:
    if rule.kind == PERCEPTRON:
        return 1.0 if output(rule, z) != y else 0.0
    if rule.kind == ADALINE:
        return (y - z) * (y - z)
    if rule.kind == SVM:
        return max(1 - y * z, 0.0)
    if rule.squared:
        e = y - sigmoid(z)
        return e * e
    return softplus((1 - 2 * y) * z)  # −ln σ(z) for y = 1, and −ln(1 − σ(z)) for y = 0


@jitable
def course_loss(rule: Rule, y: float, z: float) -> float:
    if rule.kind == LOGISTIC and not rule.squared:
        return min(max(loss(rule, y, z), CLIPPED_LOSSES[0]), CLIPPED_LOSSES[1])
    return loss(rule, y, z)


@jitable
def add(w: OutVector, factor: float, x: Vector) -> None:
    for j in range(len(x)):
        w[j] += factor * x[j]


@jitable
def fill_pocket(rule: Rule, X: Matrix, labels: Indices, w: Vector, pocket: OutVector) -> None:
    """The pocket holds weights, a bias and their count of mistakes. It takes w if w makes fewer."""
    d, wrong = X.shape[1], 0
    for i in range(len(X)):
        z = w[d]
        for j in range(d):
            z += w[j] * X[i, j]
        wrong += (z >= rule.step_cutoff) != (labels[i] == 1)
    pocket[d + 2] = wrong
    if wrong < pocket[d + 1]:
        pocket[d + 1] = wrong
        for j in range(d + 1):
            pocket[j] = w[j]


@Kernel
def advance(
    rule: Rule, X: Matrix, labels: Indices, rows: Indices, state: OutVector, record: OutMatrix
) -> int:
    """Learn from `rows` in turn. The state is the tally, any pocket, w and b, and the descent's memory."""
    n, d = X.shape
    w = state[tally.PARAMETERS + rule.pocket * (d + 3) :]
    b = float(w[d])
    seen = int(state[tally.ROWS_SEEN])
    steps = in_batch = 0
    any_error, is_plain = False, rule.batch == 1 and not rule.has_options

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

        if is_plain:
            steps += 1
            add(w, rule.rate * e, x)  # even when e is 0: a branch that is hard to guess costs more
            if rule.has_bias:
                b += rule.rate * e
            tally.count_step(state, e != 0)
        else:
            gradient = w[d + 1 + POWERS :][: d + 1]
            if in_batch == 0:
                clear(gradient)
            delta = -e * a * (1 - a) if rule.squared else -e  # ∂L/∂z
            add(gradient, delta, x)
            if rule.has_bias:
                gradient[d] += delta
            any_error |= e != 0
            in_batch += 1
            if in_batch == rule.batch or seen == n:
                if not descend(rule.descent, w[: d + 1], w[d + 1 :], in_batch):
                    state[tally.STATUS] = tally.DIVERGED
                    break
                steps += 1
                b = float(w[d])
                tally.count_step(state, any_error)
                if rule.pocket and any_error:
                    fill_pocket(rule, X, labels, w, state[tally.PARAMETERS :])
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
