"""Rows whose features are the pixels of a square, and a model's weights laid out the same way."""

import math
from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats, Vector
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.data.problem import Problem
from neuronscope.engine.models.abilities import Drawable
from neuronscope.engine.models.learner import Model

SMALLEST_SIDE = 8
MOST_PICTURES = 16  # of the weights; a wide layer shows its first


class Picture(NamedTuple):
    title: str
    pixels: Floats  # from −1 to 1
    output: float | None = None  # for the row in question


def side_of(data: Dataset) -> int | None:
    """Of the square, if the dataset's features can be one."""
    side = math.isqrt(len(data.features))
    return side if side >= SMALLEST_SIDE and side * side == len(data.features) else None


def _square(values: Vector, largest: float) -> Floats:
    return (values / (largest or 1.0)).reshape(math.isqrt(len(values)), -1)


def of_row(problem: Problem, row: int) -> Floats:
    values = np.nan_to_num(problem.data.X[row])
    values[list(problem.preparation.features)] = np.nan_to_num(problem.points(np.array([row]))[0])
    return _square(values, float(np.abs(values).max()))


def of_weights(model: Model, row: int) -> list[Picture]:
    """All on one scale, as trained. A pixel that is not among the chosen features is 0."""
    problem = model.learner.problem
    x = problem.inputs(np.nan_to_num(problem.points(np.array([row]))))
    drawable = model.learner.able(Drawable)
    readers = drawable.readers(model.state, x)[:MOST_PICTURES] if drawable else []
    values = np.zeros((len(readers), len(problem.data.features)))
    values[:, problem.preparation.features] = [reader.weights[: len(problem.features)] for reader in readers]
    largest = float(np.abs(values).max())
    return [
        Picture(reader.title, _square(each, largest), reader.output)
        for reader, each in zip(readers, values, strict=True)
    ]
