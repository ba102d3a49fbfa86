"""Moving a straight boundary by hand."""

import numpy as np

from neuronscope.engine.analysis.projection import Slice
from neuronscope.engine.arrays import Floats
from neuronscope.engine.models.learner import Model


def start_with_line(model: Model, view: Slice, through: Floats, direction: Floats) -> tuple[float, ...]:
    """Starting weights whose boundary in this view passes `through` a place, with w along `direction`.

    The shown weights keep their joint length and the hidden ones their values. Results have few digits.
    """
    line, scaling = model.line, model.learner.problem.scaling
    if line is None:
        raise ValueError("The boundary is not straight.")
    weights, shown = line.weights.copy(), view.shown
    length = float(np.linalg.norm(weights[shown])) or 1.0
    weights[shown] = direction[: len(shown)] * length / np.linalg.norm(direction[: len(shown)])
    trained = weights * scaling.std if scaling else weights
    trained[shown] = [float(f"{weight:.4g}") + 0.0 for weight in trained[shown]]
    inputs = model.learner.problem.inputs(view.points(through[None]))[0]
    bias = line.threshold - float(trained @ inputs)
    return (*trained.tolist(), float(f"{bias:.5g}") + 0.0)
