import numpy as np
import pytest
from sklearn import metrics

from neuronscope.engine.analysis.results import Results, threshold_of, usual_positive
from neuronscope.engine.data.problem import Part
from neuronscope.engine.runs.run import Run
from neuronscope.engine.teaching.lessons.figures import FIGURES
from tests.helpers import builtin, experiment_of, overlapping


def results_of(experiment, step, positive=1):
    model = Run(experiment).at(step).model
    return Results.of(model, model.learner.problem.train, positive)


@pytest.mark.parametrize("model", ["perceptron", "adaline", "logistic"])
def test_scores_are_those_of_scikit_learn(model):
    results = results_of(overlapping(80, 3, model=model, rate=0.02), 50)
    y, predicted = results.part.y, results.predicted
    assert results.matrix.tolist() == metrics.confusion_matrix(y, predicted).tolist()
    assert results.accuracy == pytest.approx(metrics.accuracy_score(y, predicted))
    expected = metrics.precision_recall_fscore_support(y, predicted, average="binary")[:3]
    assert results.scores(1) == pytest.approx(expected)


def test_many_classes_are_scored_one_against_the_rest():
    y, predicted = np.random.default_rng(0).integers(4, size=(2, 90))
    results = Results(Part(np.zeros((90, 1)), y, np.arange(90) + 5), np.zeros(90), predicted, 4)
    expected = np.transpose(metrics.precision_recall_fscore_support(y, predicted)[:3])
    assert np.array([results.scores(place) for place in range(4)]) == pytest.approx(expected)
    assert results.rows_in(2, 3).tolist() == [i + 5 for i in range(90) if (y[i], predicted[i]) == (2, 3)]
    assert results.roc is None


@pytest.mark.parametrize("positive", [0, 1])
def test_roc_curve_with_tied_sums(positive):
    random = np.random.default_rng(1)
    X, y = random.integers(4, size=(60, 2)), random.integers(2, size=60)
    results = results_of(experiment_of(X, y, init=(1, 2, -3)), 0, positive)
    score = results.z if positive else -results.z
    false, true, _thresholds = metrics.roc_curve(y, score, pos_label=positive, drop_intermediate=False)
    assert results.roc.rates == pytest.approx(np.column_stack([false, true]))
    assert results.roc.area == pytest.approx(metrics.roc_auc_score(y == positive, score))


@pytest.mark.parametrize("positive", [0, 1])
def test_each_threshold_of_the_curve_leads_to_its_point(positive):
    experiment = overlapping(20, 2, model="logistic")
    roc = results_of(experiment, 30, positive).roc
    for rates, threshold in zip(roc.rates, roc.thresholds, strict=True):
        assert results_of(
            experiment.with_settings(threshold=threshold), 30, positive
        ).roc_point == pytest.approx(rates)


def test_what_is_undefined_is_none():
    results = results_of(experiment_of([1, 2], [0, 0], init=(0, -1)), 0)
    assert (results.scores(1), results.roc, results.accuracy) == ((None, None, None), None, 1)


def test_the_threshold_is_the_rules_own_until_it_is_moved():
    assert threshold_of(Run(builtin("and", model="adaline")).at(0).model) == 0.5
    assert threshold_of(Run(builtin("and", threshold=-2.0)).at(0).model) == -2


@pytest.mark.parametrize("classes", [None, (1, 0), (1, -1), (-1, 1), (0, -1)])
def test_malignant_is_positive_wherever_it_stands(classes):
    experiment = builtin("breast-cancer", classes=classes, test_size=0)
    assert np.sum(experiment.problem.train.y == usual_positive(experiment)) == 212
    assert usual_positive(builtin("and")) == 1


def test_lessons_count_as_results_does_and_the_older_figures_keep_to_the_second_class():
    moment = Run(builtin("breast-cancer", model="logistic", threshold=1.0)).at(20)
    test = moment.model.learner.problem.test
    y, predicted = test.y, moment.model.respond_to(test).predicted
    missed, alarms = np.sum((y == 0) & (predicted == 1)), np.sum((y == 1) & (predicted == 0))
    assert missed != alarms
    expected = {
        "missed": missed,
        "false_alarms": alarms,
        "precision": metrics.precision_score(y, predicted, pos_label=0),
        "recall": metrics.recall_score(y, predicted, pos_label=0),
        "false_positives": missed,
        "false_negatives": alarms,
    }
    assert {name: FIGURES[f"test_{name}"].read(moment) for name in expected} == pytest.approx(expected)
