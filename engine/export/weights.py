"""The model at one moment, as JSON, CSV, NPZ or a standalone Python predictor."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from neuronscope.engine.data.task import Score, Task
from neuronscope.engine.export.code.predictor import predictor_source
from neuronscope.engine.files import Format, as_cell, replacing, write_bytes, write_csv, writer_for
from neuronscope.engine.i18n import N_
from neuronscope.engine.models.settings import BY_NAME, WHOLE_SET
from neuronscope.engine.runs.folds import Fit, fold_fits
from neuronscope.engine.runs.timeline import Moment

FORMAT = "neuronscope-weights"
VERSION = 1


def weights_file(moment: Moment) -> dict[str, Any]:
    experiment, learner = moment.experiment, moment.model.learner
    left_out = experiment.ignores | {"model", *BY_NAME}
    settings = {name: value for name, value in vars(experiment.settings).items() if name not in left_out}
    if settings.get("batch") == WHOLE_SET:
        settings["batch"] = "all"
    return {
        "format": FORMAT,
        "version": VERSION,
        "model": experiment.settings.model,
        "task": "regression" if experiment.data.targets else "classification",
        "features": list(learner.problem.features),
        **({"inputs": list(learner.problem.input_names)} if learner.problem.terms else {}),
        **({} if learner.problem.fill is None else {"fill": learner.problem.fill.tolist()}),
        **learner.task.described(),
        **learner.exporter.exported(moment.model.state),
        "settings": settings,
        "steps": moment.step,
        "status": moment.status or "finished",
        "train": _score(learner.task, moment.train),
        "validation": _score(learner.task, moment.validation),
        "folds": [_fold(learner.task, fit) for fit in fold_fits(moment)] or None,
        "test": _score(learner.task, moment.test),
    }


def _score(task: Task, score: Score | None) -> dict[str, float] | None:
    return {"rows": score.rows, "loss": score.loss, task.merit_name: score.merit} if score else None


def _fold(task: Task, fit: Fit) -> dict[str, Any]:
    return {**(_score(task, fit.validation) or {}), **({"status": "diverged"} if fit.diverged else {})}


def as_json(moment: Moment) -> str:
    """In ASCII, since a plain `open` on Windows reads in the computer's code page."""
    return json.dumps(weights_file(moment), indent=2, allow_nan=False) + "\n"


def _write_json(moment: Moment, path: Path) -> None:
    write_bytes(path, as_json(moment).encode())


def _write_python(moment: Moment, path: Path) -> None:
    write_bytes(path, predictor_source(moment).encode())


def _write_csv(moment: Moment, path: Path) -> None:
    table = moment.model.learner.exporter.weight_table(moment.model.state, in_full=True)
    rows = [(term, as_cell(name), value) for term, name, value in table]
    write_csv(path, [("term", "name", "value"), *rows], names=[row[1] for row in rows])


def _write_npz(moment: Moment, path: Path) -> None:
    with replacing(path) as file:
        np.savez(file, **dict(_flattened(weights_file(moment))))


def _flattened(content: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Plain arrays only, so that the file loads without pickle."""
    for key, value in content.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}_")
        elif isinstance(value, list) and value and isinstance(value[0], dict):  # layers or trees
            for number, item in enumerate(value, 1):
                yield from _flattened(item, f"{prefix}{key}_{number}_")
        elif value is not None:
            yield prefix + key, np.asarray(value)


FORMATS = {
    ".json": Format(N_("JSON weights"), _write_json),
    ".csv": Format(N_("CSV table"), _write_csv),
    ".npz": Format(N_("NumPy arrays"), _write_npz),
    ".py": Format(N_("Python predictor"), _write_python),
}


def export_weights(moment: Moment, path: Path) -> None:
    writer_for(path, FORMATS)(moment, path)
