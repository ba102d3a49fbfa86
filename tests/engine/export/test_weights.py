import csv
import json
import runpy
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neuronscope.engine.errors import InputError
from neuronscope.engine.export.reading_weights import apply_weights, is_weights_file
from neuronscope.engine.export.weights import export_weights
from neuronscope.engine.files import replacing
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin, overlapping

AWKWARD = ('=cmd|"/c calc"!A1', '공부 시간"""\nimport os', "<b>it's\\")


@given(
    model=st.sampled_from(["perceptron", "adaline", "logistic"]),
    features=st.sampled_from([1, 2, 9, 30]),
    scale=st.sampled_from(["none", "standard"]),
    tie=st.sampled_from(["positive", "negative"]),
    step=st.integers(0, 100),
)
def test_the_predictor_gives_the_models_very_sums(tmp_path_factory, model, features, scale, tie, step):
    moment = Run(overlapping(20, features, model=model, scale=scale, tie=tie, rate=0.01)).at(step)
    path = tmp_path_factory.mktemp("export") / "predictor.py"
    export_weights(moment, path)
    predictor = runpy.run_path(path)
    points = np.random.default_rng(step).normal(size=(50, features))
    response = moment.model.respond(points)
    assert predictor["predict"](points.tolist()) == [str(place) for place in response.predicted]
    assert (
        predictor["weighted_sum"](moment.model.learner.problem.inputs(points)).tolist() == response.z.tolist()
    )


def test_the_predictor_decides_a_tie_as_on_paper(tmp_path):
    export_weights(Run(builtin("and")).finish(), tmp_path / "and.py")
    assert runpy.run_path(tmp_path / "and.py")["predict"]([[0, 0], [0, 1], [1, 0], [1, 1]]) == list("0001")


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


@pytest.mark.parametrize("ending", [".json", ".csv", ".npz"])
def test_exported_weights_open_onto_data_with_its_columns_in_another_order(tmp_path, ending):
    trained = Run(builtin("wine", model="logistic", classes=(2, 0))).finish()
    export_weights(trained, tmp_path / f"w{ending}")
    data = trained.experiment.data
    other = replace(trained.experiment, data=replace(data, features=data.features[::-1], X=data.X[:, ::-1]))
    start = Run(apply_weights(tmp_path / f"w{ending}", other)[0]).at(0)
    assert start.train.loss == pytest.approx(trained.train.loss)
    assert start.test.correct == trained.test.correct


@pytest.mark.parametrize("ending", [".json", ".npz"])
@pytest.mark.parametrize(
    "settings", [{"model": "softmax"}, {"model": "network"}, {"model": "svm", "degree": 2}]
)
def test_weights_of_the_further_models_open_too(tmp_path, settings, ending):
    trained = Run(builtin("iris", **settings)).at(200)
    export_weights(trained, tmp_path / f"w{ending}")
    start = Run(apply_weights(tmp_path / f"w{ending}", builtin("iris"))[0]).at(0)
    X = trained.experiment.data.X
    np.testing.assert_allclose(start.model.respond(X).z, trained.model.respond(X).z, atol=1e-9)


def test_weights_for_other_features_are_refused(tmp_path):
    export_weights(Run(builtin("iris")).finish(), tmp_path / "w.json")
    with pytest.raises(InputError, match="sepal length"):
        apply_weights(tmp_path / "w.json", builtin("wine"))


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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp949"])
def test_a_weights_table_that_a_spreadsheet_saved_still_opens(tmp_path, encoding):
    path, lines = tmp_path / "w.csv", ['"Term";"Name";"Value"', "w1;x1;0,2", "w2;x2;0,1", ";;", "b;절편;-0,3"]
    path.write_text("\r\n".join([*lines, "threshold;1;0", "", ""]), encoding, newline="")
    assert is_weights_file(path)
    assert apply_weights(path, builtin("and"))[0].settings.init == (0.2, 0.1, -0.3)


@pytest.mark.parametrize("degree", [1, 2])
def test_a_weights_table_leaves_the_settings_as_they_are(tmp_path, degree):
    moment = Run(builtin("and", rate=0.5, convention="plus-minus", tie="negative", degree=degree)).at(0)
    export_weights(moment, tmp_path / "w.csv")
    applied = apply_weights(tmp_path / "w.csv", moment.experiment)[0]
    assert (applied.settings.rate, applied.settings.degree, Run(applied).at(0).train.correct) == (
        0.5,
        degree,
        3,
    )


def test_an_empty_archive_is_called_damaged(tmp_path):
    (tmp_path / "w.npz").touch()
    with pytest.raises(InputError, match="damaged"):
        apply_weights(tmp_path / "w.npz", builtin("and"))
