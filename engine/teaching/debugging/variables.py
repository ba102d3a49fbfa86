"""A program's variables at one step, in words."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from neuronscope.engine.arrays import Floats
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import number
from neuronscope.engine.teaching.debugging.recorder.values import FIRST_WORD
from neuronscope.engine.teaching.debugging.trace import Trace
from neuronscope.engine.teaching.debugging.verdict import Training

MOST_NUMBERS = 12  # of an array
NAME = re.compile(r"[^\W\d]\w*")


class Shown(NamedTuple):
    name: str
    value: str
    has_changed: bool  # since the step that was kept before


def variables_at(trace: Trace, training: Training, moment: int) -> list[Shown]:
    """The weights come first, then what the update's lines name, and what stands still last."""
    lines = trace.source.split("\n")
    in_update = set(NAME.findall(" ".join(lines[line - 1] for line in training.lines if line <= len(lines))))
    ranked = []
    for name, variable in training.loop.variables.items():
        look = training.looks[moment]
        value, is_weight = variable.at(look), _is_among(name, training.roles.get("weights", ""))
        moves = len(variable.looks) > 2
        # A list that grows is recorded only at first, so an array that seems to stand still may not.
        if value is None or not (is_weight or moves or value.ndim == 0):
            continue
        has_changed = bool(
            moment and variable.versions(look) != variable.versions(training.looks[moment - 1])
        )
        rank = not is_weight, NAME.findall(name)[-1] not in in_update, not moves
        ranked.append((rank, Shown(name, _in_words(value, trace.words), has_changed)))
    return [shown for _rank, shown in sorted(ranked, key=lambda each: each[0])]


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
        first = ", ".join(_in_words(each, words) for each in value.flat[:4])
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
