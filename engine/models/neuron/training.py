"""Binds a rule to a problem: its starting weights, its tolerance, and the state that the loop works on."""

from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from neuronscope.engine.arrays import Floats, Indices, Matrix, OutMatrix, OutVector, Vector
from neuronscope.engine.data.problem import Part, Problem
from neuronscope.engine.data.regression import Regression, r2
from neuronscope.engine.data.task import Labels, Response
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.abilities import Line, Reader
from neuronscope.engine.models.arithmetic import Update
from neuronscope.engine.models.compiled import Kernel
from neuronscope.engine.models.learner import Learner, Step
from neuronscope.engine.models.rule import Rule
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.models.training import descent, tally
from neuronscope.engine.models.training.neuron_loop import ERROR, OUTPUT, Loop, kernels_for
from neuronscope.engine.notation import class_title

# Past this, y − z no longer depends on y in floating point: nothing is being learned.
LABEL_DROWNED = 2.0**53
LARGEST_WEIGHT = 1e140  # times the largest input; z can still be squared


class NeuronTraining(Learner):
    rule_class: ClassVar[type[Rule]]

    def __init__(self, problem: Problem, settings: Settings, *, running_loss: bool = False) -> None:
        super().__init__(problem, settings, running_loss=running_loss)
        self.inputs = int(problem.train.X.shape[1])
        self.starting_weights = self._starting_weights()
        largest = np.append(problem.largest_inputs, float(settings.bias))
        z_per_step = settings.rate * float(largest @ largest)
        z_at_start = float(np.abs(self.starting_weights) @ largest)
        self._unit = min(problem.data.largest_target, 1.0)  # beside tiny targets, tiny sums are no dust
        # Capped, or one huge column would turn every small z into a tie.
        tolerance = 1e-12 * self._unit * (min(z_per_step, 1e6 * settings.rate) + min(z_at_start, 1e3))
        self.rule = rule = self.rule_class.under(settings, tolerance)
        self.kernels = kernels_for(type(rule))
        self.threshold = rule.threshold if settings.threshold is None else settings.threshold
        self.cutoff = rule.cutoff(self.threshold)  # the least z that predicts the second class
        self.curves, self.loss_name = rule.curves, rule.loss_name
        limit = LARGEST_WEIGHT / (problem.largest_input * (self.inputs + 1))
        how = descent.Descent.of(settings, limit, squared=rule.is_squared)
        if rule.reports_penalty and how.is_penalised:
            self.loss_name = N_("hinge loss + penalty")
        # The second bound keeps the squares of the next step's sums finite, on test rows too.
        reach = settings.rate * (self.inputs + 1) * problem.largest_input**2
        drowned = LABEL_DROWNED * (problem.data.largest_target + z_at_start)
        self.loop = Loop(
            batch=self.batch,
            has_bias=settings.bias,
            error_limit=min(drowned, 1e120 / max(reach, 1.0)),
            running_loss=running_loss,
            pocket=settings.pocket,
            is_textbook=self.batch == 1 and how.is_plain and not (settings.pocket or rule.keeps_slope),
            decays=self.batch == 1 and how.only_decays and not settings.pocket,
            descent=how,
        )
        self.y = self.targets_of(problem.train.y)

    def _starting_weights(self) -> Vector:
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

    @classmethod
    def wiring(cls, settings: Settings, classes: int) -> object:
        return ()  # one rule takes another's weights

    @classmethod
    def kernels_under(cls, settings: Settings) -> tuple[Kernel[..., Any], ...]:
        return kernels_for(type(cls.rule_class.under(settings)))

    @property
    def work_per_row(self) -> int:
        return self.inputs + 10

    @property
    def work_per_step(self) -> int:
        """A pocket counts its mistakes on the whole set."""
        return (self.batch + self.settings.pocket * len(self.problem.train)) * self.work_per_row

    @cached_property
    def targets(self) -> Floats:
        return np.array([self.rule.low, 1.0])

    def targets_of(self, y: Labels) -> Vector:
        return self.task.targets(y, 1, self.rule.low).ravel()

    def start(self) -> OutVector:
        weights, train = self.starting_weights, self.problem.train
        parts = [np.zeros(tally.PARAMETERS), weights]
        if self.loop.pocket:
            wrong = np.sum((train.X @ weights[:-1] + weights[-1] >= self.rule.zero) != train.y)
            parts += [np.full(2, float(wrong)), weights]
        return np.concatenate([*parts, descent.new_memory(np.append(np.ones(self.inputs), 0.0))])

    def advance(self, state: OutVector, rows: Indices, record: OutMatrix) -> int:
        return self.advance_through(state[None], rows, np.array([len(rows)]), record)

    def advance_through(self, states: OutMatrix, rows: Indices, ends: Indices, record: OutMatrix) -> int:
        X = self.problem.train.X
        return int(self.kernels.advance(self.rule, self.loop, X, self.y, rows, ends, states, record))

    def predict(self, state: Vector, X: Matrix, y: Labels) -> Response:
        out = np.empty((len(X), 3))
        self.kernels.forward(self.rule, X, self.targets_of(y), self.parameters(state), out)
        z, output, loss = out.T
        predicted = self.task.decide(out[:, :1], out[:, 1:2], self.cutoff)
        return Response(z, output, predicted, self.rule.confidence(z - self.threshold), loss)

    def measure(self, states: Matrix, part: Part) -> Floats:
        scores = self.scores(states[:, tally.PARAMETERS :][:, : self.inputs + 1], part)
        scores[:, 1] = r2(scores[:, :1], part.y) if self.task.able(Regression) else scores[:, 1] / len(part)
        return scores

    def scores(self, parameters: Matrix, part: Part, *, descended: bool = False) -> Floats:
        """For rows of weights and a bias, the loss and the count right. A descended loss has any penalty."""
        out, how, y = np.empty((len(parameters), 2)), self.loop.descent, self.targets_of(part.y)
        self.kernels.measure(
            self.rule, part.X, y, np.ascontiguousarray(parameters), self.cutoff, descended, out
        )
        if descended:
            out[:, 0] *= self.loss_weight
        if how.is_penalised and (descended or self.rule.reports_penalty):
            out[:, 0] += [how.penalty(row[:-1]) for row in parameters]
        return out

    @property
    def loss_weight(self) -> float:
        """How many times the rule's descended loss is in the cost, over an epoch's steps."""
        return self.loop.descent.weight_of(len(self.problem.train) / self.steps_per_epoch)

    @property
    def descended_formula(self) -> str:
        formula = self.rule.descended_formula()
        return formula if self.loop.descent.factor == 1 else formula.removeprefix("½")

    def costs_otherwise(self, samples: int) -> bool:
        """Whether a half, a sum over so many samples or a penalty parts the cost from their mean loss."""
        how = self.loop.descent
        return "½" in self.descended_formula or (how.sums and samples > 1) or how.is_penalised

    def cost(self, state: Vector, part: Part) -> float | None:
        if not (len(part) and self.costs_otherwise(self.batch)):
            return None
        return float(self.scores(self.paper_weights(state)[None], part, descended=True)[0, 0])

    def record_at(self, parameters: Vector, part: Part) -> Matrix:
        """What the loop would record for all these rows as one batch, from these weights."""
        state, record = self.start(), np.zeros((len(part), 3))
        state[tally.PARAMETERS : tally.PARAMETERS + len(parameters)] = parameters
        at_once = self.loop._replace(
            batch=len(part), error_limit=np.inf, pocket=False, is_textbook=False, decays=False
        )
        y, rows = self.targets_of(part.y), np.arange(len(part))
        self.kernels.advance(self.rule, at_once, part.X, y, rows, np.array([len(part)]), state[None], record)
        return record

    # Reading a state

    def parameters(self, state: Vector) -> Vector:
        return state[tally.PARAMETERS : tally.PARAMETERS + self.inputs + 1]

    def working(self, state: Vector) -> Vector:
        """The weights that training moves, and then the descent's memory. A pocket comes before them."""
        return state[tally.PARAMETERS + self.loop.pocket * (self.inputs + 3) :]

    def pulls(self, record: Matrix) -> Floats:
        """−∂L/∂z for each row of a record. A rule's `pull` is plain arithmetic, so it takes arrays too."""
        pull: Any = self.rule.pull
        return np.asarray(self.loop.descent.factor * pull(record[:, ERROR], record[:, OUTPUT]))

    def pocket_mistakes(self, state: Vector) -> tuple[int, int]:
        """On the training set: those of the pocket's weights, and those of the working weights."""
        kept, working = state[tally.PARAMETERS + self.inputs + 1 :][:2].tolist()
        return int(kept), int(working)

    def update(self, step: Step) -> Update:
        old, new, count = step.before.state, step.after.state, self.inputs + 1
        memories = self.working(old)[count:], self.working(new)[count:]
        return Update(self.loop.descent, self.paper_weights(old), self.paper_weights(new), *memories)

    def paper_z(self, z: float, y: float) -> float:
        """A z within the tolerance of the threshold, of 0 or of the margin is on it."""
        edges = (self.threshold, 0.0, y * self.rule.margin + 0.0)
        return next((edge for edge in edges if abs(z - edge) <= self.rule.tolerance), z)

    def paper_weights(self, state: Vector) -> Vector:
        """The working weights and bias, with the 5e-17 that rounding leaves of 0.1 + 0.2 − 0.3 taken as 0."""
        return self._without_dust(self.working(state)[: self.inputs + 1])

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
        return 1e-13 * self._unit * self.settings.rate * largest

    def line_of(self, weights: Vector) -> Line:
        return Line(weights[:-1], float(weights[-1]), self.threshold, self.rule.margin)

    def line(self, state: Vector) -> Line:
        return self.line_of(self._without_dust(self.parameters(state)))

    def working_line(self, state: Vector) -> Line | None:
        return self.line_of(self.paper_weights(state)) if self.loop.pocket else None

    def readers(self, state: Vector, x: Matrix) -> list[Reader]:
        task = self.task
        output = float(self.predict(state, x, task.blank(1)).output[0])
        return [Reader(class_title(task.output_names(1)[0]), self.parameters(state)[:-1], output)]
