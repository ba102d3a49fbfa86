"""A step as a person or their program works it, with a switch for each way of going astray.

It serves only to explain an answer. The right answer always comes from the training loop.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.data.task import Labels


class Worked(NamedTuple):
    stages: list[float]  # what comes before the weights, sample by sample
    weights: Floats  # the new ones
    has_error: bool


class Paper:
    """Notes each stage in turn. A number that is `given` for a place is carried on in place of it."""

    def __init__(self, given: Mapping[int, float] = {}) -> None:
        self.stages: list[float] = []
        self._given = given

    def note(self, value: float) -> float:
        self.stages.append(value := self._given.get(len(self.stages), value))
        return value


@dataclass(frozen=True, kw_only=True)
class Method(ABC):
    # These mean what they do in Settings.
    model: str
    rate: float
    bias: bool  # whether it moves
    l1: float
    l2: float
    reduce: str
    half: bool
    loss: str

    bias_in_sum: bool = True
    output: str = ""  # step, sum or mirrored, in place of the model's own
    error: str = ""  # reversed, thresholded, target, or target-if-wrong
    factor: float = 1.0  # on every update
    bias_rate: float | None = None
    uses_inputs: bool = True
    penalises_bias: bool = False
    penalty_factor: float = 1.0
    penalty_rate: float | None = None
    input_scale: float = 1.0
    still: tuple[int, ...] = ()  # the places of weights that never move

    # Whoever takes one step after another sees to these two.
    resets: bool = False  # each epoch begins from the starting weights
    keeps_gradients: str = ""  # for how long they add up: run or epoch

    # Ways in which right programs differ.
    weight_type: Any = np.float64
    input_type: Any = np.float64
    decimals: int | None = None  # the weights are rounded after each step

    @property
    @abstractmethod
    def traits(self) -> set[str]:
        """What decides which slips can be made in it."""

    @abstractmethod
    def biases(self, count: int) -> Indices:
        """Their places among so many parameters."""

    @abstractmethod
    def _moved(self, weights: Floats, x: Floats, label: Any, paper: Paper) -> tuple[Floats, bool]:
        """Where this sample alone would take the weights, before any penalty; and whether it has an error."""

    @property
    def jumps(self) -> bool:
        """Whether the output is a step."""
        return False

    @property
    def has_ties(self) -> bool:
        """Whether the last digit of z can decide a step."""
        return False

    @cached_property
    def two(self) -> float:
        """What the square leaves on the gradient."""
        return 2.0 if "squared" in self.traits and not self.half else 1.0

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def work(self, weights: Floats, X: Floats, labels: Labels, given: Mapping[int, float] = {}) -> Worked:
        """A step on any number of samples."""
        paper, X = Paper(given), (X * self.input_scale).astype(self.input_type)
        each = [self._moved(weights, x, label, paper) for x, label in zip(X, labels.tolist(), strict=True)]
        new = each[0][0]
        if len(each) > 1:
            total = sum(moved - weights for moved, _has_error in each)
            new = weights + total / (1 if self.reduce == "sum" else len(each))
        if self.l1 or self.l2:
            pull = self.penalty_factor * (self.l2 * weights + self.l1 * np.sign(weights))
            pull[self.biases(len(weights))] *= self.penalises_bias and self.bias
            new -= (self.rate if self.penalty_rate is None else self.penalty_rate) * pull
        for place in self.still:
            new[:-1][place] = weights[:-1][place]
        new = new if self.decimals is None else new.round(self.decimals)
        return Worked(paper.stages, new, any(has_error for _moved, has_error in each))
