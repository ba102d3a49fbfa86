"""scikit-learn's trees see single precision, and take values within 1e-7 of each other for one."""

import numpy as np

from neuronscope.engine.arrays import Floats, Mask, Matrix

_SAME = 1e-7
# A smaller share of a value is rounding, as in 0.1 + 0.2 beside 0.3.
_ROUNDING = 1e-14
_ROWS = 2000
_TOLERATED_SHARE = 0.01


def resolving(X: Matrix) -> tuple[Floats, Floats] | None:
    """Each feature's origin and unit, in which a tree tells its values apart. None if it does already."""
    if len(X) < 2:
        return None
    origins, units = np.zeros(X.shape[1]), np.ones(X.shape[1])
    for index, values in enumerate(np.sort(X[:: -(-len(X) // _ROWS)], axis=0).T):
        gaps = np.diff(values)
        differ = gaps > _ROUNDING * np.abs(values).max()
        if (merged := _merged(values, differ)) <= _TOLERATED_SHARE * differ.sum():
            continue
        # The second bound keeps the largest value within single precision.
        least = max(min(gaps[differ].min(), 1.0), 1e-30 * np.abs(X[:, index]).max(), 1e-300)
        unit = float(f"1e{np.floor(np.log10(least)):.0f}")
        for origin in (0.0, values[len(values) // 2]):
            if (left := _merged((values - origin) / unit, differ)) < merged:
                merged, origins[index], units[index] = left, origin, unit
    return (origins, units) if origins.any() or (units != 1).any() else None


def _merged(values: Floats, differ: Mask) -> int:
    """How many neighbours that differ would be taken for one."""
    narrow = values.astype(np.float32)
    return int(np.count_nonzero(differ & (narrow[1:] <= narrow[:-1] + np.float32(_SAME))))
