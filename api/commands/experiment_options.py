"""The options that describe an experiment, for every command that takes DATA."""

import argparse
import csv
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from neuronscope.commands.running import note, progress_bar
from neuronscope.engine.data.builtins import BUILTINS, Recipe
from neuronscope.engine.data.classification import Classification
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.data.feature_maps import TOGGLES
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.catalogue import MODELS, nearest_model
from neuronscope.engine.models.parsing import as_typed, parse_number, parse_whole
from neuronscope.engine.models.settings import BY_NAME, HOLDING_OUT, SETTINGS, Settings
from neuronscope.engine.notation import Routine
from neuronscope.engine.runs import saving
from neuronscope.engine.runs.experiment import Experiment

if TYPE_CHECKING:
    from neuronscope.engine.data.tables import Table

READING_OPTIONS = ("sheet", "encoding", "delimiter", "decimal", "header")
TABLE_OPTIONS = ("label", "split_at", "missing", *READING_OPTIONS)

# Where each option stands in the help. A setting that is not named here joins the training options.
MODEL = ("model", "rate", "init", "convention", "tie", "bias", "threshold")
SHAPE = ("degree", "terms", "hidden", "activation", "depth", "criterion")
UPDATE = ("l2", "l1", "optimiser", "momentum", "loss", "pocket")
LENGTH, RUN, DATA = ("epochs", "steps"), ("order", "batch", "seed"), ("scale", *HOLDING_OUT)


def add_experiment_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data", metavar="DATA", help=_("a file, or one of: {names}").format(names=", ".join(BUILTINS))
    )
    parser.set_defaults(table=None, test_table=None)  # Python may give these in place of the files
    others = [name for name in SETTINGS if name not in MODEL + SHAPE + UPDATE + LENGTH + RUN + DATA]
    _add_settings(parser.add_argument_group(_("model")), *MODEL)
    _add_settings(parser.add_argument_group(_("beyond one line")), *SHAPE)
    _add_settings(parser.add_argument_group(_("training options")), *UPDATE, *others)
    group = parser.add_argument_group(_("run"))
    _add_settings(group.add_mutually_exclusive_group(), *LENGTH)
    _add_settings(group, *RUN)

    group = parser.add_argument_group(_("data"))
    add = group.add_argument
    add(
        "--label",
        metavar="C",
        help=_("the column to predict, by name or by number from 1; C,C for a network's several targets"),
    )
    add(
        "--task",
        choices=("classification", "regression"),
        help=_("whether the label holds classes or numbers (default: guessed, and stated)"),
    )
    add(
        "--split-at",
        type=_checked(parse_number),
        metavar="V",
        help=_("make two classes of a label of numbers: below V, and from V up"),
    )
    add(
        "--features",
        type=_listed,
        metavar="C,C",
        help=_("the columns to learn from; all takes text columns too (default: every usable one)"),
    )
    add(
        "--classes",
        type=_listed,
        metavar="NEG,POS",
        help=_("labels as written, two or as many as the model takes; rest stands for all others"),
    )
    add(
        "--missing",
        choices=("drop", "fill"),
        help=_("leave out rows with gaps, or fill them (default: drop, unless that costs too many)"),
    )
    _add_settings(group, *DATA)
    add("--test", type=Path, metavar="FILE", help=_("a table of test rows, in place of --test-size"))
    add("--size", type=_checked(parse_whole), metavar="N", help=_("how many points a generator draws"))
    add("--noise", type=_checked(parse_number), metavar="S", help=_("how far a generator scatters them"))

    add = parser.add_argument_group(_("reading a file, where the guess is wrong")).add_argument
    add("--sheet", help=_("a workbook's sheet, by name or by number from 1"))
    add("--encoding", help=_("such as utf-8, cp949 or cp1252"))
    add("--delimiter", help=_("what stands between the columns"))
    add("--decimal", choices=(".", ","), metavar="MARK", help=_("the decimal mark: . or ,"))
    add(
        "--header", type=_checked(parse_whole), metavar="LINE", help=_("the line of column names; 0 for none")
    )


def add_setting_options(parser: argparse.ArgumentParser) -> None:
    """For a command that takes no data."""
    _add_settings(parser.add_argument_group(_("requirements, as options of train")), *SETTINGS)


def _add_settings(group: argparse._ActionsContainer, *names: str) -> None:
    """A setting that is not typed stays out of the parsed options, since None may be a value."""
    for name in names:
        setting = SETTINGS[name]
        if not (option := setting.option):
            continue
        how: dict[str, Any] = {"type": _checked(setting.parse), "metavar": option.metavar}
        if setting.type is bool:
            how = {"action": "store_const", "const": not setting.default}
        elif setting.type is str:
            how = {"choices": MODELS if name == "model" else setting.choices}
        text = _(option.help).format(names=", ".join(setting.choices))
        flag = _as_option(name, how.get("const", True))
        group.add_argument(flag, *option.aliases, dest=name, default=argparse.SUPPRESS, help=text, **how)


def _as_option(name: str, value: object) -> str:
    flag = ("--no-" if value is False else "--") + name.replace("_", "-")
    text = as_typed(SETTINGS[name].spelt(value)).replace(", ", ",")
    return flag if isinstance(value, bool) else f"{flag} {text}"


def as_options(settings: Mapping[str, Any]) -> str:
    """What to type for these settings.

    >>> as_options({"test_size": 0.2, "hidden": (8, 8), "bias": False, "l2": 0.0, "batch": 0})
    '--test-size 0.2 --hidden 8,8 --no-bias --l2 0 --batch all'
    """
    return " ".join(_as_option(name, value) for name, value in settings.items())


def given_settings(options: argparse.Namespace) -> dict[str, Any]:
    """Those that were typed, and what they imply."""
    given = {name: vars(options)[name] for name in SETTINGS if name in options and name not in BY_NAME}
    for name in list(given):
        given = {**SETTINGS[name].needs, **SETTINGS[name].implies, **given}
    return given


def is_particular(options: argparse.Namespace) -> bool:
    """Whoever gives a training setting has a particular run in mind, and gets just that."""
    return bool(given_settings(options).keys() - {"model", *HOLDING_OUT, "threshold"})


def experiment_from(options: argparse.Namespace, *, suggests_model: bool = False) -> Experiment:
    """The experiment that the options describe. How the data was understood goes to standard error."""
    given = given_settings(options)
    is_saved = Path(options.data).suffix.lower() == saving.ENDING
    source = _builtin if options.data in BUILTINS else _from_saved if is_saved else _from_table
    experiment = source(options, given)
    if suggests_model and source is _from_table:
        experiment = _with_suggested_model(experiment, options)
    _check_task(experiment, options)
    if options.classes:
        if len(options.classes) != 2 == experiment.kind.most_classes:
            raise InputError(_("--classes takes two labels: NEG,POS."))
        experiment = experiment.with_settings(**given, classes=experiment.data.find_classes(options.classes))
    if options.test:
        experiment = _with_test_file(experiment, options)
    if given.get("test_size") and experiment.data.test_file:
        raise InputError(_("The test rows come from a file, so leave out --test-size."))
    if is_saved:
        _note_saved(experiment, options)
    _note_preparation(experiment, given)
    return experiment


def _with_suggested_model(experiment: Experiment, options: argparse.Namespace) -> Experiment:
    from neuronscope.engine.analysis.suggestions import are_many_pictures

    is_open = not (is_particular(options) or options.classes or {"model", "threshold"} & vars(options).keys())
    return experiment.with_model("network") if is_open and are_many_pictures(experiment.data) else experiment


def _check_task(experiment: Experiment, options: argparse.Namespace) -> None:
    """Only a file's label can be read in more than one way."""
    if experiment.data.targets and (options.classes or options.task == "classification"):
        message = _("“{name}” holds numbers to predict, not classes. Leave out --classes and --task.")
    elif options.task == "regression" and not experiment.data.targets:
        message = _("“{name}” holds classes, not numbers to predict. Leave out --task.")
    else:
        return
    raise InputError(message.format(name=options.data))


def _builtin(options: argparse.Namespace, given: dict[str, Any]) -> Experiment:
    _refuse(options, TABLE_OPTIONS, _("--{option} applies to files, not to a built-in dataset."))
    recipe = Recipe(options.data, options.size, options.noise, given.get("seed", 0))
    experiment = Experiment.of_builtin(recipe, **given)
    typed = {*given, *(["test_size"] if options.test else [])}
    if suggested := {
        name: value for name, value in unusual_settings(experiment).items() if name not in typed
    }:
        note(Routine(_("Suggested by this dataset: {options}").format(options=as_options(suggested))))
    return experiment.with_settings(**given, **_features(experiment.data, options.features))


def _from_saved(options: argparse.Namespace, given: dict[str, Any]) -> Experiment:
    message = _("--{option} does not apply to a saved experiment, whose data is already prepared.")
    _refuse(options, (*TABLE_OPTIONS, "size", "noise"), message)
    saved = saving.load(Path(options.data))
    experiment = saved.experiment.with_settings(steps=saved.step)
    if given.get("model", experiment.settings.model) != experiment.settings.model:
        unadvised = Experiment(experiment.data, experiment.settings).with_model(given["model"])
        experiment = replace(experiment, settings=unadvised.settings)
    return experiment.with_settings(**given, **_features(experiment.data, options.features))


def _note_saved(experiment: Experiment, options: argparse.Namespace) -> None:
    """Says what is used. The saved start and length then count as typed, so nothing is suggested."""
    settings = experiment.settings
    used = {"model": settings.model} | unusual_settings(experiment)
    if settings.features:
        used["features"] = tuple(experiment.data.features[column] for column in settings.features)
    brief = (textwrap.shorten(_as_option(name, used[name]), 120, placeholder=" …") for name in used)
    text = _("Using the data of {path}, with {options}")
    note(Routine(text.format(path=options.data, options=" ".join(brief))))
    options.init = settings.init
    if settings.steps:
        options.steps = settings.steps
    elif settings.steps == 0 and "steps" not in options:
        note(_("It was saved at step 0, before any training. To set a length, give --epochs or --steps."))


def used_settings(experiment: Experiment) -> dict[str, Any]:
    settings = experiment.settings
    idle = (*BY_NAME, "steps" if settings.steps is None else "epochs")
    return {
        name: value for name, value in vars(settings).items() if name not in idle and experiment.uses(name)
    }


def unusual_settings(experiment: Experiment) -> dict[str, Any]:
    """Those of them that differ from the model's defaults."""
    usual = vars(Settings(model=experiment.settings.model)) | {"model": Settings.model}
    return {name: value for name, value in used_settings(experiment).items() if value != usual[name]}


def _features(data: Dataset, names: list[str] | None) -> dict[str, Any]:
    if not names:
        return {}
    return {"features": None if names == ["all"] else tuple(_find_feature(data, name) for name in names)}


def _from_table(options: argparse.Namespace, given: dict[str, Any]) -> Experiment:
    from neuronscope.commands.label_options import roles_from
    from neuronscope.engine.data import tables

    if options.table is None and not Path(options.data).exists():
        raise InputError(
            _("“{name}” is neither a file nor a built-in dataset. The built-in ones are: {names}.").format(
                name=options.data, names=", ".join(BUILTINS)
            )
        )
    _refuse(options, ("size", "noise"), _("--{option} applies to generated datasets, not to a file."))
    settings = Settings(**given)
    table = options.table or _read(Path(options.data), options)
    reading = tables.to_dataset(
        table, roles_from(table, options, given, _listed(options.label or "")), options.missing
    )
    for text in reading.notes:
        note(text)
    data = reading.dataset.without_test_file() if given.get("test_size") else reading.dataset
    if "model" not in given:
        settings = Settings(**given, model=nearest_model(settings.model, data))
    return Experiment(data, settings)


def _read(path: Path, options: argparse.Namespace) -> "Table":
    """The options for reading hold for any file of the same kind as DATA."""
    from neuronscope.engine.data import tables

    is_alike = path.suffix.lower() == Path(options.data).suffix.lower()
    how = tables.ReadOptions(**{name: getattr(options, name) for name in READING_OPTIONS if is_alike})
    with progress_bar(_("Reading")):
        return tables.read_table(path, how)


def _with_test_file(experiment: Experiment, options: argparse.Namespace) -> Experiment:
    from neuronscope.engine.data.tables.held_out import with_test_rows

    table = options.test_table or _read(options.test, options)
    data, notes = with_test_rows(experiment.data, table, experiment.features)
    for text in (Routine(_("The test rows come from “{name}”.").format(name=options.test)), *notes):
        note(text)
    return experiment.with_test_file(replace(data, fills_gaps=True) if options.missing == "fill" else data)


def files_read(options: argparse.Namespace) -> list[Path]:
    return [Path(each) for each in (options.data, options.test) if each]


def _note_preparation(experiment: Experiment, given: dict[str, Any]) -> None:
    problem = experiment.problem
    if not len(problem.train):
        raise InputError(_("No row is left to train on with these classes and features."))
    if experiment.settings.folds and not problem.folds:
        message = _("There are too few training rows for {count:,} folds.")
        raise InputError(message.format(count=experiment.settings.folds))
    summary, classes = problem.task.summary(), problem.task.able(Classification)
    if classes and len(experiment.data.classes) > len(classes.names) and not experiment.settings.classes:
        summary += " " + _("Choose others with --classes NEG,POS.")
    if classes:
        note(Routine(_("Task: classification.")))
    elif given.get("model", experiment.settings.model) != experiment.settings.model:
        note(_("On a label of numbers, Adaline is linear regression."))
    for text in (Routine(summary), *problem.notes):
        note(text)
    for name in experiment.applied.terms:
        if TOGGLES[name] not in problem.terms:
            note(_("{term} is left out: there is only one feature.").format(term=name))
    for name in sorted(given.keys() & experiment.ignores - {"epochs"}):
        if given[name] != SETTINGS[name].default:
            note(_("--{option} has no effect on this model.").format(option=name))


def _refuse(options: argparse.Namespace, names: tuple[str, ...], message: str) -> None:
    for name in names:
        if getattr(options, name) is not None:
            raise InputError(message.format(option=name.replace("_", "-")))


def _find_feature(data: Dataset, name: str) -> int:
    known = [feature.casefold() for feature in data.features]
    if name.casefold() in known:
        return known.index(name.casefold())
    if name.isdecimal() and 1 <= int(name) <= len(known):
        return int(name) - 1
    raise InputError(
        _("There is no feature “{name}”. Give a number from 1 to {count}, or one of: {names}.").format(
            name=name, count=len(known), names=", ".join(data.features[:30])
        )
    )


def _checked(convert: Callable[[str], Any]) -> Callable[[str], Any]:
    def converted(text: str) -> Any:
        try:
            return convert(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return converted


def _listed(text: str) -> list[str]:
    """Items between commas; one that holds a comma goes in double quotes."""
    return [item.strip() for row in csv.reader(text.splitlines(), skipinitialspace=True) for item in row]
