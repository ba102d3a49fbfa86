"""A program's variables, step by step and in words."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import number
from neuronscope.engine.teaching.debugging.recorder.values import FIRST_WORD
from neuronscope.engine.teaching.debugging.trace import Loop, Trace, Variable
from neuronscope.engine.teaching.debugging.verdict import Training

MOST_NUMBERS = 12  # of an array
NAME = re.compile(r"[^\W\d]\w*")


class Shown(NamedTuple):
    name: str
    value: str
    has_changed: bool  # in this step, as far as is known


class Walk(NamedTuple):
    """The steps of a training; or, where none was understood, the turns of the busiest loop."""

    trace: Trace
    loop: Loop
    steps: Indices
    looks: Indices
    lines: Sequence[int] = ()  # that change the weights
    weights: str = ""  # their names

    @classmethod
    def of(cls, trace: Trace, training: Training | None) -> "Walk | None":
        if training:
            names = training.roles.get("weights", "")
            return cls(trace, training.loop, training.steps, training.looks, training.lines, names)
        if loop := max(
            trace.loops, key=lambda each: sum(map(_changes, each.variables.values())), default=None
        ):
            return cls(trace, loop, *np.unique(loop.turns, return_index=True))
        return None

    def variables(self, moment: int) -> list[Shown]:
        """The weights come first, then what the update's lines name, and what stands still last."""
        lines = self.trace.source.split("\n", max(self.lines, default=0))
        in_update = {name for line in self.lines for name in NAME.findall("".join(lines[line - 1 : line]))}
        follows = self.steps[moment] - self.steps[moment - 1] == 1
        look, earlier, ranked = self.looks[moment], self.looks[moment - int(follows)], []
        for name, variable in self.loop.variables.items():
            value, is_weight, moves = variable.at(look), _is_among(name, self.weights), _changes(variable) > 1
            # A list that grows is recorded only at first, so an array that seems to stand still may not.
            if value is not None and (is_weight or moves or value.ndim == 0):
                has_changed = bool(variable.versions(look) != variable.versions(earlier))
                rank = not is_weight, in_update.isdisjoint(NAME.findall(name)[-1:]), not moves
                ranked.append((rank, Shown(name, _in_words(value, self.trace.words), has_changed)))
        return [shown for _rank, shown in sorted(ranked, key=lambda each: each[0])]


def _changes(variable: Variable) -> int:
    return len(variable.looks) - 1


def _is_among(name: str, names: str) -> bool:
    return bool(re.search(rf"(?<![\w.]){re.escape(name)}(?![\w.])", names))


def _in_words(value: Floats, words: Sequence[str]) -> str:
    """
    >>> _in_words(np.array([[1, 0.25], [FIRST_WORD, 3]]), ["setosa"])
    "[[1, 0.25], ['setosa', 3]]"
    >>> _in_words(np.zeros((7, 2)), [])
    '7×2: 0, 0, 0, 0, …'
    """
    if value.size > MOST_NUMBERS:
        first = ", ".join(_in_words(each, words) for each in value.ravel()[:4])
        return f"{'×'.join(map(str, value.shape))}: {first}, …"
    if value.ndim:
        return f"[{', '.join(_in_words(each, words) for each in value)}]"
    if 0 <= value - FIRST_WORD < len(words):
        return repr(words[int(value - FIRST_WORD)])
    return any_number(float(value))


def any_number(value: float, extra_digits: int = 0) -> str:
    if math.isfinite(value):
        return number(value, extra_digits)
    return _("no number") if math.isnan(value) else "∞" if value > 0 else "−∞"
