"""Where the classes meet on a grid of predictions: marching squares, for any number of classes."""

import numpy as np

from neuronscope.engine.arrays import Floats, Indices


def border_segments(classes: Indices, depths: Floats) -> Floats:
    """Rows of (column, row, column, row). `depths` say how far inside its class each node lies.

    >>> border_segments(np.array([[0, 1], [0, 1]]), np.array([[1.0, 3], [1, 3]])).tolist()
    [[0.25, 0.0, 0.25, 1.0]]
    """
    across, down = classes[:, 1:] != classes[:, :-1], classes[1:] != classes[:-1]
    rows, columns = np.nonzero(across[:-1] | across[1:] | down[:, 1:])
    # The corners of each crossed cell, clockwise from its top left; each edge runs to the next corner.
    corner_rows, corner_columns = rows[:, None] + (0, 0, 1, 1), columns[:, None] + (0, 1, 1, 0)
    following = [1, 2, 3, 0]
    label, depth = classes[corner_rows, corner_columns], depths[corner_rows, corner_columns] + 1e-300
    crossed = label != label[:, following]
    corners = np.stack([corner_columns, corner_rows], axis=-1)
    share = depth / (depth + depth[:, following])
    crossings = corners + share[..., None] * (corners[:, following] - corners)

    simple = crossed.sum(axis=1) == 2
    through = crossings[simple][crossed[simple]].reshape(-1, 4)
    # Where three or four borders enter a cell, they meet in its middle.
    cells, edges = np.nonzero(crossed & ~simple[:, None])
    return np.vstack([through, np.hstack([crossings[cells, edges], corners[cells, 0] + 0.5])])
