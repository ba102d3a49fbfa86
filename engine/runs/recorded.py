"""What someone's own program did, as plain numbers. An experiment carries it until it is edited."""

from dataclasses import dataclass

import numpy as np

from neuronscope.engine.arrays import Indices, Matrix

VERDICTS = "right", "wrong", "unsure"
UNKNOWN = -1  # in place of a row
# Beyond what any program does within its time limit. The right rule would be replayed for as long.
MOST_STEPS, MOST_PRODUCTS = 500_000_000, 10**13


@dataclass(frozen=True, eq=False)
class Recorded:
    name: str  # of the program's file
    steps: Indices  # those that were kept, rising from 0. A long run has gaps.
    parameters: Matrix  # after each of them, laid out as the learner's
    rows: Indices  # the training rows of each, padded with UNKNOWN. With no columns: every row, in order.
    verdict: str  # on these steps, however the program ended
    right_until: int  # no step up to this one was found to differ from the rule's
    evidence: bytes = b""  # all that it was made from, so that it can be judged again without being run

    def __post_init__(self) -> None:
        arrays = self.steps, self.parameters, self.rows
        if [(each.ndim, len(each)) for each in arrays] != [(ndim, len(self.steps)) for ndim in (1, 2, 2)]:
            raise ValueError("each step needs its parameters and its rows")
        if self.steps[0] or (np.diff(self.steps) <= 0).any() or self.verdict not in VERDICTS:
            raise ValueError("the steps must rise from 0, and the verdict be a known one")
        if self.steps[-1] > MOST_STEPS:
            raise ValueError("no program takes so many steps")

    @property
    def size(self) -> int:
        """In bytes."""
        return self.steps.nbytes + self.parameters.nbytes + self.rows.nbytes + len(self.evidence)
