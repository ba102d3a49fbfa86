"""A single neuron's worksheet: a row for each sample, and a grid to draw on."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.classification import Classification
from neuronscope.engine.i18n import _, ngettext
from neuronscope.engine.models.abilities import Line
from neuronscope.engine.models.learner import Model, Step
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.notation import as_shown, number, plain, subscript
from neuronscope.engine.teaching.practice import Question
from neuronscope.engine.teaching.sheets import NOT_ASKED, Axis, NeuronSheet
from neuronscope.engine.teaching.statement import statement
from neuronscope.engine.ticks import round_up


def neuron_sheet(neuron: Neuron, steps: list[Step], data: list[list[str]], **heading: Any) -> NeuronSheet:
    stated, start = statement(neuron, neuron.batch), steps[0].before
    xs = [f"x{subscript(j + 1)}" for j in range(neuron.inputs)]
    symbols = [plain(row.left) for row in stated.updates]
    table = [
        [_("Step"), _("Sample"), *xs, "y", "z", "a", "e", *symbols],
        [_("start"), *[""] * (len(xs) + 5), *map(number, start.parameters[: len(symbols)])],
        *(row for step in steps for row in _rows(step, data[1:], len(symbols))),
    ]
    drawing = _boundaries if neuron.task.able(Classification) else _fit
    return NeuronSheet(
        **heading,
        rule=[plain(f"{row.left} {row.body}") for row in (*stated.sample, *stated.updates)],
        data=data,
        steps=table,
        given_columns=len(xs) + 3,
        **drawing(neuron, start, steps[-1].after, data[0][1:], _work(neuron, len(steps))),
    )


def _rows(step: Step, samples: list[list[str]], weights: int) -> Iterator[list[str]]:
    answers = Question(step).written_answers
    for place, row in enumerate(step.rows.tolist()):
        new = answers[-weights:] if place == len(step.rows) - 1 else [NOT_ASKED] * weights
        yield [str(step.number), *samples[row], *answers[3 * place : 3 * place + 3], *new]


def _work(neuron: Neuron, steps: int) -> str:
    work = ngettext("Fill in the table for {count} step.", "Fill in the table for {count} steps.", steps)
    ends = _("Each row ends with the new weights.")
    if neuron.batch > 1:
        ends = _("All the samples of a step use the same weights, and its last row ends with the new ones.")
    digits = [_("Keep four decimals; rounding may change the last.")] * (not neuron.rule.jumps)
    return " ".join([work.format(count=steps), ends, *digits])


def _boundaries(neuron: Neuron, start: Model, end: Model, titles: list[str], work: str) -> dict[str, Any]:
    train = neuron.problem.train
    is_flat = neuron.inputs == 1  # the label goes up, and the boundary is upright
    points = np.column_stack([train.X, neuron.y]) if is_flat else train.X
    lines = [line._replace(weights=np.append(line.weights, 0)[:2]) for line in (start.line, end.line) if line]
    threshold, score = number(lines[0].threshold), end.score(train)
    assert score
    condition = f"z {'≥' if neuron.settings.tie == 'positive' else '>'} {threshold}"
    question = _("A point is predicted as y = 1 if {condition}. How many do the final weights get right?")
    answer = _("{correct} of {count}").format(correct=round(score.merit * len(train)), count=len(train))
    if not lines[1].weights.any():
        answer += " " + _("(every weight is 0, so there is no line)")
    plot = _("Mark the points on the grid.")
    if lines[0].weights.any():
        plot += " " + _("Draw the starting boundary, where z = {threshold}, as a dashed line.")
    draw = _("Draw the final boundary, where z = {threshold}, as a solid line.")
    return {
        "tasks": [plot.format(threshold=threshold), work, draw.format(threshold=threshold)],
        "closing": (question.format(condition=condition), answer),
        "axes": (_axis(titles[0], points[:, 0]), _axis(titles[1], points[:, 1])),
        "points": points,
        "labels": train.y,
        "classes": tuple(
            f"y = {y}" if name.replace("−", "-") in ("0", "1", "-1") else f"y = {y}: {as_shown(name)}"
            for y, name in zip(map(number, neuron.targets), neuron.problem.classes, strict=True)
        ),
        "lines": tuple(lines),
    }


def _fit(neuron: Neuron, start: Model, end: Model, titles: list[str], work: str) -> dict[str, Any]:
    """With two features there is no line to draw, so the grid holds the predictions against the targets."""
    train, lines = neuron.problem.train, []
    response = end.respond_to(train)
    if neuron.inputs == 1:
        points = np.column_stack([train.X, neuron.y])
        lines = [Line(np.array([w, -1.0]), b, 0.0) for w, b in (start.parameters, end.parameters)]
        plot = _("Mark the points on the grid. Draw the starting line, y = z, as a dashed line.")
        tasks = [plot, work, _("Draw the final line as a solid line.")]
    else:
        points, titles = np.column_stack([neuron.y, response.z]), ["y", "z"]
        tasks = [
            work,
            _("With the final weights, work out each sample's z, and mark it against y on the grid."),
        ]
    return {
        "tasks": tasks,
        "closing": (
            _("With the final weights, what is the mean of (y − z)² over all the points?"),
            number(float(response.loss.mean())),
        ),
        "axes": (_axis(titles[0], points[:, 0]), _axis(titles[1], points[:, 1])),
        "points": points,
        "labels": np.zeros(len(train), np.int64),
        "classes": (),
        "lines": tuple(lines),
    }


def _axis(title: str, values: Floats) -> Axis:
    """About ten round ticks, with room around the points, and 0 among them if it is near."""
    low, high = float(values.min()), float(values.max())
    reach = max(abs(low), abs(high)) or 1.0
    if high - low > reach / 3 or high - low < 1e-6 * reach:
        low, high = min(low, 0.0), max(high, 0.0)
    gap = round_up(((high - low) or reach) / 9)
    if (values == values.round()).all():
        gap = max(gap, 1.0 if high - low > 2 else 0.5)
    first, last = math.floor(low / gap + 1e-9) - 1, math.ceil(high / gap - 1e-9) + 1
    return Axis(title, [tick * gap for tick in range(first, last + 1)])
