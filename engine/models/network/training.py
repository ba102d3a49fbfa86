"""Binds backpropagation to a problem: the layers, their starting weights, and what the views read."""

import math
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats, Indices, Mask, Matrix, OutMatrix, OutVector, Vector, frozen
from neuronscope.engine.data.classification import Classification
from neuronscope.engine.data.dataset import LARGEST_VALUE
from neuronscope.engine.data.problem import Part, Problem
from neuronscope.engine.data.task import Labels, Response
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.abilities import Reader
from neuronscope.engine.models.activations import ACTIVATIONS, LINEAR, RELU, SIGMOID, STEP, Activation
from neuronscope.engine.models.arithmetic import Update
from neuronscope.engine.models.compiled import Kernel
from neuronscope.engine.models.learner import WORTH_COMPILING, Learner, Step
from neuronscope.engine.models.network.layout import Sizes, Weight, place_of
from neuronscope.engine.models.settings import MOST_WEIGHTS, Settings
from neuronscope.engine.models.training import descent, network_loop, tally
from neuronscope.engine.notation import as_shown, class_title, feature_title
from neuronscope.engine.progress import report

AT_ONCE = 256  # rows; more would leave the processor's cache, and gain nothing
NEAR_TIE = 1e-9
CHEAP_POINT = 200_000  # multiplications, for a point of the loss curve


class Signals(NamedTuple):
    """The way through the network, of one sample or of several. Each list has the inputs at 0."""

    z: list[Floats]
    a: list[Floats]
    delta: list[Floats]


class Record(NamedTuple):
    """The parts of a step's record. The loop works in them, so a state needs only what lasts."""

    signals: network_loop.Signals
    memory: OutVector  # the descent's
    notes: OutMatrix  # a row for each sample


class NetworkTraining(Learner):
    quick_values = -1, 200_000  # as plain Python, it is too slow for its maps
    loss_name = N_("cross-entropy")

    def __init__(self, problem: Problem, settings: Settings, *, running_loss: bool = False) -> None:
        super().__init__(problem, settings, running_loss=running_loss)
        self.sizes = Sizes((problem.train.X.shape[1], *self.hidden, self.outputs))
        if self.outputs > 1 and self.task.able(Classification):
            self.sizes = self.sizes.of_classes([as_shown(name) for name in problem.classes])
        self.depth = len(self.sizes) - 1
        self._sizes = frozen(self.sizes, np.int64)
        self._first_unit: list[int] = np.cumsum([0, *self.sizes]).tolist()
        self._first_parameter: list[int] = np.cumsum(
            [0, *((inputs + 1) * neurons for inputs, neurons in pairwise(self.sizes))]
        ).tolist()
        if (count := self._first_parameter[-1]) > MOST_WEIGHTS:
            message = _(
                "This network would have {count:,} weights and biases, and the most is {most:,}. "
                "Use fewer neurons or fewer features."
            )
            raise InputError(message.format(count=count, most=MOST_WEIGHTS))
        self.Y = self.targets_of(problem.train.y)
        self.activation = ACTIVATIONS[settings.activation]
        self.classifies = self.task.able(Classification) is not None
        squared = settings.loss == "squared" or self.activation is STEP or not self.classifies
        softmax = self.outputs > 1 and not squared
        if squared:
            self.loss_name = N_("mean squared error")
        if not self.classifies:
            self.output = ACTIVATIONS[settings.output_activation]
        else:
            self.output = STEP if self.activation is STEP else LINEAR if softmax else SIGMOID
        # Below this, a product of one weight from each layer can still be squared.
        widest = max((16, *self.hidden))
        limit = (1e140 / (problem.largest_input * (self.sizes[0] + 1))) ** (1 / self.depth) / widest
        self.net = network_loop.Net(
            activation=self.activation.number,
            last=self.output.number,
            softmax=softmax,
            squared=squared,
            batch=self.batch,
            at_once=min(self.batch, AT_ONCE),
            in_order=all(m * n <= network_loop.FEW_WEIGHTS for m, n in pairwise(self.sizes)),
            learns_bias=settings.bias and not settings.freeze_bias,
            running_loss=running_loss,
            parameters=count,
            units=self._first_unit[-1],
            descent=descent.Descent.of(settings, min(limit, LARGEST_VALUE), squared=squared),
        )
        # The places in the descent's memory that last from step to step: none, m, or m and v.
        kept = {descent.PLAIN: 0, descent.MOMENTUM: 1, descent.ADAM: 2}[self.net.descent.optimiser]
        self._lasting = slice(*(descent.POWERS + part * count for part in (descent.M, descent.M + kept)))

    @classmethod
    def kernels_under(cls, settings: Settings) -> tuple[Kernel[..., Any], ...]:
        return network_loop.advance, network_loop.evaluate

    @property
    def hidden(self) -> tuple[int, ...]:
        return self.settings.hidden

    @property
    def outputs(self) -> int:
        return self.task.outputs

    @cached_property
    def output_titles(self) -> list[str]:
        title = class_title if self.classifies else feature_title
        return [title(name) for name in self.task.output_names(self.outputs)]

    @property
    def output_name(self) -> str:
        """Of the last layer's activation."""
        names = (name for name, activation in ACTIVATIONS.items() if activation is self.output)
        return "softmax" if self.net.softmax else next(names)

    def activation_of(self, layer: int) -> Activation:
        return self.output if layer == self.depth else self.activation

    def targets_of(self, y: Labels) -> Matrix:
        return self.task.targets(y, self.outputs)

    @property
    def work_per_row(self) -> int:
        """BLAS does some 25 multiplications in the time that a plain loop takes for one."""
        weights, neurons = self.net.parameters, sum(self.sizes[1:])
        return 4 * weights + 20 * neurons if self.net.in_order else weights // 6 + 5 * neurons + 100

    @property
    def work_per_step(self) -> int:
        moving = self.net.parameters * (1 if self.net.descent.is_plain else 3)
        return self.batch * self.work_per_row + (0 if self.net.in_order else moving)

    def get_ready_for(self, rows: int) -> None:
        if rows * (4 * self.net.parameters + 20 * sum(self.sizes[1:])) > WORTH_COMPILING:
            self.compile()

    def steps_between_points(self, rows: int, step: int) -> int:
        """Measuring a row takes half as long as learning from it. Early steps get points if that is cheap."""
        products, affordable = rows * self.net.parameters, 12 * rows * self.work_per_row // self.work_per_step
        if products < CHEAP_POINT:
            return 1
        return max(1, min(affordable, 3 * step) if products < 50 * CHEAP_POINT else affordable)

    def layers(self, parameters: Vector) -> list[Matrix]:
        """A view for each layer, with a row for each neuron: its weights, and then its bias."""
        spans = zip(pairwise(self._first_parameter), self.sizes[1:], strict=True)
        return [parameters[start:stop].reshape(neurons, -1) for (start, stop), neurons in spans]

    def has(self, weight: Weight) -> bool:
        layer, neuron, source = weight
        is_neuron = 1 <= layer <= self.depth and 0 <= neuron < self.sizes[layer]
        return is_neuron and 0 <= source <= self.sizes[layer - 1]

    def place_of(self, weight: Weight) -> int:
        return place_of(self.sizes, weight)

    @cached_property
    def _is_weight(self) -> Vector:
        marks = np.ones(self.net.parameters)
        for layer in self.layers(marks):
            layer[:, -1] = 0.0
        return marks

    @cached_property
    def starting_weights(self) -> Vector:
        init, count = self.settings.init, self.net.parameters
        if not isinstance(init, str):
            if len(init) != count:
                raise InputError(
                    _(
                        "The start needs {count:,} numbers, not {given:,}: layer by layer, "
                        "each neuron's weights and then its bias."
                    ).format(count=count, given=len(init))
                )
            return np.where(self._is_weight + self.settings.bias, np.array(init, dtype=np.float64), 0.0)
        weights = self._is_weight * (init == "ones")
        if init == "random":
            random = np.random.RandomState(self.settings.seed)
            for number, layer in enumerate(self.layers(weights), 1):
                neurons, inputs = layer[:, :-1].shape
                # He's range before a ReLU, and Glorot's elsewhere, keep the signal's size steady.
                is_relu = self.activation is RELU and number < self.depth
                bound = math.sqrt(6 / (inputs if is_relu else inputs + neurons))
                layer[:, :-1] = random.uniform(-bound, bound, (neurons, inputs))
        return weights

    def start(self) -> OutVector:
        """The tally, the parameters, and what the optimiser remembers."""
        remembered = np.zeros(self._lasting.stop - self._lasting.start)
        head, powers = np.zeros(tally.PARAMETERS), np.ones(descent.POWERS)
        return np.concatenate([head, self.starting_weights, powers, remembered])

    def parameters(self, state: Vector) -> Vector:
        return state[tally.PARAMETERS : tally.PARAMETERS + self.net.parameters]

    def new_record(self) -> OutMatrix:
        signals, memory = 3 * self.net.at_once * self.net.units, (descent.IS_WEIGHT + 1) * self.net.parameters
        record = np.zeros((1, 3 * self.batch + signals + descent.POWERS + memory))
        record[0, -self.net.parameters :] = self._is_weight
        return record

    def parts_of(self, record: Matrix) -> Record:
        notes, rest = record[0, : 3 * self.batch], record[0, 3 * self.batch :]
        end = 3 * self.net.at_once * self.net.units
        return Record(network_loop.Signals(*rest[:end].reshape(3, -1)), rest[end:], notes.reshape(-1, 3))

    def _recall(self, state: Vector, memory: OutVector) -> None:
        kept = state[tally.PARAMETERS + self.net.parameters :]
        memory[: descent.POWERS], memory[self._lasting] = kept[: descent.POWERS], kept[descent.POWERS :]

    def advance(self, state: OutVector, rows: Indices, record: OutMatrix) -> int:
        signals, memory, notes = self.parts_of(record)
        self._recall(state, memory)
        X, kept = self.problem.train.X, state[tally.PARAMETERS + self.net.parameters :]
        steps = network_loop.advance(self.net, self._sizes, X, self.Y, rows, state, signals, memory, notes)
        kept[: descent.POWERS], kept[descent.POWERS :] = memory[: descent.POWERS], memory[self._lasting]
        return steps

    def _by_layer(self, signals: network_loop.Signals, rows: int) -> Signals:
        spans = [(rows * start, rows * stop) for start, stop in pairwise(self._first_unit)]
        return Signals(*([each[start:stop].reshape(rows, -1) for start, stop in spans] for each in signals))

    def batch_signals(self, step: Step) -> Signals:
        """A row for each of the step's samples; of a large batch, for its last ones."""
        rows = (len(step.rows) - 1) % self.net.at_once + 1
        return self._by_layer(self.parts_of(step.record).signals, rows)

    def signals(self, step: Step) -> Signals:
        """Those of the step's sample; for a batch, of its last."""
        return Signals(*([layer[-1] for layer in each] for each in self.batch_signals(step)))

    def update(self, step: Step) -> Update:
        old, new = step.before.state, step.after.state
        old_memory, memory = descent.new_memory(self._is_weight), self.parts_of(step.record).memory
        self._recall(old, old_memory)
        if self.net.descent.is_plain:  # the loop does not trouble to note that g is the gradient
            descent.parts(memory)[descent.PENALISED] = descent.parts(memory)[descent.GRADIENT]
        return Update(self.net.descent, self.parameters(old), self.parameters(new), old_memory, memory)

    def _room(self, rows: int) -> network_loop.Signals:
        return network_loop.Signals(*np.empty((3, rows * self.net.units)))

    def _forward(
        self, net: network_loop.Net, state: Vector, X: Matrix, Y: Matrix
    ) -> tuple[Floats, network_loop.Signals]:
        out, signals = np.empty((len(X), 1 + 2 * self.outputs)), self._room(min(net.at_once, len(X)))
        parameters, stretch = self.parameters(state), max(16 * net.at_once, 1)
        for rows in (slice(start, start + stretch) for start in range(0, len(X), stretch)):
            if rows.start:
                report()  # so that a job that scores a large set can be dropped
            network_loop.evaluate(net, self._sizes, X[rows], Y[rows], parameters, signals, out[rows])
        return out, signals

    def evaluate(self, state: Vector, X: Matrix, y: Labels) -> tuple[Floats, Floats, Floats]:
        """Each row's z and a of the last layer, and its loss."""
        net, Y = self.net._replace(at_once=AT_ONCE), self.targets_of(y)
        out = self._forward(net, state, X, Y)[0]
        z = out[:, 1 : 1 + self.outputs]
        if self.classifies and not net.in_order and self.parameters(state).any():
            # The last digits from BLAS depend on a row's place. They must not decide between classes.
            near = np.flatnonzero(_is_near_tie(z))
            out[near] = self._forward(net._replace(in_order=True), state, X[near], Y[near])[0]
        return z, out[:, 1 + self.outputs :], out[:, 0]

    def every_output(self, state: Vector, X: Matrix) -> Floats:
        """For a few rows, the a of each neuron, layer by layer."""
        net, Y = self.net._replace(at_once=len(X)), np.zeros((len(X), self.outputs))
        return np.hstack(self._by_layer(self._forward(net, state, X, Y)[1], len(X)).a[1:])

    def gradient_sizes(self, state: Vector, part: Part) -> list[float]:
        """For each layer, the mean of |∂L/∂w| = |δ|·|input| over its weights and these few rows."""
        rows, trial = len(part), state.copy()
        trial[tally.ROWS_SEEN] = 0
        net, signals = self.net._replace(batch=rows, at_once=rows), self._room(rows)
        memory, notes = descent.new_memory(self._is_weight), np.empty((rows, 3))
        Y, order = self.targets_of(part.y), np.arange(rows)
        network_loop.advance(net, self._sizes, part.X, Y, order, trial, signals, memory, notes)
        _z, a, delta = self._by_layer(signals, rows)
        pairs = zip(delta[1:], a, strict=False)
        return [float(np.mean(np.abs(d).mean(axis=1) * np.abs(x).mean(axis=1))) for d, x in pairs]

    def predict(self, state: Vector, X: Matrix, y: Labels) -> Response:
        return self.task.respond(*self.evaluate(state, X, y))

    def measure(self, states: Matrix, part: Part) -> Floats:
        task, results = (self.task, (self.evaluate(each, part.X, part.y) for each in states))
        return np.array([(loss.mean(), task.merit(task.decide(z, a), part.y)) for z, a, loss in results])

    @property
    def is_halved(self) -> bool:
        return self.net.squared and self.settings.half

    def costs_otherwise(self, samples: int) -> bool:
        """Whether a half, a sum over so many samples or a penalty parts the cost from their mean loss."""
        return self.is_halved or (self.net.descent.sums and samples > 1) or self.net.descent.is_penalised

    def without_biases(self, parameters: Vector) -> Vector:
        return parameters[self._is_weight > 0]

    def cost(self, state: Vector, part: Part) -> float | None:
        if not (len(part) and self.costs_otherwise(self.batch)):
            return None
        return self.cost_of_step(state, part, len(self.problem.train) / self.steps_per_epoch)

    def cost_of_step(self, state: Vector, part: Part, samples: float) -> float:
        """Of one that takes so many samples like these."""
        losses, how = self.evaluate(state, part.X, part.y)[2], self.net.descent
        loss = float(losses.sum() * (samples / len(part)) if how.sums else losses.mean())
        return loss / (1 + self.is_halved) + how.penalty(self.without_biases(self.parameters(state)))

    def readers(self, state: Vector, x: Matrix) -> list[Reader]:
        outputs = self.every_output(state, x)[0].tolist()
        titles = self.output_titles
        if self.hidden:
            titles = [_("neuron {number}").format(number=k + 1) for k in range(self.hidden[0])]
        return list(map(Reader, titles, self.layers(self.parameters(state))[0][:, :-1], outputs))


def _is_near_tie(z: Floats) -> Mask:
    """For each row, whether the two largest sums, or a lone sum and 0, are all but equal."""
    second, first = (0.0, z[:, 0]) if z.shape[1] == 1 else np.sort(z, axis=1)[:, -2:].T
    return np.asarray(np.abs(first - second) <= NEAR_TIE * (1 + np.abs(first)))
