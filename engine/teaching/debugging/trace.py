"""What the recorder saw. Its file is read as data: JSON and plain numbers."""

import io
import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.launching.ending import FINISHED, Ending
from neuronscope.engine.launching.source import Source
from neuronscope.engine.runs.recorded import MOST_STEPS


class Crash(NamedTuple):
    line: int | None  # the last one of the program's own
    text: str  # the traceback


class Note(NamedTuple):
    """What a line worked out, on one of the first times that it ran."""

    clock: int  # that of the look before it
    line: int  # negative for the argument of the function that is defined there
    numbers: Floats


@dataclass(eq=False)
class Variable:
    """Anything that holds numbers, such as `w`, `self.layers[0].bias`, or `predict().z` within a call."""

    name: str
    looks: Indices  # at which it took a new value
    values: list[Floats]
    is_single: bool = False  # in precision

    def versions(self, looks: Any) -> Indices:
        """Places in `values`; −1 before it has one."""
        return np.asarray(np.searchsorted(self.looks, looks, side="right") - 1)

    def at(self, look: int) -> Floats | None:
        return self.values[version] if (version := int(self.versions(look))) >= 0 else None

    def is_steady(self, looks: Indices) -> bool:
        """Whether it holds as many numbers at each of these looks."""
        versions = self.versions(looks)
        return bool(not len(looks) or (versions.min() >= 0 and np.ptp(self._sizes[versions]) == 0))

    def series(self, looks: Indices) -> Floats:
        """A row for each look."""
        versions = self.versions(looks)
        if self._stacked is not None:
            return self._stacked[versions]
        return np.array([self.values[version].ravel() for version in versions])

    @cached_property
    def _sizes(self) -> Indices:
        return np.array([value.size for value in self.values])

    @cached_property
    def _stacked(self) -> Floats | None:
        is_alike = len({value.shape for value in self.values}) == 1 and self._sizes[0] < 4096
        return np.array(self.values).reshape(len(self.values), -1) if is_alike else None


@dataclass(eq=False)
class Loop:
    """A loop of the program, looked at as it began and after its turns. The arrays have an entry a look."""

    line: int
    scope: str  # the function that it is in, if any
    clock: Indices  # orders the looks of all loops, and the notes
    turns: Indices  # taken so far
    position: Indices  # the turns since it last began
    variables: dict[str, Variable]


@dataclass(frozen=True, eq=False)
class Trace:
    name: str  # of the program's file
    source: str
    output: str  # what it printed
    recorded: bytes = field(repr=False)  # `read_trace` makes the loops, notes and words from these
    ending: Ending = FINISHED
    loops: list[Loop] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    words: list[str] = field(default_factory=list)  # that stand in tables as numbers

    @property
    def program(self) -> Source:
        """Its `where` and `place` give a line as the user knows it: in a notebook, by its cell."""
        return Source(Path(self.name), self.source)

    @property
    def stopped(self) -> str:
        """Why it was cut short, unless the traceback says all."""
        return "" if self.ending.kind in ("finished", "crashed") else self.ending.sentence

    @property
    def crash(self) -> Crash | None:
        return Crash(self.ending.line, self.ending.traceback) if self.ending.traceback else None


def read_trace(recorded: bytes, name: str, source: str, output: str = "", ending: Ending = FINISHED) -> Trace:
    """A file that is cut short or damaged gives what comes before the damage."""
    found: dict[str, Any] = {"notes": []}
    looks: dict[tuple[int, int, str], list[Indices]] = defaultdict(list)
    values: dict[int, dict[str, list[tuple[int, Floats]]]] = defaultdict(lambda: defaultdict(list))
    singles: set[tuple[int, str]] = set()
    large: dict[int, bytes] = {}
    with suppress(ValueError, KeyError, TypeError, OverflowError, RecursionError):
        for head, body in _records(recorded):
            match head["kind"]:
                case "values":
                    body = large.setdefault(head["large"], body) if "large" in head else body
                    block = np.frombuffer(body).reshape(len(head["looks"]), *head["shape"])
                    key = int(head["loop"]), str(head["place"])
                    values[key[0]][key[1]] += zip(map(int, head["looks"]), block, strict=True)
                    singles |= {key} if head["single"] else set()
                case "looks":
                    site = int(head["loop"]), int(head["line"]), str(head["scope"])
                    counts = np.frombuffer(body, np.int64).reshape(-1, 3)
                    if counts.min() < 0 or counts.max() > MOST_STEPS:
                        break
                    looks[site].append(counts)
                    found["words"] = list(map(str, head["words"]))
                case "notes":
                    numbers = io.BytesIO(body)
                    found["notes"] += [
                        Note(int(clock), int(line), np.frombuffer(numbers.read(size)))
                        for clock, line, size in head["notes"]
                    ]
    loops = []
    for (k, line, scope), blocks in looks.items():
        variables = {
            place: _variable(place, each, (k, place) in singles) for place, each in values[k].items()
        }
        clock, turns, position = np.concatenate(blocks).T
        loops.append(Loop(line, scope, clock, turns, position, variables))
    return Trace(name, source, output, recorded, ending, loops, **found)


def _records(recorded: bytes) -> Iterator[tuple[dict[str, Any], bytes]]:
    file = io.BytesIO(recorded)
    while line := file.readline():
        head = json.loads(line)
        if len(body := file.read(head["bytes"])) != head["bytes"]:
            return
        yield head, body


def _variable(name: str, changes: list[tuple[int, Floats]], is_single: bool) -> Variable:
    changes.sort(key=lambda change: change[0])
    looks = np.array([look for look, _value in changes], np.int64)
    return Variable(name, looks, [value for _look, value in changes], is_single)
