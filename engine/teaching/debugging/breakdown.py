"""Faults that leave no updates to compare with a rule: a first step that divides by 0, or none taken."""

import ast

import numpy as np

from neuronscope.engine.teaching.debugging.source import GRADIENT, Source, Statement, flowing_from, word_of
from neuronscope.engine.teaching.debugging.stretches import notes_of
from neuronscope.engine.teaching.debugging.trace import Loop, Trace, Variable

MODERATE = 100.0  # beyond this, a right formula may overflow or round to 0


def first_breakdown(trace: Trace, source: Source) -> int:
    """Its line, if the result feeds back into it, as through the weights; or else 0."""
    return next(filter(None, (_line(trace, source, each) for each in trace.loops if len(each.turns) > 1)), 0)


def _line(trace: Trace, source: Source, loop: Loop) -> int:
    starts = (each.at(0) for each in loop.variables.values())
    if any(each is not None and np.isnan(each).any() for each in starts):
        return 0  # the data has gaps
    large = next(
        (each for each in notes_of(trace, loop, 1) if not (abs(each.numbers) < MODERATE).all()), None
    )
    if not large or np.isfinite(large.numbers).all() or not (statement := source.at.get(large.line)):
        return 0
    divides = any(isinstance(node, ast.Div) for node in ast.walk(statement.node))
    reached = flowing_from(statement.writes, source.within(loop.line)) - statement.writes
    return statement.line if divides and reached & statement.reads else 0


def lost_step(trace: Trace, source: Source) -> int:
    """The line at which a loop fails to call backward() and then its optimiser's step(); or else 0."""
    by_hand = (each for each in source.statements if GRADIENT in each.reads and not each.names("step"))
    if not source.mentions("SGD") or any(by_hand):
        return 0
    is_whole = _calls(source.statements, "backward") and _calls(source.statements, "step")
    for loop in sorted(trace.loops, key=lambda each: -each.turns[-1]):
        held = [each for each in loop.variables.values() if ".params[" in each.name]
        if loop.turns[-1] < 2 or not held or any(len(each.values) > 1 for each in held):
            continue
        statements = source.within(loop.line)
        backward, step, clear = (_calls(statements, word) for word in ("backward", "step", "zero_grad"))
        if backward and step:
            between = (line for line in clear if backward[-1] <= line <= step[0])
            return next(between, _holds_others(loop, held) and optimiser_line(source, loop.line))
        if (backward or step) and not is_whole:
            undone = source.undone(loop.line, loop.scope)
            meant = (each.line for each in undone if each.names("step" if backward else "backward"))
            return next(
                meant, next((each.line for each in undone if each.does_nothing), (backward or step)[0])
            )
    return 0


def _holds_others(loop: Loop, held: list[Variable]) -> bool:
    """Whether the optimiser has none of the model's weights."""
    own = [each.values[0] for each in loop.variables.values() if each.name.endswith(".weight")]
    return bool(own) and not any(np.array_equal(each, other.values[0]) for each in own for other in held)


def optimiser_line(source: Source, before: int) -> int:
    earlier = (each for each in reversed(source.statements) if each.line < before)
    return next((s.line for s in earlier if word_of(getattr(s.value, "func", s.node)) == "SGD"), 0)


def _calls(statements: list[Statement], method: str) -> list[int]:
    return [each.line for each in statements if each.kind == "call" and each.names(method)]
