"""Whether a program that no slip explains plainly means a known rule, or may be following another method."""

import ast
import re
from collections.abc import Iterable
from itertools import islice

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.teaching.debugging.events import Event, behind
from neuronscope.engine.teaching.debugging.fitting import Fit, Seen
from neuronscope.engine.teaching.debugging.parallels import misread_row
from neuronscope.engine.teaching.debugging.quantities import sizes_of
from neuronscope.engine.teaching.debugging.source import GRADIENT, Statement, flowing_from, word_of
from neuronscope.engine.teaching.debugging.sums import FIRST_STEPS, sum_lines
from neuronscope.engine.teaching.debugging.ways import work
from neuronscope.engine.teaching.debugging.wirings import NONE
from neuronscope.engine.teaching.debugging.working import (
    MOST_STEPS,
    THRESHOLDS,
    Working,
    is_telling,
    workings,
)

STEPS_COMPARED = 3
EPSILON = 1e-6  # a number this small only guards against rounding
# Any other function on the way to an update may be another method's.
_TEXTBOOK = re.compile(
    "dot|matmul|mm|sum|mean|exp|tanh|log|len|range|zip|enumerate|reshape|transpose|outer|multiply|array|"
    "asarray|float|int|list|copy|ones|zeros|zeros_like|flatten|ravel|squeeze|append|add|subtract|item|insert|"
    "hstack|concatenate|atleast_2d|expand_dims|t|view|power|square|pow"
)


def is_textbook(working: Working) -> bool:
    """Whether the update comes of the usual arithmetic, and remembers nothing but the weights."""
    stretch = working.fit.stretch
    sound = [each for each in working.own_path if working.is_sound(each) and len(each.numbers) > 1]
    doubtful = {*working.own_path, *working.writers} - behind(sound + working.right_writers)
    called = {name for each in doubtful for name in _called(each) if not stretch.source.defines(name)}
    kept = {stretch.symbol(each) for each in stretch.movers if each not in working.fit.wiring.used}
    remembers = any(each.statement.reads & kept for each in working.path)
    called -= {"where", "abs", *THRESHOLDS} if working.fit.way.jumps and _output(working) else set()
    pins = any(_pins(each) for each in working.path if each.statement.writes & stretch.derived)
    pins &= not working.fit.wiring.has_spare_neuron
    return not (remembers or pins) and all(map(_TEXTBOOK.fullmatch, called))


def _pins(event: Event) -> bool:
    """Whether it sets a part of an array to 1, as for a bias of a kind that is not known here."""
    statement = event.statement
    is_part = isinstance(statement.target, ast.Subscript) and statement.kind == "assign"
    return is_part and not (statement.reads or statement.conditions) and bool((event.numbers == 1).all())


def _output(working: Working) -> Event | None:
    """The line of a perceptron that compares z, if it gives the right output."""
    return None if working.misfires else working.firing


def adds_only_data(fit: Fit) -> bool:
    """Whether its z takes nothing but the weights and the inputs. A gain or an offset may be meant."""
    line = sum_lines(fit.stretch, fit.wiring)[0]
    nodes = set(ast.walk(line.node))
    if any(isinstance(node, ast.Constant) for node in nodes - _places(nodes)):
        return False
    scalars = {fit.stretch.symbol(each) for each in fit.stretch.constants if each.values[0].size == 1}
    scalars -= {fit.stretch.symbol(each) for each in fit.wiring.used}
    steps = np.arange(min(len(fit.stretch.looks), FIRST_STEPS))
    found = list(islice(workings(fit, fit.replay(steps)[1]), STEPS_COMPARED))
    reads = [{s for e in each.events if e.line == line.line for s in e.read} for each in found]
    return bool(found) and not any(
        read & scalars or _takes_more(each, read) for each, read in zip(found, reads, strict=True)
    )


def _places(nodes: set[ast.AST]) -> set[ast.AST]:
    return {part for node in nodes if isinstance(node, ast.Subscript) for part in ast.walk(node.slice)}


def plainly_meant(begun: Iterable[Fit]) -> Fit | None:
    """The rule that most of its lines follow, if the rest have nothing that another method would need."""
    ranked: list[tuple[tuple[bool, int], list[Working]]] = []
    for fit in begun:
        steps = np.arange(min(len(fit.stretch.looks), FIRST_STEPS if fit.way.jumps else MOST_STEPS))
        agrees = fit.replay(steps)[1]
        found = list(islice(workings(fit, agrees), MOST_STEPS if fit.way.jumps else STEPS_COMPARED))
        outputs = map(_output, found)
        if fit.way.jumps and not all(
            each and np.isin(each.numbers, (fit.way.low, 1)).all() for each in outputs
        ):
            continue
        if not (fit.way.jumps or fit.way.hidden) and found and all(each.firing for each in found):
            continue  # its update takes a class
        if shown := [each for each in found if _shows_sums(each)]:
            sound = {e.line for e in shown[-1].own_path if is_telling(e) and shown[-1].is_sound(e)}
            has_moved = Seen.of(fit.stretch, fit.wiring, steps).change.any(axis=1)
            gives_a_step = not fit.way.jumps and bool((agrees.all(axis=1) & has_moved).any())
            ranked.append(((gives_a_step, len(sound)), shown))
    most = max((count for count, _shown in ranked), default=None)
    likeliest = (s for count, s in ranked if count == most and (len(s) > 1 or misread_row(s[0].fit)))
    if not (working := next((each[0] for each in likeliest if all(map(_has_nothing_else, each))), None)):
        return None
    fit, nodes = working.fit, (node for each in working.path for node in ast.walk(each.statement.node))
    is_mean = any(isinstance(node, ast.Div) or word_of(node) == "mean" for node in nodes if fit.batch > 1)
    return fit if is_mean else fit.but(rate=fit.rate * fit.batch)


def _shows_sums(working: Working) -> bool:
    """Whether its lines give the first layer's sums or outputs on just these rows, beyond chance."""
    given = [each.numbers for each in working.own_path]
    given += [each.argument for each in working.own_path if each.argument is not None]
    noted, stages = sizes_of(given), working.stages
    firsts = (stages[name][0].ravel() for name in "za")
    telling = (each for each in firsts if (each * 2 % 1).any() or np.abs(each).max() > 10)
    shown = [sizes_of([each]) for each in telling if working.is_among(each, noted)]
    return any(numbers.any() and working.is_among(numbers, each) for each in shown for numbers in given)


def _has_nothing_else(working: Working) -> bool:
    """Whether it works on the data, the weights and one rate alone, with that rule's own functions."""
    fit, read = working.fit, {symbol for each in working.path for symbol in each.read}
    is_recoded = fit.way.sizes[-1] == 1 and fit.feed.coding.ones
    if GRADIENT in read or fit.way.last == "tanh" or len(fit.way.sizes) > 3 or is_recoded:
        return False
    if working.labels not in read or _takes_more(working, read) or not is_textbook(working):
        return False
    doubtful = {*working.writers, *(e for e in working.own_path if not working.is_sound(e))} - working.cleared
    if fit.way.jumps and (output := _output(working)):  # from there on, any number is right by chance
        doubtful = {each for each in working.path if output in behind(each.sources) and not each.is_copy}
    if _has_other_activation(working, doubtful):
        return False
    targets = _made_of_targets(working)
    return all(_is_usual(working, each, targets) for each in doubtful)


def _has_other_activation(working: Working, doubtful: set[Event]) -> bool:
    """With its own slope, any function will do, as the bipolar sigmoid does."""
    way, first = working.fit.way, next((e for e in working.path if e in doubtful and not e.is_copy), None)
    is_sloped = bool(way.hidden) or way.keeps_slope
    return bool(is_sloped and first and _called(first) & {"exp", "tanh"} and not first.is_activation)


def _values(working: Working) -> list[tuple[str, Floats]]:
    stretch = working.fit.stretch
    found = ((each, each.at(stretch.looks[working.step])) for each in stretch.loop.variables.values())
    return [(stretch.symbol(each), value) for each, value in found if value is not None]


def _takes_more(working: Working, read: set[str]) -> bool:
    """Whether it reads a number that is not of the data, a count or the rate."""
    fit, stretch, (X, y, _present) = working.fit, working.fit.stretch, working.batches
    counts = [*fit.way.sizes, fit.batch, len(fit.feed.labels.table.start), stretch.length]
    usual = sizes_of([1, fit.rate, counts, X, y])
    tables = {stretch.symbol(each.table.variable) for each in (*fit.feed.inputs, fit.feed.labels)}
    others = read - stretch.derived - tables - stretch.source.indices(stretch.statements)
    sizes = (np.abs(value) for name, value in _values(working) if name in others)
    return not all((np.isin(each, usual) | (each <= EPSILON)).all() for each in sizes)


def _made_of_targets(working: Working) -> set[str]:
    stretch = working.fit.stretch
    made = flowing_from(
        [working.labels], [each for each in stretch.statements if not each.writes & working.weights]
    )
    inputs = {name for name, value in _values(working) if np.isin(working.batches.X, value).all()}
    return {each for each in made - inputs if not each.endswith("()")}


def _is_usual(working: Working, event: Event, targets: set[str]) -> bool:
    fit, statement, stretch = working.fit, event.statement, working.fit.stretch
    has_exp, has_tanh = (
        bool({fit.way.last, fit.way.hidden} & {"sigmoid", "softmax"}),
        fit.way.hidden == "tanh",
    )
    foreign = {"log", *["exp"] * (not has_exp), *["tanh", "power", "square", "pow"] * (not has_tanh)}
    # A rule takes the target, or what is made of it, once. To weigh or bend the error takes it again.
    taken = sum(
        each in targets for each in stretch.source.symbols(statement.value or statement.node, statement.scope)
    )
    if taken > 1 or foreign & _called(event) or statement.conditions & stretch.derived:
        return False
    counts = {name for name, value in _values(working) if value.size == 1} - stretch.derived
    may_divide = has_exp and not taken and event not in working.writers  # as an activation does
    nodes = set(ast.walk(statement.node))

    def is_odd(node: ast.AST) -> bool:
        match node:
            case ast.Constant(int() | float() as value):
                return value not in (0, 1, 2, fit.rate, fit.batch)
            case ast.BinOp(_, ast.Div(), under) | ast.AugAssign(_, ast.Div(), under):
                return fit.way.jumps or not (
                    may_divide or counts.issuperset(stretch.source.symbols(under, statement.scope))
                )
            case ast.Pow():
                return not has_tanh
        return isinstance(node, ast.Compare | ast.IfExp | ast.Mod | ast.FloorDiv)

    return bool(statement.reads) and not any(map(is_odd, nodes - _places(nodes)))


def _called(event: Event) -> set[str]:
    return {word_of(node.func) for node in ast.walk(event.statement.node) if isinstance(node, ast.Call)}


def has_unused_bias(fit: Fit) -> bool:
    """Whether its optimiser holds what could be a layer's missing bias, and no gradient ever reaches that."""
    lacking = {len(layer) for layer in fit.wiring.layers if layer[0, -1] == NONE}
    return any(".params[" in each.name and each.values[0].size in lacking for each in fit.stretch.constants)


def cancelled_bias(fit: Fit) -> int:
    """The line that adds up a softmax's errors over its classes too. That gives 0, so no bias moves."""
    stretch, classes = fit.stretch, fit.way.sizes[-1]
    if fit.way.last != "softmax" or fit.wiring.layers[-1][0, -1] != NONE:
        return 0
    unused = (each for each in stretch.loop.variables.values() if each not in fit.wiring.used)
    biases = {stretch.symbol(each) for each in unused if each.values[0].size == classes}
    updates = [each for each in stretch.statements if each.writes & biases and each.builds_on_itself]
    updates = [each for each in updates if each.reads & stretch.derived - each.writes - {GRADIENT}]
    working = Working(fit, min(len(stretch.looks) - 1, 2), ~fit.exists)
    if not updates or np.allclose(working.stages["sent"][-1].sum(axis=-2), 0):
        return 0
    events = [each for each in working.events if each.line == updates[0].line][-1:]
    if not events or not biases & {symbol for each in behind(events[0].sources) for symbol in each.read}:
        return 0
    earlier = behind(events)
    errors = (
        e for e in working.events if e in earlier and e.line != events[0].line and working.is_derived(e)
    )
    return next((e for e in errors if np.allclose(e.numbers, 0)), events[0]).line


def unused_activation(fit: Fit) -> tuple[str, list[Statement]]:
    """Where a program whose error takes z also works out the sigmoid or softmax of z: its model and lines."""
    step, stretch = min(len(fit.stretch.looks) - 1, 2), fit.stretch
    if fit.way.last != "linear" or not (batches := fit.feed.at(np.array([step]))):
        return "", []
    seen = Seen.of(stretch, fit.wiring, np.array([step]))
    for last, model in (("softmax", "softmax"), ("sigmoid", "logistic")):
        a = work(way := fit.way.but(last=last), seen.before, seen.after, batches).stages["a"][-1][0, -1, 0]
        notes = (note for note in stretch.notes(step) if np.isclose(note.numbers, a, 1e-7, 0).any())
        lines = [stretch.source.at[note.line] for note in notes if note.line in stretch.source.at]
        if lines and a * 2 % 1 and way.suits(batches.y):
            return model, lines
    return "", []


def meant_activation(fit: Fit) -> str:
    """The model, if that output is dropped unread or goes into a logarithm, as into the cross-entropy."""
    model, lines = unused_activation(fit)
    if not lines or fit.way.hidden or (model == "logistic" and fit.way.sizes[-1] > 1):
        return ""
    statements = fit.stretch.statements
    handed = flowing_from(lines[-1].writes, [each for each in statements if each.kind == "pass"])
    takers = (each for each in statements if each.reads & handed)
    has_log = any(word_of(node) == "log" for each in takers for node in ast.walk(each.node))
    return model if has_log or _is_dropped(fit, lines[-1]) else ""


def drops_its_output(fit: Fit) -> bool:
    """Whether a step whose error takes z also compares z, and never reads the outcome."""
    derived = fit.stretch.derived
    return fit.way.last == "linear" and any(
        isinstance(each.target, ast.Name) and _is_dropped(fit, each) and _is_class(fit, each)
        for each in fit.stretch.statements
        if each.kind == "assign" and (each.reads | each.conditions) & derived
    )


def _is_class(fit: Fit, statement: Statement) -> bool:
    steps = range(min(len(fit.stretch.looks), FIRST_STEPS))
    given = [
        note.numbers for step in steps for note in fit.stretch.notes(step) if note.line == statement.line
    ]
    return bool(given) and bool(np.isin(np.concatenate(given), (-1, 0, 1)).all())


def _is_dropped(fit: Fit, statement: Statement) -> bool:
    return (
        statement.kind == "assign"
        and not any(each.reads & statement.writes for each in fit.stretch.statements)
        and not any(symbol.startswith(".") for symbol in statement.writes)
    )


def lacks_its_input(fit: Fit) -> bool:
    """Whether every mistake is on inputs of 1, and no line from the error to the update takes them."""
    stretch, steps = fit.stretch, fit.stretch.moving[:FIRST_STEPS]
    if not len(steps) or not (batches := fit.feed.at(steps)) or (batches.X != 1).any():
        return False
    working = Working(fit, int(steps[0]), ~fit.exists)
    tables = [stretch.symbol(each.table.variable) for each in fit.feed.inputs]
    inputs = flowing_from(tables, stretch.handling)
    later = (e for e in working.path if working.takes_labels(e))
    return bool(working.writers) and not any(each.read & inputs for each in [*later, *working.writers])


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
