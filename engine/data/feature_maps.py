"""Further inputs made from the features, such as x₁² and sin x₂. A line over them curves in the plane."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import factor, feature_title, number, superscript

MOST_INPUTS = 3000


class Term(NamedTuple):
    """The product of some features, or the sine of one."""

    factors: tuple[int, ...]
    is_sine: bool = False

    def of(self, points: Floats) -> Floats:
        product: Floats = reduce(np.multiply, (points[:, j] for j in self.factors))
        return np.sin(product) if self.is_sine else product

    def name(self, features: Sequence[str]) -> str:
        """
        >>> Term((0, 0, 1)).name(["x1", "x2"]), Term((0,), is_sine=True).name(["hours"])
        ('x₁²·x₂', 'sin(hours)')
        """
        return self._written({j: feature_title(features[j]) for j in self.factors})

    def formula(self) -> str:
        return self._written({j: f"[x_{j + 1}]" for j in self.factors})

    def with_numbers(self, point: Floats) -> str:
        return self._written({j: (number if self.is_sine else factor)(point[j]) for j in self.factors})

    def source(self) -> str:
        """NumPy code over the rows X."""
        product = " * ".join(f"X[:, {j}]" for j in self.factors)
        return f"np.sin({product})" if self.is_sine else product

    def _written(self, names: dict[int, str]) -> str:
        powers = Counter(self.factors).items()
        product = "·".join(names[j] + (superscript(power) if power > 1 else "") for j, power in powers)
        return f"sin({product})" if self.is_sine else product


TOGGLES = {
    "x1^2": Term((0, 0)),
    "x2^2": Term((1, 1)),
    "x1*x2": Term((0, 1)),
    "sin(x1)": Term((0,), is_sine=True),
    "sin(x2)": Term((1,), is_sine=True),
}


def polynomial_inputs(features: int, degree: int) -> int:
    return math.comb(features + degree, degree) - 1


@lru_cache(maxsize=8)
def terms_of(features: int, degree: int, toggles: tuple[str, ...]) -> tuple[Term, ...]:
    """Every product up to `degree`, in scikit-learn's order, then any other toggled terms."""
    if degree > 1 and (count := polynomial_inputs(features, degree)) > MOST_INPUTS:
        raise InputError(
            _(
                "Degree {degree} on {features:,} features makes {count:,} inputs, and the limit is "
                "{limit:,}. Choose a lower degree or fewer features."
            ).format(degree=degree, features=features, count=count, limit=MOST_INPUTS)
        )
    products = [
        Term(factors)
        for power in range(2, degree + 1)
        for factors in combinations_with_replacement(range(features), power)
    ]
    toggled = [term for name, term in TOGGLES.items() if name in toggles and max(term.factors) < features]
    return tuple(dict.fromkeys(products + toggled))


def mapped(points: Floats, terms: Sequence[Term]) -> Floats:
    """The features, and then the terms."""
    return np.column_stack([points, *(term.of(points) for term in terms)]) if terms else points
