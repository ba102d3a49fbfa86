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


def largest_sizes(X: Matrix) -> Vector:
    """The largest |value| in each column, gaps aside.

    >>> largest_sizes(np.array([[1.0, np.nan], [-3.0, 2.0]])).tolist()
    [3.0, 2.0]
    """
    rows, columns = X.shape
    side_by_side = max(1, min(rows, 2048 // max(columns, 1)))  # NumPy is slow down a narrow array
    whole = rows - rows % side_by_side
    wide = X[:whole].reshape(whole // side_by_side, side_by_side * columns)
    ends = [find.reduce(wide, initial=0.0).reshape(side_by_side, columns) for find in (np.fmin, np.fmax)]
    return np.asarray(np.fmax.reduce(np.abs(np.vstack([*ends, X[whole:]]))))


def rows_of(X: NDArray[Scalar], rows: Indices) -> NDArray[Scalar]:
    """An unbroken stretch of rows, such as all but a test file's, takes no memory of its own."""
    if len(rows) and rows[-1] - rows[0] == len(rows) - 1 and rows[0] >= 0 and np.all(rows[1:] > rows[:-1]):
        return X[rows[0] : rows[-1] + 1]
    return X.take(rows, axis=0)


def frozen(values: object, dtype: type[Scalar]) -> NDArray[Scalar]:
    """A contiguous, read-only array. It shares memory with `values` where it can."""
    array = np.ascontiguousarray(values, dtype=dtype).view()
    array.flags.writeable = False
    return array
