"""How values flow through a program's text. It is parsed, never run, and no name is taken to mean anything.

A symbol is `w` for a global, `fit().w` for a local, `.w` for any attribute or key, and `fit()` for a result.
"""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from neuronscope.engine.teaching.debugging.recorder.rewriting import NamedLambdas

GRADIENT = ".grad"  # what PyTorch's backward() writes, and step() reads
_SAME_NUMBERS = ("data", "T")
_ONLY_SHAPE = ("len", "zeros_like", "ones_like", "shape", "size")
_OPTIMISERS = (
    "Adam",
    "AdamW",
    "Adamax",
    "NAdam",
    "RAdam",
    "Adagrad",
    "Adadelta",
    "RMSprop",
    "Rprop",
    "LBFGS",
)
MOST_CODE = 1_000_000  # characters, without the data. A tree takes some 200 times as many bytes.
_NUMBERS = r"[-+\d.e,\s]*+"
_DATA = re.compile(
    rf"(?<=[\[(,])(?:\s*+(?:[-+]?[\d.]++(?:e[-+]?\d++)?|\[{_NUMBERS}\]|\({_NUMBERS}\))\s*+,){{50,}}+"
)
PRODUCTS = ("dot", "matmul", "mm", "inner")


@dataclass(frozen=True)
class Statement:
    line: int
    scope: str
    kind: str  # assign, augment, call, return, or pass for what a call or a `for` hands over
    writes: frozenset[str]
    reads: frozenset[str]
    conditions: frozenset[str]  # read by the `if`s round it
    guard: int  # the line of the innermost of those
    loop: int  # and of the innermost `for`
    node: ast.AST

    @property
    def value(self) -> ast.expr | None:
        return getattr(self.node, "value", None)

    @property
    def target(self) -> ast.expr | None:
        return (
            self.node.targets[0] if isinstance(self.node, ast.Assign) else getattr(self.node, "target", None)
        )

    @property
    def lines(self) -> range:
        return range(self.line, getattr(self.node, "end_lineno", self.line) + 1)

    @property
    def does_nothing(self) -> bool:
        is_unused = isinstance(self.node, ast.Expr) and not isinstance(
            self.value, ast.Call | ast.Constant | ast.Yield
        )
        return is_unused or isinstance(self.node, ast.Pass)

    @cached_property
    def clears(self) -> bool:
        return self.kind == "call" and self.names("zero_", "zero_grad")

    def names(self, *words: str) -> bool:
        """For the names of libraries' functions."""
        return any(word_of(node) in words for node in ast.walk(self.node))

    @property
    def pinned(self) -> tuple[int, int] | None:
        """The axis and the end that it sets to 1, as h[:, -1] = 1 does to a hidden neuron."""
        if self.kind != "assign" or getattr(self.value, "value", None) != 1 or not self.target:
            return None
        found = re.fullmatch(r"[\w.]+\[(:, |\.\.\., )?(0|-1)(, :)?\]", ast.unparse(self.target))
        return (-1 if found[1] else 0, int(found[2])) if found else None

    @property
    def builds_on_itself(self) -> bool:
        match self.target, self.value:
            case ast.Subscript(slice=ast.Constant(int())) as place, ast.expr() as value if (
                self.kind == "assign"
            ):
                return ast.unparse(place) in ast.unparse(value)  # d[0] = d[1] * w does not
        return self.kind in ("augment", "call") or bool(self.writes & self.reads)


class Term(NamedTuple):
    """Of a sum."""

    symbols: tuple[str, ...]
    is_bare: bool
    is_added: bool
    attributes: tuple[str, ...]  # in full, as first.w and second.w are one symbol


class Source:
    def __init__(self, text: str) -> None:
        code = _DATA.sub(lambda data: "\n" * data[0].count("\n"), text)
        self.is_too_long, self.tree = len(code) - code.count("\n") > MOST_CODE, ast.Module([], [])
        with suppress(SyntaxError, ValueError, RecursionError), warnings.catch_warnings(action="ignore"):
            self.tree = NamedLambdas().visit(ast.parse("" if self.is_too_long else code))
        _name_owners_self(self.tree)
        self._lines = code.split("\n")
        self._functions = [node for node in ast.walk(self.tree) if isinstance(node, ast.FunctionDef)]
        self._locals: dict[str, set[str]] = {}
        self._outer: dict[str, str] = {}  # the function that each is defined in
        for function in self._functions:
            parts = list(ast.walk(function))
            inner = (p.name for p in parts[1:] if isinstance(p, ast.FunctionDef) and p.name != function.name)
            self._outer |= dict.fromkeys(inner, function.name)
            own = {p.id for p in parts if isinstance(p, ast.Name) and isinstance(p.ctx, ast.Store)}
            own |= {p.arg for p in parts if isinstance(p, ast.arg)}
            own -= {name for p in parts if isinstance(p, ast.Global) for name in p.names}
            own -= {name for p in function.body if isinstance(p, ast.Nonlocal) for name in p.names}
            self._locals.setdefault(function.name, set()).update(own)
        self.statements = list(self._statements(self.tree, "", frozenset(), 0, 0))
        self.at = {each.line: each for each in self.statements if each.kind != "pass"}

    def symbol_of(self, variable: str, scope: str) -> str:
        """For a variable of the trace, seen from a loop in this function."""
        if "()." in variable:
            scope, variable = variable.split("().", 1)
        root, *parts = re.findall(r"[^\W\d]\w*", variable)
        return f".{parts[-1]}" if parts else self._name(root, scope)

    def within(self, line: int) -> list[Statement]:
        """What the loop that begins on this line can run."""
        loops = (node for node in ast.walk(self.tree) if isinstance(node, ast.For | ast.While))
        end = next((loop.end_lineno or line for loop in loops if loop.lineno == line), line)
        found = [each for each in self.statements if line <= each.line <= end]
        called = {"forward()", "__call__()"}
        while True:
            called |= {symbol for each in found for symbol in each.reads | each.conditions}
            known = set(found)
            more = [s for s in self.statements if f"{s.scope}()" in called and s not in known]
            if not more:
                return found
            found += more

    def undone(self, line: int, scope: str) -> list[Statement]:
        """The lines of the loop that begins here which do nothing, and then those that are commented out."""
        return [*(each for each in self.within(line) if each.does_nothing), *self._commented_out(line, scope)]

    def _commented_out(self, line: int, scope: str) -> Iterator[Statement]:
        depth = _indent(self._lines[line - 1])
        for number, text in enumerate(self._lines[line:], line + 1):
            if text.lstrip().startswith("#"):
                with (
                    suppress(SyntaxError, ValueError, RecursionError),
                    warnings.catch_warnings(action="ignore"),
                ):
                    tree = ast.increment_lineno(ast.parse(text.lstrip("# \t")), number - 1)
                    yield from list(self._statements(tree, scope, frozenset(), 0, line)) * (
                        _indent(text) > depth
                    )
            elif text.strip() and _indent(text) <= depth:
                return

    def symbols(self, node: ast.AST, scope: str) -> Iterator[str]:
        """All that an expression reads, from left to right."""
        word = word_of(node.func if isinstance(node, ast.Call) else node)
        if word in _ONLY_SHAPE and isinstance(node, ast.Call | ast.Attribute):
            return
        for part in ast.iter_child_nodes(node):
            yield from self.symbols(part, scope)
        own = self.target(node, scope)
        if own and own != self.target(getattr(node, "value", self.tree), scope):  # w[j] reads w once
            yield own
        if (word := self._callee(node.func) if isinstance(node, ast.Call) else word) in self._locals:
            yield f"{word}()"

    def target(self, node: ast.AST, scope: str) -> str:
        match node:
            case ast.Name(id=name) if name != "self":
                return self._name(name, scope)
            case ast.Subscript(slice=ast.Constant(value=str(key))):
                return f".{key}"
            case ast.Attribute(attr=name) if name not in _SAME_NUMBERS:
                return f".{name}"
            case ast.Attribute(value=inner) | ast.Subscript(value=inner) | ast.Starred(value=inner):
                return self.target(inner, scope)
        return ""

    @cached_property
    def literals(self) -> list[tuple[int, float]]:
        """Each number that is written out, after its line. Those in a list are data."""
        nodes = list(ast.walk(self.tree))
        listed = {part for node in nodes if isinstance(node, ast.List) for part in ast.walk(node)}
        found = (node for node in nodes if isinstance(node, ast.Constant) and node not in listed)
        return [
            (n.lineno, float(n.value)) for n in found if isinstance(n.value, int | float) and n.value < 1e30
        ]

    def raised(self, statements: Iterable[Statement]) -> set[str]:
        """What is raised to a power, or multiplied by itself."""
        found = set()
        for each, node in _nodes(statements):
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow):
                found.add(self.target(node.left, each.scope))
            elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
                found |= set(self.symbols(node.left, each.scope)) & {self.target(node.right, each.scope)}
        return found

    def sums(self, statements: Iterable[Statement]) -> list[list[Term]]:
        """Each a + b + …, in the order of the text. Lines that add to one variable make one sum."""
        found: list[list[Term]] = []
        running: dict[frozenset[str], list[Term]] = {}
        for each in sorted((s for s in statements if s.kind != "pass"), key=lambda s: s.line):
            value = each.value or each.node
            if each.kind == "assign":
                found.append(running.setdefault(each.writes, []))
            terms = list(self._terms(value, each.scope, not isinstance(getattr(each.node, "op", 0), ast.Sub)))
            running.get(each.writes, []).extend(terms)
            inner = [node for node in ast.walk(value) if _is_sum(node)]
            parts = [side for node in inner for side in ast.iter_child_nodes(node)]
            found += [list(self._terms(node, each.scope, True)) for node in inner if node not in parts]
        return found

    def multiplied(self, statements: Iterable[Statement]) -> set[str]:
        """What stands in a product of matrices."""
        return {
            self.target(part, each.scope)
            for each in statements
            for node in ast.walk(each.node)
            if isinstance(getattr(node, "op", 0), ast.MatMult)
            or (isinstance(node, ast.Call) and word_of(node.func) in PRODUCTS)
            for part in ast.walk(node)
        }

    def factors_of(self, weights: set[str], statements: Iterable[Statement]) -> set[str]:
        """What these weights are themselves multiplied by: x, and not y, in y * (w @ x)."""
        found: set[str] = set()
        for each, node in _nodes(statements):
            parts = list(ast.walk(node)) if _is_product(node) else []
            if parts and not any(_is_sum(part) or _is_product(part) for part in parts[1:]):
                read = set(self.symbols(node, each.scope))
                found |= read if read & weights else set()
        return found - weights

    def compared(self, statements: Iterable[Statement]) -> list[str | float]:
        """The symbols and numbers that stand in a comparison, or are taken away as a threshold is."""
        found: list[str | float] = []
        for each, node in _nodes(statements):
            sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
            sides += [node.right] if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub) else []
            found += [self.target(side, each.scope) for side in sides]
            values = (side.value for side in sides if isinstance(side, ast.Constant))
            found += [float(value) for value in values if isinstance(value, int | float) and value < 1e9]
        return found

    def temporaries(self, line: int, scope: str) -> set[str]:
        """Plain names that this loop sets before it reads them, so they carry nothing over."""
        statements = sorted(self.within(line), key=lambda each: each.line)
        read = {symbol for each in statements if each.scope != scope for symbol in each.reads}
        found = set()
        for each in (each for each in statements if each.scope == scope):
            read |= each.reads | (each.writes if each.kind in ("augment", "call") else set())
            targets = getattr(each.node, "targets", [getattr(each.node, "target", ast.Pass())])
            names = (part for target in targets for part in ast.walk(target) if isinstance(part, ast.Name))
            found |= {self.target(name, scope) for name in names if isinstance(name.ctx, ast.Store)} - read
        return found

    def goes_through(self, line: int, writer: int) -> bool:
        """Whether this loop takes the weights in turn, as the line that writes them shows."""
        loops = (s for s in self.statements if s.line == line and isinstance(s.node, ast.For))
        taken = {symbol for each in loops for symbol in each.writes}
        if not (statement := self.at.get(writer)):
            return False
        target = statement.target or getattr(statement.value, "func", None)
        return bool(target and taken.intersection(self.symbols(target, statement.scope)))

    def counts_up(self, line: int) -> bool:
        """Whether this loop runs as often as something is long, and not to a number that was chosen."""
        loops = (s.node for s in self.statements if s.line == line and isinstance(s.node, ast.For))
        return any(
            re.fullmatch(r"range\((0, )?(len\(.*\)|.*\.shape\[-?\d\])\)", ast.unparse(each.iter))
            for each in loops
        )

    def loop_round(self, statement: Statement, among: list[Statement]) -> int:
        """The innermost `for` that runs it, which may be round the call of its function."""
        calls = (each.loop for each in among if f"{statement.scope}()" in each.reads and each.loop)
        return statement.loop or next(calls, 0)

    def indices(self, statements: Iterable[Statement]) -> set[str]:
        """What stands between square brackets, or is handed to `take`."""
        return {
            symbol
            for each in statements
            for node in ast.walk(each.node)
            for part in ([node.slice] if isinstance(node, ast.Subscript) else [])
            + (node.args if isinstance(node, ast.Call) and word_of(node.func) == "take" else [])
            for symbol in self.symbols(part, each.scope)
        }

    @cached_property
    def has_other_optimiser(self) -> bool:
        return self.mentions(*_OPTIMISERS)

    def mentions(self, *words: str) -> bool:
        """For the names of libraries and their functions."""
        return not self._words.isdisjoint(words)

    @cached_property
    def _words(self) -> set[str]:
        return set(map(word_of, ast.walk(self.tree)))

    def is_called_by_name(self, function: str) -> bool:
        """Otherwise it is handed about, or called as a model is."""
        return function in self._called and function != "forward"

    @cached_property
    def _called(self) -> set[str]:
        return {self._callee(node.func) for node in ast.walk(self.tree) if isinstance(node, ast.Call)}

    def function_at(self, line: int) -> str:
        return next((each.name for each in self._functions if each.lineno == line), "")

    def reads_none(self, function: str, symbols: set[str]) -> bool:
        return not any(each.reads & symbols for each in self.statements if each.scope == function)

    def defines(self, function: str) -> bool:
        return function in self._locals or function in self._callables

    def _terms(self, node: ast.AST, scope: str, is_added: bool) -> Iterator[Term]:
        if isinstance(node, ast.BinOp) and _is_sum(node):
            yield from self._terms(node.left, scope, is_added)
            yield from self._terms(node.right, scope, is_added == isinstance(node.op, ast.Add))
            return
        attributes = tuple(ast.unparse(each) for each in ast.walk(node) if isinstance(each, ast.Attribute))
        bare = self.target(node, scope)
        yield Term((bare,) if bare else tuple(self.symbols(node, scope)), bool(bare), is_added, attributes)

    def _name(self, name: str, scope: str) -> str:
        for _depth in range(len(self._outer)):  # two functions may each hold a namesake of the other
            scope = scope if name in self._locals.get(scope, ()) else self._outer.get(scope, "")
        return f"{scope}().{name}" if name in self._locals.get(scope, ()) else name

    def _callee(self, node: ast.AST) -> str:
        word = word_of(node)
        return word if word in self._locals else self._callables.get(word, word)

    @cached_property
    def _callables(self) -> dict[str, str]:
        """The function that a variable stands for: the only one that it is given, or an object's own."""
        given = {"self": {"__call__"}}
        assignments = (each for each in ast.walk(self.tree) if isinstance(each, ast.Assign))
        for target, value in (pair for each in assignments for pair in _paired(each.targets[0], each.value)):
            name = "__call__" if isinstance(value, ast.Call) else word_of(value)
            given.setdefault(word_of(target), set()).add(name)
        only = {name: min(names) for name, names in given.items() if name and len(names) == 1}
        return {name: function for name, function in only.items() if function in self._locals}

    def _statements(
        self, node: ast.AST, scope: str, conditions: frozenset[str], guard: int, loop: int
    ) -> Iterator[Statement]:
        def made(kind: str, targets: Iterable[ast.AST], value: ast.AST, *more: str) -> Statement:
            parts = (part for each in targets for part in getattr(each, "elts", [each]))
            writes = frozenset({*(self.target(part, scope) for part in parts), *more} - {""})
            reads = frozenset(self.symbols(value, scope))
            return Statement(
                getattr(node, "lineno", 0), scope, kind, writes, reads, conditions, guard, loop, node
            )

        match node:
            case ast.FunctionDef(name=name):
                scope, conditions, guard, loop = name, frozenset(), 0, 0
            case ast.Assign(targets=targets, value=value):
                yield made("assign", targets, value)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                yield made("assign", [target], value)
            case ast.AugAssign(target=target, value=value):
                yield made("augment", [target], value)
            case ast.Return(value=ast.expr() as value):
                yield made("return", [], value, f"{scope}()")
            case ast.Expr(value=ast.Call(func=ast.Attribute(attr="backward")) as call):
                yield made("call", [], call, GRADIENT)
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner, attr=method)) as call):
                stepping = ast.Attribute(call, GRADIENT[1:]) if method == "step" else call
                yield made("call", [owner], stepping)
            case ast.Expr(value=value):
                yield made("pass", [], value)
            case ast.Pass():
                yield made("pass", [], node)
            case ast.For(target=target, iter=value):
                pairs = [(target, value)] if isinstance(value, ast.Tuple) else _paired(target, value)
                yield from (made("pass", [part], taken) for part, taken in pairs)
                loop = node.lineno
            case ast.While(test=test) if not multiplies(test):  # it says when to stop, and chooses no update
                yield made("pass", [], test)
            case ast.If(test=test) | ast.While(test=test):
                yield made("pass", [], test)
                conditions, guard = conditions | frozenset(self.symbols(test, scope)), test.lineno
            case ast.Call(func=called, args=arguments, keywords=keywords):
                for function in (each for each in self._functions if each.name == self._callee(called)):
                    names = [each.arg for each in function.args.args if each.arg != "self"]
                    named = [(each.arg or "", each.value) for each in keywords]
                    for name, argument in (*zip(names, arguments, strict=False), *named):
                        yield made("pass", [], argument, f"{function.name}().{name}")
        outside, block = (conditions, guard), getattr(node, "body", None)
        for part, following in pairwise([*ast.iter_child_nodes(node), node]):
            yield from self._statements(part, scope, conditions, guard, loop)
            if isinstance(part, ast.If) and _leaves_rest_as_else(part, following):
                conditions, guard = conditions | frozenset(self.symbols(part.test, scope)), part.test.lineno
            if isinstance(block, list) and block[-1:] == [part]:
                conditions, guard = outside


def _name_owners_self(tree: ast.AST) -> None:
    """A method's first parameter is its object, whatever it is called, if the class sets its attributes."""
    for kind in (each for each in ast.walk(tree) if isinstance(each, ast.ClassDef)):
        attributes = (each for each in ast.walk(kind) if isinstance(each, ast.Attribute))
        owners = {word_of(each.value) for each in attributes if isinstance(each.ctx, ast.Store)}
        for method in (each for each in kind.body if isinstance(each, ast.FunctionDef)):
            for owner in (each for each in method.args.args[:1] if each.arg in owners - {"self"}):
                for use in ast.walk(method):
                    if isinstance(use, ast.Name) and use.id == owner.arg:
                        use.id = "self"
                owner.arg = "self"


def flowing_from(seeds: Iterable[str], statements: list[Statement], *, by_choice: bool = False) -> set[str]:
    """The seeds, and all that is worked out from them; `by_choice`, under an `if` on them too."""
    found, count = set(seeds), -1
    while count < (count := len(found)):
        for each in statements:
            if each.reads & found or (by_choice and each.conditions & found):
                found |= each.writes
    return found


def reaching(symbols: set[str], statements: list[Statement]) -> list[Statement]:
    """Those that these symbols are worked out from, or that choose between such."""
    wanted, count = set(symbols), -1
    while count < (count := len(wanted)):
        found = [each for each in statements if each.writes & wanted]
        wanted.update(*(each.reads | each.conditions for each in found))
    guards = {each.guard for each in found}
    return [each for each in statements if each.writes & wanted or each.line in guards]


def aliases(seeds: set[str], statements: list[Statement]) -> set[str]:
    """The seeds, and the names under which calls and loops hand them over as they are."""
    handings = [each for each in statements if each.kind == "pass"]
    return flowing_from(seeds, [s for s in handings if len(s.reads) == 1 or isinstance(s.node, ast.For)])


def multiplies(node: ast.AST) -> bool:
    return any(isinstance(n, ast.Mult | ast.MatMult) or word_of(n) in PRODUCTS for n in ast.walk(node))


def _paired(target: ast.expr, value: ast.expr) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each name with what it is given or goes through, so that a row is not taken for its label."""
    match target, value:
        case ast.Tuple(parts), ast.Call(ast.Name("zip"), taken) | ast.Tuple(taken) if len(parts) == len(
            taken
        ):
            for pair in zip(parts, taken, strict=True):
                yield from _paired(*pair)
        case ast.Tuple([count, part]), ast.Call(ast.Name("enumerate") as counter, [taken, *_]):
            yield count, counter
            yield from _paired(part, taken)
        case _:
            yield target, value


def _leaves_rest_as_else(choice: ast.If, following: ast.AST) -> bool:
    last = choice.body[-1]
    return isinstance(last, ast.Continue) or (
        isinstance(last, ast.Return) and isinstance(following, ast.Return)
    )


def _nodes(statements: Iterable[Statement]) -> Iterator[tuple[Statement, ast.AST]]:
    return ((each, node) for each in statements for node in ast.walk(each.node))


def word_of(node: ast.AST) -> str:
    return str(getattr(node, "id", "") or getattr(node, "attr", ""))


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _is_sum(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)


def _is_product(node: ast.AST) -> bool:
    is_call = isinstance(node, ast.Call) and word_of(node.func) in PRODUCTS
    return is_call or (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.MatMult))
