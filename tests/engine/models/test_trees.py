import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from neuronscope.engine.runs.run import Run
from tests.helpers import builtin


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
