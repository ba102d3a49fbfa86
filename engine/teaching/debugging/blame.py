"""Which line is wrong: the first whose value leaves the right working, on the way to every wrong weight."""

import ast
from collections import Counter
from collections.abc import Callable
from itertools import chain

import numpy as np

from neuronscope.engine.arrays import Mask
from neuronscope.engine.teaching.debugging.breakdown import optimiser_line
from neuronscope.engine.teaching.debugging.departures import departure
from neuronscope.engine.teaching.debugging.events import Event, behind
from neuronscope.engine.teaching.debugging.fitting import Fit
from neuronscope.engine.teaching.debugging.parallels import cleared_twice, misread_row
from neuronscope.engine.teaching.debugging.quantities import losses_of, sizes_of
from neuronscope.engine.teaching.debugging.signs import reads_a_gradient, reversal, reversed_penalty
from neuronscope.engine.teaching.debugging.source import word_of
from neuronscope.engine.teaching.debugging.sums import is_shown, sum_lines
from neuronscope.engine.teaching.debugging.working import Working, is_telling, update_lines, workings

LEFT_UNDONE = ("gradients-not-cleared", "bias-not-updated", "weight-not-updated", "hidden-not-updated")
OF_A_TEST = ("test-reversed", "test-without-target", "one-sided")


def line_at_fault(fit: Fit, agrees: Mask) -> int:
    cause = departure(fit)
    name = cause.name if cause else ""
    found = list(workings(fit, agrees))
    twice = found and cleared_twice(fit.stretch, update_lines(fit), found[0].writers[0].line)
    if in_the_text := twice or (name not in LEFT_UNDONE and misread_row(fit)):
        return in_the_text
    if name in LEFT_UNDONE or not found:
        variable = fit.wiring.owner(int(np.argwhere(~agrees)[0, 1]))[0]
        written = found[0].writers[0].line if found else fit.stretch.lines.get(variable.name)
        step = int(np.argwhere(~agrees)[0, 0])
        lost = _overwriting(Working(fit, step, agrees[step]), name) if fit.feed.at(np.array([step])) else None
        return (
            lost or _lost_update(fit, fit.stretch.symbol(variable), name) or written or update_lines(fit)[-1]
        )
    if name == "overwritten":
        return found[0].writers[0].line
    if not fit.way.jumps:  # a line in an inner loop is noted only at first
        found = [each for each in found if len(each.events) >= 0.9 * len(found[0].events)]
    found = [each for each in found if each.seen.before.any()] or found  # at 0, many numbers are alike
    for finder in FINDERS.get(name, ()) + USUAL_FINDERS:
        lines = [line for each in found if (line := finder(each, name))]
        if lines and (finder is not _passing_over or 2 * len(lines) > len(found)):
            if finder is _first_astray:  # where an input is 0, a slip shows only further on
                return min(lines, key=[event.line for each in found for event in each.events].index)
            return Counter(lines).most_common(1)[0][0]
    writer = found[0].writers[0]
    is_shared = any(e.line == writer.line and e.caller is not writer.caller for e in found[0].right_writers)
    return (writer.caller if is_shared and writer.caller else writer).line


def _wrong_sign(working: Working, _cause: str) -> int:
    return reversal(working).line


def _wrong_penalty(working: Working, _cause: str) -> int | None:
    return reversed_penalty(working)


def _wrong_rows(working: Working, _cause: str) -> int | None:
    """The loop that sums the gradient; or its line, if that keeps only the last row's."""
    repeated = [each for each in working.suspects or working.own_path if working.runs[each.line] > 1]
    if not working.fit.slip or not repeated:
        return None
    last = repeated[-1].statement
    if working.fit.slip[1].rows == (-1, None) and not last.builds_on_itself:
        return last.line
    return working.fit.stretch.source.loop_round(last, working.fit.stretch.statements)


def _short_sum(working: Working, _cause: str) -> int | None:
    """The loop that adds up z, if it leaves a term out."""
    fit, count = working.fit, working.fit.way.sizes[0]
    lacks_one = fit.slip and 1 < len(fit.slip[1].terms) == count
    adding = (each.statement for each in working.sums.values() if each.statement.builds_on_itself)
    short = (each.loop for each in adding if lacks_one or working.runs[each.line] < count)
    return next((each for each in short if each != fit.stretch.loop.line), None)


def _only_sum(working: Working, cause: str) -> int | None:
    """The one line that a slip in z can be on; or, for a lost bias, the 0 from which that line adds up."""
    if not working.fit.slip or len(working.sums) != 1:
        return None
    [(line, adding)] = working.sums.items()
    starts = (each for each in adding.sources if isinstance(each.statement.value, ast.Constant))
    own = (each.line for each in starts if each.statement.writes & adding.statement.writes)
    return next(own, line) if cause == "bias-not-in-sum" else line


def _first_softmax(working: Working, _cause: str) -> int | None:
    """PyTorch's usual loss for it takes z."""
    found = working.holding(working.own_path, working.stages["a"][-1])
    return found[0].line if found and working.fit.way.last == "softmax" else None


def _turned_sum(working: Working, _cause: str) -> int | None:
    """A transposed gradient looks just like a transposed sum. It is the sum if no other layer's is."""
    sums = [each for each in working.events if each.statement.reads & working.weights]
    sums = sums[: len(working.stages["z"])]
    turned = [each for each in sums if any(word_of(node) == "T" for node in ast.walk(each.statement.node))]
    return turned[0].line if len(turned) == 1 < len(sums) and turned[0] in working.path else None


def _wrong_share(working: Working, _cause: str) -> int:
    """Where the wrong weights' working parts from the others', unless their updates are written otherwise."""
    writer, shared = working.writers[0], behind(working.right_writers)
    if astray := [each for each in working.astray if each not in shared and is_telling(each)]:
        return astray[0].line
    if all(_factors(working, each) != _factors(working, writer) for each in working.right_writers):
        return writer.line
    slopes = working.holding(working.suspects, sizes_of(working.stages["slope"]))
    suspects = [each for each in working.suspects if not each.is_copy and each not in slopes]
    own = [each for each in suspects if each not in shared]
    gradients = [
        each for each in suspects if working.is_sound(each) and len(each.numbers) <= working.differs.sum()
    ]
    return (own or gradients or _bundles(working) or [writer])[0].line


def _bundles(working: Working) -> list[Event]:
    """The lines that work out several gradients at once, with the wrong change among them."""
    change = (working.seen.change[0] / working.fit.rate)[working.differs]
    bundles = (each for each in working.own_path if each.works_out_parts)
    return [each for each in bundles if working.is_among(change, sizes_of([each.numbers]), scaled=True)]


def _wrong_part(working: Working, _cause: str) -> int | None:
    return next((each.line for each in _bundles(working)), None)


def _unheeded(working: Working, _cause: str) -> int | None:
    """No line reads a right number of the working. One takes what that was made from, in its place."""
    source, stages = working.fit.stretch.source, working.stages
    read = {symbol for each in source.statements for symbol in each.reads}
    unread = (e for e in working.events if e.statement.kind == "assign" and not e.statement.writes & read)
    wanted = sizes_of([*stages["a"], *stages["sent"], *stages["delta"]])
    shared = behind(working.right_writers, surely=True)
    for skipped in working.holding(filter(is_telling, unread), wanted, scaled=True):
        earlier = skipped.statement.reads & working.fit.stretch.derived - working.weights
        later = working.events[working.events.index(skipped) + 1 :]
        takers = (e for e in later if e in working.path and e not in shared and e.statement.reads & earlier)
        if taker := next(takers, None):
            return taker.line
    return None


def _factors(working: Working, writer: Event) -> tuple[object, ...]:
    stretch, nodes = working.fit.stretch, list(ast.walk(writer.statement.node))
    fixed = (*stretch.constants, *(each for each in stretch.loop.variables.values() if len(each.values) == 1))
    scalars = {stretch.symbol(each) for each in fixed if each.values[0].size == 1}
    fractions = {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, float)}
    divisions = sum(isinstance(node, ast.Div) or word_of(node) == "mean" for node in nodes)
    return writer.read & scalars, fractions, divisions


def _passing_over(working: Working, _cause: str) -> int | None:
    """The update, if the right gradient is worked out and it takes something else."""
    move = working.worked(working.right.way).move[0, working.differs]
    unused = set(working.events) - behind([*working.writers, *working.right_writers])
    whole = (e for e in unused if working.is_derived(e) and is_telling(e) and len(e.numbers) >= len(move))
    is_one_line = len({each.line for each in working.writers}) == 1
    return working.writers[0].line if is_one_line and working.holding(whole, move, scaled=True) else None


def _overwriting(working: Working, _cause: str) -> int | None:
    """The line that replaces the right gradient, unread, where it should add to it."""
    move = working.worked(working.right.way).move
    worked = (e for e in working.events if working.is_derived(e) and is_telling(e))
    for gradient in working.holding(worked, move, scaled=True):
        symbols = gradient.statement.writes
        for each in working.events[working.events.index(gradient) + 1 :]:
            if each.statement.reads & symbols:
                break
            if each.statement.writes & symbols and each.line != gradient.line:
                is_whole = isinstance(gradient.statement.target, ast.Name)
                if is_whole and each.statement.kind == "assign" and each.read & working.weights:
                    return None if working.holding([each], move, scaled=True) else each.line
                break
    return None


def _wrong_loss(working: Working, _cause: str) -> int | None:
    """Under autograd, a wrong error comes of the loss's formula."""
    slip = working.fit.slip
    if not (slip and slip[1].error and not slip[1].output and working.fit.stretch.has_autograd):
        return None
    loss = [e for e in working.own_path if working.takes_labels(e)]
    loss = [each for each in loss if not each.is_copy and each.statement.kind != "call"]
    backward = next(s for s in working.fit.stretch.statements if s.kind == "call" and s.names("backward"))
    if backward.line not in working.runs:  # it works out the loss itself
        return backward.line
    if slip[1].error in ("one", "mean"):  # the differences are right, and what is made of them is not
        return loss[-1].line if loss else None
    return next((each.line for each in loss if working.labels in each.read), None)


def _wrong_test(working: Working, cause: str) -> int | None:
    """A comparison gives only 0 or 1, so it is known by its place: the output's comes before the error's."""
    slip, tests = working.fit.slip, [(line, e) for e in working.path if (line := working.test_line(e))]
    if tests and cause == "targets-unsuited":  # its lower output is not the targets'
        return tests[0][0]
    if not working.fit.way.jumps or not tests or (slip and cause not in OF_A_TEST):
        return None
    if slip and not slip[1].output and cause in OF_A_TEST:
        return tests[-1][0]
    (line, output), z, a = tests[0], *(working.stages[name][-1].ravel() for name in "za")
    is_reversed = np.array_equal(output.numbers, 1 + working.fit.way.low - a) and np.abs(z).min() > 1e-9
    if cause not in OF_A_TEST and (not is_reversed or working.labels in output.statement.reads):
        return None
    is_handed = output.argument is not None and z.any() and np.array_equal(output.argument, -z)
    return output.caller.line if is_handed and output.caller else line


def _wrong_error(working: Working, _cause: str) -> int | None:
    """A perceptron's, where the right one is 0. Any other is as large as a right one would be."""
    if working.fit.slip or working.fit.way.last != "step" or working.stages["sent"][-1].any():
        return None
    errors = (each for each in working.own_path if working.labels in each.read and not each.is_copy)
    if working.firing:  # a row that holds its label is read by the sum too
        errors = (each for each in errors if working.firing in behind([each]))
    return next((each.line for each in errors if each.numbers.any() and not working.right_writers), None)


def _other_sum(working: Working, _cause: str) -> int | None:
    """The one line that works out z, if it gives something else."""
    fit = working.right
    lines = sum_lines(fit.stretch, fit.wiring)
    if departure(working.fit) or working.right_writers or len(lines) != 1:
        return None
    is_error = any(working.labels in each.read for each in working.path if each.line == lines[0].line)
    return None if is_error or is_shown(fit) else lines[0].line


def _slipped_stage(working: Working, cause: str) -> int | None:
    """The line that gives the first number of the working that the slip changes."""
    if not (slip := working.fit.slip) or slip[1].error in ("one", "target", "output"):
        return None
    wrong, right = (working.worked(way).stages for way in (slip[1], working.fit.way))
    layers = range(len(right["z"]))
    order = [(name, k) for k in layers for name in "za"]
    order += [(name, k) for k in layers[::-1] for name in ("sent", "delta")]
    for name, k in order:
        theirs, ours = wrong[name][k], right[name][k]
        if theirs.shape == ours.shape and np.allclose(theirs, ours, 1e-9, 0):
            continue
        scaled = name in ("sent", "delta")
        holding = working.holding(
            (each for each in working.suspects if not each.is_copy), theirs, scaled=scaled
        )
        unchanged = working.holding(holding, ours, scaled=scaled)
        changed = [each for each in holding if each not in unchanged]
        if name == "sent" and k == layers[-1]:  # and not an output that happens to be as large
            changed = [each for each in changed if working.labels in each.read] or changed
        if not changed or (working.fit.way.jumps and name == "z" and not is_telling(changed[0])):
            return None
        if not working.is_sound(changed[0]):
            sources = behind(changed[:1])
            earlier = (each for each in working.astray if each in sources and working.is_slipped(each))
            return _handing(working, next(earlier, changed[0]), cause).line
        # It is a right number, but of an earlier stage. Perhaps another line goes on from it, unheeded.
        onward = filter(is_telling, set(working.events).difference(working.path))
        is_shared = changed[-1] in behind(working.right_writers) and name == "sent"
        if is_shared or working.holding(onward, ours, scaled=scaled):
            return None
        return _handing(working, changed[0 if working.fit.way.jumps else -1], cause).line
    return None


def _carried_over(working: Working, _cause: str) -> int | None:
    """A total that no step starts afresh: the line that was to clear it, or the one that takes a tally."""
    stretch, shared = working.fit.stretch, behind(working.right_writers)
    fresh = (each for each in stretch.statements if each.kind == "call" or not each.builds_on_itself)
    cleared = working.weights.union(*(each.writes for each in fresh))
    totals = (e for e in working.own_path if e.statement.writes - cleared and e not in shared)
    if working.fit.slip or not (total := next(totals, None)):
        return None
    takers = [e.line for e in working.path if total in e.sources and e.line != total.line]
    undone = [s.line for s in stretch.undone if s.writes & total.statement.writes or s.does_nothing]
    lines = takers if working.right_writers else undone + takers
    return next(iter(lines if working.fit.batch == 1 else undone), None)


def _first_astray(working: Working, cause: str) -> int | None:
    first = next(chain(filter(working.is_slipped, working.astray), working.astray), None)
    return _handing(working, first, cause).line if first else None


def _wrong_sum(working: Working, cause: str) -> int | None:
    """A sum that lacks a term may pass for a part of the right one."""
    return next(iter(working.sums), None) if cause in ("bias-not-in-sum", "wrong-term") else None


def _blind_gradient(working: Working, _cause: str) -> int | None:
    """The wrong weights' own gradient, if no output reaches it."""
    others = {*working.writers, *behind(working.right_writers)}
    own = [each for each in working.path if each not in others and not each.is_copy]
    change = working.seen.change[0, working.differs]
    gradients = [] if working.own_path else working.holding(own, change / working.fit.rate, scaled=True)
    return gradients[0].line if gradients and working.right_writers else None


def _taking_the_loss(working: Working, _cause: str) -> int | None:
    """The loss is rightly worked out to be shown, and a line takes it for a gradient."""
    lines = {each.line for each in working.path}
    shown = (s for s in working.fit.stretch.statements if s.line not in lines and s.kind in ("pass", "call"))
    read = {symbol for each in shown if not isinstance(each.node, ast.Call) for symbol in each.reads}
    losses = [each.sum() for each in losses_of(working.stages, working.batches.y)]
    lone = (
        e for e in working.own_path if len(e.numbers) == 1 and e.statement.writes & read and is_telling(e)
    )
    found = set(working.holding(lone, losses, scaled=True)) if not working.fit.stretch.has_autograd else set()
    return next((each.line for each in working.path if found.intersection(each.sources)), None)


def _copied(working: Working, _cause: str) -> int | None:
    """A line for the wrong neuron that repeats, word for word, one that serves another."""
    if not working.fit.way.hidden:
        return None
    worked = (each for each in working.events if isinstance(each.statement.value, ast.BinOp))
    texts = {each: ast.dump(each.statement.value or each.statement.node) for each in worked}
    right = behind(working.right_writers, surely=True)
    serving = {text for each, text in texts.items() if each in right}
    own = (each for each in working.suspects if each.line not in {other.line for other in right})
    return next((each.line for each in own if texts.get(each) in serving), None)


def _last_shared(working: Working, _cause: str) -> int | None:
    """Every number is a right one, in the wrong place. It is the last that the wrong updates share."""
    suspects = [each for each in working.suspects if not each.is_copy]
    if len({each.line for each in working.writers}) > 1:
        return suspects[-1].line if suspects else None
    # A line of its own for these weights, which already holds the change that is wrong, is their gradient.
    change = (working.seen.change[0] / working.fit.rate)[working.differs]
    gradients = working.holding(suspects, change, scaled=True)
    is_apart = any(each.sure for each in working.right_writers) or reads_a_gradient(working.writers[0])
    return gradients[0].line if gradients and is_apart else None


# Each names a line, or leaves that to the next.
FINDERS: dict[str, tuple[Callable[[Working, str], int | None], ...]] = {
    "update-sign": (_wrong_test, _wrong_sign),
    "penalty-sign": (_wrong_penalty,),
    "uneven-rate": (_passing_over, _wrong_share),
    "rows-left-out": (_wrong_rows,),
    "wrong-term": (_short_sum, _only_sum),
    "bias-not-in-sum": (_only_sum,),
    "activated-twice": (_first_softmax,),
    "transposed": (_turned_sum,),
}
USUAL_FINDERS = (
    _other_sum,
    _wrong_loss,
    _overwriting,
    _carried_over,
    _taking_the_loss,
    _passing_over,
    _wrong_test,
    _wrong_error,
    _unheeded,
    _copied,
    _slipped_stage,
    _first_astray,
    _wrong_sum,
    _wrong_part,
    _blind_gradient,
    _last_shared,
)


def _handing(working: Working, event: Event, cause: str) -> Event:
    """A function is not at fault for what it is handed, nor for when it is called."""
    scopes = {each.statement.scope for each in working.writers + working.right_writers}
    while caller := event.caller:
        is_late = cause == "weights-already-updated" and event.statement.scope not in scopes
        is_told = cause == "softmax-formula" and _is_handed_axis(working, event)
        if not (is_late or is_told or _is_handed_sum(working, event) or _is_innocent(working, event, caller)):
            break
        event = caller
    return event


def _is_handed_axis(working: Working, event: Event) -> bool:
    stretch, nodes = working.fit.stretch, ast.walk(event.statement.node)
    axes = (node.value for node in nodes if isinstance(node, ast.keyword) and node.arg in ("axis", "dim"))
    handed = {symbol for each in stretch.statements if each.kind == "pass" for symbol in each.writes}
    return any(stretch.source.target(each, event.statement.scope) in handed for each in axes)


def _is_handed_sum(working: Working, event: Event) -> bool:
    """Whether its caller has the output at hand, and passes z."""
    scope, taken = event.statement.scope, [each for each in event.sources if each in working.own_path]
    if not (event.caller and taken) or any(each.statement.scope == scope for each in taken):
        return False
    if working.fit.way.last == "linear" or working.holding(taken, working.stages["z"][-1]) != taken:
        return False
    beside = (e for e in working.events if e.statement.scope == event.caller.statement.scope)
    is_parameter = any(
        symbol.startswith(f"{scope}().") for symbol in event.statement.reads & working.fit.stretch.derived
    )
    return is_parameter and bool(working.holding(set(beside) - set(working.path), working.stages["a"][-1]))


def _is_innocent(working: Working, event: Event, caller: Event) -> bool:
    """Whether it serves another line well, gets a wrong argument, or is a usual function of its argument."""
    others = [e for e in working.events if e.line == event.line and e.caller and e.caller.line != caller.line]
    if any(is_telling(each) and working.is_sound(each) for each in others):
        return not working.is_sound(event)
    if (given := event.argument) is None:
        return False
    if not working.fit.stretch.source.reads_none(event.statement.scope, working.weights):
        return False
    if not any(
        working.is_among(given, sizes_of([each])) for each in working.stages["z"] + working.stages["a"]
    ):
        return True
    return event.is_activation and all(map(working.is_sound, others))


def _lost_update(fit: Fit, symbol: str, cause: str) -> int | None:
    """A line that was meant to do what is left undone."""
    statements, source = fit.stretch.statements, fit.stretch.source
    idle = next((each.line for each in statements if each.does_nothing), None)
    if cause == "gradients-not-cleared":
        return next((each.line for each in fit.stretch.undone if each.names("zero_", "zero_grad")), idle)
    read = {symbol for each in statements for symbol in each.reads}
    for each in (each for each in statements if each.kind != "return" and not each.writes & read):
        match each.value:
            case ast.BinOp(left, ast.Add() | ast.Sub()) if source.target(left, each.scope) == symbol:
                return each.line
    if writers := [s for s in statements if symbol in s.writes and s.kind in ("augment", "assign")]:
        loops = (each.loop for each in writers if source.goes_through(each.loop, each.line))
        if cause == "weight-not-updated":
            return next((each for each in loops if each != fit.stretch.loop.line), writers[0].line)
        return (cause in OF_A_TEST and writers[0].guard) or writers[0].line
    undone = (each.line for each in fit.stretch.undone if symbol in each.writes)
    return next(undone, None) or idle or optimiser_line(source, fit.stretch.loop.line)


def sum_line(fit: Fit) -> int:
    """The first that takes the weights."""
    working = Working(fit, 0, ~fit.exists)
    return next((e.line for e in working.events if e.read & working.weights), fit.stretch.loop.line)


def penalty_line(fit: Fit) -> int:
    """The last that multiplies the weights, after the layers' sums; or else the update."""
    working = Working(fit, min(len(fit.stretch.looks) - 1, 2), ~fit.exists)
    later = list(working.sums)[len(fit.wiring.layers) :]
    return (later or update_lines(fit)[:1])[-1]


def restart_line(fit: Fit) -> int:
    """The last one before the loop that sets the weights."""
    stretch = fit.stretch
    symbols = {stretch.symbol(each) for each in fit.wiring.used}
    setting = (s for s in stretch.source.statements if s.kind == "assign" and not s.builds_on_itself)
    lines = [each.line for each in setting if each.writes & symbols and each.line < stretch.loop.line]
    return max(lines, default=stretch.loop.line)
