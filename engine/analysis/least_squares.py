"""The exact least-squares fit, as a model that can be drawn and scored beside a run's."""

import numpy as np

from neuronscope.engine.arrays import Indices, Matrix, OutMatrix, OutVector, Vector
from neuronscope.engine.data.problem import Problem
from neuronscope.engine.data.task import Labels, Response
from neuronscope.engine.models.abilities import Line
from neuronscope.engine.models.learner import Learner, Model, Step
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.models.training import tally
from neuronscope.engine.notation import Explanation


class Solved(Learner):
    """Its weights are given, not learned: for each target, one for each input and then a bias."""

    def start(self) -> OutVector:
        return np.zeros(tally.PARAMETERS + self.task.outputs * (self.problem.train.X.shape[1] + 1))

    def advance(self, state: OutVector, rows: Indices, record: OutMatrix) -> int:
        return 0

    def predict(self, state: Vector, X: Matrix, y: Labels) -> Response:
        weights = self.parameters(state).reshape(self.task.outputs, -1)
        z = X @ weights[:, :-1].T + weights[:, -1]
        return self.task.respond(z, z, np.square(y - z).sum(axis=1))

    def explain(self, step: Step, *, in_full: bool) -> Explanation:
        return Explanation([], "")


class SolvedLine(Solved):
    """For one target."""

    def line(self, state: Vector) -> Line:
        parameters = self.parameters(state)
        return Line(parameters[:-1], float(parameters[-1]), 0.0)

    def working_line(self, state: Vector) -> None:
        return None


def with_weights(problem: Problem, weights: Matrix, biases: Vector) -> Model:
    """`weights` has a row for each target."""
    learner = (SolvedLine if problem.task.outputs == 1 else Solved)(problem, Settings())
    return learner.with_parameters(np.column_stack([weights, biases]).ravel())


def least_squares(problem: Problem, *, bias: bool = True) -> Model:
    """On the training rows' inputs, so with a feature map it is a curve."""
    X, y = problem.train.X, problem.train.y
    # Centred and of one size, so that a Unix time or a tenth power is solved as exactly as any input.
    centre = np.where(np.ptp(X, axis=0) > 0, X.mean(axis=0), X[0]) * bias
    level = y.mean(axis=0) * bias
    sizes = np.abs(X - centre).max(axis=0)
    sizes[sizes == 0] = 1
    weights = np.linalg.lstsq((X - centre) / sizes, y - level)[0].T / sizes
    return with_weights(problem, weights, level - weights @ centre)
