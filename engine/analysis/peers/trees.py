"""The calls that grow the window's own trees."""

from typing import Any

from neuronscope.engine.analysis.peers.call import Call
from neuronscope.engine.runs.experiment import Experiment


def tree(experiment: Experiment, steps: int) -> Call:
    return _grown("tree", "DecisionTreeClassifier", {"max_leaf_nodes": steps + 1}, experiment, steps)


def forest(experiment: Experiment, steps: int) -> Call:
    return _grown("ensemble", "RandomForestClassifier", {"n_estimators": steps}, experiment, steps)


def _grown(module: str, name: str, size: dict[str, Any], experiment: Experiment, steps: int) -> Call:
    if not steps:  # before any step, the commonest class is the answer
        return Call("dummy", "DummyClassifier")
    settings = experiment.settings
    depth = {"max_depth": settings.depth} if settings.depth else {}
    return Call(module, name, size | depth | {"random_state": settings.seed})
