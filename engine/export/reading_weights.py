"""An exported weights file, laid onto the open dataset as its starting weights."""

import json
import re
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from neuronscope.engine.data import tables
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.data.tables.variables import with_true_letters
from neuronscope.engine.errors import InputError, reading_file
from neuronscope.engine.export.weights import FORMAT, VERSION
from neuronscope.engine.i18n import _
from neuronscope.engine.models.catalogue import model_kind
from neuronscope.engine.models.parsing import parse_number
from neuronscope.engine.models.settings import HOLDING_OUT, Settings
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.saving import DAMAGE, require_format

MOST_BYTES = 100 * 2**20
COLUMNS = ("term", "name", "value")
_MADE_UP_NAME = re.compile(r"(x|column )\d+")


def is_weights_file(path: Path) -> bool:
    with suppress(OSError, *DAMAGE):
        if path.is_file() and path.suffix.lower() == ".npz":  # other arrays are data
            with zipfile.ZipFile(path) as archive:
                return {"format.npy", "model.npy"} <= set(archive.namelist())
        if path.is_file():
            with path.open("rb") as file:
                start = _ascii_of(file.read(200))
            words = re.findall(r"[a-z]+", start.lower())
            is_table = {*COLUMNS, "w"} <= set(words)
            return FORMAT in start or is_table
    return False


def _ascii_of(data: bytes) -> str:
    """Also of UTF-16, which PowerShell's > writes."""
    return data.decode("ascii", "ignore").replace("\0", "")


def apply_weights(path: Path, experiment: Experiment) -> tuple[Experiment, str]:
    """The experiment that starts from these weights, and a sentence on how they were matched."""
    try:
        with reading_file(path):
            content = _read(path, experiment)
        require_format(content, FORMAT, VERSION, path)
        features, feature_note = _match_features(list(content["features"]), experiment)
        classes, class_note = _match_labels(content, experiment)
        applied = replace(experiment, settings=_settings(content, features, classes, experiment.settings))
        applied.learner().start()
    except DAMAGE as error:
        raise InputError(
            _("“{name}” is damaged, or is not a Neuronscope weights file.").format(name=path.name)
        ) from error
    said = _("Step 0 now has the weights of “{name}”.").format(name=path.name)
    return applied, " ".join(filter(None, (said, feature_note, class_note)))


def _read(path: Path, experiment: Experiment) -> dict[str, Any]:
    if path.stat().st_size > MOST_BYTES:
        raise ValueError(path)
    if path.suffix.lower() == ".npz":
        with np.load(path, allow_pickle=False) as arrays:
            if sum(member.file_size for member in arrays.zip.infolist()) > MOST_BYTES:
                raise ValueError(path)
            flat = {name: with_true_letters(arrays[name]).tolist() for name in arrays.files}
        settings = {
            name.removeprefix("settings_"): flat[name] for name in flat if name.startswith("settings_")
        }
        depth = sum(bool(re.fullmatch(r"layers_\d+_bias", name)) for name in flat)
        layers = [
            {key: flat[f"layers_{layer + 1}_{key}"] for key in ("weights", "bias")} for layer in range(depth)
        ]
        return flat | {"settings": settings, "layers": layers}
    if FORMAT in _ascii_of(content := path.read_bytes()) or path.suffix.lower() == ".json":
        return dict(json.loads(content))
    return _read_table(path, experiment)


def _read_table(path: Path, experiment: Experiment) -> dict[str, Any]:
    """It may have been through a spreadsheet. It names no model, and only the second class."""
    table = tables.read_table(path)
    terms, names, values = map(table.column, COLUMNS)
    # As written, since a feature may be called NA.
    written = [row[table.columns.index(names)].strip().removeprefix("'") for row in table.written]
    rows = {terms.text(row): (name, values.text(row)) for row, name in enumerate(written)}
    if "b" not in rows or not experiment.kind.rule:
        raise InputError(
            _("A CSV file of weights opens only onto a single neuron. Export JSON or NPZ instead.")
        )
    threshold = rows.pop("threshold", None)  # which regression has not
    wanted = [*(f"w{j}" for j in range(1, max(len(rows), 2))), "b"]
    *weights, bias = [(rows[term][0], parse_number(rows[term][1])) for term in wanted]
    problem, inputs = experiment.problem, [name for name, _value in weights]
    is_mapped = bool(problem.terms) and tuple(inputs) == problem.input_names
    settings = vars(experiment.settings) | ({} if is_mapped else {"degree": 1, "terms": ()})
    labels: dict[str, Any] = {"targets": experiment.data.targets}
    if threshold:
        ours = () if experiment.data.targets else problem.classes
        other = [name for name in ours if name != threshold[0]]
        labels = {"classes": [*other[:1], threshold[0]], "threshold": parse_number(threshold[1])}
    return {
        "format": FORMAT,
        "version": VERSION,
        "model": experiment.settings.model,
        "features": problem.features if is_mapped else inputs,
        **labels,
        "weights": [value for _name, value in weights],
        "bias": bias[1],
        "settings": settings,
    }


def _settings(
    content: dict[str, Any], features: tuple[int, ...], classes: tuple[int, ...] | None, present: Settings
) -> Settings:
    """The file's model, on unscaled columns: its own scaling came from other rows than these."""
    theirs = {name: value for name, value in content["settings"].items() if name not in ("batch", "steps")}
    if "init" not in model_kind(content["model"]).settings:
        raise InputError(
            _("Trees have no weights to start from. Their exported .py file predicts on new data.")
        )
    layers = content.get("layers") or [content]
    neurons = [np.column_stack([np.atleast_2d(layer["weights"]), layer["bias"]]) for layer in layers]
    start = np.concatenate([layer.ravel() for layer in neurons]).tolist()
    model = {"model": content["model"], "init": start, "threshold": content.get("threshold"), "bias": True}
    data: dict[str, Any] = {
        "scale": "none",
        **{name: getattr(present, name) for name in HOLDING_OUT},
        "seed": present.seed,
        "features": features,
        "classes": classes,
    }
    return Settings(**theirs | model | data)


def _match_features(names: list[str], experiment: Experiment) -> tuple[tuple[int, ...], str]:
    known = [feature.casefold() for feature in experiment.data.features]
    absent = [name for name in names if name.casefold() not in known]
    if not absent:
        return tuple(known.index(name.casefold()) for name in names), ""
    in_use = [experiment.data.features[column] for column in experiment.features]
    if len(in_use) == len(names) and any(all(map(_MADE_UP_NAME.fullmatch, each)) for each in (names, in_use)):
        return experiment.features, _("The features are matched by their order.")
    raise InputError(
        _("These weights need features that this data lacks: {names}.").format(names=", ".join(absent[:10]))
    )


def _match_labels(content: dict[str, Any], experiment: Experiment) -> tuple[tuple[int, ...] | None, str]:
    ours = experiment.data.targets
    if "targets" not in content:
        if ours:
            raise InputError(_("These weights predict classes, but this data's label holds numbers."))
        return _match_classes(list(content["classes"]), experiment)
    if not ours:
        raise InputError(_("These weights predict a number, but this data's label holds classes."))
    theirs = tuple(content["targets"])
    if theirs == ours:
        return None, ""
    names = {"theirs": ", ".join(theirs), "ours": ", ".join(ours)}
    if len(theirs) != len(ours) or set(theirs) & set(ours):
        raise InputError(_("These weights predict “{theirs}”, not “{ours}”.").format(**names))
    return None, _("They were trained to predict “{theirs}”, and are now tried on “{ours}”.").format(**names)


def _match_classes(names: list[str], experiment: Experiment) -> tuple[tuple[int, ...], str]:
    data: Dataset = experiment.data
    with suppress(InputError):
        return data.find_classes(names), ""
    if len(names) != len(data.classes):
        raise InputError(
            _("These weights are for classes that this data lacks: {names}.").format(names=", ".join(names))
        )
    ours = experiment.classes if len(experiment.classes) == len(names) else tuple(range(len(names)))
    pairs = ", ".join(
        f"“{theirs}” → “{data.classes[label]}”" for theirs, label in zip(names, ours, strict=True)
    )
    return ours, _("The classes have other names, and are matched by their order: {pairs}.").format(
        pairs=pairs
    )
