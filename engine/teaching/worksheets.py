"""What a worksheet says and what its key holds, as plain text and numbers. `gui.printing` draws it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _, ngettext
from neuronscope.engine.models.abilities import Line
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.models.settings import EVERY_ROW, Settings
from neuronscope.engine.notation import as_shown, feature_title, number, plain, subscript
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.run import Run
from neuronscope.engine.teaching import exercises
from neuronscope.engine.teaching.practice import Question
from neuronscope.engine.teaching.statement import formulas, weight_symbols

MOST_POINTS, MOST_STEPS, MOST_VERSIONS = 12, 60, 500
PAPERS = ("a4", "letter")
TITLES = {
    "perceptron": N_("The perceptron by hand"),
    "adaline": N_("Adaline by hand"),
    "logistic": N_("Logistic regression by hand"),
}
TRIES = 200  # at drawing a version that is new


class Axis(NamedTuple):
    title: str
    ticks: list[float]


@dataclass(frozen=True, eq=False)
class Worksheet:
    title: str
    version: str
    origin: str  # for the key alone: where to find the exercise in the window
    rule: list[str]
    given: str
    data: list[list[str]]  # with its heading, as is `steps`
    steps: list[list[str]]
    given_columns: int  # of `steps`: the rest are left empty for the student
    tasks: list[str]
    closing: tuple[str, str]  # a last question, and its answer
    axes: tuple[Axis, Axis]
    points: Floats
    labels: Indices
    classes: tuple[str, ...]
    lines: tuple[Line, Line]  # at the start and at the end, over the two axes

    def crossings(self, line: Line) -> list[tuple[float, float]]:
        """Where a boundary meets the edges of the grid, in order along it."""
        (w1, w2), level = line.weights.tolist(), line.threshold - line.bias
        (left, *_inner, right), (bottom, *_inner, top) = (axis.ticks for axis in self.axes)
        sides = [(x, (level - w1 * x) / w2) for x in (left, right) if w2]
        ends = [((level - w2 * y) / w1, y) for y in (bottom, top) if w1]
        slack = 1e-9 * (top - bottom)
        return sorted(
            [(x, y) for x, y in sides if bottom - slack <= y <= top + slack]
            + [(x, y) for x, y in ends if left <= x <= right]
        )


def obstacle(experiment: Experiment) -> str:
    """Why no worksheet can be made on this experiment's own data; empty if one can."""
    if reason := exercises.obstacle(experiment, 2):
        return reason
    if (count := len(experiment.problem.train)) > MOST_POINTS:
        text = _("{count:,} points are too many for a worksheet: the most is {most}.")
        return text.format(count=count, most=MOST_POINTS)
    return _("Worksheets take the features as they are, unscaled.") if experiment.problem.scaling else ""


def worksheets(
    source: Experiment | Settings, versions: int, seed: int, steps: int | None
) -> Iterator[Worksheet]:
    """From an experiment, versions share its points. From settings alone, each has points of its own."""
    if not 1 <= versions <= MOST_VERSIONS:
        raise InputError(_("Choose from 1 to {most} versions.").format(most=MOST_VERSIONS))
    if steps is not None and not 1 <= steps <= MOST_STEPS:
        raise InputError(_("A worksheet takes from 1 to {most} steps.").format(most=MOST_STEPS))
    if isinstance(source, Experiment) and (reason := obstacle(source)):
        raise InputError(reason)
    random = np.random.RandomState(seed)
    seen: set[object] = set()
    for version in range(1, versions + 1):
        for _try in range(TRIES):
            experiment, origin = _drawn(source, version, random)
            train = experiment.problem.train
            if (content := (train.X.tobytes(), train.y.tobytes(), experiment.settings.init)) not in seen:
                break
        else:
            raise InputError(_("This data gives only {count} different versions.").format(count=len(seen)))
        seen.add(content)
        yield _worksheet(experiment, steps, _("Version {number}").format(number=version), origin)


def key_path(path: Path) -> Path:
    return path.with_name(f"{path.stem}-key{path.suffix}")


def _drawn(
    source: Experiment | Settings, version: int, random: np.random.RandomState
) -> tuple[Experiment, str]:
    if isinstance(source, Settings):
        drawn = int(random.randint(1, 100_000))
        return exercises.exercise(drawn, source), _("Exercise {number} in Practice").format(number=drawn)
    if version == 1:
        return source, source.data.name
    data = source.data.with_rows(random.permutation(source.problem.train.rows))
    # Weights of a size that keeps z near 1, however large the features are.
    unit = 10.0 ** -math.ceil(math.log10(max(source.problem.largest_inputs.max(), 2)))
    start = exercises.pencil_start(random, len(source.features), unit, bias=source.settings.bias)
    return replace(source.with_data(data).with_settings(init=start, **EVERY_ROW), origin=None), data.name


def _worksheet(experiment: Experiment, count: int | None, version: str, origin: str) -> Worksheet:
    problem, settings = experiment.problem, experiment.settings
    train, inputs = problem.train, range(1, len(problem.features) + 1)
    learner = experiment.learner().able(Neuron)
    assert learner
    if count is None:
        count = len(train) * (2 if learner.rule.jumps and len(train) <= 6 else 1)
    run = Run(experiment.with_settings(steps=count))
    steps, end = list(run.steps(count)), run.finish()
    if end.status == "diverged" or end.model.line is None or end.train is None:
        raise InputError(_("Training diverges within the worksheet's steps. Lower the rate."))
    start, symbols = steps[0].before, [plain(symbol) for symbol in weight_symbols(learner)]
    xs, targets = [f"x{subscript(j)}" for j in inputs], [number(value) for value in learner.targets]
    titles = [
        x if feature_title(name) == x else f"{x}: {feature_title(name)}"
        for x, name in zip(xs, problem.features, strict=True)
    ]
    classes = tuple(
        f"y = {y}" if name.replace("−", "-") in ("0", "1", "-1") else f"y = {y}: {as_shown(name)}"
        for y, name in zip(targets, problem.classes, strict=True)
    )
    samples = [[str(i + 1), *map(number, train.X[i]), targets[train.y[i]]] for i in range(len(train))]
    begins = [number(value) for value in start.parameters[: len(symbols)]]
    table = [
        [_("Step"), _("Sample"), *xs, "y", "z", "a", "e", *symbols],
        [_("start"), *[""] * (len(xs) + 5), *begins],
        *([str(step.number), *samples[step.rows[0]], *Question(step).written_answers] for step in steps),
    ]
    is_flat = len(xs) == 1  # the label goes up, and the boundary is upright
    points = np.column_stack([train.X, learner.targets[train.y]]) if is_flat else train.X
    lines = [
        line._replace(weights=np.append(line.weights, 0)[:2]) for line in (start.line, end.model.line) if line
    ]
    threshold = number(lines[0].threshold)
    condition = f"z {'≥' if settings.tie == 'positive' else '>'} {threshold}"
    answer = _("{correct} of {count}").format(correct=round(end.train.merit * len(train)), count=len(train))
    if not lines[1].weights.any():
        answer += " " + _("(every weight is 0, so there is no line)")
    return Worksheet(
        title=_(TITLES.get(settings.model, N_("{model} by hand"))).format(model=_(experiment.kind.title)),
        version=version,
        origin=origin,
        rule=[plain(f"{row.left} {row.body}") for row in formulas(learner)],
        given=f"η = {number(settings.rate, 6)}",
        data=[[_("Sample"), *titles, "y"], *samples],
        steps=table,
        given_columns=len(xs) + 3,
        tasks=_tasks(len(steps), threshold, exact=learner.rule.jumps, draws=bool(lines[0].weights.any())),
        closing=(
            _(
                "A point is predicted as y = 1 if {condition}. How many do the final weights get right?"
            ).format(condition=condition),
            answer,
        ),
        axes=(_axis(titles[0], points[:, 0]), _axis("y" if is_flat else titles[1], points[:, 1])),
        points=points,
        labels=train.y,
        classes=classes,
        lines=(lines[0], lines[1]),
    )


def _tasks(steps: int, threshold: str, *, exact: bool, draws: bool) -> list[str]:
    plot = _("Mark the points on the grid.")
    if draws:
        plot += " " + _("Draw the starting boundary, where z = {threshold}, as a dashed line.")
    work = ngettext("Fill in the table for {count} step.", "Fill in the table for {count} steps.", steps)
    work += (
        " "
        + _("Each row ends with the new weights.")
        + ("" if exact else " " + _("Keep four decimals; rounding may change the last."))
    )
    draw = _("Draw the final boundary, where z = {threshold}, as a solid line.")
    return [text.format(threshold=threshold, count=steps) for text in (plot, work, draw)]


def _axis(title: str, values: Floats) -> Axis:
    """About ten round ticks, with room around the points, and 0 among them if it is near."""
    low, high = float(values.min()), float(values.max())
    reach = max(abs(low), abs(high)) or 1.0
    if high - low > reach / 3 or high - low < 1e-6 * reach:
        low, high = min(low, 0.0), max(high, 0.0)
    least = ((high - low) or reach) / 9
    power = 10.0 ** math.floor(math.log10(least))
    gap = next(power * size for size in (1, 2, 5, 10) if power * size >= least)
    if (values == values.round()).all():
        gap = max(gap, 1.0 if high - low > 2 else 0.5)
    first, last = math.floor(low / gap + 1e-9) - 1, math.ceil(high / gap - 1e-9) + 1
    return Axis(title, [tick * gap for tick in range(first, last + 1)])
