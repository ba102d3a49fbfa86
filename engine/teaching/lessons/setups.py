"""From a table of a lesson file to an experiment and a step."""

from collections.abc import Mapping
from typing import Any

from neuronscope.engine.analysis.trials import trial
from neuronscope.engine.data.builtins import BUILTINS, Recipe
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.declaring import typed
from neuronscope.engine.models.learner import WORTH_COMPILING
from neuronscope.engine.models.settings import BY_NAME, SETTINGS, Settings
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.run import Run
from neuronscope.engine.runs.timeline import Moment
from neuronscope.engine.teaching.lessons import listed_data

EMPTY = "empty"
END = "end"
NONE = "none"  # which TOML has no value for
RECIPE_KEYS = {"size": "size", "noise": "noise", "data_seed": "seed"}
ALLOW_KEYS = (*SETTINGS, "data", *RECIPE_KEYS, "add", "rows")
CHANGE_KEYS = (*ALLOW_KEYS, "at")
SETUP_KEYS = (*CHANGE_KEYS, *listed_data.NAMING_KEYS, *listed_data.READING_KEYS)
RUN_KEYS = (*CHANGE_KEYS, "best_of", "worst_of")
MOST_SEEDS = 50
MOST_WORK = 5_000_000_000  # multiplications: some seconds


def set_up(table: Mapping[str, Any]) -> Experiment:
    name = _data_name(table.get("data"))
    model = {"model": SETTINGS["model"].checked(table["model"])} if "model" in table else {}
    if name == EMPTY:
        data = listed_data.dataset(table)
        usual: dict[str, Any] = {"model": "linear"} if data.targets else {}
        experiment = Experiment(data, Settings(**usual | model))
    elif any(key in table for key in listed_data.NAMING_KEYS):
        raise InputError(_('“columns”, “labels” and “targets” need data = "empty".'))
    else:
        experiment = Experiment.of_builtin(Recipe(name, **_recipe(table)), **model)
    used = ("data", "model", *RECIPE_KEYS, *(["rows"] if name == EMPTY else []))
    return changed(experiment, {key: table[key] for key in table if key not in used})


def _recipe(table: Mapping[str, Any]) -> dict[str, Any]:
    return {
        field: typed(table[key], Recipe.__annotations__[field], field)
        for key, field in RECIPE_KEYS.items()
        if key in table
    }


def changed(experiment: Experiment, table: Mapping[str, Any]) -> Experiment:
    experiment = edited(experiment, table)
    experiment.learner().start()  # settings that do not fit the data are refused here
    return experiment


def edited(experiment: Experiment, table: Mapping[str, Any]) -> Experiment:
    """With these changes made as the window's controls make them."""
    if "data" in table:
        name = _data_name(table["data"])
        experiment = experiment.on_blank_plane() if name == EMPTY else experiment.with_builtin(Recipe(name))
    if experiment.origin and (drawn := _recipe(table)):
        experiment = experiment.regenerated(experiment.origin._replace(**drawn))
    if "model" in table:
        experiment = experiment.with_model(SETTINGS["model"].checked(table["model"]))
    if "rows" in table:
        experiment = experiment.with_data(listed_data.with_rows(experiment.data, table["rows"]))
    if "add" in table:
        experiment = experiment.with_data(listed_data.with_points(experiment.data, table["add"]))
    given = {key: _setting(experiment.data, key, table[key]) for key in SETTINGS if key in table}
    return experiment.with_settings(**given)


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
    if value == NONE and SETTINGS[key].default is None:
        return None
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
