"""One step as the program worked it, beside the numbers that the right rule works out on the way."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from neuronscope.engine import progress
from neuronscope.engine.arrays import Floats, Indices, Mask
from neuronscope.engine.teaching.debugging.departures import righted
from neuronscope.engine.teaching.debugging.events import Event, behind, events_of
from neuronscope.engine.teaching.debugging.feeds import Batches
from neuronscope.engine.teaching.debugging.fitting import Fit, Seen
from neuronscope.engine.teaching.debugging.quantities import Quantities, quantities, sizes_of
from neuronscope.engine.teaching.debugging.source import GRADIENT, Statement, aliases, multiplies, word_of
from neuronscope.engine.teaching.debugging.trace import Note
from neuronscope.engine.teaching.debugging.ways import Way, Worked, work

THRESHOLDS = ("sign", "heaviside")
MOST_STEPS = 6  # that are looked into
MOST_COMPARED, LARGE = 200, 100_000  # numbers of one line, and of a step of which only two are looked into


class Working:
    def __init__(self, fit: Fit, step: int, agrees: Mask, always: Mask | None = None) -> None:
        """The masks are of the weights that are right in this step, and in every step."""
        self.fit, self.step, self.right = fit, step, righted(fit)
        self.seen = Seen.of(fit.stretch, fit.wiring, np.array([step]))
        self._within, self._largest = 100 * fit.precision.worked, np.abs(self.seen.before).max()
        self.labels = fit.stretch.symbol(fit.feed.labels.table.variable)
        self.weights = {fit.stretch.symbol(each) for each in fit.wiring.used}
        self._worked: dict[Way, Worked] = {}
        self._sound: dict[Event, bool] = {}
        self.events = self._events()
        moved = self.seen.change[0] != 0
        self.differs = ~agrees
        self.writers = self._writers(moved & ~agrees)
        # A weight may agree by chance, where its input is 0.
        is_wrong = np.isin(
            self._parts, self._parts[~agrees if always is None or not self._is_loose else ~always]
        )
        self.right_writers = [
            each for each in self._writers((moved | self._is_loose) & ~is_wrong) if each not in self.writers
        ]
        reaching = behind(self.writers)
        self.path = [each for each in self.events if each in reaching]

    @property
    def _is_loose(self) -> bool:
        return bool(self.fit.way.hidden) and all(each.values[0].size == 1 for each in self.fit.wiring.used)

    @cached_property
    def _parts(self) -> Indices:
        """The weights that one line updates."""
        return np.arange(len(self.fit.groups)) if self._is_loose else self.fit.groups

    def _events(self) -> list[Event]:
        """With what the step before worked out after its update."""
        stretch = self.fit.stretch
        updates = {stretch.lines.get(each.name, 0) for each in self.fit.wiring.used}
        updates |= {
            each.line for each in stretch.statements if each.writes & self.weights and each.builds_on_itself
        }
        left = stretch.notes(self.step - 1) if self.step else []
        del left[: max((at + 1 for at, note in enumerate(left) if note.line in updates), default=len(left))]
        notes = [n if n.line in updates else self._without_spare(n) for n in left + stretch.notes(self.step)]
        return events_of(notes, stretch.source, stretch.statements, updates)

    def _without_spare(self, note: Note) -> Note:
        """The rule has no numbers for a hidden neuron that is set to 1."""
        fit, pins = self.fit, self.fit.stretch.pins
        if not (pins and pins[0].pinned and fit.wiring.has_spare_neuron):
            return note
        (axis, end), width = pins[0].pinned, fit.way.sizes[1] + 1
        if len(note.numbers) != fit.batch * width:
            return note
        table = note.numbers.reshape((-1, width) if axis else (width, -1))
        return note._replace(numbers=np.delete(table, end, axis).ravel())

    def _writers(self, chosen: Mask) -> list[Event]:
        """Where the new values of these weights first appear."""
        found: dict[Event, None] = {}
        fit = self.fit
        for group in np.unique(self._parts[chosen]):
            place = np.flatnonzero(chosen & (self._parts == group))[0]
            value = self.seen.after[0, place] * fit.wiring.signs[place]
            holding = [e for e in self.events if value in e.numbers and GRADIENT not in e.statement.writes]
            variable, name = fit.wiring.owner(place)
            symbol, size = fit.stretch.symbol(variable), variable.values[0].size
            holding = [each for each in holding if _may_write(each.statement, name, size)] or holding
            holding = [each for each in holding if not each.is_copy] or holding
            exact = [each for each in holding if symbol in each.statement.writes]
            building = [each for each in exact if each.statement.builds_on_itself]
            own = [each for each in holding if symbol in each.statement.writes | each.read]
            others = [each for each in holding if each.statement.builds_on_itself]
            new = variable.series(fit.stretch.looks[[self.step]])[0]
            whole = [each for each in holding if size > 1 and np.array_equal(each.numbers, new)]
            building = [each for each in building if each in whole] or building
            # A weight that is overwritten with 0 has the value of many another line.
            found |= dict.fromkeys((building or whole or (own if value else exact) or others or holding)[:1])
        return sorted(found, key=self.events.index)

    @cached_property
    def own_path(self) -> list[Event]:
        """What is worked out from the weights on the way to the update."""
        before = (each for each in self.path if each not in self.writers)
        return [each for each in before if self.is_derived(each)]

    @cached_property
    def sums(self) -> dict[int, Event]:
        """The lines that themselves multiply the weights on the way to the update. One may be an `if`."""
        names, found = aliases(self.weights, self.fit.stretch.statements), dict[int, Event]()
        for each in self.path:
            statement = each.statement
            if statement.conditions & names:
                found.setdefault(statement.guard, each)
            if each not in self.writers and statement.reads & names and multiplies(statement.node):
                found.setdefault(each.line, each)
        return found

    def is_derived(self, event: Event) -> bool:
        derived, statement = self.fit.stretch.derived, event.statement
        return bool(event.read & derived) and GRADIENT not in statement.writes and not statement.clears

    def takes_labels(self, event: Event) -> bool:
        """Itself, or through what it is made from."""
        return any(self.labels in each.read for each in behind([event]))

    def test_line(self, event: Event) -> int:
        """That of the comparison which decides it, if that depends on the weights."""
        if self.is_derived(event) and any(map(_is_test, ast.walk(event.statement.node))):
            return event.line
        return event.statement.guard if event.statement.conditions & self.fit.stretch.derived else 0

    @cached_property
    def firing(self) -> Event | None:
        """The line that compares z and gives a class, in either convention."""
        tests = (each for each in self.path if self.labels not in each.read and self.test_line(each))
        found = next(tests, None)
        is_class = found and np.isin(found.numbers, (-1, 0, 1)).all()
        return found if found and is_class and len(found.numbers) == self.stages["z"][-1].size else None

    @property
    def misfires(self) -> bool:
        """Whether that is not the class of the right z."""
        z = self.stages["z"][-1].ravel() - self.fit.way.threshold
        return bool(self.firing and (((self.firing.numbers > 0) != (z > 0)) & (np.abs(z) > 1e-9)).any())

    @cached_property
    def cleared(self) -> set[Event]:
        """What leads to a right weight, or to a right number that is no chance."""
        known = self._all_numbers
        telling = [e for e in self.events if is_telling(e) and self.is_derived(e) and self._is_in(e, known)]
        return behind([*self.right_writers, *(s for each in telling for s in each.sure)], surely=True)

    @cached_property
    def suspects(self) -> list[Event]:
        """One wrong line is on the way to every wrong weight."""
        lines = [{event.line for event in behind([each])} for each in self.writers]
        shared = behind(self.right_writers, surely=True)
        return [e for e in self.own_path if e not in shared and all(e.line in each for each in lines)]

    @cached_property
    def astray(self) -> list[Event]:
        worked = (
            e
            for e in self.suspects
            if not isinstance(e.statement.value, ast.Subscript | ast.Name) or e.statement.kind == "augment"
        )
        return [e for e in worked if e not in self.cleared and not e.is_copy and not self.is_sound(e)]

    def worked(self, way: Way) -> Worked:
        if way not in self._worked:
            self._worked[way] = work(way, self.seen.before, self.seen.after, self.batches)
        return self._worked[way]

    @property
    def stages(self) -> dict[str, list[Floats]]:
        """The right rule's."""
        return self.worked(self.right.way).stages

    @cached_property
    def batches(self) -> Batches:
        batches = self.right.feed.at(np.array([self.step]))
        assert batches
        return batches

    def is_sound(self, event: Event) -> bool:
        if event not in self._sound:
            is_for_all = len(event.numbers) == self.fit.exists.sum()  # a gradient of the right weights too
            self._sound[event] = self._is_in(event, self._all_numbers if is_for_all else self._right_numbers)
        return self._sound[event]

    def is_slipped(self, event: Event) -> bool:
        """Whether the known slip gives its numbers."""
        return bool(self.fit.slip) and self._is_one_of(event, self._slipped_numbers[0])

    def holding(self, events: Iterable[Event], wanted: Any, *, scaled: bool = False) -> list[Event]:
        """Those that gave only such numbers, whatever the signs, and not just 0."""
        known = sizes_of([wanted])
        return [
            each
            for each in events
            if each.numbers.any() and self.is_among(each.numbers, known, scaled=scaled)
        ]

    def is_among(self, numbers: Floats, known: Floats, *, scaled: bool = False) -> bool:
        shares = self._shares if scaled else np.ones(1)
        sizes = np.abs(numbers[:: len(numbers) // MOST_COMPARED + 1]) / shares[:, None]
        places = np.searchsorted(known, sizes).clip(max=len(known) - 1)
        gaps = np.minimum(np.abs(known[places] - sizes), np.abs(known[places - 1] - sizes))
        scale = np.maximum(sizes.max(axis=1, keepdims=True), self._largest)
        return bool((gaps <= self._within * (sizes + 0.01 * scale)).all(axis=1).any())

    def _is_in(self, event: Event, known: tuple[Quantities, Quantities]) -> bool:
        """Among the numbers of many rows, a lone number would be found by chance."""
        is_total = len(event.numbers) * self.runs[event.line] < self.fit.batch and self.step < 3
        return self._is_one_of(event, known[is_total])

    def _is_one_of(self, event: Event, known: Quantities) -> bool:
        return self.is_among(event.numbers, known.plain) or self.is_among(
            event.numbers, known.scaled, scaled=True
        )

    @cached_property
    def runs(self) -> Counter[int]:
        """How often each line ran."""
        return Counter(each.line for each in self.events)

    @cached_property
    def _shares(self) -> Floats:
        """What may stand between a gradient of theirs and the rule's."""
        rows = self.fit.batch
        counts = 1, rows, 1 / rows, 1 / (rows * self.fit.way.sizes[-1]), 1 / self.fit.way.sizes[-1]
        return np.unique(np.prod(list(product((1, 2, 0.5), counts, (1, self.fit.rate))), axis=1))

    @cached_property
    def _all_numbers(self) -> tuple[Quantities, Quantities]:
        return self._numbers(self.right, self.fit.exists)

    @cached_property
    def _right_numbers(self) -> tuple[Quantities, Quantities]:
        """Those for the weights that go wrong."""
        return self._numbers(self.right, np.isin(self.fit.groups, self.fit.groups[self.differs]))

    @cached_property
    def _slipped_numbers(self) -> tuple[Quantities, Quantities]:
        return self._numbers(self.fit, self.fit.exists)

    def _numbers(self, fit: Fit, chosen: Mask) -> tuple[Quantities, Quantities]:
        batches = fit.feed.at(np.array([self.step]))
        assert batches
        return quantities(fit, self.seen, batches, chosen)


def workings(fit: Fit, agrees: Mask) -> Iterator[Working]:
    """Of the first steps that move a weight wrongly. `agrees` has a row for each step from the first on."""
    is_large = fit.batch * sum(fit.way.sizes[1:]) + len(fit.groups) > LARGE
    moves = Seen.of(fit.stretch, fit.wiring, np.arange(len(agrees))).change != 0
    for step in np.flatnonzero((moves & ~agrees).any(axis=1))[: 2 if is_large else MOST_STEPS]:
        progress.report(None)
        if fit.feed.at(np.array([step])):
            working = Working(fit, int(step), agrees[step], np.asarray(agrees.all(axis=0)))
            yield from [working] * bool(working.writers)


def update_lines(fit: Fit) -> list[int]:
    lines = {fit.stretch.lines.get(each.name) for each in fit.wiring.used}
    seen = Seen.of(fit.stretch, fit.wiring, np.arange(min(len(fit.stretch.looks), 50)))
    for step in np.flatnonzero(seen.change.any(axis=1))[:2]:
        writers = Working(fit, int(step), ~np.ones_like(fit.exists)).writers
        lines |= {each.line for each in writers if each.statement.builds_on_itself}
    return sorted(line for line in lines if line) or [fit.stretch.loop.line]


def is_telling(event: Event) -> bool:
    """Round numbers may agree by chance."""
    return bool((np.abs(event.numbers * 20 % 1 - 0.5) < 0.49999).any())


def _is_test(node: ast.AST) -> bool:
    return isinstance(node, ast.Compare) or (isinstance(node, ast.Call) and word_of(node.func) in THRESHOLDS)


def _may_write(statement: Statement, name: str, size: int) -> bool:
    """Two weights may get the same value, but w[0] = … does not write w[1]."""
    index = re.search(r"\[(-?\d+)\]$", ast.unparse(statement.target)) if statement.target else None
    return not index or name.count("[") != 1 or name.endswith(f"[{int(index[1]) % size}]")
