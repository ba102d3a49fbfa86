"""The SVM, feature maps, the pocket and trees, each beside something independent."""

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import SGDClassifier
from sklearn.preprocessing import PolynomialFeatures
from sklearn.tree import DecisionTreeClassifier

from neuronscope.engine.runs.run import Run
from tests.helpers import builtin, experiment_of, overlapping


@pytest.mark.parametrize("l2", [0.0, 0.01, 0.5])
@pytest.mark.parametrize("features", [2, 12])
def test_the_svm_is_sgd_on_the_hinge_loss(features, l2):
    experiment = overlapping(60, features, model="svm", rate=0.02, l2=l2, epochs=15)
    peer = SGDClassifier(
        loss="hinge", alpha=l2, learning_rate="constant", eta0=0.02, max_iter=15, tol=None, shuffle=False
    ).fit(experiment.data.X, experiment.data.y)
    ours = Run(experiment).finish().model.parameters
    np.testing.assert_allclose(ours, [*peer.coef_[0], *peer.intercept_], atol=1e-10)


def test_a_degree_gives_scikit_learns_polynomial_features():
    experiment = overlapping(10, 3, degree=3)
    expected = PolynomialFeatures(3, include_bias=False).fit_transform(experiment.data.X)
    np.testing.assert_allclose(experiment.problem.train.X, expected)


def test_toggled_terms_are_named_and_not_doubled():
    problem = experiment_of([[2, 3], [0, 1]], [0, 1], degree=2, terms=("sin(x2)", "x1*x2")).problem
    assert problem.input_names[2:] == ("x₁²", "x₁·x₂", "x₂²", "sin(x₂)")
    assert problem.train.X[0].tolist() == [2, 3, 4, 6, 9, np.sin(3)]


def test_the_pocket_holds_the_first_best_weights_of_the_plain_perceptron():
    plain = Run(overlapping(30, 2, epochs=5, init="random"))
    moments = [plain.at(step) for step in range(plain.length + 1)]
    best = max(moments, key=lambda moment: moment.train.correct)
    assert best.train.correct > moments[-1].train.correct
    kept = Run(plain.experiment.with_settings(pocket=True)).finish()
    np.testing.assert_allclose(kept.model.parameters, best.model.parameters, atol=1e-12)


@pytest.mark.parametrize(("name", "depth"), [("moons", None), ("iris", None), ("wine", 2)])
def test_each_step_of_a_tree_is_scikit_learns_tree_of_as_many_splits(name, depth):
    run = Run(builtin(name, model="tree", depth=depth))
    train = run.learner.problem.train
    assert run.length >= 3
    for splits in range(1, run.length + 1):
        peer = DecisionTreeClassifier(max_leaf_nodes=splits + 1, max_depth=depth, random_state=0)
        tree, moment = peer.fit(train.X, train.y).tree_, run.at(splits)
        assert moment.model.respond_to(train).predicted.tolist() == peer.predict(train.X).tolist()
        impurity = (tree.impurity * tree.n_node_samples)[tree.children_left < 0].sum() / len(train)
        assert moment.train.loss == pytest.approx(impurity)


@pytest.mark.parametrize("trees", [1, 2, 9])
def test_each_step_of_a_forest_is_scikit_learns_forest_of_as_many_trees(trees):
    run = Run(builtin("iris", model="forest", steps=9, seed=3))
    problem, moment = run.learner.problem, run.at(trees)
    peer = RandomForestClassifier(trees, random_state=3).fit(problem.train.X, problem.train.y)
    assert moment.model.respond_to(problem.test).predicted.tolist() == peer.predict(problem.test.X).tolist()
    assert moment.last.rows.tolist() == np.unique(peer.estimators_samples_[-1]).tolist()
