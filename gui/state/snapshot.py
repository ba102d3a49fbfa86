"""All that Undo takes back: the experiment, the pinned runs, and where the data came from."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from neuronscope.engine.runs.experiment import Experiment

Stamp = tuple[int, int]


def stamp_of(path: Path) -> Stamp | None:
    """What changes when any program writes the file. None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


@dataclass(eq=False)
class Source:
    """One built-in, table or file, shared by every state that edits have made of it."""

    holds: tuple[Experiment, ...] = ()  # what can be had from it again: an experiment, then its pins
    path: Path | None = None  # where Save writes
    stamp: Stamp | None = None  # of that file, as this window last read or wrote it
    table: Path | None = None  # that the data was read from
    test_tables: tuple[Path, ...] = ()  # that test rows were read from


class Pinned(NamedTuple):
    slot: int  # decides its letter, colour and dashes
    experiment: Experiment
    source: Source
    ready_made: bool = False  # by a button such as “Race the rules”, which can make it again


@dataclass(frozen=True)
class State:
    experiment: Experiment
    pins: tuple[Pinned, ...] = ()
    source: Source = field(default_factory=Source)

    @property
    def experiments(self) -> tuple[Experiment, ...]:
        """The live one first."""
        return self.experiment, *(pin.experiment for pin in self.pins)

    @property
    def name(self) -> str:
        return self.source.path.name if self.source.path else self.experiment.data.name
