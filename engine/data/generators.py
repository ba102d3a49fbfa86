"""Two-feature shapes. Each maps (labels, position along the class from 0 to 1, jitter) to points."""

from collections.abc import Callable

import numpy as np

from neuronscope.engine.arrays import Floats, Indices

Shape = Callable[[Indices, Floats, Floats], Floats]


def generate(shape: Shape, size: int, noise: float, seed: int) -> tuple[Floats, Indices]:
    """Points in mixed order, with two decimals so that the arithmetic on screen is all there is."""
    random = np.random.RandomState(seed)
    index = np.arange(size)
    labels = index % 2
    along = (index // 2 + 0.5) / ((size + 1) // 2)
    points = shape(labels, along, random.normal(0, noise, (size, 2)))
    order = random.permutation(size)
    return points[order].round(2) + 0.0, labels[order]


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def blobs(labels: Indices, along: Floats, jitter: Floats) -> Floats:
    centres: Floats = np.array([[1.0, 1.0], [3.4, 2.6]])
    return centres[labels] + jitter


def overlap(labels: Indices, along: Floats, jitter: Floats) -> Floats:
    return np.outer(2 * labels - 1, [0.8, 0.6]) + jitter


def outlier(labels: Indices, along: Floats, jitter: Floats) -> Floats:
    """One point lies far out on its own side: harmless to a threshold, costly to a squared error."""
    points: Floats = np.array([[0.0, -0.2], [2.0, 0.2]])[labels] + jitter
    points[1] = 11.0, -3.0
    return points


def moons(labels: Indices, along: Floats, jitter: Floats) -> Floats:
    arc = _polar(2.0, np.pi * along) - [1.0, 0.5]
    return arc * (1 - 2 * labels)[:, None] + jitter


def circles(labels: Indices, along: Floats, jitter: Floats) -> Floats:
    return _polar(2.4 - 1.4 * labels, 2 * np.pi * along) + jitter


def spiral(labels: Indices, along: Floats, jitter: Floats) -> Floats:
    return _polar(0.3 + 2.7 * along, 3 * np.pi * along + np.pi * labels) + jitter
