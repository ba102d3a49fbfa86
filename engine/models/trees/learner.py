"""A decision tree and a random forest, whole: their growing, their explanation and their exports."""

import numpy as np

from neuronscope.engine.arrays import Matrix, Vector
from neuronscope.engine.i18n import _
from neuronscope.engine.models.abilities import Reader
from neuronscope.engine.models.learner import Step
from neuronscope.engine.models.trees import explanation, export
from neuronscope.engine.models.trees.growing import GrowingForest, GrowingTree, Trees
from neuronscope.engine.notation import Explanation


class ExportedTrees(Trees):
    weight_table, exported, predictor_source = export.weight_table, export.exported, export.predictor_source

    def readers(self, state: Vector, x: Matrix) -> list[Reader]:
        return [Reader(_("importance"), np.array([row[2] for row in self.weight_table(state)]), None)]


class DecisionTree(GrowingTree, ExportedTrees):
    def explain(self, step: Step, *, in_full: bool) -> Explanation:
        return explanation.of_split(self, step, in_full=in_full)

    def trace_columns(self) -> list[str]:
        key = self.criterion.key
        return ["node", "feature", "threshold", key, "rows_left", f"{key}_left", "rows_right", f"{key}_right"]

    def trace_values(self, step: Step) -> list[float]:
        tree, node, y = self.grown, self.node_of(step.number), self.problem.train.y
        threshold = float(self.thresholds(tree)[node])
        values = [node, int(tree.feature[node]) + 1, threshold, self.criterion.of(y[step.rows])]
        for side in (tree.left, tree.right):
            rows = tree.rows_at(int(side[node]), self.questions.inputs)
            values += [len(rows), self.criterion.of(y[rows])]
        return values


class Forest(GrowingForest, ExportedTrees):
    def explain(self, step: Step, *, in_full: bool) -> Explanation:
        return explanation.of_tree(self, step, self.unseen_row(step.number))

    def trace_columns(self) -> list[str]:
        return ["splits", "depth", "root_feature", "root_threshold"]

    def trace_values(self, step: Step) -> list[float]:
        tree = self.grown[step.number - 1]
        root = [int(tree.feature[0]) + 1, float(self.thresholds(tree)[0])] if tree.splits else [0, 0.0]
        return [tree.splits, int(tree.fitted.max_depth), *root]
