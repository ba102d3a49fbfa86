"""Backpropagation. These functions train, and the screen shows what they leave behind.

    forward     Z = XWᵀ + b                 A = f(Z)       X is the A of the layer below
    output      Δ = ∂L/∂Z = A − Y           for the cross-entropy; for a squared error, times f′(Z)
    backward    Δ below = ΔW · f′(Z below)
    gradient    ∂L/∂W = ΔᵀX                 ∂L/∂b = the sum of Δ's rows

X, Y, Z, A and Δ have a row for each sample, be it only one. W has a row for each neuron.
`sizes` counts the inputs and then each layer's neurons. The parameters run neuron by neuron: its weights,
then its bias.
"""

import math
from typing import NamedTuple

from neuronscope.engine.arrays import Floats, Indices, Matrix, OutMatrix, OutVector, Vector
from neuronscope.engine.models.activations import STEP, activate, activate_all, as_on_paper, slope, softplus
from neuronscope.engine.models.compiled import jitable
from neuronscope.engine.models.training import tally
from neuronscope.engine.models.training.blas import MatrixKernel, matrix
from neuronscope.engine.models.training.descent import PLAIN, POWERS, Descent, descend
from neuronscope.engine.models.training.matrices import multiply

Z_OF, OUTPUT_OF, ERROR_OF = range(3)  # what is noted of each sample
# A layer of so few weights, or a product of so few multiplications, is not worth a call to BLAS.
FEW_WEIGHTS, FEW_PRODUCTS = 64, 512


class Net(NamedTuple):
    activation: int  # of the hidden layers
    last: int  # the last layer's activation
    softmax: bool  # follows it
    squared: bool  # the loss is Σ(y − a)²
    batch: int
    at_once: int  # a larger batch goes through in pieces of this many rows
    in_order: bool  # no layer uses BLAS
    learns_bias: bool
    running_loss: bool
    parameters: int
    units: int  # inputs and neurons
    descent: Descent


class Signals(NamedTuple):
    """Room for the rows that go through at once. Each holds a matrix for the inputs, then for each layer."""

    z: OutVector
    a: OutVector
    delta: OutVector


@jitable
def largest(z: Vector) -> int:
    """The place of the largest value; the first, in a tie."""
    best = 0
    for k in range(1, len(z)):
        if z[k] > z[best]:
            best = k
    return best


@jitable
def softmax(z: Vector, a: OutVector) -> None:
    """a = eᶻ / Σeᶻ. Subtracting the largest z changes nothing, and keeps eᶻ from overflowing."""
    top, total = z[largest(z)], 0.0
    for k in range(len(z)):
        a[k] = math.exp(z[k] - top)
        total += a[k]
    for k in range(len(z)):
        a[k] /= total


@jitable
def loss(net: Net, z: Vector, a: Vector, y: Vector) -> float:
    """From the last layer. The cross-entropy is computed from z, so that it is never clipped."""
    if net.squared:
        total = 0.0
        for k in range(len(a)):
            e = y[k] - a[k]
            total += e * e
        return total
    if net.softmax:
        top = largest(z)
        return float(z[top] - z[largest(y)]) - math.log(a[top])
    return softplus((1 - 2 * y[0]) * z[0])


@jitable
def layer_at(w: Floats, at: int, neurons: int, inputs: int) -> tuple[Floats, Floats]:
    """W and b."""
    both = matrix(w, at, neurons, inputs + 1)
    return both[:, :inputs], both[:, inputs]


@jitable
def is_small(net: Net, rows: int, weights: int) -> bool:
    return net.in_order or weights <= FEW_WEIGHTS or rows * weights <= FEW_PRODUCTS


@jitable
def forward(net: Net, sizes: Indices, w: Vector, X: Matrix, rows: int, signals: Signals) -> None:
    """From these inputs, find every Z and A."""
    below = at = 0
    for layer in range(1, len(sizes)):
        inputs, neurons = sizes[layer - 1], sizes[layer]
        here, f = below + rows * inputs, net.activation if layer < len(sizes) - 1 else net.last
        Z, A = matrix(signals.z, here, rows, neurons), matrix(signals.a, here, rows, neurons)
        W, b = layer_at(w, at, neurons, inputs)
        in_order = is_small(net, rows, neurons * inputs)

        multiply(X, W.T, Z, in_order, False)
        if in_order or f == STEP.number:
            for i in range(rows):
                for k in range(neurons):
                    z = Z[i, k] + b[k]
                    Z[i, k] = z = as_on_paper(z) if f == STEP.number else z
                    A[i, k] = activate(f, z)
        else:  # the same in two passes, so that the processor takes several numbers at once
            for i in range(rows):
                for k in range(neurons):
                    Z[i, k] += b[k]
            activate_all(f, signals.z[here : here + Z.size], signals.a[here:])
        X, below, at = A, here, at + neurons * (inputs + 1)
    if net.softmax:
        Z, A = matrix(signals.z, below, rows, sizes[-1]), matrix(signals.a, below, rows, sizes[-1])
        for i in range(rows):
            softmax(Z[i], A[i])


@jitable
def backward(
    net: Net, sizes: Indices, w: Vector, rows: int, signals: Signals, gradient: OutVector, adding: bool
) -> None:
    """From the last layer's Δ, find every other, and the gradient summed over these rows."""
    here, at = rows * (net.units - sizes[-1]), net.parameters
    for layer in range(len(sizes) - 1, 0, -1):
        inputs, neurons = sizes[layer - 1], sizes[layer]
        below, at = here - rows * inputs, at - neurons * (inputs + 1)
        X, delta = matrix(signals.a, below, rows, inputs), matrix(signals.delta, here, rows, neurons)
        dW, db = layer_at(gradient, at, neurons, inputs)
        in_order = is_small(net, rows, neurons * inputs)

        multiply(delta.T, X, dW, in_order, adding)
        if net.learns_bias:
            for k in range(neurons):
                db[k] = (db[k] if adding else 0.0) + delta[0, k]
            for i in range(1, rows):
                for k in range(neurons):
                    db[k] += delta[i, k]
        if layer > 1:
            W, delta_below = layer_at(w, at, neurons, inputs)[0], matrix(signals.delta, below, rows, inputs)
            multiply(delta, W, delta_below, in_order, False)
            for i in range(rows):
                for j in range(inputs):
                    delta_below[i, j] *= slope(net.activation, X[i, j])
        here = below


@jitable
def output_delta(net: Net, a: float, y: float) -> float:
    return net.descent.factor * (a - y) * slope(net.last, a) if net.squared else a - y


@jitable
def update(descent: Descent, w: OutVector, memory: OutVector, samples: int) -> bool:
    """`descend`, with plain descent written out: a wide layer would wait for all that the others note."""
    if descent.optimiser != PLAIN or descent.l1 or descent.l2:
        return descend(descent, w, memory, samples)
    gradient, unsafe = memory[POWERS:], 0
    for j in range(len(w)):
        if samples > 1 and not descent.sums:
            gradient[j] /= samples
        unsafe += not abs(w[j] - descent.rate * gradient[j]) <= descent.limit
    if not unsafe:
        for j in range(len(w)):
            w[j] -= descent.rate * gradient[j]
    return not unsafe


@jitable
def last_layer(net: Net, sizes: Indices, rows: int, signals: Signals) -> tuple[Floats, Floats, Floats]:
    """Its Z, A and Δ."""
    outputs = sizes[-1]
    here = rows * (net.units - outputs)
    return (
        matrix(signals.z, here, rows, outputs),
        matrix(signals.a, here, rows, outputs),
        matrix(signals.delta, here, rows, outputs),
    )


@jitable
def propagate(
    net: Net,
    sizes: Indices,
    X: Matrix,
    Y: Matrix,
    taken: Indices,
    rows: int,
    earlier: int,
    state: OutVector,
    signals: Signals,
    gradient: OutVector,
    notes: OutMatrix,
) -> bool:
    """Forward and back with the rows `taken`, after `earlier` ones of their batch. Had any an error?"""
    w, any_error = state[tally.PARAMETERS :], False
    inputs = matrix(signals.a, 0, rows, sizes[0])
    for i in range(rows):
        x = X[taken[i]]
        for j in range(sizes[0]):
            inputs[i, j] = x[j]
    forward(net, sizes, w, inputs, rows, signals)

    Z, A, delta = last_layer(net, sizes, rows, signals)
    for i in range(rows):
        y, note = Y[taken[i]], notes[earlier + i]
        for k in range(len(y)):
            delta[i, k] = output_delta(net, A[i, k], y[k])
            any_error |= A[i, k] != y[k]
        own = largest(y)  # the output that speaks for this sample
        note[Z_OF], note[OUTPUT_OF], note[ERROR_OF] = Z[i, own], A[i, own], y[own] - A[i, own]
        if net.running_loss:
            state[tally.EPOCH_LOSS] += loss(net, Z[i], A[i], y)
    backward(net, sizes, w, rows, signals, gradient, earlier > 0)
    return any_error


@MatrixKernel
def advance(
    net: Net,
    sizes: Indices,
    X: Matrix,
    Y: Matrix,
    order: Indices,
    state: OutVector,
    signals: Signals,
    memory: OutVector,
    notes: OutMatrix,
) -> int:
    """Learn from the rows in `order`, a batch at a time. `memory` is the descent's, with the gradient."""
    w, gradient = state[tally.PARAMETERS : tally.PARAMETERS + net.parameters], memory[POWERS:]
    seen = int(state[tally.ROWS_SEEN])
    steps = done = in_batch = 0
    any_error = False

    while done < len(order):
        rows = min(net.at_once, net.batch - in_batch, len(X) - seen, len(order) - done)
        taken = order[done : done + rows]
        if rows == 1 and net.in_order:  # the same call, compiled without BLAS or loops over the rows
            any_error |= propagate(net, sizes, X, Y, taken, 1, in_batch, state, signals, gradient, notes)
        else:
            any_error |= propagate(net, sizes, X, Y, taken, rows, in_batch, state, signals, gradient, notes)

        done, in_batch, seen = done + rows, in_batch + rows, seen + rows
        if in_batch == net.batch or seen == len(X):
            if not update(net.descent, w, memory, in_batch):
                state[tally.STATUS] = tally.DIVERGED
                break
            steps += 1
            tally.count_updates(state, int(any_error))
            in_batch, any_error = 0, False
        if seen == len(X):
            seen = 0
            tally.close_epoch(state, len(X))

    state[tally.ROWS_SEEN] = seen
    return steps


@MatrixKernel
def evaluate(
    net: Net, sizes: Indices, X: Matrix, Y: Matrix, w: Vector, signals: Signals, out: OutMatrix
) -> None:
    """With no learning, each row's loss, then the last layer's z, then its a."""
    for done in range(0, len(X), net.at_once):
        rows, outputs = min(net.at_once, len(X) - done), sizes[-1]
        forward(net, sizes, w, X[done : done + rows], rows, signals)
        Z, A, _delta = last_layer(net, sizes, rows, signals)
        for i in range(rows):
            out[done + i, 0] = loss(net, Z[i], A[i], Y[done + i])
            for k in range(outputs):
                out[done + i, 1 + k], out[done + i, 1 + outputs + k] = Z[i, k], A[i, k]
