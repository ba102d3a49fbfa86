"""Moving a straight boundary by hand."""

import numpy as np

from neuronscope.engine.analysis.projection import Slice
from neuronscope.engine.arrays import Floats
from neuronscope.engine.models.learner import Model


def start_with_line(model: Model, view: Slice, through: Floats, direction: Floats) -> tuple[float, ...]:
    """Starting weights whose boundary in this view passes `through` a place, with w along `direction`.

    The shown weights keep their joint length and the hidden ones their values. Results have few digits.
    """
    line, drawn, scaling = model.line, view.line(model), model.learner.problem.scaling
    if line is None or drawn is None:
        raise ValueError("The boundary is not straight.")
    weights, shown = line.weights.copy(), view.shown
    if view.shows_residuals:  # the line is the model's graph, and `direction` at right angles to it
        weights[shown], z = -direction[0] / direction[1], float(through[1])
    else:
        length, z = float(np.linalg.norm(weights[shown])) or 1.0, drawn.threshold
        weights[shown] = direction[: len(shown)] * length / np.linalg.norm(direction[: len(shown)])
    trained = weights * scaling.std if scaling else weights
    trained[shown] = [float(f"{weight:.4g}") + 0.0 for weight in trained[shown]]
    inputs = model.learner.problem.inputs(view.points(through[None]))[0]
    bias = z - float(trained @ inputs)
    # A bias that only lifts the line to targets of 1e9 needs the digits that they differ in.
    spread = float(np.ptp(model.learner.problem.train.y)) if view.problem.data.targets else 0.0
    digits = 5 + int(np.log10(max(abs(bias) / (spread or np.inf), 1)))
    return (*trained.tolist(), float(f"{bias:.{digits}g}") + 0.0)
