"""Array types. The annotations of a compiled function also give its Numba signature."""

from typing import Annotated, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray


class Layout(NamedTuple):
    dtype: str
    dimensions: int
    writable: bool


Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Vector = Annotated[Floats, Layout("float64", 1, writable=False)]
Matrix = Annotated[Floats, Layout("float64", 2, writable=False)]
Indices = Annotated[NDArray[np.int64], Layout("int64", 1, writable=False)]
OutVector = Annotated[Floats, Layout("float64", 1, writable=True)]
OutMatrix = Annotated[Floats, Layout("float64", 2, writable=True)]

Scalar = TypeVar("Scalar", bound=np.generic)


def frozen(values: object, dtype: type[Scalar]) -> NDArray[Scalar]:
    """A contiguous, read-only array. It shares memory with `values` where it can."""
    array = np.ascontiguousarray(values, dtype=dtype).view()
    array.flags.writeable = False
    return array
