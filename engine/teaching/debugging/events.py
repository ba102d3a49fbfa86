"""What each line gave in one step, and which earlier lines it was worked from."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.teaching.debugging.recorder.rewriting import is_masked
from neuronscope.engine.teaching.debugging.source import Source, Statement
from neuronscope.engine.teaching.debugging.trace import Note
from neuronscope.engine.teaching.debugging.ways import FUNCTIONS, SLOPES

_HOLDERS = ast.Tuple | ast.List | ast.Dict


@dataclass(eq=False)
class Event:
    statement: Statement
    numbers: Floats
    argument: Floats | None  # of the function that it is in, if that takes just one
    caller: "Event | None" = None
    read: set[str] = field(default_factory=set)  # also under the names that its callers have for them
    sources: list["Event"] = field(default_factory=list)  # that it may be worked from
    sure: list["Event"] = field(default_factory=list)  # that it certainly is
    parts: list[list["Event"]] = field(default_factory=list)  # of a tuple: where each was worked out

    @property
    def line(self) -> int:
        return self.statement.line

    @property
    def is_holder(self) -> bool:
        return isinstance(self.statement.value, _HOLDERS) or bool(self.parts)

    @property
    def works_out_parts(self) -> bool:
        """As `return X.T @ e, e.sum()` does."""
        value = self.statement.value
        parts = ast.iter_child_nodes(value) if isinstance(value, _HOLDERS) else ()
        return any(isinstance(each, ast.BinOp | ast.Call | ast.UnaryOp) for each in parts)

    @property
    def is_activation(self) -> bool:
        """Whether it is the sigmoid or tanh of its function's argument, or the slope of one."""
        if (given := self.argument) is None or given.shape != self.numbers.shape:
            return False
        usual = [f(given) for name in ("sigmoid", "tanh") for f in (FUNCTIONS[name], SLOPES[name])]
        usual += [SLOPES[name](FUNCTIONS[name](given)) for name in ("sigmoid", "tanh")]
        return any(np.allclose(each, self.numbers) for each in usual)

    @property
    def is_copy(self) -> bool:
        """Whether the line only passes on what another has worked out."""
        if isinstance(self.statement.value, ast.BinOp) or self.statement.kind == "augment":
            return False
        is_plain = isinstance(self.statement.value, ast.Name | ast.Attribute | _HOLDERS)
        return (self.statement.kind == "return" and is_plain) or any(
            (each.statement.kind == "return" or each.is_holder) and np.array_equal(each.numbers, self.numbers)
            for each in self.sources
        )


def behind(events: Iterable[Event], *, surely: bool = False) -> set[Event]:
    """Those, and all that they are worked from."""
    found, new = set(), list(events)
    while new:
        if (event := new.pop()) not in found:
            found.add(event)
            new += event.sure if surely else event.sources
    return found


def events_of(
    notes: list[Note], source: Source, statements: list[Statement], updates: set[int]
) -> list[Event]:
    """No event is worked from the lines of the `updates`."""
    events, arguments = [], {}
    for note in notes:
        if note.line < 0:
            arguments[source.function_at(-note.line)] = note.numbers
        elif statement := source.at.get(note.line):
            events.append(Event(statement, note.numbers, arguments.get(statement.scope)))
    callers: dict[str, Event] = {}
    for event in reversed(events):
        event.caller = callers.get(f"{event.statement.scope}()")
        callers |= dict.fromkeys(event.statement.reads - {f"{event.statement.scope}()"}, event)
    flow = _Flow(source, [each for each in statements if each.kind == "pass" and each.writes])
    for event in events:
        flow.link(event)
        if event.line not in updates:
            flow.store(event)
    return events


class _Flow:
    def __init__(self, source: Source, handings: list[Statement]) -> None:
        self._source, self._handings = source, handings
        self._latest: dict[str, list[Event]] = defaultdict(list)
        self._returned: list[Event] = []  # by a function that is not called by its name
        self._taken: set[str] = set()  # results that have been read
        self._known: dict[tuple[ast.AST, str], set[str]] = {}

    def link(self, event: Event) -> None:
        statement = event.statement
        own = statement.writes if statement.kind == "augment" else frozenset()
        if statement.target and is_masked(statement.target):
            own = frozenset(self._source.symbols(statement.target, statement.scope))
        event.read = self._traced(statement.reads | statement.conditions | own, event)
        for symbol in event.read:
            found = self._latest[symbol]
            if places := self._places(statement, statement.node, symbol):
                found = [e for e in found if not (at := self._written(e, symbol)) or at & places]
            event.sources += found
            is_one = len(found) == 1 or symbol.endswith("()")
            event.sure += [each for each in found if is_one and not each.is_holder]
        event.sources += self._returned
        event.sure += self._returned
        self._returned = []
        self._taken |= statement.reads
        if isinstance(statement.value, ast.Tuple | ast.List):
            event.parts = [self._worked_in(each, event) for each in statement.value.elts]
        elif isinstance(statement.value, ast.Call | ast.Name | ast.Attribute):
            event.parts = next(
                (e.parts for e in event.sources if np.array_equal(e.numbers, event.numbers)), []
            )

    def store(self, event: Event) -> None:
        statement, latest = event.statement, self._latest
        if isinstance(statement.value, ast.Dict):
            for key, value in zip(statement.value.keys, statement.value.values, strict=True):
                latest[f".{getattr(key, 'value', '')}"] = self._worked_in(value, event)
        targets = getattr(statement.target, "elts", [])
        is_partial = statement.kind == "call" or (
            isinstance(statement.target, ast.Subscript)
            and statement.kind == "assign"
            and not is_masked(statement.target)
        )
        for symbol in statement.writes:
            # One attribute stands for every layer's, and a line may call a function more than once.
            adds = (
                is_partial or symbol[0] == "." or (statement.kind == "return" and symbol not in self._taken)
            )
            kept = latest[symbol][-40:] * adds
            if place := self._written(event, symbol):  # g[1] = … leaves g[0] as it was
                kept = [each for each in latest[symbol][-40:] if self._written(each, symbol) != place]
            latest[symbol] = [*kept, event]
        for target, part in zip(targets, event.parts, strict=False):
            latest[self._source.target(target, statement.scope)] = list(part)
        if statement.kind == "return":
            self._taken -= statement.writes
            self._returned = [event] * (not self._source.is_called_by_name(statement.scope))
            for symbol in [each for each in latest if each.startswith(f"{statement.scope}().")]:
                del latest[symbol]

    def _written(self, event: Event, symbol: str) -> set[str]:
        target = event.statement.target
        return self._places(event.statement, target, symbol) if target else set()

    def _places(self, statement: Statement, node: ast.AST, symbol: str) -> set[str]:
        """The numbers in its square brackets, if the symbol stands there only as g[0] does."""
        if (node, symbol) not in self._known:
            parts = [each for each in ast.walk(node) if isinstance(each, ast.Subscript | ast.Name)]
            own = [each for each in parts if self._source.target(each, statement.scope) == symbol]
            written = (re.fullmatch(r"\w+\[(\d+)\]", ast.unparse(each)) for each in own)
            places = [each[1] for each in written if each]
            is_all = len(places) == sum(isinstance(each, ast.Name) for each in own)
            self._known[node, symbol] = set(places) if is_all else set()
        return self._known[node, symbol]

    def _worked_in(self, part: ast.expr, event: Event) -> list[Event]:
        symbols = self._traced({self._source.target(part, event.statement.scope)}, event)
        return [each for symbol in symbols for each in self._latest[symbol]] or [event]

    def _traced(self, symbols: Iterable[str], event: Event) -> set[str]:
        """With what the calls and loops round the event hand over under those names."""
        spans, caller = [], event.caller
        while caller:
            spans.append(caller.statement.lines)
            caller = caller.caller
        found, new = set(), list(symbols)
        while new:
            if (symbol := new.pop()) not in found:
                found.add(symbol)
                handings = [each for each in self._handings if symbol in each.writes]
                own = [each for each in handings if any(each.line in span for span in spans)]
                new += [each for handing in own or handings for each in handing.reads]
        return found
