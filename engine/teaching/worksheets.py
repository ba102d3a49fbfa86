"""Draws the versions of a worksheet, and trains each for its key."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.learner import Learner
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.models.settings import EVERY_ROW, Settings
from neuronscope.engine.notation import feature_title, number, plain, subscript
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.run import Run
from neuronscope.engine.teaching import exercises
from neuronscope.engine.teaching.homework.class_list import Student
from neuronscope.engine.teaching.lessons.varying import digest, student_key
from neuronscope.engine.teaching.methods import has_layers
from neuronscope.engine.teaching.network_sheet import network_sheet
from neuronscope.engine.teaching.neuron_sheet import neuron_sheet
from neuronscope.engine.teaching.practice import MOST_ANSWERS, MOST_INPUTS
from neuronscope.engine.teaching.sheets import Worksheet
from neuronscope.engine.teaching.statement import constants, target_symbols, written

MOST_POINTS, MOST_STEPS, MOST_VERSIONS = 12, 60, 500
PAPERS = ("a4", "letter")
TITLES = {
    "perceptron": N_("The perceptron by hand"),
    "adaline": N_("Adaline by hand"),
    "logistic": N_("Logistic regression by hand"),
    "network": N_("Backpropagation by hand"),
}
TRIES = 200  # at drawing a version that is new


def obstacle(experiment: Experiment) -> str:
    """Why no worksheet can be made on this experiment's own data; empty if one can."""
    if reason := exercises.obstacle(experiment, MOST_INPUTS if has_layers(experiment) else 2, MOST_ANSWERS):
        return reason
    if (count := len(experiment.problem.train)) > MOST_POINTS:
        text = _("{count:,} points are too many for a worksheet: the most is {most}.")
        return text.format(count=count, most=MOST_POINTS)
    return _("Worksheets take the features as they are, unscaled.") if experiment.problem.scaling else ""


def worksheets(
    source: Experiment | Settings, versions: int, seed: int, steps: int | None, *, numbers: bool = False
) -> Iterator[Worksheet]:
    """From an experiment, versions share its points. From settings alone, each has points of its own.

    `numbers` then asks for a network that predicts one.
    """
    if not 1 <= versions <= MOST_VERSIONS:
        raise InputError(_("Choose from 1 to {most} versions.").format(most=MOST_VERSIONS))
    randoms = [np.random.RandomState(seed)] * versions
    return _worksheets(source, randoms, steps, keeps_first=True, numbers=numbers)


def class_worksheets(
    source: Experiment | Settings,
    students: Sequence[Student],
    seed: int,
    steps: int | None,
    *,
    numbers: bool = False,
) -> Iterator[Worksheet]:
    """One for each, drawn from the id. It is drawn again only if an earlier student has the same."""
    randoms = [np.random.RandomState(int(digest(student_key(each.id), seed)[:8], 16)) for each in students]
    sheets = _worksheets(source, randoms, steps, keeps_first=False, numbers=numbers)
    for student, sheet in zip(students, sheets, strict=True):
        yield replace(sheet, name=student.name, id=student.id, version=student.id)


def _worksheets(
    source: Experiment | Settings,
    randoms: Sequence[np.random.RandomState],
    steps: int | None,
    *,
    keeps_first: bool,
    numbers: bool,
) -> Iterator[Worksheet]:
    if steps is not None and not 1 <= steps <= MOST_STEPS:
        raise InputError(_("A worksheet takes from 1 to {most} steps.").format(most=MOST_STEPS))
    if isinstance(source, Experiment) and (reason := obstacle(source)):
        raise InputError(reason)
    seen: set[object] = set()
    for version, random in enumerate(randoms, 1):
        for _try in range(TRIES):
            experiment, origin = _drawn(
                source, random, as_it_is=keeps_first and version == 1, numbers=numbers
            )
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
    source: Experiment | Settings, random: np.random.RandomState, *, as_it_is: bool, numbers: bool
) -> tuple[Experiment, str]:
    if isinstance(source, Settings):
        drawn = int(random.randint(1, 100_000))
        return exercises.exercise(drawn, source, numbers=numbers), _("Exercise {number} in Practice").format(
            number=drawn
        )
    if as_it_is:
        return source, source.data.name
    data = source.data.with_rows(random.permutation(source.problem.train.rows))
    # Weights of a size that keeps z near 1, however large the features are.
    unit = 10.0 ** -math.ceil(math.log10(max(source.problem.largest_inputs.max(), 2)))
    other = replace(source.with_data(data).with_settings(**EVERY_ROW), origin=None)
    if has_layers(source):
        return exercises.with_pencil_layers(other, random, unit), data.name
    start = exercises.pencil_start(random, len(source.features), unit, bias=source.settings.bias)
    return other.with_settings(init=start), data.name


def _usual_steps(learner: Learner) -> int:
    neuron, per_epoch = learner.able(Neuron), learner.steps_per_epoch
    if neuron is None:
        return 2 if learner.batch == 1 and per_epoch > 1 else 1
    return per_epoch * (2 if (neuron.rule.jumps or learner.batch > 1) and len(neuron.y) <= 6 else 1)


def _worksheet(experiment: Experiment, count: int | None, version: str, origin: str) -> Worksheet:
    count = count or _usual_steps(experiment.learner())
    run = Run(experiment.with_settings(steps=count))
    steps, learner = list(run.steps(count)), run.learner
    if run.finish().status == "diverged":
        raise InputError(_("Training diverges within the worksheet's steps. Lower the rate."))
    title = TITLES.get(experiment.settings.model, N_("{model} by hand"))
    heading = {
        "title": _(title).format(model=_(experiment.kind.title)),
        "version": version,
        "origin": origin,
        "given": plain(constants(learner.settings)),
    }
    if network := learner.able(Network):
        return network_sheet(network, steps, _data(learner, network.Y), **heading)
    neuron = learner.able(Neuron)
    assert neuron
    return neuron_sheet(neuron, steps, _data(learner, neuron.y[:, None]), **heading)


def _data(learner: Learner, targets: Floats) -> list[list[str]]:
    titles = [
        f"x{subscript(j)}"
        + f": {feature_title(name)}" * (feature_title(name) not in ("x", f"x{subscript(j)}"))
        for j, name in enumerate(learner.problem.features, 1)
    ]
    rows = enumerate(np.hstack([learner.problem.train.X, targets]).tolist(), 1)
    heading = [_("Sample"), *titles, *map(written, target_symbols(learner))]
    return [heading, *([str(sample), *map(number, values)] for sample, values in rows)]
