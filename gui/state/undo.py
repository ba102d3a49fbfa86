"""Undo is a stack of states."""

from typing import NamedTuple

from neuronscope.gui.state.snapshot import State

MOST_EDITS = 500
MOST_BYTES = 200 * 2**20


class Entry(NamedTuple):
    state: State
    title: str
    epochs: float | None  # where the cursor stood, if the edit moved it


class UndoStack:
    def __init__(self) -> None:
        self.past: list[Entry] = []
        self.future: list[Entry] = []
        self._gesture: object = None

    def push(self, entry: Entry, gesture: object = None) -> None:
        """Edits of one gesture, such as a drag, undo together."""
        if gesture is None or gesture is not self._gesture:
            self.past.append(entry)
        self._gesture = gesture
        self.future.clear()
        while len(self.past) > MOST_EDITS or (len(self.past) > 1 and self._bytes() > MOST_BYTES):
            del self.past[0]

    def travel(self, present: State, epochs: float, *, back: bool) -> Entry:
        source, destination = (self.past, self.future) if back else (self.future, self.past)
        entry = source.pop()
        destination.append(Entry(present, entry.title, None if entry.epochs is None else epochs))
        self._gesture = None
        return entry

    def _bytes(self) -> int:
        return sum(
            data.X.nbytes for data in {run.data for entry in self.past for run in entry.state.experiments}
        )
