"""From a table of a lesson file to an experiment and a step."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from neuronscope.engine.analysis.trials import trial
from neuronscope.engine.data import builtins
from neuronscope.engine.data.builtins import BUILTINS, Recipe
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.declaring import typed
from neuronscope.engine.models.learner import WORTH_COMPILING
from neuronscope.engine.models.parsing import read_fraction
from neuronscope.engine.models.settings import BY_NAME, SETTINGS, Settings
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.run import Run
from neuronscope.engine.runs.timeline import Moment

EMPTY = "empty"
END = "end"
CHANGE_KEYS = (*SETTINGS, "data", "add", "at")
NAMING_KEYS = ("columns", "labels", "targets")  # of data that the file lists itself
SETUP_KEYS = (*CHANGE_KEYS, "size", "noise", "data_seed", *NAMING_KEYS)
RUN_KEYS = (*CHANGE_KEYS, "best_of", "worst_of")
MOST_SEEDS = 50
MOST_WORK = 5_000_000_000  # multiplications: some seconds


def set_up(table: Mapping[str, Any]) -> Experiment:
    name = _data_name(table.get("data"))
    model = {"model": SETTINGS["model"].checked(table["model"])} if "model" in table else {}
    if name == EMPTY:
        data = _blank(table)
        usual: dict[str, Any] = {"model": "linear"} if data.targets else {}
        experiment = Experiment(data, Settings(**usual | model))
    elif any(key in table for key in NAMING_KEYS):
        raise InputError(_('“columns”, “labels” and “targets” need data = "empty".'))
    else:
        drawn = {"size": "size", "noise": "noise", "data_seed": "seed"}
        recipe = {
            field: typed(table[key], Recipe.__annotations__[field], field)
            for key, field in drawn.items()
            if key in table
        }
        experiment = Experiment.of_builtin(Recipe(name, **recipe), **model)
    return changed(experiment, {key: table[key] for key in table if key not in ("data", "model")})


def _blank(table: Mapping[str, Any]) -> Dataset:
    columns, labels, targets = (_names(table, key) for key in NAMING_KEYS)
    columns = columns or builtins.PLANE_FEATURES
    X, y = np.empty((0, len(columns))), np.empty(0)
    if targets:
        return Dataset.of_numbers("points", columns, targets, X, y)
    return Dataset("points", columns, labels or builtins.PLANE_CLASSES, X, y)


def _names(table: Mapping[str, Any], key: str) -> tuple[str, ...]:
    names, fewest = table.get(key, []), 2 if key == "labels" else 1
    is_list = isinstance(names, list) and all(isinstance(name, str) and name for name in names)
    if key in table and not (is_list and fewest <= len(names) == len(set(names))):
        message = _("“{key}” is a list of different names, at least {count}.")
        raise InputError(message.format(key=key, count=fewest))
    return tuple(names)


def changed(experiment: Experiment, table: Mapping[str, Any]) -> Experiment:
    """With these changes made as the window's controls make them."""
    if "data" in table:
        name = _data_name(table["data"])
        experiment = experiment.on_blank_plane() if name == EMPTY else experiment.with_builtin(Recipe(name))
    if "model" in table:
        experiment = experiment.with_model(SETTINGS["model"].checked(table["model"]))
    if "add" in table:
        experiment = experiment.with_data(_with_points(experiment.data, table["add"]))
    given = {key: _setting(experiment.data, key, table[key]) for key in SETTINGS if key in table}
    experiment = experiment.with_settings(**given)
    experiment.learner().start()  # settings that do not fit the data are refused here
    return experiment


def reach(experiment: Experiment, at: object) -> Moment:
    learner = experiment.learner()
    step = learner.length if at == END else at
    if type(step) is not int or step < 0:
        raise InputError(_('“at” is a step from 0, or "end".'))
    step = min(step, learner.length)
    if step * learner.work_per_step > MOST_WORK:
        raise InputError(_("This run is too long for a lesson. Give it fewer epochs."))
    if step * learner.work_per_step <= WORTH_COMPILING:  # a pencil's worth need not wait for the compiler
        return Run(experiment).at(step)
    return trial(experiment, MOST_WORK, step)[0].at(step)


def side_run(start: Experiment, table: Mapping[str, Any]) -> Moment:
    """At its end, unless told otherwise. `best_of` and `worst_of` choose among seeds, by merit."""
    experiment, at = changed(start, table), table.get("at", END)
    for key, choose in (("best_of", max), ("worst_of", min)):
        if key in table:
            if type(table[key]) is not int or not 1 <= table[key] <= MOST_SEEDS:
                message = _("“{key}” is a number of seeds, from 1 to {most}.")
                raise InputError(message.format(key=key, most=MOST_SEEDS))
            seeded = (experiment.with_settings(seed=seed) for seed in range(table[key]))
            return choose((reach(each, at) for each in seeded), key=_merit)
    return reach(experiment, at)


def _merit(moment: Moment) -> float:
    score = moment.validation or moment.test or moment.train
    return score.merit if score else 0.0


def _data_name(name: object) -> str:
    if not isinstance(name, str) or name not in (*BUILTINS, EMPTY):
        raise InputError(_("“data” must be one of: {names}.").format(names=", ".join([*BUILTINS, EMPTY])))
    return name


def _setting(data: Dataset, key: str, value: object) -> Any:
    if key not in BY_NAME:
        return value
    if not isinstance(value, list):
        raise InputError(_("“{key}” is a list of names.").format(key=key))
    if key == "classes":
        return data.find_classes([str(name) for name in value])
    if unknown := [name for name in value if name not in data.features]:
        message = _("There is no feature “{name}”. The features are: {names}.")
        raise InputError(message.format(name=unknown[0], names=", ".join(data.features)))
    return tuple(map(data.features.index, value))


def _are_numbers(values: list[Any]) -> bool:
    return all(type(value) in (int, float) and abs(value) < 1e99 for value in values)


def _with_measured(data: Dataset, point: object) -> Dataset:
    width = len(data.features)
    values = [read_fraction(value) for value in point] if isinstance(point, list) else []
    if len(values) != width + len(data.targets) or not _are_numbers(values):
        message = _("“add” is a list of points, each with {count} numbers: its features, then its targets.")
        raise InputError(message.format(count=width + len(data.targets)))
    return data.with_points(range(width), values[:width], values[width:])


def _with_points(data: Dataset, points: object) -> Dataset:
    width = len(data.features)
    listed: list[Any] = points if isinstance(points, list) else [points]
    for point in listed:
        if data.targets:
            data = _with_measured(data, point)
            continue
        fits = isinstance(point, list) and len(point) == width + 1
        values = [read_fraction(value) for value in point[:-1]] if fits else []
        if not fits or not _are_numbers(values):
            message = _("“add” is a list of points, each with {count} numbers and then its class.")
            raise InputError(message.format(count=width))
        label = data.find_classes([str(point[-1])])[0]
        if label < 0:
            raise InputError(_("A point needs a class of its own, not “rest”."))
        data = data.with_points(range(width), values, label)
    return data
