"""One step downhill from a gradient, with penalties and optimisers. Neurons and networks share it.

∂L/∂w is the mean of a batch's gradients, or their sum
g = ∂L/∂w + λ₂·w + λ₁·sign(w)             the penalties leave biases alone
plain       w ← w − η·g
momentum    m ← μ·m + g                    w ← w − η·m
Adam        m ← β₁·m + (1 − β₁)·g          v ← β₂·v + (1 − β₂)·g²
            w ← w − η·m̂ / (√v̂ + ε)         m̂ = m / (1 − β₁ᵗ), v̂ = v / (1 − β₂ᵗ)
"""

import math
from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Matrix, OutVector, Vector
from neuronscope.engine.models.compiled import jitable
from neuronscope.engine.models.settings import SETTINGS, Settings

PLAIN, MOMENTUM, ADAM = range(3)
BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-8

# A memory holds β₁ᵗ and β₂ᵗ, and then these parts, each with a number for every parameter.
GRADIENT, PENALISED, NEXT, M, V, IS_WEIGHT = range(6)
POWERS = 2


class Descent(NamedTuple):
    optimiser: int
    rate: float
    momentum: float
    l1: float
    l2: float
    limit: float  # a weight beyond this is divergence
    factor: float  # on every δ: 2 where all of a squared error is descended, and otherwise 1
    sums: bool  # a batch's gradients are added, not averaged

    @classmethod
    def of(cls, settings: Settings, limit: float, *, squared: bool = False) -> "Descent":
        """`squared` says that the loss is a squared error, the only one that has a half to lose."""
        return cls(
            optimiser=list(SETTINGS["optimiser"].choices).index(settings.optimiser),
            rate=float(settings.rate),
            momentum=float(settings.momentum),
            l1=float(settings.l1),
            l2=float(settings.l2),
            limit=float(limit),
            factor=2.0 if squared and not settings.half else 1.0,
            sums=settings.reduce == "sum",
        )

    @property
    def is_plain(self) -> bool:
        return self.optimiser == PLAIN and not self.is_penalised

    @property
    def only_decays(self) -> bool:
        """Whether a plain step has an L2 penalty alone, too weak to overshoot."""
        return self.optimiser == PLAIN and not self.l1 and 0 < self.rate * self.l2 <= 1

    @property
    def is_penalised(self) -> bool:
        return bool(self.l1 or self.l2)

    def weight_of(self, samples: float) -> float:
        """How many times a step's cost holds the mean over its samples of the usual descended loss."""
        return self.factor * (samples if self.sums else 1.0)

    def penalty(self, weights: Vector) -> float:
        return self.l2 / 2 * float(weights @ weights) + self.l1 * float(np.abs(weights).sum())


def new_memory(is_weight: Vector) -> OutVector:
    memory = np.zeros(POWERS + (IS_WEIGHT + 1) * len(is_weight))  # parts that go unused cost nothing
    memory[:POWERS], parts(memory)[IS_WEIGHT] = 1.0, is_weight
    return memory


def parts(memory: Vector) -> Matrix:
    """A row for each part."""
    return memory[POWERS:].reshape(IS_WEIGHT + 1, -1)


@jitable
def sign(w: float) -> float:
    return 1.0 if w > 0 else -1.0 if w < 0 else 0.0


@jitable
def descend(descent: Descent, w: OutVector, memory: OutVector, samples: int) -> bool:
    """Step by the gradient summed over `samples`. A step that would diverge is refused, and w stays."""
    n, gradient = len(w), memory[POWERS:]
    g, following, is_weight = gradient[PENALISED * n :], gradient[NEXT * n :], gradient[IS_WEIGHT * n :]
    m, v = gradient[M * n :], gradient[V * n :]
    if descent.optimiser == ADAM:
        memory[0], memory[1] = memory[0] * BETA_1, memory[1] * BETA_2
    is_safe = True
    for j in range(n):
        if samples > 1 and not descent.sums:
            gradient[j] /= samples
        direction = gradient[j]
        if descent.l1 or descent.l2:
            direction += is_weight[j] * (descent.l2 * w[j] + descent.l1 * sign(w[j]))
        g[j] = direction
        if descent.optimiser == MOMENTUM:
            direction = m[j] = descent.momentum * m[j] + g[j]
        elif descent.optimiser == ADAM:
            m[j] = BETA_1 * m[j] + (1 - BETA_1) * g[j]
            v[j] = BETA_2 * v[j] + (1 - BETA_2) * (g[j] * g[j])
            direction = m[j] / (1 - memory[0]) / (math.sqrt(v[j] / (1 - memory[1])) + EPSILON)
            is_safe &= v[j] < 1e300
        following[j] = w[j] - descent.rate * direction
        is_safe &= abs(following[j]) <= descent.limit
    if is_safe:
        for j in range(n):
            w[j] = following[j]
    return is_safe


@jitable
def clear(values: OutVector) -> None:
    for j in range(len(values)):
        values[j] = 0.0
