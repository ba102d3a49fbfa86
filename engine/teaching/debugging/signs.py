"""Where a sign went wrong. It can often be mended on either of two lines, and then the likelier is named."""

import ast
import re
from collections.abc import Iterator

import numpy as np

from neuronscope.engine.teaching.debugging.departures import righted
from neuronscope.engine.teaching.debugging.events import Event, behind
from neuronscope.engine.teaching.debugging.fitting import Fit
from neuronscope.engine.teaching.debugging.quantities import sizes_of
from neuronscope.engine.teaching.debugging.source import GRADIENT
from neuronscope.engine.teaching.debugging.sums import FIRST_STEPS
from neuronscope.engine.teaching.debugging.working import Working, is_telling, workings

# The only place where a name counts: a gradient is usually taken away.
_GRADIENT_NAME = re.compile(
    r"grad|nabla|deriv|(^|\.)(g|d_?\w|d_?(theta|beta|weights?|bias))\d?(\(\))?$", re.I
)


def reversal(working: Working) -> Event:
    fit, writer = working.fit, working.writers[0]
    if any(GRADIENT in each.statement.writes for each in working.path):
        return _reversed_loss(working)
    if found := _reversed_bias(working) or _reversed_slope(working):
        return found
    suspects = [each for each in working.suspects if not each.is_copy]
    errors = _errors(working, suspects)
    if working.right_writers:
        if all(_subtracts(each) != _subtracts(writer) for each in working.right_writers):
            return writer
        own = [each for each in suspects if each not in behind(working.right_writers)]
        own = own or [e for e in suspects if working.is_sound(e) and len(e.numbers) <= working.differs.sum()]
        return next((each for each in own if _has_minus(each)), own[-1] if own else writer)
    if len({each.line for each in working.writers}) > 1:
        return (errors or suspects[-1:] or [writer])[0]
    is_usual = _subtracts(writer) == (reads_a_gradient(writer) or (fit.batch > 1 and not fit.way.jumps))
    return errors[0] if errors and is_usual else writer


def reads_a_gradient(event: Event) -> bool:
    return any(_GRADIENT_NAME.search(symbol) for symbol in event.read)


def reversed_penalty(working: Working) -> int | None:
    """The first line that joins the penalty to the gradient, or that makes it with a minus of its own."""
    later = list(working.sums.values())[len(working.fit.wiring.layers) :]
    penalties = [e for e in later if not working.takes_labels(e)]
    own = [each for each in penalties if _has_minus(each)] or [e for e in later if e not in penalties][-1:]
    if own:
        return own[0].line
    joining = (e for e in working.path if e not in penalties and set(penalties) & set(e.sources))
    return next((each.line for each in joining if not each.is_copy), None)


def fires_backwards(fit: Fit) -> bool | None:
    """Whether a neuron's output is always on the wrong side of its own z, or never; None if that is unseen.

    Updates alone may not show it.
    """
    if fit.way.hidden or fit.way.threshold:
        return None
    sides: set[bool] = set()
    for working in _first_workings(fit):
        output = next((each for each in working.own_path if working.test_line(each)), None)
        if not output or working.test_line(output) in working.sums:
            return None
        earlier = behind([output])
        sums = [each.numbers for each in working.path if each in earlier and each.line in working.sums]
        if not sums or working.takes_labels(output):
            return None
        z, a = sums[-1], output.numbers
        given = output.argument  # of another shape, it is the inputs, and the function works z out itself
        is_altered = given is not None and given.shape == z.shape and not np.array_equal(z, given)
        if z.shape != a.shape or is_altered or not np.isin(a, (-1, 0, 1)).all():
            return None
        sides.update(((a > 0) == (z > 0))[np.abs(z) > 1e-9].tolist())
    return not sides.pop() if len(sides) == 1 else None


def misfires(fit: Fit) -> bool:
    """Whether a perceptron's own output is wrong, where its updates are."""
    return fit.way.last == "step" and any(each.misfires for each in _first_workings(fit))


def tests_only_z(fit: Fit) -> bool:
    """Whether a perceptron's one comparison is that which gives its output, so none tests for a mistake."""
    tests = [
        each.firing and {each.test_line(event) for event in each.path} <= {0, each.test_line(each.firing)}
        for each in _first_workings(fit)
    ]
    return bool(tests) and all(tests)


def _first_workings(fit: Fit) -> Iterator[Working]:
    return workings(fit, righted(fit).replay(np.arange(min(len(fit.stretch.looks), FIRST_STEPS)))[1])


def _reversed_bias(working: Working) -> Event | None:
    """The sum takes away what the update adds to."""
    fit = working.fit
    if fit.wiring.bias_input > 0 or not working.right_writers or fit.way.hidden:
        return None
    bias = fit.stretch.symbol(fit.wiring.owner(len(fit.groups) - 1)[0])
    return next((e for e in working.own_path if bias in e.read and _has_minus(e)), None)


def _reversed_slope(working: Working) -> Event | None:
    negative = [each for each in working.own_path if is_telling(each) and (each.numbers <= 0).all()]
    return next(
        (each for slope in working.stages["slope"] for each in working.holding(negative, slope)), None
    )


def _reversed_loss(working: Working) -> Event:
    backward = next(each for each in working.path if GRADIENT in each.statement.writes)
    if not (backward.numbers < 0).all():
        return working.writers[0]
    negative = (e for e in working.path if e in behind([backward]) and (e.numbers < 0).all())
    return next(
        (e for e in negative if working.is_sound(e) and len(e.numbers) in (1, working.fit.batch)), backward
    )


def _errors(working: Working, events: list[Event]) -> list[Event]:
    """Those that take a difference, and give the error or what is made from it."""
    stages, move = working.stages, working.worked(working.right.way).move
    made = working.holding(events, sizes_of([move, *stages["sent"], *stages["delta"]]), scaled=True)
    forward = [] if working.fit.way.jumps else working.holding(events, sizes_of(stages["a"] + stages["z"]))
    errors = (
        each for each in events if _has_minus(each) and (each in made or each.statement.kind == "augment")
    )
    found = [each for each in errors if working.labels in each.read or each not in forward]
    return [e for e in found if working.takes_labels(e)] or found


def _has_minus(event: Event) -> bool:
    """A −1 that stands alone is a class or an index."""
    return any(
        isinstance(part, ast.Sub)
        or (
            isinstance(part, ast.UnaryOp)
            and isinstance(part.op, ast.USub)
            and (isinstance(node, ast.BinOp) or not isinstance(part.operand, ast.Constant))
        )
        for node in ast.walk(event.statement.node)
        for part in ast.iter_child_nodes(node)
    )


def _subtracts(event: Event) -> bool:
    """Whether an update takes away the product that it is made of."""
    node: ast.AST | None = event.statement.node
    count = 0
    while node is not None:
        count += isinstance(getattr(node, "op", None), ast.Sub | ast.USub)
        is_sum = isinstance(getattr(node, "op", None), ast.Add | ast.Sub)
        names = ("value", "right") if is_sum else ("value", "elt", "operand", "left")
        node = next((part for name in names if isinstance(part := getattr(node, name, None), ast.AST)), None)
    return count % 2 == 1
