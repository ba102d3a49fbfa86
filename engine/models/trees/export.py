"""Trees in the weights file, the table and the standalone predictor."""

from typing import Any

import numpy as np

from neuronscope.engine.arrays import Vector
from neuronscope.engine.models.abilities import WeightTable
from neuronscope.engine.models.trees.growing import Trees
from neuronscope.engine.models.trees.nodes import LEAF, Tree

PREDICTOR = """\
# A split is (feature, threshold, node if at most the threshold, node otherwise). Node 0 is the root.
# A leaf is a list: how many training rows of each class reached it.
TREES = [
{trees}]


def shares(tree, x):
    node = tree[0]
    while isinstance(node, tuple):
        feature, threshold, yes, no = node
        node = tree[yes if x[feature] <= threshold else no]
    return np.array(node) / max(sum(node), 1)


def classify(X):
    rows = X.astype(np.float32).tolist()  # scikit-learn's trees compare in single precision
    return [np.argmax(sum(shares(tree, x) for tree in TREES) / len(TREES)) for x in rows]
"""


def predictor_source(learner: Trees, state: Vector) -> str:
    return PREDICTOR.format(trees="".join(f"    {_nodes(tree)!r},\n" for tree in learner.trees(state)))


def _nodes(tree: Tree) -> list[object]:
    splits = zip(
        *(each.tolist() for each in (tree.feature, tree.threshold, tree.left, tree.right)), strict=True
    )
    leaves = tree.counts.astype(int).tolist()
    return [leaf if split[2] == LEAF else split for split, leaf in zip(splits, leaves, strict=True)]


def exported(learner: Trees, state: Vector) -> dict[str, Any]:
    scaling = learner.problem.scaling
    trees = [
        {
            "feature": np.where(tree.left == LEAF, LEAF, tree.feature).tolist(),
            "threshold": np.where(tree.left == LEAF, 0.0, learner.thresholds(tree)).tolist(),
            "left": tree.left.tolist(),
            "right": tree.right.tolist(),
            "counts": tree.counts.astype(int).tolist(),
        }
        for tree in learner.trees(state)
    ]
    return {
        "trees": trees,
        "scaling": scaling and {"mean": scaling.mean.tolist(), "std": scaling.std.tolist()},
    }


def weight_table(learner: Trees, state: Vector, *, in_full: bool = False) -> WeightTable:
    return (_node_table if in_full else _importances)(learner, state)


def _importances(learner: Trees, state: Vector) -> WeightTable:
    """Each feature's share of the impurity that the splits remove, averaged over the trees."""
    features = learner.problem.features
    total = np.zeros(len(features))
    for tree in learner.trees(state):
        inner = np.flatnonzero(tree.left != LEAF)
        impurity = tree.counts.sum(axis=1) * (1 - (tree.shares**2).sum(axis=1))
        gains = np.maximum(impurity[inner] - impurity[tree.left[inner]] - impurity[tree.right[inner]], 0)
        total += np.bincount(tree.feature[inner], gains, len(features)) / (gains.sum() or 1)
    shares = (total / (total.sum() or 1)).tolist()
    return [(f"importance{j + 1}", name, shares[j]) for j, name in enumerate(features)]


def _node_table(learner: Trees, state: Vector) -> WeightTable:
    """A split is three rows: its threshold and its two nodes. A leaf is a row for each class in it."""
    problem, table = learner.problem, []
    for number, tree in enumerate(learner.trees(state), 1):
        for node, threshold in enumerate(learner.thresholds(tree).tolist()):
            term = f"tree{number}_node{node}"
            if tree.left[node] == LEAF:
                counts = zip(problem.classes, tree.counts[node].tolist(), strict=True)
                table += [(f"{term}_count", name, count) for name, count in counts if count]
            else:
                table.append((f"{term}_threshold", problem.features[tree.feature[node]], threshold))
                table.append((f"{term}_left", "at most", int(tree.left[node])))
                table.append((f"{term}_right", "above", int(tree.right[node])))
    return table
