"""Finds the variables that a loop moves step by step, and parts its turns wherever those start afresh."""

import ast
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from neuronscope.engine.arrays import Floats, Indices, Mask
from neuronscope.engine.teaching.debugging.source import (
    GRADIENT,
    Source,
    Statement,
    aliases,
    flowing_from,
    word_of,
)
from neuronscope.engine.teaching.debugging.trace import Loop, Note, Trace, Variable

OVERFLOWING = {False: 1e100, True: 1e15}  # by whether the precision is single


@dataclass(eq=False)
class Stretch:
    """Turns of one loop that may be one model's training. A step is known by its place in `looks`."""

    trace: Trace
    source: Source
    loop: Loop
    first: int  # the look at which it begins
    last: int
    movers: list[Variable]  # each builds on its own last value
    changers: list[Variable]  # there from the start too, but written afresh
    lines: dict[str, int]  # that write each of those

    @cached_property
    def statements(self) -> list[Statement]:
        return self.source.within(self.loop.line)

    @cached_property
    def undone(self) -> list[Statement]:
        return self.source.undone(self.loop.line, self.loop.scope)

    @cached_property
    def _recorded(self) -> Indices:
        looks = _steps(self.loop)
        return looks[(looks > self.first) & (looks <= self.last)]

    @cached_property
    def looks(self) -> Indices:
        """After each step that was recorded from end to end, up to an overflow."""
        looks = self._recorded
        for each in self.movers if len(looks) else ():
            if len(looks) and each.is_steady(looks):
                is_sound = (np.abs(each.series(looks)) < OVERFLOWING[each.is_single]).all(axis=1)
                if not is_sound.all() and each in self.learners:
                    looks = looks[: is_sound.argmin()]
        if 3 < len(looks) < len(self._recorded):
            looks = looks[: max(3, len(looks) - 2)]  # their own arithmetic gives out a little sooner
        return looks

    @property
    def overflows(self) -> bool:
        return len(self.looks) < len(self._recorded)

    @cached_property
    def numbers(self) -> Indices:
        """Of the steps, from 1."""
        return self.loop.turns[self.looks] - int(self.loop.turns[self.first])

    @property
    def length(self) -> int:
        """The steps taken, recorded or not."""
        return int(self.loop.turns[self.last] - self.loop.turns[self.first])

    @property
    def passes(self) -> int:
        """How often the loop was seen to begin."""
        return int((self.loop.position[self.first : self.last + 1] == 0).sum())

    @property
    def goes_on(self) -> bool:
        """Whether some of its weights begin where the stretch before it left them."""
        learners = (each for each in self.learners if each in self.movers)
        return self.first > 0 and not all(_resets(each, np.array([self.first]))[0] for each in learners)

    @cached_property
    def constants(self) -> list[Variable]:
        ends = [self.first, self.last]
        return [v for v in self.loop.variables.values() if (at := v.versions(ends))[0] == at[1] >= 0]

    @cached_property
    def idlers(self) -> list[Variable]:
        """No step changes these, though something between the passes may."""
        variables = (each for each in self.loop.variables.values() if each.at(self.first) is not None)
        return [
            each for each in variables if (each.versions(self.looks) == each.versions(self.looks - 1)).all()
        ]

    @cached_property
    def moving(self) -> Indices:
        """The steps that change a weight. A bias that drifts would hide a perceptron's few mistakes."""
        looks, variables = self.looks, self.learners or self.movers
        changed = {each: each.versions(looks) != each.versions(looks - 1) for each in variables}
        weights = [moves for each, moves in changed.items() if each.values[0].size > 1 < moves.sum()]
        return np.flatnonzero(np.any(weights or [*changed.values()] or [looks > 0], axis=0))

    @property
    def is_large(self) -> bool:
        return sum(each.values[0].size for each in self.movers) > 2000

    @cached_property
    def relearned(self) -> set[str]:
        """The learners that are updated twice in one pass, as in no loop over layers."""
        looks, found = self.looks[: 8 if self.is_large else 200], set()
        starts = np.union1d(0, np.flatnonzero(self.loop.position[looks] == 1))
        for each in self.learners:
            if each in self.movers and each.is_steady(np.append(looks, looks - 1)):
                moves = each.series(looks) != each.series(looks - 1)
                writer = self.source.at.get(self.lines[each.name])
                if writer and isinstance(writer.target, ast.Name | ast.Attribute):  # all of it is written
                    moves = moves.any(axis=1)
                found |= {each.name} if np.add.reduceat(1 * moves, starts).max() > 1 else set()
        return found

    @cached_property
    def has_autograd(self) -> bool:
        return any(GRADIENT in each.writes and each.names("backward") for each in self.statements)

    @cached_property
    def has_cut(self) -> bool:
        """Whether anything in it could be a ReLU. On positive sums, a forgotten activation passes for one."""
        nodes = [node for each in self.statements for node in ast.walk(each.node)]
        compares = any(isinstance(node, ast.Lt | ast.LtE | ast.Gt | ast.GtE) for node in nodes)
        clips = {"maximum", "max", "clip", "clamp"}.intersection(map(word_of, nodes))
        return compares or bool(clips) or self.source.mentions("relu", "ReLU")

    @cached_property
    def probes(self) -> Indices:
        """Early steps, most of them ones that move, and the end of a pass, whose batch may be short."""
        count, moving = len(self.looks), self.moving
        last = int(self.loop.position[self.looks[:200]].argmax()) if self.passes > 1 else 2
        picked = [1, last, 0] if self.is_large else [0, 1, 2, last, *moving[:5], *moving[7:8]]
        return np.unique(np.minimum(picked, count - 1))

    def spread(self, count: int) -> Indices:
        """About so many steps: the first, the first that move, and some from all over."""
        total = len(self.looks)
        if total <= count:
            return np.arange(total)
        evenly = np.linspace(0, total - 1, count // 3).astype(np.int64)
        return np.unique(np.concatenate([np.arange(count // 3), self.moving[: count // 3], evenly]))

    @cached_property
    def noted(self) -> tuple[int, Floats]:
        """One of the probes, and the sizes of what the program's lines gave in it, in order."""
        probe = min(2, len(self.probes) - 1)
        notes = self.notes(int(self.probes[probe]))
        return probe, np.unique(np.abs(np.concatenate([[0, np.inf], *(each.numbers for each in notes)])))

    def symbol(self, variable: Variable) -> str:
        return self.source.symbol_of(variable.name, self.loop.scope)

    @cached_property
    def derived(self) -> set[str]:
        """The symbols whose values depend on the weights."""
        seeds = {symbol for each in self.learners or self.movers for symbol in self._seeds(each)}
        return flowing_from(seeds, self.statements, by_choice=True)

    @cached_property
    def handling(self) -> list[Statement]:
        """The statements that only hand the data on, as they write nothing that comes from the weights."""
        return [each for each in self.statements if not each.writes & self.derived]

    def names_of(self, variables: Iterable[Variable]) -> set[str]:
        """Their symbols, and those under which they are handed over."""
        return aliases(set(map(self.symbol, variables)), self.statements)

    @cached_property
    def weighed(self) -> set[Variable]:
        """The data that the weights multiply. A table of targets is not, unless it holds the inputs too."""
        weights = self.names_of(self.learners or self.movers)
        sums = [each for each in self.statements if not each.writes & weights]
        factors = self.source.factors_of(weights, sums) - self.derived
        moving = [each for each in self.handling if len(each.writes) == 1]
        return {v for v in self.loop.variables.values() if factors & flowing_from([self.symbol(v)], moving)}

    @cached_property
    def thresholds(self) -> list[float]:
        """Not from a test of when to stop: an epoch limit would explain a neuron that never fires."""
        working = [each for each in self.statements if each.kind != "pass"]
        guards = {each.guard for each in working}
        compared = self.source.compared(working + [each for each in self.statements if each.line in guards])
        values = [each.at(self.first) for each in self.constants if self.symbol(each) in compared]
        found = [float(each.item()) for each in values if each is not None and each.size == 1]
        return list(dict.fromkeys([*found, *(each for each in compared if isinstance(each, float))]))

    @cached_property
    def threshold(self) -> float:
        """The likeliest: a constant that is taken from the sum, or the one that it is compared with."""
        scalars = {self.symbol(v): v.at(self.first) for v in self.constants if v.values[0].size == 1}
        known = {name: float(value.item()) for name, value in scalars.items() if value is not None}
        weights = self.names_of(self.learners)
        for terms in self.source.sums(each for each in self.statements if not each.writes & weights):
            taken = [t.symbols[0] for t in terms if t.is_bare and not t.is_added and t.symbols[0] in known]
            if taken and any(weights & set(term.symbols) for term in terms):
                return known[taken[0]]
        levels = set()
        for each in (each for each in self.statements if not isinstance(each.node, ast.For | ast.While)):
            for node in ast.walk(getattr(each.node, "test", each.node)):
                match node:
                    case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [level]) if (
                        self.derived.intersection(self.source.symbols(left, each.scope))
                    ):
                        levels.add(
                            known.get(self.source.target(level, each.scope), getattr(level, "value", 0))
                        )
        return float(only) if len(levels) == 1 and isinstance(only := levels.pop(), int | float) else 0.0

    @cached_property
    def pins(self) -> list[Statement]:
        """The lines that set one neuron's output to 1."""
        return [each for each in self.statements if each.pinned and each.writes & self.derived]

    @cached_property
    def learners(self) -> list[Variable]:
        """How far these move depends on where they are, as it does not in a mere sum."""
        found = [each for each in self.movers + self.changers if self._feeds_back(each)]
        found += self.added_to([each for each in found if each in self.movers])
        return [each for each in self.movers + self.changers if each in found]

    def added_to(self, weights: list[Variable]) -> list[Variable]:
        """The movers in a sum with these weights' products, as a bias is, even with a wrong update."""
        names = self.names_of(weights)
        sums = self.source.sums(each for each in self.statements if not each.writes & names)
        weighted = [terms for terms in sums if any(names & set(t.symbols) for t in terms if not t.is_bare)]
        added = {term.symbols[0] for terms in weighted for term in terms if term.is_bare}
        plain = self.source.sums(each for each in self.statements if not each.builds_on_itself)
        added.update(*(term.symbols for terms in weighted if terms in plain for term in terms))
        return [each for each in self.movers if added & self.names_of([each])]

    @cached_property
    def overwritten(self) -> list[Variable]:
        """A step's sum takes these beside the weights, and only then are they written afresh."""
        weights = {self.symbol(each) for each in self.movers}
        order = [note.line for note in self.notes(0) + self.notes(min(1, len(self.looks) - 1))]
        found: dict[Variable, None] = {}
        for statement in self.statements if self.changers else ():
            if statement.line in order and not statement.writes & weights:
                earlier = order[: order.index(statement.line) + 1]
                for terms in self.source.sums([statement]):
                    read = {symbol for term in terms for symbol in term.symbols}
                    later = (each for each in self.changers if self.lines[each.name] not in earlier)
                    taken = (
                        each for each in later if self.symbol(each) in read and self._has_one_writer(each)
                    )
                    found |= dict.fromkeys(taken if read & weights and len(terms) > 1 else ())
        return list(found)

    def _has_one_writer(self, variable: Variable) -> bool:
        return len({each.line for each in self.statements if self.symbol(variable) in each.writes}) == 1

    def _feeds_back(self, variable: Variable) -> bool:
        if not (writer := self.source.at.get(self.lines.get(variable.name, 0))):
            return False
        # Each part of an array may have a line of its own.
        parts = (s for s in self.statements if isinstance(s.target, ast.Subscript) and s.builds_on_itself)
        alike = [s for s in parts if s.writes == writer.writes and isinstance(writer.target, ast.Subscript)]
        return any(self._comes_back_to(each, variable) for each in dict.fromkeys([writer, *alike]))

    def _comes_back_to(self, writer: Statement, variable: Variable) -> bool:
        others = [each for each in self.statements if each is not writer]
        seeds = self._seeds(variable) | (writer.writes if writer.builds_on_itself else set())
        seeds |= {s for each in others if each.kind == "pass" and each.writes & seeds for s in each.reads}
        flowing = flowing_from(seeds, others, by_choice=True)
        read = list(self.source.symbols(getattr(writer.node, "value", writer.node), writer.scope))
        if writer.kind != "augment" and (own := next((s for s in read if s in seeds), None)):
            read = read[read.index(own) + 1 + isinstance(getattr(writer.node, "targets", [0])[0], tuple) :]
            read += writer.reads - seeds
        return GRADIENT in writer.reads or bool(flowing & {*read, *writer.conditions})

    def read_for(self, variable: Variable) -> frozenset[str]:
        """By the line that writes it, or by an `if` round that."""
        writer = self.source.at.get(self.lines.get(variable.name, 0))
        return writer.reads | writer.conditions if writer else frozenset()

    def fractions_for(self, variable: Variable) -> set[float]:
        """Those that are written out on the line that writes it, as a rate may be."""
        writer = self.source.at.get(self.lines.get(variable.name, 0))
        written = (
            (node.value for node in ast.walk(writer.node) if isinstance(node, ast.Constant)) if writer else ()
        )
        return {each for each in written if isinstance(each, float) and each % 1}

    def _seeds(self, variable: Variable) -> set[str]:
        """It, and all that holds it."""
        root, *parts = re.findall(r"[^\W\d]\w*", variable.name)
        return {self.source.symbol_of(root, self.loop.scope), *(f".{part}" for part in parts)}

    def notes(self, step: int) -> list[Note]:
        return notes_of(self.trace, self.loop, int(self.looks[step]))

    def overlaps(self, other: "Stretch") -> bool:
        """Whether one runs within the other's turns."""
        mine, theirs = (each.loop.clock[[each.first, each.last]] for each in (self, other))
        return self.loop is not other.loop and bool(mine[0] < theirs[1] and theirs[0] < mine[1])


def stretches(trace: Trace, source: Source, loop: Loop) -> Iterator[Stretch]:
    steps = _steps(loop)
    movers: list[Variable] = []
    changers: list[Variable] = []
    lines = {}
    temporaries = source.temporaries(loop.line, loop.scope)
    for variable in loop.variables.values():
        root = source.symbol_of(re.split(r"[.\[]", variable.name)[0], loop.scope)
        if "()." in variable.name or root in temporaries or not len(steps) or variable.at(0) is None:
            continue
        moves = [look for look in np.intersect1d(variable.looks, steps)[:50] if _moves(variable, look)]
        if moves and not _counts(variable, steps):
            line, builds = _writer(trace, source, loop, variable, moves)
            lines[variable.name] = line
            if source.goes_through(loop.line, line):
                continue
            (movers if builds else changers).append(variable)
    beginnings = np.flatnonzero(loop.position == 0)
    beginnings = beginnings[beginnings > 0]
    beginnings = beginnings[loop.turns[beginnings] == loop.turns[beginnings - 1]]
    movers, changers = _without_aliases(movers), _without_aliases(changers)
    resets = {each: _resets(each, beginnings) for each in movers + changers}
    learners = Stretch(trace, source, loop, 0, 0, movers, changers, lines).learners
    movers = [each for each in movers if not any(_is_buffer(each, other, steps[:30]) for other in learners)]
    changers = [each for each in changers if each in learners]
    if learners:
        kept = [each for each in movers if _is_kept(each, beginnings, resets[each])]
        if set(kept) & set(learners):  # a tally that reaches the update by a slip starts no new model
            learners = [each for each in learners if each in kept or not _is_tally(each, steps[:200])]
        movers = [each for each in movers if each in learners or each in kept]
    telling = [each for each in movers if each in learners] or changers or movers
    fresh = beginnings[np.any([resets[each] for each in telling], axis=0)] if telling else []
    for first, end in zip([0, *fresh], [*fresh, len(loop.turns)], strict=True):
        stretch = Stretch(trace, source, loop, int(first), int(end) - 1, movers, changers, lines)
        if telling and len(stretch.looks):
            yield stretch


def _steps(loop: Loop) -> Indices:
    return np.flatnonzero((np.diff(loop.turns) == 1) & (loop.position[1:] > 0)) + 1


def notes_of(trace: Trace, loop: Loop, look: int) -> list[Note]:
    start, end = (bisect_left(trace.notes, loop.clock[at], key=lambda n: n.clock) for at in (look - 1, look))
    return trace.notes[start:end]


def _moves(variable: Variable, look: int) -> bool:
    old, new = variable.at(look - 1), variable.at(look)
    return old is not None and new is not None and old.size == new.size and (old.ravel() != new.ravel()).any()


def _counts(variable: Variable, steps: Indices) -> bool:
    if (
        not variable.is_steady(np.append(steps[:50], steps[:50] - 1))
        or variable.values[0].size > 1
        or len(steps) < 3
    ):
        return False
    return bool((variable.series(steps[:50]) - variable.series(steps[:50] - 1) == 1).all())


def _writer(
    trace: Trace, source: Source, loop: Loop, variable: Variable, moves: list[int]
) -> tuple[int, bool]:
    """The line on which its new value first appears, and whether that is built on the old one."""
    symbol = source.symbol_of(variable.name, loop.scope)
    found = 0, False
    for look in moves[:4]:
        old, new = (variable.series(np.array([at]))[0] for at in (look - 1, look))
        fresh = new[old != new]
        noted = [(source.at[n.line], n.numbers) for n in notes_of(trace, loop, look) if n.line in source.at]
        holding = [each for each, numbers in noted if fresh[np.abs(fresh).argmax()] in numbers]
        alone = [each for each in holding if len(each.writes) < 2]  # w, loss = step(w) builds on w only
        building = [s for s in holding if (s.builds_on_itself and s in alone) or symbol in s.reads]
        own = [each for each in building if symbol in each.writes and each.builds_on_itself]
        own = own or [each for each in building if symbol in each.writes | each.reads] or building
        is_overwritten = any(
            each.kind == "assign"
            and each.writes == {symbol}
            and each not in holding
            and not each.builds_on_itself
            for each, numbers in noted
            if not np.isin(numbers, [*old[:64], *new[:64]]).any() or not numbers.any()
        )
        writing = [each for each in holding if symbol in each.writes]
        building = [each for each in own if GRADIENT not in each.writes]
        if (
            building
            and not is_overwritten
            and (not writing or set(writing) & set(building) or holding[0] in building)
        ):
            return building[0].line, True
        if holding:
            found = (writing or holding)[0].line, False
    return found


def _is_buffer(variable: Variable, weights: Variable, steps: Indices) -> bool:
    """Whether it is what the weights move by, as a velocity or a gradient is."""
    both = np.append(steps, steps - 1)
    if variable is weights or len(steps) < 5 or not (variable.is_steady(both) and weights.is_steady(both)):
        return False
    if variable.values[0].size != weights.values[0].size:
        return False
    own, change = variable.series(steps), weights.series(steps) - weights.series(steps - 1)
    miss = np.abs(own * (own * change).sum() / (own * own).sum() - change)
    return bool(change.any() and (miss <= 1e-4 * np.abs(change).max(axis=1, keepdims=True)).all())


def _resets(variable: Variable, beginnings: Indices) -> Mask:
    is_new = variable.versions(beginnings) != variable.versions(beginnings - 1)
    return np.asarray(is_new)


def _is_kept(variable: Variable, beginnings: Indices, resets: Mask) -> bool:
    """Whether it mostly goes on from where the last pass left it, unlike an epoch's count of mistakes."""
    if not len(beginnings):
        return True
    has_moved = variable.versions(beginnings - 1) != variable.versions(np.append(0, beginnings[:-1]))
    return bool((has_moved & ~resets).any() and (has_moved & ~resets).sum() >= (has_moved & resets).sum())


def _is_tally(variable: Variable, steps: Indices) -> bool:
    """Whether it is one number that no step lowers."""
    if variable.values[0].size > 1 or not variable.is_steady(np.append(steps, steps - 1)):
        return False
    return not (variable.series(steps) < variable.series(steps - 1)).any()


def _without_aliases(variables: list[Variable]) -> list[Variable]:
    """Two numbers side by side may move alike, by symmetry. Any other twin is an alias."""

    def holder(variable: Variable) -> str:
        return (
            re.sub(r"\[[^\[]*\]$|\.?\w+$", "", variable.name)
            if variable.values[0].size == 1
            else variable.name
        )

    def course(variable: Variable) -> tuple[bytes, bytes]:
        return variable.values[1].tobytes(), variable.values[-1].tobytes()

    firsts: dict[tuple[bytes, bytes], Variable] = {}
    ranked = sorted(variables, key=lambda each: (".params[" in each.name, "[" not in each.name))
    kept = [each for each in ranked if holder(firsts.setdefault(course(each), each)) == holder(each)]
    return [each for each in variables if each in kept]


def weights_of(variables: list[Variable], looks: Indices) -> Floats:
    """Side by side, and then a 0 that stands for a bias where there is none."""
    return np.hstack([*(each.series(looks) for each in variables), np.zeros((len(looks), 1))])
