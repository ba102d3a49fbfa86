"""The loss over a rectangle of two parameters, with its contour lines."""

from typing import NamedTuple

import numpy as np

from neuronscope.engine.analysis import loss_surface
from neuronscope.engine.arrays import Floats, Matrix, Vector
from neuronscope.engine.data.problem import Part
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.progress import report

Limits = tuple[float, float, float, float]  # left, right, bottom, top

LEVELS = 12
LABELS_NEAR = (0.85, 0.85)  # of the way across and up
COARSEST, FINEST = 17, 97


class Slice(NamedTuple):
    axes: tuple[int, int]
    through: tuple[float, ...]  # every parameter; those on the axes are 0
    limits: Limits

    @classmethod
    def of(cls, axes: tuple[int, int], parameters: Vector, limits: Limits) -> "Slice":
        held = parameters.copy()
        held[list(axes)] = 0
        return cls(axes, tuple(held.tolist()), limits)

    def parameters(self, places: Matrix) -> Matrix:
        whole = np.tile(self.through, (len(places), 1))
        whole[:, self.axes] = places
        return whole


class Landscape(NamedTuple):
    cut: Slice
    heights: Matrix  # the loss from 0 to 1, even from one contour to the next; rows from the bottom up
    labels: list[tuple[float, Floats]]  # each contour's loss, and a place on it
    contours: Matrix  # each row is a segment: across, up, across, up
    rows: int  # of the data that it was measured on


def resolution(neuron: Neuron, part: Part, work: float) -> int:
    """The side of the finest grid that takes about this many multiplications."""
    return int(np.clip((work / (len(part) * neuron.work_per_row)) ** 0.5, COARSEST, FINEST))


def survey(neuron: Neuron, cut: Slice, part: Part, side: int) -> Landscape:
    left, right, bottom, top = cut.limits
    across, up = np.linspace(left, right, side), np.linspace(bottom, top, side)
    losses = np.empty((side, side))
    for row, height in enumerate(up):
        report(row / side)
        places = np.column_stack([across, np.full(side, height)])
        losses[row] = loss_surface.losses(neuron, cut.parameters(places), part)
    losses = np.nan_to_num(losses, nan=1e300, posinf=1e300)
    # Closer together low down, or a long valley would hold none.
    lowest, highest = losses.min(), losses.max()
    levels = np.unique(np.quantile(losses, (np.arange(1, LEVELS + 1) / (LEVELS + 0.5)) ** 2))
    levels = levels[(levels > lowest) & (levels < highest)]
    heights = np.interp(losses, [lowest, *levels, highest], np.linspace(0, 1, len(levels) + 2))
    cell = np.tile([across[1] - across[0], up[1] - up[0]], 2)
    lines = [contour(losses, level) for level in levels]
    placed = [line * cell + (left, bottom, left, bottom) for line in lines]
    labels = [
        (float(level), there[np.hypot(*(line[:, :2] / side - LABELS_NEAR).T).argmin(), :2])
        for level, line, there in zip(levels, lines, placed, strict=True)
    ]
    contours = np.vstack([np.empty((0, 4)), *placed])
    return Landscape(cut, heights * (highest > lowest), labels, contours, len(part))


def contour(values: Matrix, level: float) -> Matrix:
    """Segments along which a grid has this value, in columns and rows. Each cell is two flat triangles.

    >>> contour(np.array([[0.0, 1], [0, 1]]), 0.25).tolist()
    [[0.25, 0.0, 0.25, 0.25], [0.25, 1.0, 0.25, 0.25]]
    """
    above = values > level
    count = above[:-1, :-1].astype(int) + above[1:, :-1] + above[:-1, 1:] + above[1:, 1:]
    cells = np.argwhere(count % 4 > 0)[:, None, ::-1]
    square = cells + np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    heights = values[square[..., 1], square[..., 0]]
    # Folded along its lower diagonal, as a valley is: folded across one, it would fray the contours.
    is_turned = heights[:, 0] + heights[:, 2] > heights[:, 1] + heights[:, 3]
    square[is_turned] = np.roll(square[is_turned], 1, axis=1)
    corners = np.vstack([square[:, [0, 1, 2]], square[:, [0, 3, 2]]])
    start = values[corners[..., 1], corners[..., 0]] - level
    stop = np.roll(start, -1, axis=1)
    crossed = (start > 0) != (stop > 0)  # two of a triangle's edges, or none
    share = start[crossed] / (start[crossed] - stop[crossed])
    edges = (np.roll(corners, -1, axis=1) - corners)[crossed]
    return np.asarray(corners[crossed] + share[:, None] * edges).reshape(-1, 4)


def framing(places: Matrix, least: Floats, shape: float) -> Limits:
    """Room around some places. Axes of like size share one unit, so that right angles look right.

    `least` is the smallest half-width of each axis, and `shape` is the picture's width over its height.
    """
    low, high = places.min(axis=0), places.max(axis=0)
    centre = (low + high) / 2
    half = np.maximum(np.maximum(0.8 * (high - low), least), 1e-6 * np.abs(centre))
    if half.max() < 4 * half.min():
        half = max(half[0] / shape, half[1]) * np.array([shape, 1])
    (left, bottom), (right, top) = (centre - half).tolist(), (centre + half).tolist()
    return left, right, bottom, top
