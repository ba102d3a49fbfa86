"""The .nscope file: a zip of one JSON description and NumPy arrays. Nothing in it is ever run."""

import json
import math
import tokenize
import typing
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from neuronscope.engine.data.builtins import BUILTINS, Recipe
from neuronscope.engine.data.builtins import load as load_builtin
from neuronscope.engine.data.dataset import LARGEST_VALUE, Dataset
from neuronscope.engine.errors import InputError, reading_file
from neuronscope.engine.files import replacing
from neuronscope.engine.i18n import _
from neuronscope.engine.models.catalogue import nearest_model
from neuronscope.engine.models.declaring import typed
from neuronscope.engine.models.settings import MOST_CLASSES, SETTINGS, Settings
from neuronscope.engine.progress import report
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.recorded import MOST_PRODUCTS, UNKNOWN, Recorded

FORMAT = "neuronscope-experiment"
VERSION = 4
ENDING = ".nscope"
DESCRIPTION = "experiment.json"
MOST_BYTES = 500 * 2**20  # unpacked; a little more than the largest table that can be read
DESCRIPTION_BYTES = 20 * 2**20
MOST_PINS = 3  # the live run is the fourth
COMPRESSED_BELOW = 4 * 2**20  # larger data is stored as it is, to be quick
RECORDED_ARRAYS = {"steps": "i", "parameters": "f", "rows": "i"}  # and the kind of each
UNLESS_EMPTY = ("fills_gaps", "one_hot", "text_columns", "targets", "test_file")  # a dataset's stored fields
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    AttributeError,
    TypeError,
    ValueError,
    RuntimeError,
    OverflowError,
    SyntaxError,  # NumPy reads an array's header as Python
    tokenize.TokenError,
)


class Saved(NamedTuple):
    experiment: Experiment
    step: int
    pins: tuple[Experiment, ...] = ()
    scene: str | list[str] | None = None  # the window's: a name, or a view for each slot


def save(saved: Saved, path: Path) -> None:
    experiments = saved.experiment, *saved.pins
    sets = list(dict.fromkeys(experiment.data for experiment in experiments))
    recordings = {number: each.recorded for number, each in enumerate(experiments) if each.recorded}
    description = {
        "format": FORMAT,
        "version": VERSION,
        **_described(saved.experiment),
        "step": saved.step,
        "scene": saved.scene,
        "pins": [{"arrays": sets.index(pin.data), **_described(pin)} for pin in saved.pins],
    }
    size = sum(data.X.nbytes + data.y.nbytes for data in sets)
    size += sum(recorded.size for recorded in recordings.values())
    if size > MOST_BYTES - DESCRIPTION_BYTES:
        message = _("With the pinned runs' data, the file would pass the limit of {limit} MB. Unpin some.")
        raise InputError(message.format(limit=MOST_BYTES // 2**20))
    packing = zipfile.ZIP_DEFLATED if size < COMPRESSED_BELOW else zipfile.ZIP_STORED
    with replacing(path) as file, zipfile.ZipFile(file, "w", packing, compresslevel=1) as archive:
        archive.writestr(DESCRIPTION, json.dumps(description, indent=1, allow_nan=False))
        for number, data in enumerate(sets):
            for name, array in zip(_members(number), (data.X, data.y, data.is_test), strict=True):
                if array is not None:
                    _write(archive, name, array)
        for number, recorded in recordings.items():
            for name in RECORDED_ARRAYS:
                _write(archive, f"recorded{number}/{name}.npy", np.ascontiguousarray(getattr(recorded, name)))
            archive.writestr(f"recorded{number}/evidence", recorded.evidence)


def _write(archive: zipfile.ZipFile, name: str, array: Any) -> None:
    with archive.open(name, "w") as member:
        np.save(member, array, allow_pickle=False)
    report()


def _described(experiment: Experiment) -> dict[str, Any]:
    data, recorded = experiment.data, experiment.recorded
    kept: tuple[str, ...] = ("name", "features", "classes", "label")
    kept += tuple(name for name in UNLESS_EMPTY if getattr(data, name))
    return {
        "data": {name: getattr(data, name) for name in kept},
        "origin": experiment.origin and experiment.origin._asdict(),
        "settings": vars(experiment.settings),
        "most_classes": MOST_CLASSES,
        "suggests_for": experiment.suggests_for,
        "recorded": recorded
        and {name: getattr(recorded, name) for name in ("name", "verdict", "right_until")},
    }


def _members(number: int) -> list[str]:
    return [f"{name}{number or ''}.npy" for name in ("X", "y", "is_test")]


def load(path: Path, unfit: list[str] | None = None) -> Saved:
    """Settings that cannot run on the data are refused; or, given `unfit`, reset, with why added to it.

    The window may save an edit before it has found that out, and the data must not be lost for it.
    """
    try:
        with reading_file(path), zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                message = _("“{name}” unpacks to more than the limit of {limit} MB.")
                raise InputError(message.format(name=path.name, limit=MOST_BYTES // 2**20))
            description = json.loads(archive.read(DESCRIPTION))
            require_format(description, FORMAT, VERSION, path)
            return _saved(description, archive, unfit)
    except DAMAGE as error:
        message = _("“{name}” is damaged, or is not a Neuronscope experiment.")
        raise InputError(message.format(name=path.name)) from error


def require_format(content: dict[str, Any], name: str, version: int, path: Path) -> None:
    if content["format"] != name:
        raise ValueError(content["format"])
    if content["version"] > version:
        message = _("“{name}” was saved by a newer Neuronscope. Update the program to open it.")
        raise InputError(message.format(name=path.name))


def _array(archive: zipfile.ZipFile, name: str, kinds: str) -> Any:
    """Read no more than the member holds, whatever shape its header claims."""
    with archive.open(name) as member:
        np.lib.format.read_magic(member)
        shape, by_column, dtype = np.lib.format.read_array_header_1_0(member)
        if dtype.kind not in kinds or by_column or 8 * math.prod(shape) > MOST_BYTES:
            raise ValueError(name)
        return np.frombuffer(member.read(), dtype).reshape(shape)


def _saved(description: dict[str, Any], archive: zipfile.ZipFile, unfit: list[str] | None) -> Saved:
    step, pins = typed(description["step"], int, "step"), description.get("pins", [])
    if step < 0 or len(pins) > MOST_PINS:
        raise ValueError(description)
    sets: dict[int, Dataset] = {}
    experiments = []
    for place, entry in enumerate((description, *pins)):
        number = typed(dict(entry).get("arrays", 0), int, "arrays")
        if number not in sets:
            sets[number] = _with_own_words(_dataset(entry["data"], archive, number), entry["origin"])
        experiment = _runnable(_experiment(entry, sets[number]), None if entry.get("recorded") else unfit)
        if entry.get("recorded"):
            experiment = _with_recorded(experiment, entry["recorded"], archive, f"recorded{place}")
        experiments.append(experiment)
    scene = description.get("scene")
    if not isinstance(scene, str | None):
        scene = [typed(view, str, "scene") for view in scene]
    return Saved(experiments[0], step, tuple(experiments[1:]), scene)


def _dataset(described: dict[str, Any], archive: zipfile.ZipFile, number: int) -> Dataset:
    of_X, of_y, of_test = _members(number)
    X, y = _array(archive, of_X, "fu"), _array(archive, of_y, "f" if described.get("targets") else "i")
    is_test = _array(archive, of_test, "b").reshape(len(y)) if described.get("test_file") else None
    data = Dataset(**_typed_fields(Dataset, described), X=X, y=y, is_test=is_test)
    if data.targets:
        labels_fit = not data.classes
    else:
        known = 0 <= y.min(initial=0) <= y.max(initial=0) < len(data.classes)
        labels_fit = len(data.classes) >= 2 and y.ndim == 1 and known
    groups_fit = all(group and set(group) <= set(range(len(data.features))) for group in data.one_hot)
    groups_fit &= len(data.text_columns) in (0, len(data.one_hot))
    if not labels_fit or not groups_fit or X.shape != data.X.shape:
        raise ValueError(described)
    return data


def _with_own_words(data: Dataset, origin: dict[str, Any] | None) -> Dataset:
    """A built-in's names are stored in English, and must still be shown in the user's language."""
    if origin and not BUILTINS[origin["name"]].real:
        own = load_builtin(Recipe(origin["name"]))
        words = {name: getattr(own, name) for name in ("features", "classes", "targets", "label")}
        return replace(data, **{name: word for name, word in words.items() if word == getattr(data, name)})
    return data


def _experiment(described: dict[str, Any], data: Dataset) -> Experiment:
    origin = described["origin"] and Recipe(**_typed_fields(Recipe, described["origin"]))
    if origin and origin.name not in BUILTINS:
        raise ValueError(origin)
    suggested = {
        model: {name: SETTINGS[name].checked(value) for name, value in each.items()}
        for model, each in described.get("suggests_for", {}).items()
    }
    experiment = Experiment(data, Settings(**described["settings"]), origin or None, suggested)
    most = typed(described.get("most_classes", 10), int, "most_classes")  # that “all classes” then meant
    if experiment.settings.classes is None and 2 < most < len(experiment.classes):
        experiment = replace(experiment, settings=replace(experiment.settings, classes=data.commonest(most)))
    return experiment


def _runnable(experiment: Experiment, unfit: list[str] | None) -> Experiment:
    try:
        experiment.learner().start()
    except InputError as error:
        if unfit is None:
            raise
        unfit.append(str(error))
        model = nearest_model(experiment.settings.model, experiment.data)
        return _runnable(replace(experiment, settings=experiment.suggested(model)), None)
    return experiment


def _with_recorded(
    experiment: Experiment, described: dict[str, Any], archive: zipfile.ZipFile, folder: str
) -> Experiment:
    arrays = {
        name: _array(archive, f"{folder}/{name}.npy", kind).astype(f"{kind}8")
        for name, kind in RECORDED_ARRAYS.items()
    }
    evidence, learner = archive.read(f"{folder}/evidence"), experiment.learner()
    recorded = Recorded(**_typed_fields(Recorded, described), **arrays, evidence=evidence)
    rows, start, count = recorded.rows, recorded.parameters[0], len(learner.problem.train)
    rows_fit = ((rows >= UNKNOWN) & (rows < count)).all() and (rows.shape[1] or count) <= learner.batch
    start_fits = (
        start.shape == learner.parameters(learner.start()).shape and abs(start).max() <= LARGEST_VALUE
    )
    products = int(recorded.steps[-1]) * learner.batch * len(start)
    if not (rows_fit and start_fits and products <= MOST_PRODUCTS and experiment.uses("rate")):
        raise ValueError(described)
    return experiment.with_recorded(recorded)


def _typed_fields(kind: type, values: dict[str, Any]) -> dict[str, Any]:
    """JSON values as the fields of `kind` declare them."""
    hints = typing.get_type_hints(kind)
    return {name: typed(value, hints[name], name) for name, value in dict(values).items()}
