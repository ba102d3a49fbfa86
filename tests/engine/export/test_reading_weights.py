from dataclasses import replace

import numpy as np
import pytest

from neuronscope.engine.errors import InputError
from neuronscope.engine.export.reading_weights import apply_weights, is_weights_file
from neuronscope.engine.export.weights import export_weights
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin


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


def test_an_archive_is_held_to_the_limit_as_it_unpacks(tmp_path, monkeypatch):
    export_weights(Run(builtin("and")).finish(), path := tmp_path / "w.npz")
    with np.load(path) as arrays:
        np.savez_compressed(packed := tmp_path / "packed.npz", **arrays, more=np.zeros(200_000))
    monkeypatch.setattr("neuronscope.engine.export.reading_weights.MOST_BYTES", 2**20)
    assert packed.stat().st_size < 2**20 and apply_weights(path, builtin("and"))
    with pytest.raises(InputError, match="damaged"):
        apply_weights(packed, builtin("and"))


def test_a_name_of_letters_that_do_not_exist_is_damage(tmp_path):
    export_weights(Run(builtin("and")).at(1), path := tmp_path / "w.npz")
    with np.load(path) as file:
        arrays = dict(file, features=np.array([65, 2**31, 65, 66], np.uint32).view("U2"))
    np.savez(path, **arrays)
    with pytest.raises(InputError, match="damaged"):
        apply_weights(path, builtin("and"))
