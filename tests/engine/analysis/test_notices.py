from dataclasses import replace

import numpy as np
import pytest

from neuronscope.engine.analysis.notices import Observer
from neuronscope.engine.analysis.trials import Trials
from neuronscope.engine.runs.run import Run
from tests.helpers import builtin, experiment_of, overlapping
from tests.troubles import large_offset, sorted_by_class


def notice(experiment, step=None):
    run = Run(replace(experiment, origin=None, data=replace(experiment.data, name="unknown")))
    end = run.finish()
    moment = end if step is None else run.at(step)
    return Observer(moment).notice(moment, run.history.curves())


def remedied(experiment):
    return experiment.with_settings(**notice(experiment).remedy.changes)


def accuracy(experiment):
    return Run(experiment).finish().train.accuracy


def test_a_cycle_is_told_only_once_it_has_come_round():
    experiment = builtin("xor")
    found, run = notice(experiment, 100), Run(experiment)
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
    X = np.column_stack([np.arange(20) / 10, 30 * (np.arange(20) * 7 % 20), np.full(20, 7)])
    experiment = experiment_of(X, [0] * 10 + [1] * 10, model="logistic", order="shuffled")
    assert "factor of 300 (“x₂” against “x₁”)" in notice(experiment, 0).text
    assert notice(remedied(experiment), 0) is None
    assert accuracy(experiment) < accuracy(remedied(experiment)) == 1


def test_logistic_weights_grow_only_where_a_line_separates():
    assert notice(builtin("blobs", model="logistic")).kind == "growing"
    assert notice(builtin("blobs", model="adaline")) is None
    assert notice(builtin("overlap", model="logistic")).kind == "inseparable"


def test_a_rising_test_loss_is_told_but_chooses_no_model():
    experiment = overlapping(80, 30, model="logistic", rate=0.02, test_size=0.5)
    assert notice(experiment).kind == "overfitting"
    assert notice(experiment).remedy.changes == {"validation_size": 0.2}
    assert notice(experiment.with_settings(folds=3)) is None  # the test score is covered


@pytest.mark.parametrize(("model", "features"), [("logistic", 30), ("tree", 2)])
def test_early_stopping_ends_where_the_validation_loss_is_lowest(model, features):
    experiment = overlapping(200, features, model=model, rate=0.02, validation_size=0.5, test_size=0.2)
    run = Run(experiment)
    ends = range(run.learner.steps_per_epoch, run.finish().step + 1, run.learner.steps_per_epoch)
    assert Run(remedied(experiment)).finish().validation.loss == min(
        run.at(end).validation.loss for end in ends
    )


@pytest.mark.parametrize("settings", [{"validation_size": 0.4}, {"folds": 3}])
def test_a_trial_that_only_learns_its_rows_by_heart_beats_nothing(settings):
    experiment = overlapping(100, 6, model="logistic", **settings)
    trials, unvalidated = Trials(experiment), Trials(experiment.with_settings(validation_size=0, folds=0))
    assert trials(degree=4).wrong < trials().wrong - 3 and unvalidated(degree=4).clearly_beats(unvalidated())
    assert not trials(degree=4).beats(trials()) and not trials(degree=4).clearly_beats(trials())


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
    assert notice(experiment).kind == "overfitting"


def test_more_trees_are_never_called_overfitting():
    found = notice(builtin("iris", model="forest"), 7)
    assert found is None or found.kind != "overfitting"


def test_a_large_mean_is_named_in_place_of_a_tiny_rate():
    experiment = large_offset(model="adaline")
    assert Run(experiment).finish().status == "diverged"
    assert notice(experiment).kind == "offset"
    assert "“x₁” lies far from 0: its mean is 2021, and its deviation only 1.4142" in notice(experiment).text
    assert accuracy(remedied(experiment)) > 0.85


def test_sorted_rows_are_named_only_where_the_order_counts():
    experiment = sorted_by_class()
    assert notice(experiment).kind == "sorted"
    assert accuracy(remedied(experiment)) > accuracy(experiment) + 0.1
    assert notice(sorted_by_class(model="logistic", batch=0)).kind == "inseparable"


@pytest.mark.parametrize("penalty", [{"l1": 5}, {"l2": 8}])
def test_a_penalty_that_stops_all_learning(penalty):
    experiment = builtin("and", model="logistic", rate=0.1, **penalty)
    assert notice(experiment).kind == "penalty"
    assert accuracy(remedied(experiment)) == 1


@pytest.mark.parametrize("seed", range(8))
def test_a_stuck_network_gets_a_start_that_solves_xor(seed):
    experiment = builtin("xor", model="network", hidden=(2,), seed=seed)
    if accuracy(experiment) < 1:
        assert notice(experiment).kind == "plateau"
        assert accuracy(remedied(experiment)) == 1
    else:
        assert notice(experiment).kind == "growing"


def test_no_start_is_offered_to_a_network_that_is_too_small():
    found = notice(builtin("xor", model="network", hidden=(1,)))
    assert found is None or found.kind != "plateau"


def test_guessing_is_named_at_the_end_and_with_no_remedy_where_none_helps():
    experiment = experiment_of([[1]] * 10, [0, 1, 1, 1, 1] * 2, model="logistic")
    assert "no better than always guessing “1” (80%)" in notice(experiment).text
    assert notice(experiment).remedy is None
    assert "guessing" not in notice(experiment, 50).text


def test_a_remedy_that_does_not_help_is_not_offered():
    found = notice(builtin("xor", model="network", hidden=(1,), activation="linear", epochs=0))
    assert (found.kind, found.remedy) == ("linear", None)


def test_a_penalty_is_blamed_only_where_it_leaves_next_to_nothing():
    assert notice(builtin("overlap", model="logistic", l1=3)).kind == "penalty"
    assert notice(builtin("overlap", model="logistic", l1=0.01)).kind == "inseparable"
