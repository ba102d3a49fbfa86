"""Rows of pixels as pictures: what a model makes of one, its weights laid out alike, and its mistakes."""

import math
from typing import NamedTuple

import numpy as np

from neuronscope.engine.analysis.functions import gives_probability
from neuronscope.engine.arrays import Floats, Indices, Mask, Vector
from neuronscope.engine.data.problem import Part, Problem
from neuronscope.engine.data.task import Response
from neuronscope.engine.i18n import _
from neuronscope.engine.models.abilities import Drawable
from neuronscope.engine.models.learner import Model
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.models.trees.growing import Trees
from neuronscope.engine.models.trees.nodes import narrowed

FULL_COLOUR = 0.995  # the quantile of the weights' sizes at which it is reached, so that a few cannot dim all


class Picture(NamedTuple):
    title: str
    pixels: Floats  # from −1 to 1
    output: float | None = None  # for the row in question


class Shares(NamedTuple):
    """How strongly a model speaks for each class, from 0 to 1, and what those numbers are."""

    title: str
    values: list[float]


def _square(values: Vector, largest: float) -> Floats:
    return (values / (largest or 1.0)).clip(-1, 1).reshape(math.isqrt(len(values)), -1)


def of_row(problem: Problem, row: int) -> Floats:
    values = np.nan_to_num(problem.data.values(row))
    if problem.fill is not None:
        values[list(problem.preparation.features)] = problem.points(np.array([row]))[0]
    return _square(values, float(np.abs(values).max()))


def of_weights(model: Model, point: Vector, *, learned: bool = False) -> list[Picture]:
    """All on one scale, as trained; if `learned`, less the start. A pixel that is no feature is 0."""
    problem, drawable = model.learner.problem, model.learner.able(Drawable)
    if not drawable:
        return []
    x, count = problem.inputs(point[None]), len(problem.features)
    readers = drawable.readers(model.state, x)
    weights = np.array([reader.weights[:count] for reader in readers])
    if learned:
        weights -= [reader.weights[:count] for reader in drawable.readers(model.learner.start(), x)]
    values = np.zeros((len(readers), len(problem.data.features)))
    values[:, problem.preparation.features] = weights
    sizes = np.abs(weights).ravel()
    sizes = sizes[:: 1 + 2 * (len(sizes) // 20_000)]
    full = float(np.quantile(sizes, FULL_COLOUR, method="higher") or np.abs(weights).max())
    return [
        Picture(reader.title, _square(each, full), reader.output)
        for reader, each in zip(readers, values, strict=True)
    ]


def shares_of(model: Model, point: Vector) -> Shares:
    """For one point, in the user's own units, of a task with classes."""
    learner = model.learner
    x, title = learner.problem.inputs(point[None]), _("Probability")
    if network := learner.able(Network):
        values = network.evaluate(model.state, x, learner.task.blank(1))[1][0]
        title = _("Output") if network.net.squared else title
    elif trees := learner.able(Trees):
        values = trees.answers(model.state, narrowed(x))[0]
    elif gives_probability(learner):
        values = model.respond_to_inputs(x).output
    else:
        title, values = _("Answer"), model.respond_to_inputs(x).predicted.astype(np.float64)
    return Shares(title, values.tolist() if len(values) > 1 else [1 - float(values[0]), float(values[0])])


def worst(part: Part, response: Response, cell: tuple[int, int] | None = None) -> Indices:
    """Places in the part, the highest loss first: of its mistakes, or of one cell of the confusion matrix."""
    among: Mask = response.predicted != part.y
    if cell:
        among = (part.y == cell[0]) & (response.predicted == cell[1])
    places = np.flatnonzero(among)
    return places[np.argsort(-response.loss[places], kind="stable")]
