"""The options that describe an experiment, for every command that takes DATA."""

import argparse
import csv
from collections.abc import Callable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

from neuronscope.commands.running import note, progress_bar
from neuronscope.engine.data.builtins import BUILTINS, Recipe
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.data.feature_maps import TOGGLES
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.catalogue import MODEL_SETTINGS, MODELS, default_settings
from neuronscope.engine.models.settings import (
    CHOICES,
    Settings,
    parse_batch,
    parse_hidden,
    parse_number,
    parse_share,
    parse_start,
    parse_terms,
    parse_whole,
)
from neuronscope.engine.runs.experiment import Experiment

Value = TypeVar("Value")
READING_OPTIONS = ("sheet", "encoding", "delimiter", "decimal", "header")
NOT_OF_TRAINING = ("model", "features", "classes")  # among the settings


def add_experiment_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data", metavar="DATA", help=_("a file, or one of: {names}").format(names=", ".join(BUILTINS))
    )
    number = _checked(parse_number)

    add = parser.add_argument_group(_("model")).add_argument
    add("--model", choices=MODELS, help=_("the learning rule (default: perceptron)"))
    add("--rate", type=number, metavar="R", help=_("the learning rate (default: 0.1)"))
    add(
        "--init",
        type=_checked(parse_start),
        metavar="START",
        help=_("zeros (default), ones, random (a network's default), or w1,...,wn,b for each neuron"),
    )
    add(
        "--convention",
        choices=CHOICES["convention"],
        help=_("targets 0/1 (default), ±1, or ±1 with updates at y·z ≤ 0"),
    )
    add(
        "--tie",
        choices=CHOICES["tie"],
        help=_("the class of a z exactly at the threshold (default: positive)"),
    )
    add("--no-bias", dest="bias", action="store_false", default=None, help=_("hold the bias at 0"))
    add(
        "--threshold", type=number, metavar="Z", help=_("the z at which predictions turn to the second class")
    )

    _add_further_options(parser)

    group = parser.add_argument_group(_("run"))
    length = group.add_mutually_exclusive_group()
    length.add_argument(
        "--epochs", type=_checked(parse_whole), metavar="N", help=_("passes through the data (default: 100)")
    )
    length.add_argument(
        "--steps",
        type=_checked(parse_whole),
        metavar="N",
        help=_("the length in steps instead: a tree's splits, a forest's trees"),
    )
    add = group.add_argument
    add("--order", choices=CHOICES["order"], help=_("the order of samples in each epoch (default: fixed)"))
    add("--batch", type=_checked(parse_batch), metavar="N", help=_("samples in a step, or all (default: 1)"))
    add(
        "--seed",
        type=_checked(parse_whole),
        metavar="N",
        help=_("for order, start, split and generators (default: 0)"),
    )

    add = parser.add_argument_group(_("data")).add_argument
    add("--label", metavar="C", help=_("the column to predict, by name or by number from 1"))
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
    add("--scale", choices=CHOICES["scale"], help=_("standard gives each feature mean 0 and deviation 1"))
    add(
        "--test-size",
        type=_checked(parse_share),
        metavar="F",
        help=_("the share of rows to hold out; 0 for none"),
    )
    add("--size", type=_checked(parse_whole), metavar="N", help=_("how many points a generator draws"))
    add("--noise", type=number, metavar="S", help=_("how far a generator scatters them"))

    add = parser.add_argument_group(_("reading a file, where the guess is wrong")).add_argument
    add("--sheet", help=_("a workbook's sheet, by name or by number from 1"))
    add("--encoding", help=_("such as utf-8, cp949 or cp1252"))
    add("--delimiter", help=_("what stands between the columns"))
    add("--decimal", choices=(".", ","), metavar="MARK", help=_("the decimal mark: . or ,"))
    add(
        "--header", type=_checked(parse_whole), metavar="LINE", help=_("the line of column names; 0 for none")
    )


def _add_further_options(parser: argparse.ArgumentParser) -> None:
    number, whole = _checked(parse_number), _checked(parse_whole)
    add = parser.add_argument_group(_("beyond one line")).add_argument
    add("--degree", type=whole, metavar="N", help=_("add every product of up to N features as an input"))
    add(
        "--terms",
        type=_checked(parse_terms),
        metavar="T,T",
        help=_("add inputs from: {names}").format(names=", ".join(TOGGLES)),
    )
    add(
        "--hidden",
        type=_checked(parse_hidden),
        metavar="N,N",
        help=_("the neurons in each hidden layer (default: 4,2); implies --model network"),
    )
    add("--activation", choices=CHOICES["activation"], help=_("of the hidden layers (default: tanh)"))
    add("--depth", type=whole, metavar="N", help=_("the most questions on a tree's path (default: no limit)"))

    add = parser.add_argument_group(_("training options")).add_argument
    add("--l2", type=number, metavar="L", help=_("the strength of the penalty on squared weights"))
    add("--l1", type=number, metavar="L", help=_("the strength of the penalty on absolute weights"))
    add("--optimiser", "--optimizer", choices=CHOICES["optimiser"], help=_("how a gradient becomes a step"))
    add("--momentum", type=number, metavar="M", help=_("implies that optimiser (default: 0.9)"))
    add("--loss", choices=CHOICES["loss"], help=_("for a sigmoid output (default: cross-entropy)"))
    add("--pocket", action="store_true", default=None, help=_("a perceptron keeps its best weights so far"))


def as_options(settings: Mapping[str, Any]) -> str:
    """What to type for these settings.

    >>> as_options({"test_size": 0.2, "hidden": (8, 8), "pocket": True, "l2": 0.0})
    '--test-size 0.2 --hidden 8,8 --pocket --l2 0'
    """

    def typed(value: Any) -> str:
        return ",".join(map(typed, value)) if isinstance(value, tuple) else str(value).removesuffix(".0")

    return " ".join(
        f"--{name.replace('_', '-')}" + ("" if value is True else f" {typed(value)}")
        for name, value in settings.items()
    )


def has_training_settings(options: argparse.Namespace) -> bool:
    names = (field.name for field in fields(Settings) if field.name not in NOT_OF_TRAINING)
    return any(getattr(options, name, None) is not None for name in names)


def experiment_from(options: argparse.Namespace) -> Experiment:
    """The experiment that the options describe. How the data was understood goes to standard error."""
    given = {field.name: getattr(options, field.name, None) for field in fields(Settings)}
    given = {
        name: value
        for name, value in given.items()
        if value is not None and name not in ("features", "classes")
    }
    if "epochs" in given:
        given["steps"] = None
    if "hidden" in given:
        given.setdefault("model", "network")
    if "momentum" in given:
        given.setdefault("optimiser", "momentum")
    experiment = _builtin(options, given) if options.data in BUILTINS else _from_file(options, given)
    if options.classes:
        if len(options.classes) != 2 == experiment.kind.most_classes:
            raise InputError(_("--classes takes two labels: NEG,POS."))
        classes = experiment.data.find_classes(options.classes)
        experiment = experiment.with_settings(classes=classes, init=experiment.settings.init)
    _note_preparation(experiment, given)
    return experiment


def _builtin(options: argparse.Namespace, given: dict[str, Any]) -> Experiment:
    _refuse(
        options,
        ("label", "missing", *READING_OPTIONS),
        _("--{option} applies to files, not to a built-in dataset."),
    )
    experiment = Experiment.of_builtin(
        Recipe(options.data, options.size, options.noise, options.seed or 0), **given
    )
    defaults = vars(default_settings(experiment.settings.model)) | {"model": Settings.model}
    suggested = {
        name: value
        for name, value in vars(experiment.applied).items()
        if name not in given
        and value != defaults[name]
        and not (name == "epochs" and ("steps" in given or experiment.settings.steps is not None))
    }
    if suggested:
        note(_("Suggested by this dataset: {options}").format(options=as_options(suggested)))
    return _with_features(experiment, options.features)


def _with_features(experiment: Experiment, names: list[str] | None) -> Experiment:
    if not names or names == ["all"]:
        return experiment
    features = tuple(_find_feature(experiment.data, name) for name in names)
    return experiment.with_settings(features=features, init=experiment.settings.init)


def _from_file(options: argparse.Namespace, given: dict[str, Any]) -> Experiment:
    from neuronscope.engine.data import tables

    path = Path(options.data)
    if not path.exists():
        raise InputError(
            _("“{name}” is neither a file nor a built-in dataset. The built-in ones are: {names}.").format(
                name=options.data, names=", ".join(BUILTINS)
            )
        )
    _refuse(options, ("size", "noise"), _("--{option} applies to generated datasets, not to a file."))
    settings = default_settings(**given)
    how = tables.ReadOptions(**{name: getattr(options, name) for name in READING_OPTIONS})
    with progress_bar(_("Reading")) as report:
        table = tables.read_table(path, how, report)
    reading = tables.to_dataset(
        table, tables.guess_roles(table, options.label, options.features), options.missing
    )
    for text in reading.notes:
        note(text)
    return Experiment(reading.dataset, settings)


def _note_preparation(experiment: Experiment, given: dict[str, Any]) -> None:
    problem = experiment.problem
    if not len(problem.train):
        raise InputError(_("No row is left to train on with these classes and features."))
    if len(problem.classes) > 2:
        classes = _("Classes: {names}.").format(names=", ".join(problem.classes))
    else:
        classes = _("First class: {}. Second class: {}.").format(*problem.classes)
    if len(experiment.data.classes) > len(problem.classes) and not experiment.settings.classes:
        classes += " " + _("Choose others with --classes NEG,POS.")
    for text in (classes, *problem.notes):
        note(text)
    for name in experiment.applied.terms:
        if TOGGLES[name] not in problem.terms:
            note(_("{term} is left out: there is only one feature.").format(term=name))
    for name in sorted(given.keys() & MODEL_SETTINGS - {"epochs"}):
        if name not in experiment.kind.settings and given[name] != getattr(Settings, name):
            note(_("--{option} has no effect on this model.").format(option=name))


def _refuse(options: argparse.Namespace, names: tuple[str, ...], message: str) -> None:
    for name in names:
        if getattr(options, name) is not None:
            raise InputError(message.format(option=name))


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


def _checked(convert: Callable[[str], Value]) -> Callable[[str], Value]:
    def converted(text: str) -> Value:
        try:
            return convert(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return converted


def _listed(text: str) -> list[str]:
    """Items between commas; one that holds a comma goes in double quotes."""
    return [item.strip() for row in csv.reader(text.splitlines(), skipinitialspace=True) for item in row]
