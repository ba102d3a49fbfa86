import numpy as np
import pytest
from sklearn.impute import SimpleImputer

from neuronscope.engine.analysis.trials import reach
from neuronscope.engine.data.samples import samples_from
from neuronscope.engine.data.tables import guess_roles, read_text, to_dataset
from neuronscope.engine.export.code.predictor import predictor_source
from neuronscope.engine.export.code.program import script
from neuronscope.engine.export.weights import weights_file
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.saving import Saved, load, save

N = 40
RANDOM = np.random.default_rng(0)
Y = np.arange(N) % 2
A = np.where(np.arange(N) % 5 < 2, np.nan, (RANDOM.normal(size=N) + 3 * Y).round(2))
PETS = np.where(np.arange(N) % 7 == 0, "", RANDOM.choice(["cat", "dog", "emu"], N, p=[0.2, 0.6, 0.2]))


def reading_of(text, missing=None):
    table = read_text(text)
    return to_dataset(table, guess_roles(table, features=["all"]), missing)


def gappy(**settings):
    text = "\n".join(["a,pet,y", *(f"{a},{pet},{y}" for a, pet, y in zip(A, PETS, Y, strict=True))])
    return Experiment(reading_of(text).dataset, Settings(test_size=0.25, **settings))


def finished(experiment):
    return reach(experiment, 10**9)


@pytest.mark.parametrize(
    ("gaps", "given", "used", "rows"),
    [
        ([], None, None, 12),
        ([0, 1, 2, 3], None, "drop", 8),
        ([0, 1, 2, 3, 4], None, "fill", 12),
        ([10, 11], None, "fill", 12),
        ([10, 11], "drop", "drop", 10),
        ([0], "fill", "fill", 12),
    ],
)
def test_gaps_are_filled_where_dropping_costs_a_class_or_over_a_third(gaps, given, used, rows):
    lines = [f"{'?' if row in gaps else row / 4},{row % 3}.5,{int(row >= 10)}" for row in range(12)]
    reading = reading_of("\n".join(["a,b,y", *lines]), given)
    trained = Experiment(reading.dataset, Settings()).problem.train.rows
    assert (reading.missing, len(trained)) == (used, rows)
    assert trained.tolist() == [row for row in range(12) if used == "fill" or row not in gaps]
    assert any("filled" in note for note in reading.notes) == (used == "fill")


def test_a_gap_takes_the_training_rows_mean_or_commonest_text():
    problem = gappy().problem
    numbers = SimpleImputer().fit(A[problem.train.rows, None])
    words = SimpleImputer(missing_values="", strategy="most_frequent")
    words.fit(PETS.astype(object)[problem.train.rows, None])
    for part in (problem.train, problem.test):
        pets = words.transform(PETS.astype(object)[part.rows, None]) == ["cat", "dog", "emu"]
        np.testing.assert_allclose(part.X, np.hstack([numbers.transform(A[part.rows, None]), pets]))
        np.testing.assert_array_equal(problem.values(part.rows, 0), part.X[:, 0])
    assert samples_from("a,pet\n1,dog\n?,cat", problem)[1, 0] == pytest.approx(numbers.statistics_[0])


def test_no_test_row_reaches_a_fill_and_edits_keep_the_gaps():
    experiment = gappy(scale="standard")
    data, before = experiment.data, experiment.problem
    for row in before.test.rows:
        data = data.with_values(row, [0, 1, 2, 3], [1e6, 1, 0, 0])
    np.testing.assert_array_equal(experiment.with_data(data).problem.train.X, before.train.X)
    known = [row for row in before.train.rows if not np.isnan(A[row])]
    moved = experiment.with_data(data.with_values(known[0], [0], [A[known[0]] + len(known)]))
    assert moved.problem.fill[0] == pytest.approx(before.fill[0] + 1)


def test_a_saved_experiment_remembers_its_gaps_and_its_suggestions(tmp_path):
    experiment = Experiment(gappy().data, gappy().settings, None, {"logistic": {"rate": 0.01}})
    save(Saved(experiment, 0), tmp_path / "gaps.nscope")
    opened = load(tmp_path / "gaps.nscope").experiment
    np.testing.assert_array_equal(opened.data.X[:, 0], A)
    np.testing.assert_array_equal(opened.problem.train.X, experiment.problem.train.X)
    assert opened.suggests_for == {"logistic": {"rate": 0.01}}


@pytest.mark.parametrize("model", ["logistic", "tree"])
def test_generated_code_fills_as_the_run_does(model):
    moment = finished(gappy(model=model, scale="standard", epochs=2))
    problem, program, predictor = moment.experiment.problem, {}, {}
    exec(script(moment), program)
    np.testing.assert_allclose(program["X"], problem.train.X, atol=1e-12)
    np.testing.assert_allclose(program["X_test"], problem.test.X, atol=1e-12)
    assert weights_file(moment)["fill"] == program["fill"].tolist()
    exec(predictor_source(moment), predictor)
    expected = [problem.classes[place] for place in moment.model.respond_to(problem.test).predicted]
    assert predictor["predict"](problem.data.X[problem.test.rows]) == expected
