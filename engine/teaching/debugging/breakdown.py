"""A division by 0 in the very first step, which leaves no weights to compare with a rule."""

import ast

import numpy as np

from neuronscope.engine.teaching.debugging.source import Source, flowing_from
from neuronscope.engine.teaching.debugging.stretches import notes_of
from neuronscope.engine.teaching.debugging.trace import Loop, Trace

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
