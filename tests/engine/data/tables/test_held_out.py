import json

import numpy as np
import pytest

from neuronscope.engine.data import tables
from neuronscope.engine.data.samples import samples_from
from neuronscope.engine.data.tables.held_out import with_test_rows
from neuronscope.engine.errors import InputError
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs import saving
from neuronscope.engine.runs.experiment import Experiment

TRAIN = "hours,sky,passed\n1.5,sun,no\n2.5,rain,no\n3.5,sun,yes\n4.5,rain,yes\n"


def joined(test, train=TRAIN, needed=(0, 1, 2)):
    table = tables.read_text(train)
    data = tables.to_dataset(table, tables.guess_roles(table, "passed", ["hours", "sky"])).dataset
    return with_test_rows(data, tables.read_text(test), needed)


def test_columns_classes_and_texts_are_matched_by_name():
    data, notes = joined("Passed,id,Sky,Hours\nYES,1,Sun,9\nyes,2,snow,8\n,3,sun,7\n")
    assert data.features == ("hours", "sky=rain", "sky=sun")
    assert data.X[data.is_test].tolist() == [[9, 0, 1], [8, 0, 0]] and data.y[data.is_test].tolist() == [1, 1]
    assert "no label" in notes[-2] and "snow" in notes[-1]
    problem = Experiment(data, Settings(scale="standard", test_size=0.5)).problem
    assert (problem.train.rows.tolist(), problem.test.rows.tolist()) == ([0, 1, 2, 3], [4, 5])
    assert problem.scaling.mean[0] == 3


@pytest.mark.parametrize(
    ("test", "cause"),
    [
        ("hours,passed\n1,no\n2,yes\n", "lacks columns that the data has: sky"),
        ("hours,sky\n1,sun\n2,rain\n", "lacks columns that the data has: passed"),
        ("hours,sky,passed\n1,sun,maybe\n2,sun,no\n", "the class “maybe”"),
        ("hours,sky,passed\n1,sun,rest\n2,sun,no\n", "the class “rest”"),
        ("1,sun,no\n2,rain,no\n3,sun,no\n", "no line of column names"),
    ],
)
def test_a_file_that_does_not_fit_is_refused_with_the_cause(test, cause):
    with pytest.raises(InputError, match=cause):
        joined(test)


def test_only_the_features_in_use_are_needed():
    data, _notes = joined("hours,passed\n1,no\n2,yes\n", needed=(0,))
    assert len(Experiment(data, Settings(features=(0,))).problem.test) == 2


def test_testing_on_the_training_file_is_pointed_out():
    assert "4 are also in the training data" in joined(TRAIN)[1][-1]


def test_the_test_rows_outlast_edits_and_saving(tmp_path):
    data = joined("hours,sky,passed\n9,sun,yes\n8,rain,no\n")[0].with_points([0], [6], 1)
    data = data.with_rows(np.arange(1, len(data)))
    saving.save(saving.Saved(Experiment(data, Settings()), 0), tmp_path / "a.nscope")
    problem = saving.load(tmp_path / "a.nscope").experiment.problem
    np.testing.assert_array_equal(problem.test.X[:, 0], [9, 8])
    assert problem.train.X[:, 0].tolist() == [2.5, 3.5, 4.5, 6] and problem.data.test_file == data.test_file


def test_the_command_line_scores_it_and_never_writes_over_it(tmp_path, neuronscope):
    train, test = tmp_path / "train.csv", tmp_path / "test.csv"
    train.write_text(TRAIN)
    test.write_text(text := "passed,hours\nyes,9\nyes,8\nno,7\n")
    command = ["train", str(train), "--features", "hours", "--test", str(test)]
    assert json.loads(neuronscope(*command, "--json").stdout)["test"]["accuracy"] == 2 / 3
    assert neuronscope(*command, "--export", test).returncode == 2
    assert "leave out --test-size" in neuronscope(*command, "--test-size", "0.5").stderr
    assert test.read_text() == text


def test_a_text_column_may_have_an_equals_sign_in_its_name(tmp_path):
    table = tables.read_text("BMI>=30,passed\nk=1,no\nk=1,no\nk=2,yes\nk=2,yes\n")
    data = tables.to_dataset(table, tables.guess_roles(table)).dataset
    saving.save(saving.Saved(Experiment(data, Settings(model="tree")), 0), tmp_path / "a.nscope")
    experiment = saving.load(tmp_path / "a.nscope").experiment
    data, _notes = with_test_rows(
        experiment.data, tables.read_text("passed,BMI>=30\nno,k=2\nno,k=2\n"), (0, 1)
    )
    assert data.X[data.is_test].tolist() == [[0, 1], [0, 1]]
    assert experiment.learner().questions.worded(0, 0.5) == "BMI>=30 is k=1?"
    assert samples_from("BMI>=30,other\nk=2,1", experiment.problem).tolist() == [[0, 1]]
