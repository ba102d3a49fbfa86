import csv
import json
import runpy
from dataclasses import replace

import numpy as np
import pytest

from neuronscope.engine.errors import InputError
from neuronscope.engine.export.weights import export_weights
from neuronscope.engine.files import replacing
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin, overlapping

AWKWARD = ('=cmd|"/c calc"!A1', '공부 시간"""\nimport os', "<b>it's\\")


def test_every_format_holds_weights_for_the_unscaled_columns(tmp_path):
    moment = Run(builtin("wine", model="adaline")).finish()
    for name in ("w.json", "w.csv", "w.npz"):
        export_weights(moment, tmp_path / name)
    content = json.loads((tmp_path / "w.json").read_text("utf-8"))
    X = moment.experiment.data.X
    np.testing.assert_allclose(
        X @ content["weights"] + content["bias"], moment.model.respond(X).z, atol=1e-12
    )
    assert content["threshold"] == 0.5
    assert content["scaling"]["weights"] == moment.model.parameters[:-1].tolist()
    with np.load(tmp_path / "w.npz") as arrays:
        assert arrays["weights"].tolist() == content["weights"]
    values = [float(row["value"]) for row in csv.DictReader((tmp_path / "w.csv").read_text().splitlines())]
    assert values == [*content["weights"], content["bias"], 0.5]


def test_names_stay_text(tmp_path):
    experiment = overlapping(10, 3)
    moment = Run(
        replace(experiment, data=replace(experiment.data, features=AWKWARD, classes=AWKWARD[:2]))
    ).at(5)
    export_weights(moment, tmp_path / "w.py")
    export_weights(moment, tmp_path / "w.csv")
    assert runpy.run_path(tmp_path / "w.py")["FEATURES"] == list(AWKWARD)
    with (tmp_path / "w.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row[1] for row in csv.reader(file)][1:4] == ["'" + AWKWARD[0], *AWKWARD[1:]]


def test_a_failed_write_leaves_the_old_file_whole(tmp_path):
    path = tmp_path / "weights.json"
    path.write_text("old")
    with pytest.raises(InputError, match="No space"), replacing(path) as file:
        file.write(b"half of the new")
        raise OSError(28, "No space left on device")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("weights.json", "old")]
