"""Binds backpropagation to a problem: the layers, their starting weights, and what the views read."""

import math
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats, Indices, Matrix, OutMatrix, OutVector, Vector, frozen
from neuronscope.engine.data.dataset import LARGEST_VALUE
from neuronscope.engine.data.problem import Part, Problem
from neuronscope.engine.data.task import Labels, Response
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.abilities import Reader
from neuronscope.engine.models.activations import ACTIVATIONS, RELU
from neuronscope.engine.models.arithmetic import Update
from neuronscope.engine.models.compiled import Kernel
from neuronscope.engine.models.learner import Learner, Step
from neuronscope.engine.models.network.layout import Weight
from neuronscope.engine.models.settings import MOST_NEURONS, Settings
from neuronscope.engine.models.training import descent, network_loop, tally
from neuronscope.engine.notation import class_title


class Signals(NamedTuple):
    """One sample's way through the network. Each list has the inputs at 0, and then the layers."""

    z: list[Vector]
    a: list[Vector]
    delta: list[Vector]


class NetworkTraining(Learner):
    quick_values = -1, 200_000  # as plain Python, it is too slow for its maps
    loss_name = N_("cross-entropy")

    def __init__(self, problem: Problem, settings: Settings, *, running_loss: bool = False) -> None:
        super().__init__(problem, settings, running_loss=running_loss)
        self.sizes = (problem.train.X.shape[1], *self.hidden, self.outputs)
        self.Y = self.targets_of(problem.train.y)
        self.depth = len(self.sizes) - 1
        self._sizes = frozen(self.sizes, np.int64)
        self._first_unit: list[int] = np.cumsum([0, *self.sizes]).tolist()
        self._first_parameter: list[int] = np.cumsum(
            [0, *((inputs + 1) * neurons for inputs, neurons in pairwise(self.sizes))]
        ).tolist()
        squared = settings.loss == "squared"
        if squared:
            self.loss_name = N_("mean squared error")
        # Below this, a product of one weight from each layer can still be squared.
        limit = (1e140 / (problem.largest_input * (self.sizes[0] + 1))) ** (1 / self.depth) / MOST_NEURONS
        self.activation = ACTIVATIONS[settings.activation]
        self.net = network_loop.Net(
            activation=self.activation.number,
            softmax=self.outputs > 1 and not squared,
            squared=squared,
            batch=self.batch,
            has_bias=settings.bias,
            running_loss=running_loss,
            parameters=self._first_parameter[-1],
            units=self._first_unit[-1],
            descent=descent.Descent.of(settings, min(limit, LARGEST_VALUE)),
        )

    @classmethod
    def kernels_under(cls, settings: Settings) -> tuple[Kernel[..., Any], ...]:
        return network_loop.advance, network_loop.evaluate, network_loop.gradient_sizes

    @property
    def hidden(self) -> tuple[int, ...]:
        return self.settings.hidden

    @property
    def outputs(self) -> int:
        return self.task.outputs

    def targets_of(self, y: Labels) -> Matrix:
        return self.task.targets(y, self.outputs)

    @property
    def work_per_row(self) -> int:
        return 4 * self.net.parameters + 20 * sum(self.sizes[1:])

    def layers(self, parameters: Vector) -> list[Matrix]:
        """A view for each layer, with a row for each neuron: its weights, and then its bias."""
        spans = zip(pairwise(self._first_parameter), self.sizes[1:], strict=True)
        return [parameters[start:stop].reshape(neurons, -1) for (start, stop), neurons in spans]

    def has(self, weight: Weight) -> bool:
        layer, neuron, source = weight
        return (
            1 <= layer <= self.depth
            and 0 <= neuron < self.sizes[layer]
            and 0 <= source <= self.sizes[layer - 1]
        )

    def place_of(self, weight: Weight) -> int:
        """Among the parameters."""
        inputs = self.sizes[weight.layer - 1]
        return self._first_parameter[weight.layer - 1] + weight.neuron * (inputs + 1) + weight.source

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
        head, signals = np.zeros(tally.PARAMETERS), np.zeros(3 * self.net.units)
        return np.concatenate([head, self.starting_weights, signals, descent.new_memory(self._is_weight)])

    def parameters(self, state: Vector) -> Vector:
        return state[tally.PARAMETERS : tally.PARAMETERS + self.net.parameters]

    def _memory(self, state: Vector) -> Vector:
        return state[tally.PARAMETERS + self.net.parameters + 3 * self.net.units :]

    def advance(self, state: OutVector, rows: Indices, record: OutMatrix) -> int:
        return network_loop.advance(self.net, self._sizes, self.problem.train.X, self.Y, rows, state, record)

    def signals(self, step: Step) -> Signals:
        """Those of the step's sample; for a batch, of its last."""
        kept = step.after.state[tally.PARAMETERS + self.net.parameters :][: 3 * self.net.units].reshape(3, -1)
        return Signals(*([each[start:stop] for start, stop in pairwise(self._first_unit)] for each in kept))

    def update(self, step: Step) -> Update:
        old, new = step.before.state, step.after.state
        return Update(
            self.net.descent, self.parameters(old), self.parameters(new), self._memory(old), self._memory(new)
        )

    def evaluate(
        self, state: Vector, X: Matrix, neurons: int, y: Labels | None = None
    ) -> tuple[Floats, Floats, Floats]:
        """Each row's loss, and the z and a of the last `neurons` neurons."""
        out, scratch = np.empty((len(X), 1 + 2 * neurons)), np.empty((2, self.net.units))
        Y = np.zeros((len(X), self.outputs)) if y is None else self.targets_of(y)
        network_loop.evaluate(self.net, self._sizes, X, Y, self.parameters(state), scratch, out)
        return out[:, 0], out[:, 1 : 1 + neurons], out[:, 1 + neurons :]

    def gradient_sizes(self, state: Vector, part: Part) -> list[float]:
        """For each layer, the mean of |∂L/∂w| over its weights and these rows."""
        total = np.zeros(self.net.parameters)
        scratch = np.empty((4, max(self.net.units, self.net.parameters)))
        network_loop.gradient_sizes(
            self.net, self._sizes, part.X, self.targets_of(part.y), self.parameters(state), scratch, total
        )
        return [float(layer[:, :-1].mean()) / max(len(part), 1) for layer in self.layers(total)]

    def predict(self, state: Vector, X: Matrix, y: Labels) -> Response:
        loss, z, a = self.evaluate(state, X, self.outputs, y)
        return self.task.respond(z, a, loss)

    def measure(self, states: Matrix, part: Part) -> Floats:
        task, results = (self.task, (self.evaluate(each, part.X, self.outputs, part.y) for each in states))
        return np.array([(loss.mean(), task.merit(task.decide(z, a), part.y)) for loss, z, a in results])

    def readers(self, state: Vector, x: Matrix) -> list[Reader]:
        outputs = self.evaluate(state, x, sum(self.sizes[1:]))[2][0].tolist()
        titles = [class_title(name) for name in self.task.output_names(self.outputs)]
        if self.hidden:
            titles = [_("neuron {number}").format(number=k + 1) for k in range(self.hidden[0])]
        return list(map(Reader, titles, self.layers(self.parameters(state))[0][:, :-1], outputs))
