from dataclasses import replace

import pytest

from neuronscope.engine.analysis.suggestions import suggest
from neuronscope.engine.analysis.trials import Trials
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin, overlapping
from tests.troubles import large_offset, sorted_by_class, uneven_scales


def accuracy(experiment):
    return Run(experiment).finish().train.accuracy


@pytest.mark.parametrize("model", ["perceptron", "adaline", "logistic", "svm", "softmax", "network"])
def test_every_model_learns_uneven_scales_as_suggested(model):
    experiment = uneven_scales().with_model(model)
    changes = suggest(experiment).changes
    assert changes["scale"] == "standard"
    assert accuracy(experiment.with_settings(**changes)) > 0.9


def test_the_reason_gives_the_scores_of_the_two_runs():
    experiment = uneven_scales(rows=100)
    suggestion = suggest(experiment)
    for each in (experiment, experiment.with_settings(**suggestion.changes)):
        assert f" {100 * accuracy(each):.0f}%" in suggestion.reason


def test_a_large_mean_is_scaled_away():
    assert suggest(large_offset(model="adaline")).changes["scale"] == "standard"


@pytest.mark.parametrize("rows", [600, 200_000])
def test_sorted_rows_are_shuffled(rows):
    experiment = sorted_by_class(rows, model="adaline")
    changes = suggest(experiment).changes
    assert changes["order"] == "shuffled"
    assert accuracy(experiment.with_settings(**changes)) > 0.7


@pytest.mark.parametrize(
    "experiment",
    [builtin("and"), builtin("xor"), overlapping(200, 2, model="logistic"), uneven_scales(model="tree")],
)
def test_nothing_is_suggested_where_the_defaults_serve_or_nothing_would(experiment):
    assert suggest(experiment) is None


def test_test_rows_have_no_say():
    experiment = uneven_scales(test_size=0.5)
    X = experiment.data.X.copy()
    X[experiment.problem.test.rows] *= -1e6
    assert suggest(replace(experiment, data=replace(experiment.data, X=X))) == suggest(experiment)


def test_a_large_file_is_tried_on_a_sample_in_its_order():
    labels = Trials(sorted_by_class(200_000)).experiment.data.y.tolist()
    assert len(labels) == 50_000
    assert labels == sorted(labels)


def test_a_loss_that_ends_above_its_start_is_a_failure_too():
    experiment = sorted_by_class(model="logistic")
    run = Run(experiment)
    assert run.finish().train.loss > run.at(0).train.loss
    assert suggest(experiment).changes["order"] == "shuffled"
