"""Quinlan's weather table (Induction of Decision Trees, 1986), and trees for numbers."""

import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor

from neuronscope.engine.data import tables
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.export.code import predictor, program
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs import saving
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin, experiment_of
from tests.product.test_printed_lines import proofread

DAYS = "SHHWN SHHGN OHHWY RMHWY RCNWY RCNGN OCNGY SMHWN SCNWY RMNWY SMNGY OMHGY OHNWY RMHGN"
WORDS = {
    "Outlook": {"S": "Sunny", "O": "Overcast", "R": "Rain"},
    "Temperature": {"H": "Hot", "M": "Mild", "C": "Cool"},
    "Humidity": {"H": "High", "N": "Normal"},
    "Wind": {"W": "Weak", "G": "Strong"},
    "Play": {"Y": "Yes", "N": "No"},
}


def tennis(**settings):
    rows = [WORDS, *(map(dict.get, WORDS.values(), day) for day in DAYS.split())]
    table = tables.read_text("\n".join(map(",".join, rows)))
    data = tables.to_dataset(table, tables.guess_roles(table, "Play", None), None).dataset
    return Experiment(data, Settings(model="tree", criterion="entropy", **settings))


def first_split(experiment):
    return {section.phase: section.rows for section in Run(experiment).at(1).last.explain().sections}


def result(row):
    return float(row.result.removeprefix("= "))


def test_nine_and_five_rows_split_into_three_and_four_and_six_and_one():
    y = [0] * 3 + [1] * 4 + [0] * 6 + [1]
    shown = first_split(experiment_of([0] * 7 + [1] * 7, y, model="tree", criterion="entropy"))
    assert shown["node"][1].body == "= −9/14·log₂(9/14) − 5/14·log₂(5/14)"
    assert (round(result(shown["node"][1]), 3), round(result(shown["gain"][1]), 3)) == (0.940, 0.152)


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_the_weather_gives_the_published_gains_and_questions_in_words(scale):
    shown = first_split(tennis(scale=scale))
    assert shown["split"][0].remark == "Outlook is Overcast?"
    assert (shown["yes"][0].body, shown["no"][0].body) == ("= 0 + 4", "= 5 + 5")
    assert shown["rivals"][0].remark == "Outlook is Overcast? (chosen)"
    gains = [(row.remark.split()[0].strip(","), round(result(row), 3)) for row in shown["rivals"]]
    assert [gain for gain in gains if gain[0] in ("Humidity", "Wind")] == [
        ("Humidity", 0.152),
        ("Wind", 0.048),
    ]
    assert [round(result(row), 3) for row in shown["columns"]] == [0.247, 0.029]


def test_a_saved_file_keeps_its_questions(tmp_path):
    saving.save(saving.Saved(tennis(), 0), tmp_path / "tennis.nscope")
    assert first_split(saving.load(tmp_path / "tennis.nscope").experiment) == first_split(tennis())


def test_a_text_feature_with_another_value_typed_in_is_asked_as_a_number():
    experiment = tennis()
    edited = experiment.with_data(experiment.data.with_values(2, [0], [0.7]))
    assert first_split(edited)["split"][0].remark == "Outlook=Overcast ≤ 0.35"


@pytest.mark.parametrize("steps", [0, 1, 7])
@pytest.mark.parametrize("model", ["tree", "forest"])
def test_regression_is_scikit_learns_in_the_run_the_predictor_and_the_code(model, steps):
    moment = Run(builtin("diabetes", model=model, steps=steps, depth=4, test_size=0.2, seed=3)).finish()
    problem, exported, script = moment.experiment.problem, {}, {}
    train, test = problem.train, problem.test
    ours, theirs = moment.model.respond_to(test).predicted.ravel(), np.full(len(test), train.y.mean())
    if steps:
        size = {"n_estimators": steps} if model == "forest" else {"max_leaf_nodes": steps + 1}
        kind = RandomForestRegressor if model == "forest" else DecisionTreeRegressor
        peer = kind(max_depth=4, random_state=3, **size).fit(train.X, train.y.ravel())
        theirs = peer.predict(test.X)
        assert moment.test.r2 == pytest.approx(peer.score(test.X, test.y))
    exec(predictor.predictor_source(moment), exported)
    exec(program.script(moment), script)
    assert ours == pytest.approx(theirs, rel=1e-14)
    assert list(exported["predict"](problem.points(test.rows))) == ours.tolist()
    assert script["model"].predict(test.X) == pytest.approx(ours, rel=1e-14)


@pytest.mark.parametrize("size", [1, 1e9])
@pytest.mark.parametrize("model", ["tree", "forest"])
def test_each_line_about_numbers_is_true(model, size):
    random = np.random.default_rng(0)
    X, y = random.integers(-9, 9, (12, 2)), size * random.integers(-20, 20, (12, 1)) / 4
    data = Dataset.of_numbers("test", ("x1", "x2"), ("y",), X, y)
    assert proofread(Experiment(data, Settings(model=model)), 6)
