"""Which training rows each step takes."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from neuronscope.engine.arrays import Indices, frozen
from neuronscope.engine.models.training.keyframes import Keyframes

BLOCK_ROWS = 65_536


class Order:
    """Lays whole epochs end to end in blocks, so that the loop is called seldom however small the data is.

    A shuffled epoch is the next `RandomState(seed).permutation(rows)`.
    """

    def __init__(self, rows: int, batch: int, *, shuffled: bool, seed: int) -> None:
        self._rows, self._batch = max(rows, 1), batch
        self._steps_per_epoch = -(-self._rows // batch)
        epochs = max(1, BLOCK_ROWS // self._rows)
        self._steps_per_block = epochs * self._steps_per_epoch
        in_order = _in_order(self._rows, epochs)
        self._in_order = in_order.ravel()
        self._shuffler = _Shuffler(in_order, seed) if shuffled else None

    def rows(self, step: int, count: int) -> Indices:
        """The rows of the `count` steps that follow `step`, or of fewer where the block ends."""
        block, first = divmod(step, self._steps_per_block)
        epochs = self._shuffler.block(block) if self._shuffler else self._in_order
        if self._batch == 1:
            return epochs[first : first + count]
        return epochs[self._offset(first) : self._offset(first + count)]

    def block_end(self, step: int) -> int:
        return step - step % self._steps_per_block + self._steps_per_block

    def counts(self, step: int, stops: list[int]) -> Indices:
        """How many rows the steps take from `step` to each of `stops`."""
        return np.asarray(self._offset(np.array(stops)) - self._offset(step))

    def _offset(self, step: Any) -> Any:
        epoch, within = divmod(step, self._steps_per_epoch)
        return epoch * self._rows + within * self._batch


@lru_cache(maxsize=2)
def _in_order(rows: int, epochs: int) -> Indices:
    """Every edit starts a new run, and few change the number of rows."""
    return frozen(np.tile(np.arange(rows), (epochs, 1)), np.int64)


class _Shuffler:
    def __init__(self, in_order: Indices, seed: int) -> None:
        self._in_order = in_order
        # With RandomState's own state, a Generator draws the same orders, and many epochs in one call.
        self._random = np.random.Generator(np.random.MT19937())
        state: Mapping[str, Any] = np.random.RandomState(seed).get_state(legacy=False)
        self._states = Keyframes(state, spacing=1, capacity=2048)
        self._recent: dict[int, Indices] = {}

    def block(self, number: int) -> Indices:
        if number not in self._recent:
            start, self._random.bit_generator.state = self._states.at_or_before(number)
            for drawn in range(start, number + 1):
                block = self._random.permuted(self._in_order, axis=1).ravel()
                self._states.offer(drawn + 1, self._random.bit_generator.state)
            self._recent = {n: kept for n, kept in self._recent.items() if abs(n - number) == 1} | {
                number: block
            }
        return self._recent[number]
