"""From an experiment and a step to a table of a lesson file: the reverse of `setups`."""

from dataclasses import replace
from typing import Any

import numpy as np

from neuronscope.engine.data import builtins
from neuronscope.engine.data.dataset import REST, Dataset
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.settings import SETTINGS
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.teaching.lessons import listed_data, setups

RESET = ("init", "fold")  # by changes to other settings


def setup_of(experiment: Experiment, step: int = 0) -> dict[str, Any]:
    """A page's `setup`. It names a built-in, and lists any other data."""
    table: dict[str, Any]
    origin, data = experiment.origin, experiment.data
    if origin and _same_columns(builtins.load(origin), data) and not data.test_file:
        table = {"data": origin.name, **_drawing(builtins.Recipe(origin.name), origin)}
    else:
        table, experiment = (
            {"data": setups.EMPTY, **listed_data.described(data)},
            replace(experiment, origin=None),
        )
    table["model"] = experiment.settings.model
    return table | changes(setups.set_up(table), experiment) | ({"at": step} if step else {})


def changes(start: Experiment, now: Experiment) -> dict[str, Any]:
    """What `setups.changed` takes to make `now` of `start`: a page's `solution`, or a student's state."""
    table: dict[str, Any] = {}

    def so_far() -> Experiment:
        return setups.edited(start, table)

    if now.origin and (not start.origin or now.origin.name != start.origin.name):
        table["data"] = now.origin.name
    elif not _same_columns(start.data, now.data) and not now.origin:
        table["data"] = setups.EMPTY
    if (origin := so_far().origin) and now.origin:
        table |= _drawing(origin, now.origin)
    if now.settings.model != so_far().settings.model:
        table["model"] = now.settings.model
    if not _same_columns(before := so_far().data, now.data):
        raise InputError(_("This data has other columns or classes than the page's. Start the page again."))
    if not _begins_with(now.data, before):
        table["rows"] = listed_data.rows_of(now.data)
    elif len(now.data) > len(before):
        table["add"] = listed_data.points_of(now.data, len(before))
    for names in ([name for name in SETTINGS if name not in RESET], RESET):
        made = so_far()
        table |= {name: _spelt(now, name) for name in names if _held(made, name) != _held(now, name)}
    return table


def _drawing(before: builtins.Recipe, after: builtins.Recipe) -> dict[str, Any]:
    old, new = builtins.completed(before)._asdict(), builtins.completed(after)._asdict()
    return {key: new[field] for key, field in setups.RECIPE_KEYS.items() if new[field] != old[field]}


def _same_columns(one: Dataset, other: Dataset) -> bool:
    return (one.features, one.classes, one.targets) == (other.features, other.classes, other.targets)


def _begins_with(data: Dataset, first: Dataset) -> bool:
    count = len(first)
    return np.array_equal(data.X[:count], first.X, equal_nan=True) and np.array_equal(data.y[:count], first.y)


def _held(experiment: Experiment, name: str) -> object:
    """A choice of all the features or classes is the same as none."""
    return getattr(experiment if name in ("features", "classes") else experiment.settings, name)


def _spelt(experiment: Experiment, name: str) -> Any:
    value, data = _held(experiment, name), experiment.data
    if not isinstance(value, tuple):
        return setups.NONE if value is None else value
    if name == "classes":
        return ["rest" if label == REST else str(data.classes[label]) for label in value]
    return [str(data.features[each]) for each in value] if name == "features" else list(value)
