"""How each feature is spread, for a box plot."""

from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.problem import Problem, Scaling


class Spread(NamedTuple):
    """Rows of each: the least value, the three quartiles and the greatest, with a column for each feature."""

    as_given: Floats
    scaled: Floats


def spread_of(problem: Problem) -> Spread:
    points = problem.points(problem.train.rows)
    quartiles = np.column_stack([np.quantile(column, (0, 0.25, 0.5, 0.75, 1)) for column in points.T])
    scaling = Scaling.of(points)
    return Spread(quartiles, (quartiles - scaling.mean) / scaling.std)
