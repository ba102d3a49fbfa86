"""Functions that several model families use."""

import math

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.models.training.compiled import jitable


@jitable
def sigmoid(z: float) -> float:
    """σ(z) = 1 / (1 + e⁻ᶻ)

    >>> sigmoid(0.0), sigmoid(-1000.0)
    (0.5, 0.0)
    """
    return 0.0 if z < -709 else 1 / (1 + math.exp(-z))


@jitable
def softplus(z: float) -> float:
    """ln(1 + eᶻ), which is −ln σ(−z), in a form that cannot overflow."""
    return max(z, 0.0) + math.log1p(math.exp(-abs(z)))


def lead(shares: Floats) -> Floats:
    """In each row, how far the largest share is ahead of the next."""
    if shares.shape[1] == 2:
        return np.abs(shares[:, 1] - shares[:, 0])
    ranked = np.sort(shares, axis=1)
    return ranked[:, -1] - ranked[:, -2]
