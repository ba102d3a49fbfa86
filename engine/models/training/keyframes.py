from typing import Generic, TypeVar

Value = TypeVar("Value")


class Keyframes(Generic[Value]):
    """Values at evenly spaced positions. When there are too many, every other one goes.

    The last value offered is kept as well, so that going on from it never starts further back.
    """

    def __init__(self, first: Value, *, spacing: int, capacity: int) -> None:
        self.spacing = spacing
        self._capacity = capacity
        self._values = [first]
        self._latest = 0, first

    def offer(self, position: int, value: Value) -> None:
        self._latest = position, value
        if position == len(self._values) * self.spacing:
            self._values.append(value)
            if len(self._values) > self._capacity:
                self._values = self._values[::2]
                self.spacing *= 2

    def at_or_before(self, position: int) -> tuple[int, Value]:
        index = min(position // self.spacing, len(self._values) - 1)
        if index * self.spacing < self._latest[0] <= position:
            return self._latest
        return index * self.spacing, self._values[index]
