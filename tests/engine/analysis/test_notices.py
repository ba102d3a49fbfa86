from dataclasses import replace

import numpy as np
import pytest

from engine.analysis.notices import Observer
from engine.run import Run
from tests.helpers import builtin, experiment_of, overlapping


def notice(experiment, step=None):
    run = Run(replace(experiment, origin=None, data=replace(experiment.data, name="unknown")))
    end = run.finish()
    moment = end if step is None else run.at(step)
    return Observer(moment).notice(moment, run.history.curves())


def remedied(experiment):
    return experiment.with_settings(**notice(experiment).remedy.changes)


def test_a_cycle_is_told_only_once_it_has_come_round():
    experiment = builtin("xor")
    found, run = notice(experiment), Run(experiment)
    assert found.kind == "cycling"
    assert run.at(found.since).model.parameters == pytest.approx(run.at(found.since - 4).model.parameters)
    assert notice(experiment, found.since - 1).kind == "inseparable"
    assert notice(experiment, 1) is None


@pytest.mark.parametrize("settings", [{"order": "shuffled"}, {"model": "adaline"}, {"model": "logistic"}])
def test_other_runs_on_mixed_classes_do_not_cycle(settings):
    assert notice(builtin("xor", **settings)).kind == "inseparable"


def test_a_missing_bias_is_told_from_mixed_classes():
    experiment = builtin("and", bias=False)
    assert notice(experiment).kind == "no-bias"
    assert Run(remedied(experiment)).finish().status == "converged"


def test_a_perceptron_that_is_stopped_early_is_told_that_it_would_converge():
    assert notice(builtin("and", epochs=2)).kind == "unfinished"
    assert notice(builtin("and")) is None


@pytest.mark.parametrize(
    "experiment", [builtin("blobs", model="adaline", rate=1), builtin("overlap", model="logistic", rate=50)]
)
def test_the_rate_that_is_called_stable_lowers_the_loss(experiment):
    assert notice(experiment).kind == "rate"
    run = Run(remedied(experiment))
    assert run.finish().status == "finished"
    assert run.finish().train.loss < run.at(0).train.loss


def test_a_full_batch_is_stable_just_below_the_bound_from_its_curvature():
    experiment = builtin("study-hours", model="adaline", rate=1, batch=0)
    inputs = np.column_stack([experiment.data.X, np.ones(7)])
    bound = 2 / np.linalg.eigvalsh(inputs.T @ inputs / 7).max()
    assert bound / 10 < remedied(experiment).settings.rate < bound


def test_uneven_scales_are_measured():
    experiment = experiment_of([[0, 0, 7], [1, 300, 7], [2, 600, 7]], [0, 1, 1], model="logistic")
    assert "factor of 300 (“x₂” against “x₁”)" in notice(experiment, 0).text
    assert notice(remedied(experiment), 0) is None


def test_logistic_weights_grow_only_where_a_line_separates():
    assert notice(builtin("blobs", model="logistic")).kind == "growing"
    assert notice(builtin("blobs", model="adaline")) is None
    assert notice(builtin("overlap", model="logistic")).kind == "inseparable"


def test_stopping_early_lowers_a_rising_test_loss():
    experiment = overlapping(80, 30, model="logistic", rate=0.02, test_size=0.5)
    assert notice(experiment).kind == "overfitting"
    assert Run(remedied(experiment)).finish().test.loss < Run(experiment).finish().test.loss / 1.05


def test_one_class_has_nothing_to_notice():
    assert notice(experiment_of([[1], [2]], [1, 1], model="logistic")) is None


def test_a_penalty_stops_the_growth():
    experiment = remedied(builtin("blobs", model="logistic"))
    sizes = [
        np.linalg.norm(Run(experiment.with_settings(epochs=n)).finish().model.parameters)
        for n in (3000, 6000)
    ]
    assert sizes[0] == pytest.approx(sizes[1], rel=1e-3)
    assert notice(experiment) is None


def test_a_curve_is_offered_only_where_it_would_separate():
    assert Run(remedied(builtin("xor"))).finish().status == "converged"
    assert notice(builtin("overlap")).remedy.changes == {"pocket": True}
    assert notice(builtin("overlap", model="svm")).remedy is None
    assert "these inputs" in notice(builtin("overlap", degree=2)).text


def test_no_line_is_not_held_against_models_that_bend():
    assert notice(builtin("xor", model="tree")) is None
    assert notice(builtin("xor", model="network")).kind == "growing"


@pytest.mark.parametrize(
    ("options", "kind"), [({"init": "zeros"}, "symmetry"), ({"activation": "linear"}, "linear")]
)
def test_layers_that_cannot_help(options, kind):
    experiment = builtin("xor", model="network", **options)
    assert notice(experiment).kind == kind
    assert Run(experiment).finish().train.accuracy < Run(remedied(experiment)).finish().train.accuracy == 1


def test_a_tree_overfits_by_splits():
    experiment = overlapping(400, 2, model="tree", test_size=0.5, steps=100)
    assert Run(remedied(experiment)).finish().test.loss < Run(experiment).finish().test.loss


def test_more_trees_are_never_called_overfitting():
    found = notice(builtin("iris", model="forest"), 7)
    assert found is None or found.kind != "overfitting"
