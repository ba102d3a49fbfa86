"""Undo is a stack of states."""

from dataclasses import replace
from typing import NamedTuple

from neuronscope.engine.runs.experiment import Experiment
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

    def retract(self, present: State, shown: Experiment) -> State:
        """What is left without the edit that `present` was refused for. Points edited around it stay."""
        entries, self._gesture = [*self.past, Entry(present, "", None)], None
        blames_points = _differ_in_points_alone(shown, present.experiment)
        for place in reversed(range(len(self.past))):
            good, bad = entries[place].state, entries[place + 1].state
            old, new = good.experiment, bad.experiment
            if old != new and (blames_points or not _differ_in_points_alone(old, new)):
                later = [each._replace(state=_moved(each.state, bad, good)) for each in entries[place + 1 :]]
                self.past[place:] = later[:-1]
                return later[-1].state
        return replace(present, experiment=shown)

    def _bytes(self) -> int:
        runs = [run for entry in self.past for run in entry.state.experiments]
        recorded = sum(each.size for each in {run.recorded for run in runs} if each)
        return recorded + sum(data.X.nbytes for data in {run.data for run in runs})


def _differ_in_points_alone(old: Experiment, new: Experiment) -> bool:
    return new is old or old.with_data(new.data) == new


def _moved(state: State, bad: State, good: State) -> State:
    """As if the edits that made it of `bad` had been made to `good`."""
    experiment, data = good.experiment, state.experiment.data
    if data is not experiment.data and bad.experiment.data is experiment.data:
        experiment = experiment.with_data(data)
    return State(experiment, good.pins if state.pins is bad.pins else state.pins, good.source)
