"""One model on the page's plane. A straight boundary is exact, and any other comes from a grid."""

from functools import cached_property

import numpy as np

from neuronscope.engine.analysis.borders import border_segments
from neuronscope.engine.analysis.projection import Projection
from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.data.task import Response
from neuronscope.engine.export.page.canvas import CLASS_COLOURS, Box, Json, in_units
from neuronscope.engine.models.learner import Model

# Shares of the way to a corner: closer near the boundary, where a steep model changes fastest.
_STEPS = np.linspace(0.03, 1, 12) ** 2
STOPS = np.concatenate([-_STEPS[::-1], _STEPS])
FIRST_LETTER = 35  # shades are written as letters


class Picture:
    """Lengths are shares of the box, so that it is the unit square."""

    def __init__(self, box: Box, projection: Projection, model: Model, side: int) -> None:
        self._box, self._projection, self._model, self._side = box, projection, model, side
        self.line = line = projection.line(model)
        slopes = line.weights * box.spans if line else np.zeros(2)
        self._steepness = float(np.hypot(*slopes.tolist()))
        self.is_sloped = 0 < self._steepness < np.inf
        self._normal = slopes / self._steepness if self.is_sloped else np.array([1.0, 0.0])

    def _offset(self, z: float) -> float:
        """From the centre along the normal, to where the sum has this value."""
        assert self.line
        centre = float(self.line.weights @ self._box.places([0.5, 0.5])) + self.line.bias
        return (z - centre) / self._steepness if self.is_sloped else 0.0

    def _chord(self, z: float) -> Floats:
        """The two ends of what is in view of that line, or none."""
        offset, (across, up) = self._offset(z), self._normal.tolist()
        start, stop = -np.inf, np.inf
        if not (self.is_sloped and abs(offset) < (abs(across) + abs(up)) / 2):
            return np.empty((0, 2))
        for normal, step in ((across, -up), (up, across)):
            if abs(step) > 1e-12:
                low, high = sorted((edge - offset * normal) / step for edge in (-0.5, 0.5))
                start, stop = max(start, low), min(stop, high)
        return np.asarray(0.5 + offset * self._normal + np.outer([start, stop], [-up, across]))

    @property
    def foot(self) -> Floats:
        """The boundary's nearest place to the centre."""
        return 0.5 + self._offset(self.line.threshold if self.line else 0) * self._normal

    @cached_property
    def chord(self) -> Floats:
        return self._chord(self.line.threshold) if self.line else np.empty((0, 2))

    def _respond(self, shares: Floats) -> Response:
        return self._projection.respond(self._model, self._box.places(shares))

    @cached_property
    def _grid(self) -> Response:
        ticks = np.linspace(0, 1, self._side)
        return self._respond(np.column_stack([np.tile(ticks, self._side), np.repeat(ticks, self._side)]))

    def shading(self) -> Json:
        """A class and an opacity, in hundredths: at stops along a line, or at the nodes of a grid."""
        if self.line is None:
            return {"side": self._side, **self._shades(self._grid)}
        reach = float(np.abs(self._normal).sum()) / 2
        edge = np.clip(np.nan_to_num(self._offset(self.line.threshold)), -reach, reach)
        distances = edge + STOPS * np.where(STOPS < 0, edge + reach, reach - edge)
        if scale := self._projection.scale:  # and where the colours stop changing evenly
            turns = [self._offset(z) for z in (scale.low, scale.neutral, scale.high)]
            distances = np.sort(np.append(distances, np.clip(np.nan_to_num(turns), -reach, reach)))
        return {
            "along": in_units(0.5 + np.outer([-reach, reach], self._normal)),
            "stops": in_units((distances + reach) / (2 * reach)),
            **self._shades(self._respond(0.5 + distances[:, None] * self._normal)),
        }

    def _shades(self, response: Response) -> Json:
        opacities = np.rint(100 * self._projection.opacities(np.fmin(response.confidence, 1)))
        return {"classes": _letters(response.predicted % CLASS_COLOURS), "opacities": _letters(opacities)}

    def boundary(self) -> Json:
        if self.line:
            return {"curve": in_units(self.chord)}
        if self._projection.shows_residuals:
            return self.output()
        if scale := self._projection.scale:
            return self.level(scale.level)
        grid, flat = self._grid, self._model.trained_line
        return self._between(grid.predicted, np.abs(grid.z - flat.threshold) if flat else grid.confidence)

    def level(self, z: float) -> Json:
        if self.line:
            return {"curve": in_units(self._chord(z))}
        above = self._grid.z - z
        return self._between((above > 0).astype(np.int64), np.abs(above))

    def _between(self, classes: Indices, depths: Floats) -> Json:
        shape = self._side, self._side
        pieces = border_segments(classes.reshape(shape), depths.reshape(shape))
        ends = np.reshape(in_units(pieces / (self._side - 1)), (-1, 4))
        ends[:, 2:] -= ends[:, :2]  # a start and a way, which is shorter to write
        return {"pieces": ends.ravel().tolist()}

    def output(self) -> Json:
        """With one feature: the step, line or S-curve itself."""
        across = np.linspace(0, 1, 80 if self.line else max(3 * self._side, 120))
        if len(self.chord):
            across = np.sort(np.append(across, self.chord[0, 0] + np.array([-4e-3, -2e-5, 2e-5, 4e-3])))
        places = self._box.places(np.column_stack([across, across]))
        places[:, 1] = self._projection.respond(self._model, places).output
        return {"curve": self._box.units(places)}

    def arrow(self) -> list[float]:
        """Where w starts from, and how far it goes."""
        if not (self.line and len(self.chord)):
            return []
        way = self.line.weights / self._box.spans
        length = float(np.hypot(*way.tolist()))
        if not 0 < length < np.inf:
            return []
        return [*in_units(self.chord.mean(axis=0)), *in_units(way / length * min(max(length, 0.08), 0.22))]


def _letters(values: Floats | Indices) -> str:
    return (values + FIRST_LETTER).astype(np.uint8).tobytes().decode("ascii")
