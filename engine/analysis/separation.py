"""Whether any line separates two classes, and the one that leaves the widest gap.

Both are settled on a few rows at a time: solve, add the rows that the answer gets wrong, and solve again.
"""

import numpy as np

from neuronscope.engine.arrays import Floats, Indices, Matrix
from neuronscope.engine.models.abilities import Line

MOST_INPUTS = 300
MOST_ROUNDS = 2000
SOLVER_SECONDS = 5.0


def is_separable(X: Matrix, y: Indices, *, bias: bool = True) -> bool | None:
    """Whether some w and b put every point strictly on its own side. None if that cannot be settled."""
    if X.shape[1] > MOST_INPUTS or not len(y):
        return None
    centred = X - np.median(X, axis=0) if bias else X
    spread = np.abs(centred).max(axis=0)
    inputs = np.column_stack([centred / np.where(spread > 0, spread, 1), np.full(len(y), float(bias))])
    signed = inputs * (2.0 * y - 1)[:, None]
    batch = 50 + 3 * X.shape[1]
    rows = np.arange(0, len(y), max(1, len(y) // batch))
    for _round in range(MOST_ROUNDS):
        if (weights := _widest_in_a_box(signed[rows])) is None:
            return None
        margins = signed @ weights
        if margins.min() > 1e-13:
            return True
        if margins[rows].min() <= 1e-13:  # no line serves even these rows
            return False
        rows = np.union1d(rows, np.argsort(margins)[:batch])
    return None


def _widest_in_a_box(signed: Matrix) -> Floats | None:
    """The linear programme: the largest t with signed·w ≥ t in every row, and each weight within ±1."""
    from scipy.optimize import linprog  # slow to import, and most commands never ask

    rows, inputs = signed.shape
    answer = linprog(
        np.append(np.zeros(inputs), -1),
        A_ub=np.column_stack([-signed, np.ones(rows)]),
        b_ub=np.zeros(rows),
        bounds=(-1, 1),
        options={"time_limit": SOLVER_SECONDS},
    )
    return answer.x[:-1] if answer.success else None


def maximum_margin(X: Matrix, y: Indices) -> Line | None:
    """The line furthest from both classes, scaled so that the nearest points have z = ±1.

    Its w is the shortest with w·(p − n) ≥ 2 for every pair of a positive and a negative point.
    """
    from scipy.optimize import nnls

    positive, negative = X[y == 1], X[y == 0]
    if not (len(positive) and len(negative) and is_separable(X, y)):
        return None
    unit = float(np.ptp(X, axis=0).max())
    pairs = (positive[:1] - negative[:1]) / unit
    for _round in range(MOST_ROUNDS):
        # The shortest vector under linear bounds is a problem of non-negative least squares.
        system = np.vstack([pairs.T, np.ones(len(pairs))])
        pull = nnls(system, np.eye(len(system))[-1], maxiter=100 * len(system))[0]
        pairs = pairs[pull > 0]
        weights = np.linalg.lstsq(pairs, np.full(len(pairs), 2.0))[0] / unit
        above, below = positive @ weights, negative @ weights
        if above.min() - below.max() >= 2 - 1e-7:
            return Line(weights, -float(above.min() + below.max()) / 2, 0.0)
        pairs = np.vstack([pairs, (positive[above.argmin()] - negative[below.argmax()]) / unit])
    return None
