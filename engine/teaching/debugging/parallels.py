"""Slips that show in the text, where lines or terms that should run in parallel do not."""

import ast
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.teaching.debugging.feeds import Batches
from neuronscope.engine.teaching.debugging.fitting import Fit
from neuronscope.engine.teaching.debugging.source import GRADIENT, Statement, aliases, reaching, word_of
from neuronscope.engine.teaching.debugging.stretches import Stretch


def misread_row(fit: Fit) -> int:
    """The one line that takes a row of the data at another index than the loop's own, as y[i - 1] does."""
    stretch, source = fit.stretch, fit.stretch.source
    tables = (each.table for each in (*fit.feed.inputs, fit.feed.labels))
    names = {stretch.symbol(each.variable) for each in tables if each.form == "rows" and each.is_whole}
    names = aliases(names, [each for each in stretch.statements if isinstance(each.node, ast.Call)])
    taken: list[tuple[Statement, ast.expr]] = []
    counters: set[str] = set()
    for each in reaching({GRADIENT, *map(stretch.symbol, fit.wiring.used)}, stretch.statements):
        match each.node:
            case ast.For(ast.Tuple([ast.Name(counter), _]), ast.Call(ast.Name("enumerate"), [rows, *_])):
                counters |= {counter} if names & set(source.symbols(rows, each.scope)) else set()
            case ast.Assign() | ast.AugAssign() | ast.Return() | ast.Expr() | ast.If():
                subscripts = _subscripts(getattr(each.node, "test", each.node))
                own = (s for s in subscripts if source.target(s.value, each.scope) in names)
                taken += [(each, getattr(s.slice, "elts", [s.slice])[0]) for s in own]
    innermost = {each.loop for each, _index in taken}
    loops = (each.node for each in stretch.statements if each.line in innermost)
    turning = {word_of(each.target) for each in loops if isinstance(each, ast.For)}
    counters |= turning & {word_of(index) for _each, index in taken}
    outer = {word_of(each.node.target) for each in source.statements if isinstance(each.node, ast.For)}
    odd = {each.line for each, index in taken if _is_beside(index, counters, outer - turning - counters)}
    return min(odd) if len(odd) == 1 == len(counters) else 0


def _subscripts(node: ast.AST) -> Iterator[ast.Subscript]:
    """Of a table itself, and not just for its shape."""
    if isinstance(node, ast.Subscript) and not isinstance(node.value, ast.Subscript):
        yield node
    if word_of(getattr(node, "func", node)) not in ("len", "shape", "size"):
        for part in ast.iter_child_nodes(node):
            yield from _subscripts(part)


def _is_beside(index: ast.expr, counters: set[str], outer: set[str]) -> bool:
    match index:
        case ast.BinOp(ast.Name(name), ast.Add() | ast.Sub(), ast.Constant()):
            return name in counters
        case ast.Constant(int()) | ast.UnaryOp(ast.USub(), ast.Constant()):
            return True
    return isinstance(index, ast.Name) and index.id in outer


def repeated_factor(stretch: Stretch) -> int:
    """A sum of products that takes one input for two weights, or one weight while another lies unused."""
    weights = set(map(stretch.symbol, stretch.learners))
    has_unused = any(".params[" in each.name for each in stretch.constants)
    scalars = {stretch.symbol(each) for each in stretch.constants if each.values[0].size == 1}
    for each in (
        each for each in reaching({*weights, GRADIENT}, stretch.statements) if not each.writes & weights
    ):
        for terms in stretch.source.sums([each]) if _only_adds_products(each) else ():
            pairs = {t.symbols for t in terms if len(t.symbols) == 2 and len(weights & {*t.symbols}) == 1}
            twice = {name for name, count in Counter(s for pair in pairs for s in pair).items() if count > 1}
            if len(twice) == 1 and not twice & scalars and (has_unused or not twice & weights):
                return each.line
    return 0


def _only_adds_products(statement: Statement) -> bool:
    plain = ast.BinOp | ast.Add | ast.Mult | ast.Name | ast.Load
    return bool(statement.value and all(isinstance(node, plain) for node in ast.walk(statement.value)))


def cleared_twice(stretch: Stretch, updates: list[int], wrong: int) -> int:
    """Of two lines that clear one gradient, that in the place of the wrong update among the updates."""
    writing = (each for each in stretch.statements if each.writes == {GRADIENT} and each.kind != "pass")
    clearing = sorted((each for each in writing if not each.names("backward")), key=lambda each: each.line)
    is_repeated = len({ast.unparse(each.node) for each in clearing}) < len(clearing) == len(updates)
    return clearing[updates.index(wrong)].line if is_repeated and wrong in updates else 0


def shuffled_alone(fit: Fit) -> int:
    """Where two passes take the same inputs and targets, and only one of those in a new order: its line."""
    stretch, source = fit.stretch, fit.stretch.source
    starts = np.flatnonzero(stretch.loop.position[stretch.looks] == 1) if stretch.passes > 1 else np.arange(3)
    if len(starts) < 3 or starts[2] >= len(stretch.looks):
        return 0
    first, second = (fit.feed.at(np.arange(*each)) for each in pairwise(starts[:3]))
    if (
        not (first and second)
        or first.X.shape != second.X.shape
        or first.present.sum() != second.present.sum()
    ):
        return 0
    pairs = list(zip(_taken(first), _taken(second), strict=True))
    is_still = [np.array_equal(old, new) for old, new in pairs]
    if sum(is_still) != 1 or any((np.sort(old, axis=0) != np.sort(new, axis=0)).any() for old, new in pairs):
        return 0
    loops = (source.within(each.line) for each in stretch.trace.loops)
    round_it = max((each for each in loops if set(each) >= set(stretch.statements)), key=len)
    large = {
        stretch.symbol(v) for v in stretch.loop.variables.values() if v.values[0].size >= len(pairs[0][0])
    }
    taking = [each for each in round_it if each.kind == "assign" and each.reads & large]
    columns = fit.feed.inputs[0], fit.feed.labels
    for side in np.argsort(is_still)[::-1]:  # a line that was to shuffle the other comes first
        own = columns[side].table.variable.values
        twins = (v for v in stretch.loop.variables.values() if np.array_equal(v.values[-1], own[-1]))
        on_the_way = reaching(set(map(stretch.symbol, twins)), round_it)
        if lines := [each.line for each in taking if each in on_the_way]:
            return min(lines)
    return next((s.line for s in round_it if s.kind == "call" and s.names("shuffle")), stretch.loop.line)


def _taken(batches: Batches) -> list[Floats]:
    """The inputs and the targets, row after row."""
    X, y, present = batches
    shape = np.broadcast_shapes(X.shape[:2], y.shape[:2])
    return [
        np.broadcast_to(each, (*shape, each.shape[-1]))[np.broadcast_to(present, shape)] for each in (X, y)
    ]
