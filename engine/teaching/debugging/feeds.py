"""Every way in which a program's variables could be the rows that each step takes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import combinations, islice
from typing import Any, NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats, Indices, Mask
from neuronscope.engine.teaching.debugging.recorder.values import FIRST_WORD
from neuronscope.engine.teaching.debugging.source import flowing_from
from neuronscope.engine.teaching.debugging.stretches import Stretch
from neuronscope.engine.teaching.debugging.trace import Variable

NO_ROW = -1  # pads a short batch
MOST_FEEDS, MOST_CLASSES = 600, 10

Order = Callable[[Indices, int], Indices | None]  # from steps and a table's length, each step's rows


class Batches(NamedTuple):
    """An entry for each step, or one for them all; then one for each row."""

    X: Floats
    y: Floats
    present: Mask


@dataclass(frozen=True, eq=False)
class Table:
    """A variable seen as rows and columns. With no order, each step takes all that it then holds."""

    stretch: Stretch
    variable: Variable
    form: str  # rows, columns (it is transposed), or row
    order: Order | None = None

    def shaped(self, value: Floats) -> Floats:
        rows = value.reshape(len(value) if value.ndim and self.form != "row" else 1, -1)
        return rows.T if self.form == "columns" else rows

    @cached_property
    def start(self) -> Floats:
        return self.shaped(self.variable.values[int(self.variable.versions(self.stretch.looks[0]))])

    @cached_property
    def is_fixed(self) -> bool:
        return len(set(self.variable.versions(self.stretch.looks[[0, -1]]))) == 1

    @property
    def is_whole(self) -> bool:
        """Whether it holds all the data, not just one step's."""
        return self.is_fixed or self.order is not None

    def at(self, steps: Indices) -> tuple[Floats, Mask] | None:
        if self.is_fixed and not self.order:
            return self.start[None], np.ones((1, len(self.start)), bool)
        looks, (length, width) = self.stretch.looks[steps], self.start.shape
        rows = self.order(steps, length) if self.order else None
        if self.order and (rows is None or rows.max() >= length or rows[:, 0].min() < 0):
            return None
        if not self.order and self.variable.is_steady(looks) and self.form != "columns":
            block = self.variable.series(looks)
            if block.shape[1] == self.start.size:
                return block.reshape(len(steps), length, width), np.ones((len(steps), length), bool)
        versions = self.variable.versions(looks)
        tables = {version: self.shaped(self.variable.values[version]) for version in set(versions.tolist())}
        if any(each.shape[1] != width or (self.order and len(each) != length) for each in tables.values()):
            return None
        if rows is None:
            lengths = np.array([len(tables[version]) for version in versions.tolist()])
            rows = np.where((rows := np.arange(lengths.max())) < lengths[:, None], rows, NO_ROW)
        block = np.zeros((*rows.shape, width))
        by_version = np.argsort(versions, kind="stable")
        for places in np.split(by_version, np.flatnonzero(np.diff(versions[by_version])) + 1):
            block[places] = tables[int(versions[places[0]])][rows[places]]
        return block, rows != NO_ROW


class Columns(NamedTuple):
    table: Table
    columns: range
    power: int = 1

    @property
    def title(self) -> str:
        name, (first, *others) = self.table.variable.name, self.columns
        if len(self.columns) < self.table.start.shape[1]:
            span = f"{first}:{others[-1] + 1}" if others else str(first)
            name += f"[{span}]" if self.table.form != "rows" else f"[:, {span}]"
        return name + (f"**{self.power}" if self.power > 1 else "")

    def of(self, block: Floats) -> Floats:
        chosen = block[..., self.columns.start : self.columns.stop]
        return reduce(np.multiply, [chosen] * self.power)  # ** is fifty times slower on negative numbers


class Coding(NamedTuple):
    """How labels become targets, if the program works that out as it goes."""

    ones: tuple[float, ...] = ()  # the label for which each output's target is 1
    low: float = 0.0

    def of(self, labels: Floats) -> Floats:
        return np.where(labels == np.array(self.ones), 1.0, self.low) if self.ones else labels


@dataclass(frozen=True, eq=False)
class Feed:
    inputs: tuple[Columns, ...]
    labels: Columns
    coding: Coding

    @property
    def titles(self) -> dict[str, str]:
        return {"inputs": ", ".join(each.title for each in self.inputs), "targets": self.labels.title}

    @property
    def is_lone(self) -> bool:
        """Whether every step takes the same single row."""
        return self.inputs[0].table.is_fixed and len(self.inputs[0].table.start) == 1

    @cached_property
    def is_miscast(self) -> bool:
        """Whether the program's text gives its tables other parts. On a gate's rows, chance fits them all."""
        inputs, labels, stretch = self.inputs[0].table, self.labels.table, self.labels.table.stretch
        taken = [each.of(each.table.start).ravel() for each in self.inputs]
        if stretch.symbol(inputs.variable) in flowing_from(
            [stretch.symbol(labels.variable)], stretch.handling
        ):
            width = sum(len(each.columns) for each in (*self.inputs, self.labels))
            return labels.variable is not inputs.variable and labels.start.shape[1] > width
        columns = [self.labels.of(labels.start).ravel()] * (labels.variable in stretch.weighed)
        if inputs.is_whole and inputs.start.shape[1] == 1:
            others = (each.values[0].ravel() for each in stretch.weighed if each in stretch.constants)
            columns += [each for each in others if len(each) == len(inputs.start) > 1]
        return not all(any(np.array_equal(column, each) for each in taken) for column in columns)

    def as_classes(self, low: float) -> "Feed":
        """With two labels turned into `low` and 1."""
        values = _values(self.labels)
        return (
            replace(self, coding=Coding((values[-1],), low))
            if len(values) == 2 and len(self.labels.columns) == 1
            else self
        )

    @cached_property
    def unused(self) -> int:
        """The columns of the inputs' table that are neither inputs, labels nor the bias's own."""
        table = self.inputs[0].table
        parts = [each for each in (*self.inputs, self.labels) if each.table.variable is table.variable]
        left = sorted(set(range(table.start.shape[1])).difference(*(each.columns for each in parts)))
        values = (_values(Columns(table, range(k, k + 1))).tolist() for k in left[:3])
        return len(left) - any(each in ([1], [-1]) for each in values)

    def at(self, steps: Indices, known: dict[Table, Any] | None = None) -> Batches | None:
        known = {} if known is None else known
        parts = (*self.inputs, self.labels)
        for part in parts:
            if part.table not in known:
                known[part.table] = part.table.at(steps)
        blocks = [known[part.table] for part in parts]
        if any(block is None or block[1].shape[1] != blocks[0][1].shape[1] for block in blocks):
            return None
        *inputs, labels = (part.of(block) for part, (block, _present) in zip(parts, blocks, strict=True))
        X = np.concatenate(np.broadcast_arrays(*inputs), axis=-1) if len(inputs) > 1 else inputs[0]
        return Batches(X, self.coding.of(labels), blocks[0][1])


class Feeds:
    """The feeds that differ from each other on some steps."""

    def __init__(self, stretch: Stretch, steps: Indices) -> None:
        self._stretch, self.steps = stretch, steps
        self.blocks: dict[Table, Any] = {}
        seen = set()
        for table in self._tables():
            if (found := table.at(steps)) and np.isfinite(found[0]).any():
                key = found[0].shape, hash(found[0].tobytes())
                if key not in seen:
                    seen.add(key)
                    self.blocks[table] = found
        self._found: dict[tuple[int, int], list[Feed]] = {}

    @cached_property
    def _has_powers(self) -> bool:
        stretch = self._stretch
        return bool(stretch.source.raised(stretch.statements) - stretch.derived - {""})

    def fitting(self, inputs: int, outputs: int) -> list[Feed]:
        if (inputs, outputs) not in self._found:
            targets = list(self._targets(outputs))
            feeds = (
                Feed(parts, labels, coding)
                for parts in islice(self._inputs(inputs), MOST_FEEDS)
                for labels, coding in targets
                if self._go_together(parts, labels)
            )
            ranked = sorted(islice(feeds, 20 * MOST_FEEDS), key=_rank)
            self._found[inputs, outputs] = ranked[:MOST_FEEDS]
        return self._found[inputs, outputs]

    def _go_together(self, parts: tuple[Columns, ...], other: Columns) -> bool:
        first, table = parts[0].table, other.table
        if self.blocks[first][1].shape[1] != self.blocks[table][1].shape[1]:
            return False
        if first.order and table.order and (first.order, len(first.start)) != (table.order, len(table.start)):
            return False
        if first.is_fixed and table.is_fixed and bool(first.order) != bool(table.order):
            return False
        return not any(p.table.variable is table.variable and {*p.columns} & {*other.columns} for p in parts)

    def _inputs(self, count: int) -> Iterator[tuple[Columns, ...]]:
        tables = [table for table, (block, _present) in self.blocks.items() if block[..., 0].size]
        for table in tables:
            spare = table.start.shape[1] - count
            for first in dict.fromkeys((0, spare, 1) if spare > 0 else (0,) if spare == 0 else ()):
                columns = Columns(table, range(first, first + count))
                values = columns.of(self.blocks[table][0])
                varies = (values != values[0, 0]).any() or (table.is_fixed and len(table.start) == 1)
                if varies and np.abs(values).max() < FIRST_WORD:
                    yield (columns,)
        singles = [Columns(table, range(1)) for table in tables if table.start.shape[1] == 1]
        if 1 < count <= 6:
            for single in singles if count <= 4 and self._has_powers else ():
                powers = tuple(single._replace(power=power) for power in range(1, count + 1))
                yield from (powers, powers[::-1])
            for order in dict.fromkeys(each.table.order for each in singles):
                alike = [each for each in singles if each.table.order is order]
                for parts in islice(combinations(alike, count), 5000):
                    if all(self._go_together(parts[:1], other) for other in parts[1:]):
                        yield parts

    def _targets(self, count: int) -> Iterator[tuple[Columns, Coding]]:
        for table in self.blocks:
            width = table.start.shape[1]
            for first in dict.fromkeys((width - count, 0)) if width >= count > 1 else ():
                yield Columns(table, range(first, first + count)), Coding()
            for first in dict.fromkeys((width - 1, 0)):
                labels = Columns(table, range(first, first + 1))
                if len(values := _values(labels)) > 1 or width == 1:  # a column of ones holds no labels
                    yield from ((labels, coding) for coding in _codings(values, count, table.is_whole))

    def _tables(self) -> Iterator[Table]:
        stretch = self._stretch
        read = [
            symbol for each in stretch.statements for symbol in stretch.source.symbols(each.node, each.scope)
        ]
        variables = [
            each
            for each in stretch.loop.variables.values()
            if each.at(stretch.looks[0]) is not None and each not in stretch.movers
            if not any(
                np.array_equal(each.looks, v.looks) and np.array_equal(each.values[-1], v.values[-1])
                for v in stretch.movers
            )
        ]
        variables.sort(key=lambda each: ("()." in each.name, each.name))
        orders = list(_orders(stretch, variables))
        # PyTorch's layers multiply when they are called.
        layers = {each.name.split(".")[-2] for each in variables if each.name.endswith(".weight")}
        products = [
            each
            for each in stretch.statements
            if each.kind == "assign" and (stretch.source.multiplied([each]) or each.names(*layers))
        ]
        projected = flowing_from({symbol for each in products for symbol in each.writes}, stretch.statements)
        passing: list[Table] = []
        fixed: list[Table] = []
        lone: list[Table] = []
        for variable in variables:
            table = Table(stretch, variable, "rows")
            value = variable.values[int(variable.versions(stretch.looks[0]))]
            if stretch.symbol(variable) in stretch.derived and variable not in stretch.constants:
                continue
            if table.is_fixed and stretch.symbol(variable) in projected:
                continue  # it stands still only because a layer does
            forms = ["rows"] if value.size == 1 else ["rows", "columns" if value.ndim <= 2 else "row"]
            for table in (Table(stretch, variable, form) for form in forms):
                is_table = table.is_fixed or variable.at(stretch.first) is not None
                if is_table and len(table.start) > 1:
                    yield from (replace(table, order=order) for order in orders)
                if not table.is_fixed and not _is_counter(stretch, variable):
                    passing.append(table)
                elif table.is_fixed:
                    (fixed if len(table.start) > 1 else lone).append(table)
        yield from fixed + passing
        if not passing and sum(len(each.start) > 1 for each in fixed) < 3:  # it may learn from one row
            yield from (each for each in lone if stretch.symbol(each.variable) in read)


def _is_counter(stretch: Stretch, variable: Variable) -> bool:
    looks = stretch.looks[:100]
    if variable.values[-1].size > 1 or not variable.is_steady(looks):
        return False
    within = (stretch.loop.position[looks[1:]] > 1) & (np.diff(looks) == 1)
    return len(set(np.diff(variable.series(looks)[:, 0])[within]) - {1}) == 0 or variable in stretch.idlers


def _rank(feed: Feed) -> tuple[object, ...]:
    table = feed.inputs[0].table
    return (
        feed.is_lone,
        feed.is_miscast,
        feed.unused,
        feed.labels.table.start.shape[1] > len(feed.labels.columns) and feed.labels.table is not table,
        bool(feed.coding.ones),
        max(each.power for each in feed.inputs),
        (not table.is_whole) + (not feed.labels.table.is_whole),
    )


def _values(columns: Columns) -> Floats:
    """The different ones that a column takes."""
    table = columns.table
    if table.is_whole:
        return np.unique(columns.of(table.start))
    first, last = table.variable.versions(table.stretch.looks[[0, -1]])
    shaped = map(table.shaped, table.variable.values[first : last + 1 : (last - first) // 100 | 1])
    return np.unique(np.concatenate([columns.of(each).ravel() for each in shaped]))


def _codings(values: Floats, outputs: int, is_whole: bool) -> Iterator[Coding]:
    are_labels = bool((values == values.round()).all())
    if outputs > 1:
        if are_labels and values[0] >= 0 and values[-1] < outputs:
            yield Coding(tuple(range(outputs)))
        elif are_labels and len(values) == outputs:
            yield Coding(tuple(values))
        return
    if values[-1] < FIRST_WORD:
        yield Coding()
    if (usual := values.tolist()) in ([0, 1], [-1, 1]):
        yield Coding((1.0,), -1 - usual[0])
    elif are_labels and (len(values) == 2 or (is_whole and 2 < len(values) <= MOST_CLASSES)):
        yield from (Coding((value,), low) for value in values[::-1] for low in (0.0, -1.0))


def _orders(stretch: Stretch, variables: list[Variable]) -> Iterator[Order]:
    """By the loop's own count, by a variable of whole numbers, or by the one within the other."""
    position = stretch.loop.position[stretch.looks] - 1
    counters, lists = [position], []
    sizes = {int(value) for _line, value in stretch.source.literals if value == int(value)}
    indices = stretch.source.indices(stretch.statements)
    for variable in variables:
        ends = [variable.values[version] for version in variable.versions(stretch.looks[[0, -1]])]
        if not all(((each == each.round()) & (each >= 0) & (each < 1e9)).all() for each in ends):
            continue
        is_index = stretch.symbol(variable) in indices
        if is_index and ends[0].ndim == 1 and ends[0].max() > 1 and len(ends[0]) > 1:
            lists.append(Table(stretch, variable, "rows"))
        elif ends[0].size == 1 and variable in stretch.constants:
            sizes.add(int(ends[0].item()))
        elif is_index and ends[0].size == 1 and variable.is_steady(stretch.looks):
            values = np.nan_to_num(variable.series(stretch.looks)[:, 0]).clip(-1, 1e9).astype(np.int64)
            if np.ptp(values) and not any(np.array_equal(values, known) for known in counters):
                counters.append(values)
    turns = int(stretch.loop.position[stretch.first : stretch.last + 1].max())

    def one(counter: Indices) -> Order:
        longest = turns if counter is position and stretch.passes > 1 else 0
        return lambda steps, length: counter[steps, None] % length if length >= longest else None

    def several(size: int, counter: Indices) -> Order:
        def rows(steps: Indices, length: int) -> Indices | None:
            count = -(-length // size)
            if size >= length or (counter is position and not count - 1 <= turns <= count):
                return None
            found = counter[steps, None] % count * size + np.arange(size)
            return np.where(found < length, found, NO_ROW)

        return rows

    def through(table: Table) -> Order:
        def rows(steps: Indices, _length: int) -> Indices | None:
            found = table.at(steps) if table.order or not table.is_fixed else None
            return np.where(found[1], found[0][..., 0], NO_ROW).astype(np.int64) if found else None

        return rows

    plain = [one(counter) for counter in counters[:8]]
    plain += [several(size, position) for size in sorted(sizes) if size > 1]
    yield from plain
    for table in lists:
        if len(np.unique(table.start)) == len(table.start):
            yield from (through(replace(table, order=order)) for order in plain)
        yield through(table)
