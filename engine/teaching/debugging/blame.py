"""Which line is wrong: the first whose value leaves the right working, on the way to a wrong weight."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from neuronscope.engine.arrays import Floats, Mask
from neuronscope.engine.teaching.debugging.departures import departure, righted
from neuronscope.engine.teaching.debugging.fitting import Fit, Seen
from neuronscope.engine.teaching.debugging.source import GRADIENT, Statement, word_of
from neuronscope.engine.teaching.debugging.ways import WRONG_AXES, work

MOST_STEPS = 6  # that are looked into
# In these the numbers are right up to the update itself.
OF_THE_UPDATE = (
    "overwritten",
    "gradients-not-cleared",
    "bias-not-updated",
    "weight-not-updated",
    "hidden-not-updated",
)
# Anything else on the way to an update may be another method, which is no slip.
_TEXTBOOK = {"dot", "matmul", "mm", "sum", "mean", "exp", "tanh", "log", "len", "range", "zip", "enumerate"}
_TEXTBOOK |= {"reshape", "transpose", "outer", "multiply", "array", "asarray", "float", "int", "list", "copy"}
_TEXTBOOK |= {
    "ones",
    "zeros",
    "zeros_like",
    "flatten",
    "ravel",
    "squeeze",
    "append",
    "add",
    "subtract",
    "item",
}
_TEXTBOOK |= {
    "insert",
    "hstack",
    "concatenate",
    "atleast_2d",
    "expand_dims",
    "t",
    "view",
    "power",
    "square",
    "pow",
}


@dataclass(eq=False)
class Event:
    statement: Statement
    numbers: Floats
    sources: list["Event"] = field(default_factory=list)

    def slice(self) -> set["Event"]:
        found, new = set(), [self]
        while new:
            if (event := new.pop()) not in found:
                found.add(event)
                new += event.sources
        return found


class Working:
    """One step as the program worked it, beside the right numbers."""

    def __init__(self, fit: Fit, step: int, agrees: Mask) -> None:
        self._fit, self._step = fit, step
        self._seen = Seen.of(fit.stretch, fit.wiring, np.array([step]))
        self._within = 100 * fit.precision.worked
        self.events = self._events()
        moved = self._seen.change[0] != 0
        self._differs = moved & ~agrees
        self.writers = self._writers(self._differs)
        self.right_writers = [each for each in self._writers(moved & agrees) if each not in self.writers]
        last = max(map(self.events.index, self.writers), default=-1)
        reaching = set().union(*(each.slice() for each in self.writers))
        self.path = [each for each in self.events[: last + 1] if each in reaching]

    def _events(self) -> list[Event]:
        """With what the step before worked out after its update."""
        stretch, source, events = self._fit.stretch, self._fit.stretch.source, []
        latest: dict[str, Event] = {}
        returned: list[Event] = []
        handed = [each for each in stretch.statements if each.kind == "pass"]
        updates = {stretch.lines.get(each.name) for each in self._fit.wiring.used}
        left = stretch.notes(self._step - 1) if self._step else []
        del left[
            : max((place + 1 for place, note in enumerate(left) if note.line in updates), default=len(left))
        ]
        for note in left + stretch.notes(self._step):
            if not (statement := source.at.get(note.line)):
                continue
            read = statement.reads | statement.conditions
            read |= statement.writes if statement.kind == "augment" else set()
            for _depth in range(3):
                read |= {symbol for each in handed if each.writes & read for symbol in each.reads}
            event = Event(statement, note.numbers, [latest[symbol] for symbol in read if symbol in latest])
            event.sources += [each for each in returned if not source.is_called_by_name(each.statement.scope)]
            returned = [event] if statement.kind == "return" else []
            if statement.line not in updates:
                latest |= dict.fromkeys(statement.writes, event)
            events.append(event)
        return events

    def _writers(self, chosen: Mask) -> list[Event]:
        """Where the new values of these weights first appear."""
        found: dict[Event, None] = {}
        fit = self._fit
        for group in np.unique(fit.groups[chosen]):
            place = np.flatnonzero(chosen & (fit.groups == group))[0]
            value = self._seen.after[0, place] * fit.wiring.signs[place]
            holding = [
                each
                for each in self.events
                if value in each.numbers and GRADIENT not in each.statement.writes
            ]
            variable, name = fit.wiring.owner(place)
            symbol = fit.stretch.symbol(variable)
            holding = [
                each for each in holding if _may_write(each.statement, name, variable.values[0].size)
            ] or holding
            own = [each for each in holding if symbol in each.statement.writes | each.statement.reads]
            exact = [each for each in own if symbol in each.statement.writes]
            building = [each for each in exact if each.statement.builds_on_itself]
            others = [each for each in holding if each.statement.builds_on_itself]
            found |= dict.fromkeys((building or own or others or holding)[:1])
        return sorted(found, key=self.events.index)

    def numbers(self, fit: Fit) -> Floats:
        """The sizes of all that a program which follows this account may work out, in order."""
        batches = fit.feed.at(np.array([self._step]))
        assert batches
        seen, way = self._seen, fit.slip[1] if fit.slip else fit.way
        worked = work(way, seen.before, seen.after, batches)
        stages, y, rows = worked.stages, batches.y, fit.batch
        z, a, error = stages["z"][-1], stages["a"][-1], stages["sent"][-1]
        powers = [np.exp(z), np.exp(z - z.max(axis=-1, keepdims=True)), np.exp(z - z.max()), np.exp(-z)]
        plain = [
            *batches[:2],
            seen.before,
            *stages["z"],
            *stages["a"],
            *stages["slope"],
            *powers,
            1 + powers[-1],
            1 - a,
        ]
        plain += [each.sum(axis=-1) for each in powers] + [
            np.log(a),
            np.log(1 - a),
            y * z,
            z - z.max(axis=-1, keepdims=True),
        ]
        plain += [each.sum(axis=-2) for each in powers if way.output]
        if way.sizes[1:] == (1,):
            terms = batches.X * seen.before[:, :-1]
            plain += [terms, terms.cumsum(axis=-1), terms.cumsum(axis=-1) + seen.before[:, -1]]
        each_row = stages["delta"][0][..., : way.sizes[0]] * batches.X if way.sizes[1] == 1 else 0 * z
        losses = [error**2, y * np.log(a), y * np.log(a) + (1 - y) * np.log(1 - a)]
        move = worked.move + fit.strength / fit.rate * seen.pull(fit.pull)
        scaled = [
            *stages["sent"],
            *stages["delta"],
            worked.move,
            move,
            each_row,
            each_row.cumsum(axis=-2),
            *losses,
        ]
        scaled += [
            stages["delta"][0].cumsum(axis=-2),
            error / (a * (1 - a)),
            *(each.sum() for each in losses),
        ]
        scaled += [each.sum(axis=-1) for each in losses] + [fit.strength / fit.rate * seen.before]
        shares = self._shares(fit) | {1 / (rows * way.sizes[-1])}
        parts = [np.ravel(each) for each in plain] + [np.outer(list(shares), each).ravel() for each in scaled]
        return np.unique(np.abs(np.nan_to_num(np.concatenate([[0, 1], *parts]))))

    def is_among(self, event: Event, numbers: Floats) -> bool:
        sizes = np.abs(event.numbers[:: len(event.numbers) // 200 + 1])
        places = np.searchsorted(numbers, sizes).clip(1, len(numbers) - 1)
        gaps = np.minimum(np.abs(numbers[places] - sizes), np.abs(numbers[places - 1] - sizes))
        return bool(
            (gaps <= self._within * (sizes + 0.01 * max(sizes.max(), np.abs(self._seen.before).max()))).all()
        )

    def first_astray(self) -> Event | None:
        fit, derived = self._fit, self._fit.stretch.derived
        right = self.numbers(righted(fit))
        sound = [each for each in self.path if self.is_among(each, right)]
        telling = [each for each in sound if (np.abs(each.numbers * 20 % 1 - 0.5) < 0.499).any()]
        excused = set().union(*(each.slice() for each in telling + self.right_writers))
        astray = [
            each
            for each in self.path
            if each not in sound
            and each not in excused
            and each not in self.writers
            and each.statement.writes & derived
            and each.statement.kind != "call"
        ]
        if fit.slip:
            slipped = self.numbers(fit)
            astray = [each for each in astray if self.is_among(each, slipped)] or astray
        return next(iter(astray), None)

    def wrong_gradient(self) -> Event | None:
        """The first line before the update that already holds the change that is wrong."""
        fit, seen = self._fit, self._seen
        change = np.abs(seen.change - fit.strength * seen.pull(fit.pull))[0, self._differs]
        shares = [*self._shares(fit), *(1 / share for share in self._shares(fit))]
        wanted = np.outer(shares, [change.max(), change.max() / fit.rate]).ravel()
        shared = [each for writer in self.right_writers for each in writer.sources]
        for each in self.path:
            value = getattr(each.statement.node, "value", None)
            value = value.value if isinstance(value, ast.Attribute) else value  # as in (y - a).T
            is_error = isinstance(value, ast.BinOp) and isinstance(value.op, ast.Sub)
            if (
                each in self.writers
                or each in shared
                or is_error
                or _is_copy(each)
                or each.statement.kind == "call"
            ):
                continue
            is_small = each.statement.writes & fit.stretch.derived and len(each.numbers) <= len(fit.groups)
            holds = np.isclose(np.abs(each.numbers)[:200, None], wanted, self._within, 0).any()
            is_summed = fit.batch not in (1, len(each.numbers))
            if is_small and holds and (is_summed or any(map(_is_difference, each.slice()))):
                return each
        return None

    def slipped_stage(self) -> Event | None:
        """The line that gives the first number of the working that the slip changes."""
        fit, seen = self._fit, self._seen
        batches = fit.feed.at(np.array([self._step]))
        assert batches and fit.slip
        wrong, right = (work(way, seen.before, seen.after, batches).stages for way in (fit.slip[1], fit.way))
        layers = range(len(right["z"]))
        backward = ("sent", "slope", "delta") if fit.slip[1].slope_as else ("sent", "delta")
        order = [(name, k) for k in layers for name in "za"] + [
            (name, k) for k in layers[::-1] for name in backward
        ]
        for name, k in order:
            if wrong[name][k].shape == right[name][k].shape and np.allclose(
                wrong[name][k], right[name][k], 1e-9, 0
            ):
                continue
            shares = list(self._shares(fit)) if name in ("sent", "delta") else [1.0]
            numbers = np.unique(np.abs([0, *np.outer(shares, wrong[name][k]).ravel()]))
            numbers = (
                np.unique(np.abs([0, *np.ravel(batches.y[..., 0][:, None] - wrong["a"][k])]))
                if fit.slip[1].error == "every-pair"
                else numbers
            )
            found = [
                e for e in self.own_path if e.numbers.any() and self.is_among(e, numbers) and not _is_copy(e)
            ]
            if fit.slip[1].output in WRONG_AXES and (astray := self.first_astray()):
                return astray  # the sum may have a line of its own
            found = [
                each
                for each in found
                if name != "slope" or not self.is_among(each, np.unique(np.abs([0, *right["a"][k].ravel()])))
            ]
            if found and fit.slip[1].error not in ("one", "target", "output"):
                return found[-1 if name != "sent" and not fit.way.jumps else 0]
        return None

    @property
    def own_path(self) -> list[Event]:
        """What is worked out from the weights on the way to the update."""
        derived = self._fit.stretch.derived
        before = (each for each in self.path if each not in self.writers and each.statement.kind != "call")
        return [each for each in before if (each.statement.writes | each.statement.conditions) & derived]

    @staticmethod
    def _shares(fit: Fit) -> set[float]:
        """What may stand between a gradient of theirs and the rule's."""
        counts = 1, fit.batch, 1 / fit.batch
        return {two * count * rate for two, count, rate in product((1, 2, 0.5), counts, (1, fit.rate))}

    def reversal(self) -> Event | None:
        """Where a sign went wrong. Two lines often share the blame, and then the likelier is named."""
        fit, writer = self._fit, self.writers[0]
        if any(GRADIENT in each.statement.writes for each in self.path):
            return self._reversed_loss()
        if fit.wiring.bias_input < 0 and self.right_writers and not fit.way.hidden:
            bias = fit.stretch.symbol(fit.wiring.owner(len(fit.groups) - 1)[0])
            taking = (e for e in self.path if bias in fit.stretch.source.compared([e.statement]))
            if event := next(taking, None):  # the sum takes away what the update adds to
                return event
        batches = fit.feed.at(np.array([self._step]))
        assert batches
        worked = work(fit.way, self._seen.before, self._seen.after, batches)
        shared = set().union(*(each.slice() for each in self.right_writers))
        wanted = [*worked.stages["sent"], *worked.stages["delta"]]
        signed = [
            e for e in self.path if e not in shared and e not in self.writers and e.statement.kind != "call"
        ]
        signed = [each for each in signed if each.statement.writes & fit.stretch.derived]
        common = [each for each in signed if all(each in other.slice() for other in self.writers)]
        errors = [
            each for each in common if _is_difference(each) and any(_sign(each.numbers, w) for w in wanted)
        ]
        if self.right_writers and not errors:
            is_alike = all(_subtracts(each) == _subtracts(writer) for each in self.right_writers)
            feeding = [each for each in signed if each in writer.sources]
            return feeding[-1] if is_alike and feeding else writer
        if len({each.statement.line for each in self.writers}) > 1 or fit.way.hidden:
            return next(iter(errors), None) or (common[-1] if common and len(self.writers) > 1 else writer)
        # A name is only ever used here, to choose between two lines that could each be mended.
        is_gradient = any(re.search(r"grad|nabla|(^|\.)d_?[wb]", s, re.I) for s in writer.statement.reads)
        return writer if not errors or (is_gradient and not _subtracts(writer)) else errors[0]

    def _reversed_loss(self) -> Event | None:
        backward = next(each for each in self.path if GRADIENT in each.statement.writes)
        if not (backward.numbers < 0).all():
            return self.writers[0]
        right = self.numbers(righted(self._fit))
        negative = [
            e
            for e in self.path
            if e in backward.slice() and (e.numbers < 0).all() and self.is_among(e, right)
        ]
        last = [each for each in negative if len(each.numbers) in (1, self._fit.batch)]
        return next(iter(last), backward)

    def is_textbook(self) -> bool:
        """Whether the update comes of the usual arithmetic, and remembers nothing but the weights."""
        stretch, right = self._fit.stretch, self.numbers(righted(self._fit))
        sound = [each for each in self.own_path if self.is_among(each, right) and len(each.numbers) > 1]
        cleared = set().union(*(each.slice() for each in sound + self.right_writers))
        called = {
            word_of(node.func)
            for each in {*self.own_path, *self.writers} - cleared
            for node in ast.walk(each.statement.node)
            if isinstance(node, ast.Call) and not stretch.source.defines(word_of(node.func))
        }
        kept = {stretch.symbol(each) for each in stretch.movers if each not in self._fit.wiring.used}
        remembers = any(each.statement.reads & kept for each in self.path)
        return bool(self.path) and not remembers and called <= _TEXTBOOK


def workings(fit: Fit, agrees: Mask) -> Iterator[Working]:
    """Of the first steps that differ. `agrees` has a row for each step from the first on."""
    for step in np.flatnonzero(~agrees.all(axis=1))[:MOST_STEPS]:
        if (working := Working(fit, int(step), agrees[step])).writers:
            yield working


def line_at_fault(fit: Fit, agrees: Mask) -> int:
    stretch, cause = fit.stretch, departure(fit)
    name = cause.name if cause else ""
    found = list(workings(fit, agrees))
    if name == "update-sign" and found:
        return (found[0].reversal() or found[0].writers[0]).statement.line
    if fit.slip and (stages := [event.statement.line for each in found if (event := each.slipped_stage())]):
        return max(stages, key=stages.count)
    cleared = {event.statement.line for each in found for w in each.right_writers for event in w.slice()}
    astray = [e for each in found if (e := each.first_astray()) and e.statement.line not in cleared]
    if name not in OF_THE_UPDATE and astray:
        order = list(dict.fromkeys(event.statement.line for each in found for event in each.path))
        return min((each.statement.line for each in astray), key=order.index)
    if name not in OF_THE_UPDATE and found and (gradient := found[-1].wrong_gradient()):
        return gradient.statement.line
    if found:
        return found[0].writers[0].statement.line
    variable = fit.wiring.owner(int(np.argwhere(~agrees)[0, 1]))[0]
    return (
        _lost_update(fit, stretch.symbol(variable))
        or stretch.lines.get(variable.name)
        or update_lines(fit)[-1]
    )


def update_lines(fit: Fit) -> list[int]:
    lines = {fit.stretch.lines.get(each.name) for each in fit.wiring.used}
    steps = np.flatnonzero(
        Seen.of(fit.stretch, fit.wiring, np.arange(min(len(fit.stretch.looks), 50))).change.any(axis=1)
    )
    for step in steps[:2]:
        writers = Working(fit, int(step), ~np.ones_like(fit.exists)).writers
        lines |= {each.statement.line for each in writers if each.statement.builds_on_itself}
    return sorted(line for line in lines if line) or [fit.stretch.loop.line]


def _lost_update(fit: Fit, symbol: str) -> int | None:
    """A line that sets out to change this variable, which never moves."""
    statements, source = fit.stretch.statements, fit.stretch.source
    read = {symbol for each in statements for symbol in each.reads}
    for each in (each for each in statements if each.kind != "return" and not each.writes & read):
        match getattr(each.node, "value", None):
            case ast.BinOp(left, ast.Add() | ast.Sub()) if source.target(left, each.scope) == symbol:
                return each.line
    return next((each.line for each in statements if symbol in each.writes and each.kind == "augment"), None)


def _sign(numbers: Floats, wanted: Floats) -> int:
    """±1 if they are a multiple of those, or one number is ± one of them; else 0."""
    wanted = wanted.ravel()
    if len(numbers) == 1 and len(wanted) > 1:
        wanted = wanted[[np.abs(np.abs(wanted) - abs(numbers[0])).argmin()]]
    if len(numbers) != len(wanted) or not wanted.any():
        return 0
    share = np.abs(numbers).max() / np.abs(wanted).max()
    if len(numbers) == 1 and not np.isclose(share, [0.5, 1, 2], rtol=1e-4).any():
        return 0
    is_like = [
        np.allclose(np.sort(numbers), np.sort(sign * share * wanted), rtol=1e-3, atol=1e-9)
        for sign in (1, -1)
    ]
    return 1 if is_like[0] else -int(is_like[1])


def _is_copy(event: Event) -> bool:
    """Whether the line only passes on what another has worked out."""
    value = getattr(event.statement.node, "value", None)
    if event.statement.kind == "return" and isinstance(
        value, ast.Name | ast.Attribute | ast.Tuple | ast.Dict
    ):
        return True
    return any(
        e.statement.kind == "return" and np.array_equal(e.numbers, event.numbers) for e in event.sources
    )


def _may_write(statement: Statement, name: str, size: int) -> bool:
    """Two weights may get the same value, but w[0] = … does not write w[1]."""
    target = getattr(statement.node, "targets", [getattr(statement.node, "target", None)])[0]
    index = re.search(r"\[(-?\d+)\]$", ast.unparse(target)) if target else None
    return not index or name.count("[") != 1 or name.endswith(f"[{int(index[1]) % size}]")


def _is_difference(event: Event) -> bool:
    return any(isinstance(node, ast.Sub) for node in ast.walk(event.statement.node))


def _subtracts(event: Event) -> bool:
    """Whether an update takes away the product that it is made of."""
    node, count = event.statement.node, 0
    while node is not None:
        count += isinstance(getattr(node, "op", None), ast.Sub | ast.USub)
        is_sum = isinstance(getattr(node, "op", None), ast.Add | ast.Sub)
        names = ("value", "right") if is_sum else ("value", "elt", "operand", "left")
        node = next((part for name in names if isinstance(part := getattr(node, name, None), ast.AST)), None)  # type: ignore[assignment]
    return count % 2 == 1


def restart_line(fit: Fit) -> int:
    """The last one before the loop that sets the weights."""
    stretch = fit.stretch
    symbols = {stretch.symbol(each) for each in fit.wiring.used}
    lines = [
        s.line
        for s in stretch.source.statements
        if s.kind == "assign" and s.writes & symbols and not s.builds_on_itself
    ]
    return max((line for line in lines if line < stretch.loop.line), default=stretch.loop.line)


def is_backwards(fit: Fit) -> bool:
    """Whether the program also puts the targets through the model, as with two arguments swapped."""
    steps = np.arange(min(len(fit.stretch.looks), MOST_STEPS))
    if fit.wiring.sizes != (1, 1) or not (batches := fit.feed.at(steps)):
        return False
    seen = Seen.of(fit.stretch, fit.wiring, steps)
    both = np.stack([seen.before, seen.after], axis=-1)
    forwards, backwards = (each * both[:, :1] + both[:, 1:] for each in batches[:2])
    notes = [
        np.concatenate([[], *(note.numbers for note in fit.stretch.notes(step))]) for step in steps.tolist()
    ]
    shown = (
        any(np.isclose(noted, z, 1e-9, 0).any() and not np.isclose(own, z).any() for z in other[-1] if z)
        for noted, own, other in zip(notes, forwards, backwards, strict=True)
    )
    return sum(shown) > len(steps) // 2 + 1
