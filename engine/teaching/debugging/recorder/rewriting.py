"""Puts the recorder's hooks into a program. Every statement keeps its line and its meaning."""

from __future__ import annotations

import ast
import copy
from types import CodeType, FunctionType
from typing import Any, NamedTuple

# HOLE stands for the program's own code.
LOOP = """
_ns_begin({k})
try: HOLE
finally:
    if _ns_closing[{k}]: _ns_end({k})
"""
TURN = """
try: HOLE
finally:
    _ns_turns[{k}] += 1
    if _ns_turns[{k}] >= _ns_due[{k}]: _ns_turn({k})
"""
CALL = """
try: HOLE
finally:
    if _ns_armed[{k}]: _ns_leave({k})
"""
NOTE = """
if _ns_notes[{k}] > 0:
    try: _ns_note({k}, HOLE)
    except _ns_failure: pass
"""
RETURN = "_ns_note({k}, HOLE) if _ns_notes[{k}] > 0 else HOLE"


class Site(NamedTuple):
    """A loop in the source."""

    line: int
    scope: str
    names: list[str]  # that it, the loops round it, and what they call can read
    within: list[int]  # the loops round it


class NamedLambdas(ast.NodeTransformer):
    """Turns `f = lambda z: …` into a `def` on the same line, so that its result is noted as any other."""

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        if not (isinstance(node.value, ast.Lambda) and list(map(type, node.targets)) == [ast.Name]):
            return node
        function: Any = ast.parse("def f(): return").body[0]
        ast.copy_location(function, node)
        ast.copy_location(function.body[0], node).value = node.value.body
        function.name, function.args = getattr(node.targets[0], "id", ""), node.value.args
        return function  # type: ignore[no-any-return]


class Rewriter(ast.NodeTransformer):
    def __init__(self, tree: ast.Module, prefix: str, namespace: dict[str, Any]) -> None:
        self._prefix = prefix
        self.sites: list[Site] = []
        self.functions: list[str] = []
        self._scope = ""
        self._open: list[int] = []
        self._uses = _earlier_uses(namespace)
        for node in ast.walk(tree := NamedLambdas().visit(tree)):
            if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
                self._uses.setdefault(node.name, set()).update(_words(node))
        self.tree = self.visit(tree)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outside = self._scope, self._open
        self._scope, self._open = node.name, []
        first = 0 if ast.get_docstring(node) is None else 1
        self.generic_visit(node)
        self._scope, self._open = outside
        if node.body[first:]:
            self.functions.append(node.name)
            needed = [each for each in node.args.args if each.arg != "self"]
            if len(needed) - len(node.args.defaults) == 1:  # as an activation does
                argument = ast.copy_location(ast.Name(needed[0].arg, ast.Load()), node)
                node.body[first:first] = self._filled(NOTE, -node.lineno, node, argument)
            node.body[first:] = self._filled(CALL, len(self.functions) - 1, node, node.body[first:])
        return node

    def visit_For(self, node: ast.For | ast.While) -> list[ast.stmt]:
        k = len(self.sites)
        names = self.sites[self._open[0]].names if self._open else self._reach(node)
        self.sites.append(Site(node.lineno, self._scope, names, list(self._open)))
        self._open.append(k)
        self.generic_visit(node)
        self._open.pop()
        node.body = self._filled(TURN, k, node, node.body)
        return self._filled(LOOP, k, node, [node])

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        return self.visit_For(node)

    def visit_Assign(self, node: ast.Assign) -> list[ast.stmt]:
        return self._noted(node, node.targets[0])

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        return self._noted(node, node.target)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> list[ast.stmt]:
        return self._noted(node, node.target) if node.value else [node]

    def visit_Expr(self, node: ast.Expr) -> list[ast.stmt]:
        """A method may change its object, as an optimiser's step does."""
        if isinstance(node.value, ast.Call) and isinstance(node.value.func, ast.Attribute):
            return self._noted(node, node.value.func.value)
        return [node]

    def visit_Return(self, node: ast.Return) -> ast.AST:
        if node.value:
            choice: Any = self._filled(RETURN, node.lineno, node, node.value)[0]
            node.value = choice.value
        return node

    def _noted(self, node: ast.stmt, target: ast.expr) -> list[ast.stmt]:
        """The target is read back, unless to read it again could do something."""
        if is_masked(target):
            target = target.value  # type: ignore[attr-defined]
        parts = list(ast.walk(read := copy.deepcopy(target)))
        if not (self._scope or self._open) or any(isinstance(p, (ast.Call, ast.NamedExpr)) for p in parts):
            return [node]
        for part in parts:
            if hasattr(part, "ctx"):
                part.ctx = ast.Load()
        return [node, *self._filled(NOTE, node.lineno, node, read)]

    def _reach(self, node: ast.AST) -> list[str]:
        found, new = set(), _words(node)
        while new:
            found |= new
            new = {word for name in new for word in self._uses.get(name, ())} - found
        return sorted(found)

    def _filled(self, template: str, k: int, place: ast.AST, filling: Any) -> list[ast.stmt]:
        class Filler(ast.NodeTransformer):
            def visit_Expr(self, node: ast.Expr) -> Any:
                return filling if getattr(node.value, "id", "") == "HOLE" else self.generic_visit(node)

            def visit_Name(self, node: ast.Name) -> Any:
                return filling if node.id == "HOLE" else node

        tree = ast.parse(template.format(k=k).replace("_ns_", self._prefix))
        for part in ast.walk(tree):
            ast.copy_location(part, place)
        Filler().visit(tree)
        return tree.body


def is_masked(target: ast.expr | None) -> bool:
    """As in d[z < 0] = 0, whose result is the whole of d."""
    index = ast.walk(target.slice) if isinstance(target, ast.Subscript) else ()
    return any(
        isinstance(part, ast.Compare) or (isinstance(part, ast.Call) and _words(part) & {"range", "arange"})
        for part in index
    )


def _earlier_uses(namespace: dict[str, Any]) -> dict[str, set[str]]:
    """The names in each function and method that a notebook's earlier cells have defined."""
    named = list(namespace.items())
    named += [member for _name, value in named if type(value) is type for member in vars(value).items()]
    uses: dict[str, set[str]] = {}
    for name, value in named:
        codes = [value.__code__] if type(value) is FunctionType and value.__globals__ is namespace else []
        for code in codes:
            uses.setdefault(name, set()).update(code.co_names)
            codes += [each for each in code.co_consts if isinstance(each, CodeType)]
    return uses


def _words(node: ast.AST) -> set[str]:
    words = {getattr(part, "id", "") or getattr(part, "attr", "") for part in ast.walk(node)}
    return (words | {"__call__", "forward"}) - {""}  # those two are called without being named
