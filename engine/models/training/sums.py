"""A neuron's sums over its inputs. Their order is fixed, so that every way of running gives the same bits."""

from collections.abc import Callable
from typing import Any

from neuronscope.engine.arrays import OutVector, Vector
from neuronscope.engine.models.compiled import jitable


@jitable
def add(w: OutVector, factor: float, x: Vector) -> None:
    """w ← w + factor·x"""
    for j in range(len(x)):
        w[j] += factor * x[j]


@jitable
def weigh(w: Vector, x: Vector) -> float:
    """w·x"""
    return _sum(_product, (w, x), len(x))


@jitable
def add_and_weigh(w: OutVector, factor: float, added: Vector, x: Vector) -> float:
    """`add`, then `weigh`. In one pass, no weight has to come back from memory, which saves a fifth."""
    return _sum(_new_product, (w, factor, added, x), len(x))


@jitable
def _product(vectors: tuple[Vector, Vector], j: int) -> float:
    w, x = vectors
    return float(w[j] * x[j])


@jitable
def _new_product(vectors: tuple[OutVector, float, Vector, Vector], j: int) -> float:
    w, factor, added, x = vectors
    w[j] = new = w[j] + factor * added[j]
    return float(new * x[j])


@jitable
def _sum(term: Callable[[Any, int], float], of: Any, count: int) -> float:
    """From eight terms on, they are added in eight interleaved sums, as in `numpy.sum`."""
    if count < 8:
        z, done = term(of, 0), 1
    else:
        s0 = s1 = s2 = s3 = s4 = s5 = s6 = s7 = 0.0
        for block in range(count // 8):
            j = 8 * block
            s0, s1 = s0 + term(of, j), s1 + term(of, j + 1)
            s2, s3 = s2 + term(of, j + 2), s3 + term(of, j + 3)
            s4, s5 = s4 + term(of, j + 4), s5 + term(of, j + 5)
            s6, s7 = s6 + term(of, j + 6), s7 + term(of, j + 7)
        z, done = ((s0 + s1) + (s2 + s3)) + ((s4 + s5) + (s6 + s7)), count // 8 * 8
    for j in range(max(done, 0), count):  # max spares a check for negative indices
        z += term(of, j)
    return z
