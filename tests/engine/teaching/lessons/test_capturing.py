import json
import tomllib

import numpy as np
import pytest

from neuronscope.engine.data.builtins import Recipe
from neuronscope.engine.data.dataset import REST, Dataset
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.experiment import Experiment, opening_example
from neuronscope.engine.teaching.lessons import setups
from neuronscope.engine.teaching.lessons.capturing import changes, setup_of
from neuronscope.engine.teaching.lessons.writing import lesson_text

X = np.array([[1 / 3, 0, 1], [np.nan, 1, 0], [-1e-20, 1, 0], [4, 0, 1], [5, 0, 1]])
OWN = Dataset(
    "성적", ("a, b", '"q"', "c\\"), ('say "no"', "a,b\n", " 1"), X, np.array([0, 1, 2, 1, 0]), "result",
    fills_gaps=True, one_hot=((1, 2),), test_file="test.csv", is_test=np.arange(5) == 3,
)  # fmt: skip
BLOBS = opening_example()


def assert_same(one, other):
    assert (one.applied, one.features, one.classes) == (other.applied, other.features, other.classes)
    for name in Dataset.__dataclass_fields__:
        np.testing.assert_equal(getattr(one.data, name), getattr(other.data, name))


@pytest.mark.parametrize(
    "experiment",
    [
        BLOBS,
        BLOBS.with_data(BLOBS.data.with_values(0, [0], [0.123])),
        BLOBS.with_new_class().with_settings(classes=(2, REST)),
        Experiment.of_builtin(Recipe("moons", 30, 0.3, 4), model="network", hidden=(), rate=1 / 118),
        Experiment.of_builtin(Recipe("study-marks"), model="tree", depth=2),
        Experiment(OWN, Settings(model="softmax", features=(2, 0), batch=0, terms=("x1*x2",))),
        Experiment(Dataset.of_numbers("n", ("x",), ("y", "z"), X[:, 1], X[:, 1:]), Settings(model="network")),
    ],
)
def test_a_page_gives_back_the_experiment(experiment):
    setup = tomllib.loads(lesson_text({"page": [{"setup": setup_of(experiment, 1)}]}))["page"][0]["setup"]
    assert setup["at"] == 1
    assert_same(setups.set_up(setup), experiment)


@pytest.mark.parametrize(
    ("now", "keys"),
    [
        (BLOBS, []),
        (BLOBS.with_model("adaline"), ["model"]),
        (BLOBS.with_settings(steps=7, degree=2), ["steps", "degree"]),
        (BLOBS.with_data(BLOBS.data.with_points([0, 1], [1, 2], 1)), ["add"]),
        (BLOBS.with_data(BLOBS.data.with_rows(np.arange(5))), ["rows"]),
        (BLOBS.with_builtin(Recipe("xor")), ["data"]),
        (BLOBS.regenerated(Recipe("blobs", 50)), ["size"]),
    ],
)
def test_a_state_names_only_what_was_changed(now, keys):
    table = json.loads(json.dumps(changes(BLOBS, now)))
    assert list(table) == keys
    assert_same(setups.changed(BLOBS, table), now)
