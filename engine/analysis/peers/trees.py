"""The calls that grow the window's own trees."""

from typing import Any

from neuronscope.engine.analysis.peers.call import Call
from neuronscope.engine.runs.experiment import Experiment


def tree(experiment: Experiment, steps: int) -> Call:
    return _grown("tree", "DecisionTree", {"max_leaf_nodes": steps + 1}, experiment, steps)


def forest(experiment: Experiment, steps: int) -> Call:
    return _grown("ensemble", "RandomForest", {"n_estimators": steps}, experiment, steps)


def _grown(module: str, name: str, size: dict[str, Any], experiment: Experiment, steps: int) -> Call:
    settings, kind = experiment.applied, "Regressor" if experiment.data.targets else "Classifier"
    if not steps:  # before any step, the commonest class or the mean is the answer
        return Call("dummy", "Dummy" + kind)
    options = {"max_depth": settings.depth} if settings.depth else {}
    entropy = {"criterion": settings.criterion} if settings.criterion != "gini" else {}
    return Call(module, name + kind, size | entropy | options | {"random_state": settings.seed})
