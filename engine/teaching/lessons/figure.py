"""One thing that a lesson can quote or check."""

from collections.abc import Callable
from typing import Any, NamedTuple

from neuronscope.engine.notation import number
from neuronscope.engine.teaching.lessons.lesson import Value


class Figure(NamedTuple):
    read: Callable[[Any], Value | None]  # from a moment, or from the marker's z
    write: Callable[[float], str] = number

    def only_if(self, applies: Callable[[Any], object]) -> "Figure":
        return Figure(lambda subject: self.read(subject) if applies(subject) else None, self.write)


def count(value: float) -> str:
    return f"{round(value):,}"
