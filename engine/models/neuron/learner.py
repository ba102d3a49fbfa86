"""Binds the rules to a problem: starting weights, tolerances, and what is exported."""

import math
from abc import abstractmethod
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from neuronscope.engine.arrays import Floats, Indices, Matrix, OutMatrix, OutVector, Vector
from neuronscope.engine.data.problem import Part, Problem
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.arithmetic import Update
from neuronscope.engine.models.learner import Learner, Line, Reader, Response, Step, unscaled
from neuronscope.engine.models.neuron import explanation
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.models.training import descent, neuron_loop, tally
from neuronscope.engine.notation import Explanation, class_title

# Past this, y − z no longer depends on y in floating point: nothing is being learned.
LABEL_DROWNED = 2.0**53
LARGEST_WEIGHT = 1e140  # times the largest input; z can still be squared

PREDICTOR = """\
WEIGHTS = np.array({weights!r})
BIAS = {bias!r}
# The threshold is {threshold!r}. This allows for rounding, so that a tie falls as it does on paper.
CUTOFF = {cutoff!r}


def weighted_sum(X):
    # X @ WEIGHTS + BIAS, added in the same order as in training, for the same last digit.
    terms = (X * WEIGHTS).T
    whole = len(terms) // 8 * 8
    s = [sum(terms[lane:whole:8]) for lane in range(8)]
    z = ((s[0] + s[1]) + (s[2] + s[3])) + ((s[4] + s[5]) + (s[6] + s[7]))
    return sum(terms[whole:], z) + BIAS


def classify(X):
    return (weighted_sum(X) >= CUTOFF).astype(int)
"""


class Neuron(Learner):
    kernels = (neuron_loop.advance, neuron_loop.forward, neuron_loop.measure)
    kind: ClassVar[int]

    @property
    def inputs(self) -> int:
        return int(self.problem.train.X.shape[1])

    @property
    def work_per_row(self) -> int:
        return self.inputs + 10

    @property
    def work_per_step(self) -> int:
        """A pocket counts its mistakes on the whole set."""
        return (self.batch + self.settings.pocket * len(self.problem.train)) * self.work_per_row

    @property
    def low_target(self) -> float:
        return 0.0 if self.settings.convention == "zero-one" else -1.0

    @property
    def targets(self) -> Floats:
        return np.array([self.low_target, 1.0])

    @property
    def own_threshold(self) -> float:
        return 0.0

    @property
    def threshold(self) -> float:
        return self.own_threshold if self.settings.threshold is None else self.settings.threshold

    @abstractmethod
    def confidence(self, z: Floats, output: Floats) -> Floats: ...

    @cached_property
    def starting_weights(self) -> Vector:
        init, count = self.settings.init, self.inputs + 1
        if init == "random":
            weights = np.random.RandomState(self.settings.seed).normal(0, 0.01, count)
        elif isinstance(init, str):
            weights = np.append(np.full(self.inputs, float(init == "ones")), 0.0)
        elif len(init) == count:
            weights = np.array(init, dtype=np.float64)
        else:
            raise InputError(
                _(
                    "The start needs {count} numbers, a weight for each input and then the bias, not {given}."
                ).format(count=count, given=len(init))
            )
        if not self.settings.bias:
            weights[-1] = 0.0
        return weights

    @cached_property
    def rule(self) -> neuron_loop.Rule:
        settings = self.settings
        largest = np.append(self.problem.largest_inputs, float(settings.bias))
        z_per_step = settings.rate * float(largest @ largest)
        z_at_start = float(np.abs(self.starting_weights) @ largest)
        # Capped, or one huge column would turn every small z into a tie.
        tolerance = 1e-12 * (min(z_per_step, 1e6 * settings.rate) + min(z_at_start, 1e3))
        how = descent.Descent.of(settings, LARGEST_WEIGHT / (self.problem.largest_input * (self.inputs + 1)))
        squared = settings.loss == "squared"
        return neuron_loop.Rule(
            kind=self.kind,
            rate=float(settings.rate),
            batch=self.batch,
            low=self.low_target,
            by_margin=self.kind == neuron_loop.SVM
            or (self.kind == neuron_loop.PERCEPTRON and settings.convention == "margin"),
            has_bias=settings.bias,
            tolerance=tolerance,
            step_cutoff=self._cutoff(0.0, tolerance),
            cutoff=self._cutoff(self.threshold, tolerance),
            error_limit=self._error_limit(z_at_start),
            running_loss=self.running_loss,
            margin=(self.margin or 0.0) + tolerance,
            squared=squared,
            pocket=settings.pocket,
            has_options=squared or settings.pocket or not how.is_plain,
            descent=how,
        )

    def _cutoff(self, threshold: float, tolerance: float) -> float:
        if self.settings.tie == "positive":
            return threshold - tolerance
        return math.nextafter(threshold + tolerance, math.inf)

    def _error_limit(self, z_at_start: float) -> float:
        # The second bound keeps the squares of the next step's sums finite, on test rows too.
        reach = self.settings.rate * (self.inputs + 1) * self.problem.largest_input**2
        return min(LABEL_DROWNED * (1 + z_at_start), 1e120 / max(reach, 1.0))

    def start(self) -> OutVector:
        weights, train = self.starting_weights, self.problem.train
        parts = [np.zeros(tally.PARAMETERS), weights]
        if self.rule.pocket:
            wrong = np.sum((train.X @ weights[:-1] + weights[-1] >= self.rule.step_cutoff) != train.y)
            parts += [np.full(2, float(wrong)), weights]
        return np.concatenate([*parts, descent.new_memory(np.append(np.ones(self.inputs), 0.0))])

    def new_record(self) -> OutMatrix:
        return np.zeros((self.batch, 3))

    def advance(self, state: OutVector, rows: Indices, record: OutMatrix) -> int:
        train = self.problem.train
        return neuron_loop.advance(self.rule, train.X, train.y, rows, state, record)

    def respond(self, state: Vector, X: Matrix, y: Indices) -> Response:
        record = np.empty((len(X), 4))
        neuron_loop.forward(self.rule, X, y, state, record)
        z, output = record[:, neuron_loop.Z], record[:, neuron_loop.OUTPUT]
        predicted = (z >= self.rule.cutoff).astype(np.int64)
        return Response(z, output, predicted, self.confidence(z, output), record[:, neuron_loop.LOSS])

    def measure(self, states: Matrix, part: Part) -> Floats:
        scores = np.empty((len(states), 2))
        neuron_loop.measure(self.rule, part.X, part.y, states, scores)
        return scores

    def parameters(self, state: Vector) -> Vector:
        return state[tally.PARAMETERS : tally.PARAMETERS + self.inputs + 1]

    def _working(self, state: Vector) -> Vector:
        """The weights that training moves, and then the descent's memory. A pocket comes before them."""
        return state[tally.PARAMETERS + self.rule.pocket * (self.inputs + 3) :]

    @property
    def descends_half(self) -> bool:
        """A squared error's step descends half of it."""
        return self.kind == neuron_loop.ADALINE or self.rule.squared

    def paper_z(self, z: float, y: float) -> float:
        """A z within the tolerance of the threshold, of 0 or of the margin is on it."""
        edges = (self.threshold, 0.0, y) if self.margin else (self.threshold, 0.0)
        return next((edge for edge in edges if abs(z - edge) <= self.rule.tolerance), z)

    def pulls(self, record: Matrix) -> Floats:
        """−∂L/∂z for each row of a record."""
        errors, outputs = record[:, neuron_loop.ERROR], record[:, neuron_loop.OUTPUT]
        return errors * outputs * (1 - outputs) if self.rule.squared else errors

    def pocket_mistakes(self, state: Vector) -> tuple[int, int]:
        """On the training set: those of the pocket's weights, and those of the working weights."""
        kept, working = state[tally.PARAMETERS + self.inputs + 1 :][:2].tolist()
        return int(kept), int(working)

    def update(self, step: Step) -> Update:
        old, new, count = step.before.state, step.after.state, self.inputs + 1
        memories = self._working(old)[count:], self._working(new)[count:]
        return Update(self.rule.descent, self.paper_weights(old), self.paper_weights(new), *memories)

    def paper_weights(self, state: Vector) -> Vector:
        """The working weights and bias, with the 5e-17 that rounding leaves of 0.1 + 0.2 − 0.3 taken as 0."""
        return self._without_dust(self._working(state)[: self.inputs + 1])

    def _without_dust(self, weights: Vector) -> Vector:
        if self.settings.l1:  # which pulls by a weight's sign, however small the weight
            return weights
        is_dust = np.abs(weights) <= self._dust
        return (
            np.where(is_dust & (weights != self.starting_weights), 0.0, weights) if is_dust.any() else weights
        )

    @cached_property
    def _dust(self) -> Vector:
        largest: Vector = np.append(self.problem.largest_inputs, 1.0)
        return 1e-13 * self.settings.rate * largest

    def line(self, state: Vector) -> Line:
        weights = self._without_dust(self.parameters(state))
        return Line(weights[:-1], float(weights[-1]), self.threshold)

    def working_line(self, state: Vector) -> Line | None:
        weights = self.paper_weights(state)
        return Line(weights[:-1], float(weights[-1]), self.threshold) if self.rule.pocket else None

    def explain(self, step: Step, *, in_full: bool) -> Explanation:
        return explanation.explain(self, step, in_full=in_full)

    def _exact_line(self, state: Vector) -> Line:
        weights = self.parameters(state)
        return Line(weights[:-1], float(weights[-1]), self.threshold)

    def readers(self, state: Vector, x: Matrix) -> list[Reader]:
        output = float(self.respond(state, x, np.zeros(1, np.int64)).output[0])
        return [Reader(class_title(self.problem.classes[1]), self.parameters(state)[:-1], output)]

    def weight_table(self, state: Vector) -> list[tuple[str, str, float]]:
        line = unscaled(self._exact_line(state), self.problem)
        weights = zip(self.problem.input_names, line.weights.tolist(), strict=True)
        return [
            *((f"w{j}", name, weight) for j, (name, weight) in enumerate(weights, 1)),
            ("b", "bias", line.bias),
            ("threshold", self.problem.classes[1], line.threshold),
        ]

    def trace_columns(self) -> list[str]:
        inputs, weights = ([f"{letter}{j + 1}" for j in range(self.inputs)] for letter in "xw")
        weights.append("b")
        if self.rule.pocket:
            weights += [f"pocket_{name}" for name in (*weights, "wrong")]
        if self.batch > 1:
            return ["mean_z", "mean_output", "mean_error", *weights]
        return [*inputs, "y", "z", "output", "error", *weights]

    def trace_values(self, step: Step) -> list[float]:
        state = step.after.state
        weights = self._working(state)[: self.inputs + 1].tolist()
        if self.rule.pocket:
            weights += [*self.parameters(state).tolist(), self.pocket_mistakes(state)[0]]
        if self.batch > 1:
            return [*step.record[: len(step.rows)].mean(axis=0).tolist(), *weights]
        train, row = self.problem.train, step.rows[0]
        y = neuron_loop.target(self.rule, int(train.y[row]))
        return [*train.X[row].tolist(), y, *step.record[0].tolist(), *weights]

    def exported(self, state: Vector) -> dict[str, Any]:
        trained = self._exact_line(state)
        line, scaling = unscaled(trained, self.problem), self.problem.scaling
        return {
            "weights": line.weights.tolist(),
            "bias": line.bias,
            "threshold": line.threshold,
            "tolerance": self.rule.tolerance,
            "scaling": scaling
            and {
                "mean": scaling.mean.tolist(),
                "std": scaling.std.tolist(),
                "weights": trained.weights.tolist(),
                "bias": trained.bias,
            },
        }

    def predictor_source(self, state: Vector) -> str:
        *weights, bias = self.parameters(state).tolist()
        return PREDICTOR.format(weights=weights, bias=bias, threshold=self.threshold, cutoff=self.rule.cutoff)


class Perceptron(Neuron):
    kind = neuron_loop.PERCEPTRON
    loss_name = N_("share wrong")
    counts_updates = True

    def confidence(self, z: Floats, output: Floats) -> Floats:
        return np.full(len(z), 0.6)  # a step knows no degrees


class Adaline(Neuron):
    kind = neuron_loop.ADALINE
    loss_name = N_("mean squared error")

    @property
    def own_threshold(self) -> float:
        return (self.low_target + 1) / 2

    def confidence(self, z: Floats, output: Floats) -> Floats:
        return np.minimum(np.abs(z - self.threshold) / (1 - self.own_threshold), 1.0)


class Logistic(Neuron):
    kind = neuron_loop.LOGISTIC
    loss_name = N_("cross-entropy")
    gives_probability = True

    def __init__(self, problem: Problem, settings: Settings, *, running_loss: bool = False) -> None:
        super().__init__(problem, settings, running_loss=running_loss)
        if settings.loss == "squared":
            self.loss_name = N_("mean squared error")

    @property
    def low_target(self) -> float:
        return 0.0

    def confidence(self, z: Floats, output: Floats) -> Floats:
        return np.abs(np.tanh((z - self.threshold) / 2))


class SupportVectorMachine(Neuron):
    kind = neuron_loop.SVM
    loss_name = N_("hinge loss")
    margin = 1.0
    counts_updates = True

    def __init__(self, problem: Problem, settings: Settings, *, running_loss: bool = False) -> None:
        super().__init__(problem, settings, running_loss=running_loss)
        if settings.l1 or settings.l2:
            self.loss_name = N_("hinge loss + penalty")

    @property
    def low_target(self) -> float:
        return -1.0

    def confidence(self, z: Floats, output: Floats) -> Floats:
        return np.minimum(np.abs(z - self.threshold), 1.0)

    def measure(self, states: Matrix, part: Part) -> Floats:
        scores = super().measure(states, part)
        scores[:, 0] += [self.rule.descent.penalty(self.parameters(state)[:-1]) for state in states]
        return scores
