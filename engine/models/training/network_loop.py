"""Backpropagation. These functions train, and the screen shows what they leave behind.

    forward     z = w·(the layer below) + b        a = f(z)
    output      δ = ∂L/∂z = a − y                  for the cross-entropy
    backward    δ = f′(z)·Σ w·δ                    over the layer above
    gradient    ∂L/∂w = δ·(the input on w)         ∂L/∂b = δ

`sizes` counts the inputs and then each layer's neurons. z, a and δ have a place for each of them, in that
order. The parameters run neuron by neuron: its weights, then its bias. Y has a target for each output.
"""

import math
from typing import NamedTuple

from neuronscope.engine.arrays import Indices, Matrix, OutMatrix, OutVector, Vector
from neuronscope.engine.models.activations import LINEAR, SIGMOID, activate, slope, softplus
from neuronscope.engine.models.compiled import Kernel, jitable
from neuronscope.engine.models.training import tally
from neuronscope.engine.models.training.descent import POWERS, Descent, clear, descend

Z, OUTPUT, ERROR = range(3)  # the columns of a record


class Net(NamedTuple):
    activation: int  # of the hidden layers
    softmax: bool  # or else each output is a sigmoid
    squared: bool  # the loss is Σ(y − a)², and the step descends half of it
    batch: int
    has_bias: bool
    running_loss: bool
    parameters: int
    units: int  # inputs and neurons
    descent: Descent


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
def forward(net: Net, sizes: Indices, w: Vector, x: Vector, z: OutVector, a: OutVector) -> None:
    for j in range(len(x)):
        a[j] = x[j]
    first = at = 0
    for layer in range(1, len(sizes)):
        inputs = a[first : first + sizes[layer - 1]]
        first += len(inputs)
        activation = (
            net.activation if layer < len(sizes) - 1 else LINEAR.number if net.softmax else SIGMOID.number
        )
        for neuron in range(first, first + sizes[layer]):
            weights, total = w[at:], 0.0
            for j in range(len(inputs)):
                total += weights[j] * inputs[j]
            z[neuron] = total + weights[len(inputs)]
            a[neuron] = activate(activation, z[neuron])
            at += len(inputs) + 1
    if net.softmax:
        softmax(z[first:], a[first:])


@jitable
def backward(
    net: Net, sizes: Indices, w: Vector, y: Vector, a: Vector, delta: OutVector, gradient: OutVector
) -> None:
    """Find every δ, and add this sample's gradient to `gradient`."""
    first, at = net.units - sizes[-1], net.parameters
    clear(delta)
    for k in range(sizes[-1]):
        delta[first + k] = a[first + k] - y[k]
        if net.squared:
            delta[first + k] *= slope(SIGMOID.number, a[first + k])
    for layer in range(len(sizes) - 1, 0, -1):
        below = first - sizes[layer - 1]
        inputs, blame = a[below:first], delta[below:first]
        at -= sizes[layer] * (len(inputs) + 1)
        for k in range(sizes[layer]):
            own = at + k * (len(inputs) + 1)
            weights, sums, d = w[own:], gradient[own:], delta[first + k]
            for j in range(len(inputs)):
                sums[j] += d * inputs[j]
                if layer > 1:
                    blame[j] += weights[j] * d
            if net.has_bias:
                sums[len(inputs)] += d
        if layer > 1:
            for j in range(len(inputs)):
                blame[j] *= slope(net.activation, inputs[j])
        first = below


@Kernel
def advance(
    net: Net, sizes: Indices, X: Matrix, Y: Matrix, rows: Indices, state: OutVector, record: OutMatrix
) -> int:
    """Learn from `rows` in turn. The state is the tally, w, z, a and δ, and the descent's memory."""
    end, units = tally.PARAMETERS + net.parameters, net.units
    w, rest = state[tally.PARAMETERS : end], state[end:]
    z, a, delta, memory = (
        rest[:units],
        rest[units : 2 * units],
        rest[2 * units : 3 * units],
        rest[3 * units :],
    )
    gradient, last = memory[POWERS : POWERS + net.parameters], units - sizes[-1]
    seen = int(state[tally.ROWS_SEEN])
    steps = in_batch = 0
    any_error = False

    for i in rows:
        if in_batch == 0:
            clear(gradient)
        forward(net, sizes, w, X[i], z, a)
        backward(net, sizes, w, Y[i], a, delta, gradient)

        own = largest(Y[i])  # the output that speaks for this sample
        e = Y[i, own] - a[last + own]
        record[in_batch, Z], record[in_batch, OUTPUT], record[in_batch, ERROR] = (
            z[last + own],
            a[last + own],
            e,
        )
        if net.running_loss:
            state[tally.EPOCH_LOSS] += loss(net, z[last:], a[last:], Y[i])
        any_error |= e != 0
        in_batch += 1
        seen += 1

        if in_batch == net.batch or seen == len(X):
            if not descend(net.descent, w, memory, in_batch):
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


@Kernel
def evaluate(
    net: Net, sizes: Indices, X: Matrix, Y: Matrix, w: Vector, scratch: OutMatrix, out: OutMatrix
) -> None:
    """With no learning, each row's loss, then the z and the a of as many last neurons as fit in `out`."""
    z, a = scratch[0], scratch[1]
    last, kept = net.units - sizes[-1], out.shape[1] // 2
    for i in range(len(X)):
        forward(net, sizes, w, X[i], z, a)
        out[i, 0] = loss(net, z[last:], a[last:], Y[i])
        for k in range(kept):
            out[i, 1 + k], out[i, 1 + kept + k] = z[net.units - kept + k], a[net.units - kept + k]


@Kernel
def gradient_sizes(
    net: Net, sizes: Indices, X: Matrix, Y: Matrix, w: Vector, scratch: OutMatrix, total: OutVector
) -> None:
    """With no learning, the sum over the rows of |∂L/∂w| for each parameter."""
    z, a, delta, gradient = scratch[0][: net.units], scratch[1][: net.units], scratch[2], scratch[3]
    for i in range(len(X)):
        clear(gradient)
        forward(net, sizes, w, X[i], z, a)
        backward(net, sizes, w, Y[i], a, delta, gradient)
        for j in range(net.parameters):
            total[j] += abs(gradient[j])
