"""The head of every model's state: how training is going. The parameters follow it."""

from neuronscope.engine.arrays import OutVector
from neuronscope.engine.models.compiled import jitable

STATUS = 0
UPDATES = 1  # steps so far that had an error to correct
ROWS_SEEN = 2  # in this epoch
EPOCH_UPDATES = 3
EPOCH_LOSS = 4  # the sum of each sample's loss before its update
LAST_EPOCH_UPDATES = 5
LAST_EPOCH_LOSS = 6  # the mean: the running loss
PARAMETERS = 7

TRAINING, CONVERGED, DIVERGED = 0, 1, 2


@jitable
def count_updates(state: OutVector, count: int) -> None:
    state[UPDATES] += count
    state[EPOCH_UPDATES] += count


@jitable
def close_epoch(state: OutVector, rows: int) -> None:
    state[LAST_EPOCH_UPDATES] = state[EPOCH_UPDATES]
    state[LAST_EPOCH_LOSS] = state[EPOCH_LOSS] / rows
    state[ROWS_SEEN] = state[EPOCH_UPDATES] = state[EPOCH_LOSS] = 0.0
