"""Whether a dataset's features are the pixels of a square picture."""

import math

from neuronscope.engine.data.dataset import Dataset

SMALLEST_SIDE = 8


def square_side(count: int) -> int | None:
    side = math.isqrt(count)
    return side if side >= SMALLEST_SIDE and side * side == count else None


def side_of(data: Dataset) -> int | None:
    """Of the square, if the dataset's features can be one."""
    return square_side(len(data.features))


def are_pixels(data: Dataset) -> bool:
    """A square number of columns is not enough: their values must be levels of grey, on one scale."""
    if side_of(data) is None or data.one_hot or not len(data) or data.X[:100].min() < 0:
        return False
    largest = data.largest_values
    return bool(0 < largest.max() <= 255 and 2 * (largest >= largest.max() / 2).sum() > len(largest))
