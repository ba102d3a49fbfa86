"""A whole network at a glance: what each neuron makes of the plane, and where the gradient still flows."""

from typing import NamedTuple

import numpy as np

from neuronscope.engine.analysis.projection import AlongWeights
from neuronscope.engine.arrays import Floats, Mask, Vector
from neuronscope.engine.models.activations import RELU, SIGMOID, STEP, TANH
from neuronscope.engine.models.learner import Model
from neuronscope.engine.models.network.learner import Network

SURVEYED_ROWS = 200


class Survey(NamedTuple):
    """Units are the inputs and then every neuron, layer by layer."""

    maps: Floats  # a square for each unit, top row first, from −1 to 1
    dead: Mask  # for each unit: a ReLU that gives 0 for every surveyed row
    gradients: list[float]  # for each layer, the mean size of ∂L/∂w


class Surveyor:
    """Keeps what does not change with the weights."""

    def __init__(self, network: Network, side: int) -> None:
        problem = self.problem = network.problem
        self.side = side
        train = problem.train
        chosen = np.linspace(0, len(train) - 1, min(len(train), SURVEYED_ROWS)).astype(np.int64)
        self.rows = train.take(chosen)
        self._grid = problem.inputs(_plane_points(network, side))
        self._inputs = _by_largest(self._grid.T)

    def survey(self, network: Network, state: Vector) -> Survey:
        hidden, activation = sum(network.hidden), network.activation
        a = network.every_output(state, self._grid).T
        if activation in (SIGMOID, STEP):
            a[:hidden] = 2 * a[:hidden] - 1
        elif activation is not TANH:
            a[:hidden] = _by_largest(a[:hidden])
        if not network.classifies:  # each from the lowest of its targets to the highest
            low, high = (ends(network.Y, axis=0)[:, None] for ends in (np.min, np.max))
            a[hidden:] = np.clip((2 * a[hidden:] - low - high) / np.where(high > low, high - low, 1.0), -1, 1)
        elif network.outputs == 1:
            a[-1] = 2 * a[-1] - 1
        dead = np.zeros(network.net.units, bool)
        if activation is RELU:
            outputs = network.every_output(state, self.rows.X)
            dead[network.sizes[0] :][:hidden] = ~outputs[:, :hidden].any(axis=0)
        maps = np.concatenate([self._inputs, a]).reshape(-1, self.side, self.side)
        return Survey(maps, dead, network.gradient_sizes(state, self.rows))


def _by_largest(maps: Floats) -> Floats:
    return np.asarray(maps / np.maximum(np.abs(maps).max(axis=1, keepdims=True), 1e-300))


def _plane_points(network: Network, side: int) -> Floats:
    """A grid over the data, in the user's units. With many features, along their two main directions."""
    problem, part = network.problem, network.problem.train.sample
    points = places = problem.points(part.rows)
    if points.shape[1] > 2:
        projection = AlongWeights(problem)
        projection.follow(Model(network, network.start()))
        places = projection.places(part)
    low, high = places.min(axis=0), places.max(axis=0)
    margin = np.where(high > low, 0.12 * (high - low), 1.0)
    across, up = np.meshgrid(np.linspace(0, 1, side), np.linspace(1, 0, side))
    shares = np.column_stack([across.ravel(), up.ravel()])[:, : places.shape[1]]
    grid: Floats = low - margin + shares * (high - low + 2 * margin)
    if points.shape[1] <= 2:
        return grid
    back = np.linalg.lstsq(places - places.mean(axis=0), points - points.mean(axis=0))[0]
    return np.asarray(points.mean(axis=0) + (grid - places.mean(axis=0)) @ back)
