"""Made-up data. A shape maps (labels, position along the class from 0 to 1, jitter) to points of two
features. A trend maps points to the number that is to be predicted."""

from collections.abc import Callable

import numpy as np

from neuronscope.engine.arrays import Floats, Indices

Shape = Callable[[Indices, Floats, Floats], Floats]
Trend = Callable[[Floats], Floats]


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


def measure(trend: Trend, features: int, size: int, noise: float, seed: int) -> tuple[Floats, Floats]:
    """Points between −2 and 2 and their targets, with two decimals. Each feature covers its range evenly."""
    random = np.random.RandomState(seed)
    shares = [(random.permutation(size) + random.uniform(size=size)) / size for _each in range(features)]
    X = (4 * np.column_stack(shares) - 2).round(2) + 0.0
    return X, (trend(X) + random.normal(0, noise, size)).round(2) + 0.0


def line(X: Floats) -> Floats:
    return 0.8 * X[:, 0] + 1


def line_with_outlier(X: Floats) -> Floats:
    """The last point on the right lies far below, where it has the most leverage."""
    y = line(X)
    y[X[:, 0].argmax()] -= 7
    return y


def curve(X: Floats) -> Floats:
    return np.asarray(1.5 * np.sin(1.5 * X[:, 0]) + 1)


def surface(X: Floats) -> Floats:
    """A slope with a slight twist, which a plane nearly fits."""
    return X[:, 0] - 0.6 * X[:, 1] + 0.3 * X[:, 0] * X[:, 1]
