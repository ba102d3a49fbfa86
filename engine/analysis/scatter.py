"""The points as they lie on the plane."""

from functools import cached_property

import numpy as np

from neuronscope.engine.analysis.projection import Projection
from neuronscope.engine.arrays import Floats, Indices, Mask
from neuronscope.engine.data.problem import Part
from neuronscope.engine.models.learner import Model

EMPTY_RANGE = np.array([[-3.5, -3.5], [3.5, 3.5]])


class Scatter:
    """The training set, then the validation set, and then the test set."""

    def __init__(self, projection: Projection, parts: tuple[Part, ...]) -> None:
        self.projection, self.parts = projection, parts
        self.places = np.vstack([projection.places(part) for part in parts])

    @cached_property
    def rows(self) -> Indices:
        return np.concatenate([part.rows for part in self.parts])

    @cached_property
    def _corners(self) -> Floats:
        if not len(self.places):
            return EMPTY_RANGE
        # Along the rows, NumPy takes ten times as long as it does column by column.
        return np.array([(column.min(), column.max()) for column in self.places.T]).T

    def judged(self, model: Model, *, covers_test: bool = False) -> tuple[Floats, Floats]:
        """The places of the wrong points, and of the training points on or inside the margin."""
        parts = [part for part in self.parts[: -1 if covers_test else None] if len(part)]
        if not parts or self.projection.problem.data.targets:
            return self.places[:0], self.places[:0]
        task = model.learner.task
        wrong = np.concatenate([task.wrong(model.respond_to(part).predicted, part.y) for part in parts])
        inside = np.zeros(0, bool)
        if (line := model.trained_line) and line.margin:
            inside = model.learner.targets[parts[0].y] * model.respond_to(parts[0]).z <= line.margin * (
                1 + 1e-9
            )
        return self.places[np.flatnonzero(wrong)], self.places[np.flatnonzero(inside)]

    def outside(self, low: Floats, high: Floats) -> Mask:
        """The points that a view with these corners misses."""
        return np.asarray(((self.places < low) | (self.places > high)).any(axis=1))

    def suits(self, low: Floats, high: Floats) -> bool:
        """Whether a view with these corners holds nearly every point, and is not far too wide for them."""
        places = self.places
        if len(places) < 2 or self.projection.shows_residuals:  # whose axes follow the true values alone
            return True
        outside = self.outside(low, high).mean()
        used = np.array([2 * np.abs(places[:, 0]).max(), np.ptp(places[:, 1])]) / (high - low)
        return bool(outside <= 0.02 and ((used > 0.3) | (used < 1e-9)).all())

    def extent(self, model: Model) -> tuple[Floats, Floats]:
        """The low and the high corner of a view that holds every point, with a little room."""
        places = self.places
        low, high = self._corners.copy()
        if self.projection.shows_residuals:
            if self.projection.moves_with_model:
                low[1], high[1] = low[0], high[0]
            if max(low[1], -high[1]) <= high[1] - low[1] or low[1] == high[1]:  # where the model starts
                low[1], high[1] = min(low[1], 0), max(high[1], 0)
            if self.projection.moves_with_model:
                low[0], high[0] = low[1], high[1]
            flat = high == low
            low, high = low - flat * np.maximum(abs(low), 1) / 2, high + flat * np.maximum(abs(high), 1) / 2
        elif self.projection.moves_with_model:  # the boundary too, and room for wherever the points go next
            high[0] = max(-low[0], high[0]) * 1.1
            low[0] = -high[0]
        if self.projection.up_is_output:
            low[1], high[1] = model.learner.targets[[0, -1]] + (-0.1, 0.1)
        spans = np.where(high > low, high - low, (high - low).max() or np.abs(high).max() or 1.0)
        half = spans * (0.5 + (0.3 / len(places) ** 0.3 if len(places) else 0))
        return (low + high) / 2 - half, (low + high) / 2 + half
