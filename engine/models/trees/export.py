"""Trees in the weights file, the table and the standalone predictor."""

from typing import Any

import numpy as np

from neuronscope.engine.arrays import Vector
from neuronscope.engine.models.abilities import WeightTable
from neuronscope.engine.models.trees.growing import Trees
from neuronscope.engine.models.trees.nodes import LEAF, Tree

PREDICTOR = """\
# A split is (feature, threshold, node if at most the threshold, node otherwise). Node 0 is the root.
# A leaf is a list: {leaf}.
TREES = [
{trees}]


def answer(tree, x):
    node = tree[0]
    while isinstance(node, tuple):
        feature, threshold, low, high = node
        node = tree[low if x[feature] <= threshold else high]
    return {answer}


def {name}(X):
    rows = X.astype(np.float32).tolist()  # scikit-learn's trees compare in single precision
    means = [sum(answer(tree, x) for tree in TREES) / len(TREES) for x in rows]
    return {result}
"""
FOR_CLASSES = {
    "leaf": "how many training rows of each class reached it",
    "answer": "np.array(node) / max(sum(node), 1)",
    "name": "classify",
    "result": "[np.argmax(shares) for shares in means]",
}
FOR_NUMBERS = {
    "leaf": "the mean target of the training rows that reached it",
    "answer": "np.array(node)",
    "name": "estimate",
    "result": "np.ravel(means)",
}


def predictor_source(learner: Trees, state: Vector) -> str:
    trees = "".join(f"    {_nodes(learner, tree)!r},\n" for tree in learner.trees(state))
    return PREDICTOR.format(trees=trees, **FOR_CLASSES if learner.classes else FOR_NUMBERS)


def _nodes(learner: Trees, tree: Tree) -> list[object]:
    splits = zip(
        *(each.tolist() for each in (tree.feature, tree.threshold, tree.left, tree.right)), strict=True
    )
    leaves = (tree.counts if learner.classes else tree.answers).tolist()
    return [leaf if split[2] == LEAF else split for split, leaf in zip(splits, leaves, strict=True)]


def _contents(learner: Trees, tree: Tree) -> dict[str, Any]:
    if learner.classes:
        return {"counts": tree.counts.tolist()}
    return {"rows": tree.rows.astype(int).tolist(), "mean": tree.answers[:, 0].tolist()}


def exported(learner: Trees, state: Vector) -> dict[str, Any]:
    scaling = learner.problem.scaling
    trees = [
        {
            "feature": np.where(tree.left == LEAF, LEAF, tree.feature).tolist(),
            "threshold": np.where(tree.left == LEAF, 0.0, learner.thresholds(tree)).tolist(),
            "left": tree.left.tolist(),
            "right": tree.right.tolist(),
            **_contents(learner, tree),
        }
        for tree in learner.trees(state)
    ]
    return {"trees": trees, "scaling": scaling and scaling.described()}


def weight_table(learner: Trees, state: Vector, *, in_full: bool = False) -> WeightTable:
    return (_node_table if in_full else _importances)(learner, state)


def _importances(learner: Trees, state: Vector) -> WeightTable:
    """Each feature's share of the impurity that the splits remove, averaged over the trees."""
    features = learner.problem.features
    total = np.zeros(len(features))
    for tree in learner.trees(state):
        if not len(inner := np.flatnonzero(tree.left != LEAF)):
            continue
        impurity = tree.rows * tree.fitted.impurity[: len(tree.rows)]
        gains = np.maximum(impurity[inner] - impurity[tree.left[inner]] - impurity[tree.right[inner]], 0)
        total += np.bincount(tree.feature[inner], gains, len(features)) / (gains.sum() or 1)
    shares = (total / (total.sum() or 1)).tolist()
    return [(f"importance{j + 1}", name, shares[j]) for j, name in enumerate(features)]


def _node_table(learner: Trees, state: Vector) -> WeightTable:
    """A split is three rows: its threshold and its two nodes. A leaf is its mean, or a row for each class."""
    problem, table = learner.problem, []
    for number, tree in enumerate(learner.trees(state), 1):
        counts = tree.counts if learner.classes else tree.answers
        for node, threshold in enumerate(learner.thresholds(tree).tolist()):
            term = f"tree{number}_node{node}"
            if tree.left[node] == LEAF and learner.classes:
                named = zip(problem.classes, map(float, counts[node]), strict=True)
                table += [(f"{term}_count", name, count) for name, count in named if count]
            elif tree.left[node] == LEAF:
                table.append((f"{term}_mean", problem.task.output_names(1)[0], float(tree.answers[node, 0])))
            else:
                table.append((f"{term}_threshold", problem.features[tree.feature[node]], threshold))
                table.append((f"{term}_left", "at most", int(tree.left[node])))
                table.append((f"{term}_right", "above", int(tree.right[node])))
    return table
