"""What a node can ask: how a question reads, which side is its yes, and what each one would gain."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.data.problem import Problem
from neuronscope.engine.i18n import _
from neuronscope.engine.models.trees.criteria import Criterion
from neuronscope.engine.models.trees.nodes import Narrow, Tree, narrowed
from neuronscope.engine.notation import column_title, feature_title, number

LEAST_GAP = np.float32(1e-7)  # scikit-learn puts no threshold between values that are closer


class Candidate(NamedTuple):
    gain: float
    feature: int
    threshold: float  # on the model's inputs


class Questions:
    def __init__(self, problem: Problem, criterion: Criterion) -> None:
        self.problem, self.criterion = problem, criterion

    @cached_property
    def inputs(self) -> Narrow:
        return narrowed(self.problem.train.X)

    @cached_property
    def texts(self) -> dict[int, tuple[str, str]]:
        """For each feature that is 1 where a text column has one value, and else 0: the column and value."""
        problem, texts = self.problem, self.problem.data.texts
        return {
            feature: texts[column]
            for feature, column in enumerate(problem.preparation.features)
            if column in texts and np.isin(problem.values(problem.train.rows, column), (0, 1)).all()
        }

    def sides(self, tree: Tree, node: int) -> tuple[int, int]:
        """The nodes for yes and for no. A row with the text has a 1, which is above the threshold."""
        low, high = int(tree.left[node]), int(tree.right[node])
        return (high, low) if tree.feature[node] in self.texts else (low, high)

    def at(self, tree: Tree, node: int) -> str:
        return self.worded(int(tree.feature[node]), float(tree.threshold[node]))

    def worded(self, feature: int, threshold: float) -> str:
        """Plain text, as it holds the user's names."""
        if feature in self.texts:
            column, value = self.texts[feature]
            return _("{column} is {value}?").format(column=column_title(column), value=value)
        return f"{feature_title(self.problem.features[feature])} ≤ {self._threshold_text(feature, threshold)}"

    def unscaled(self, features: Indices, thresholds: Floats) -> Floats:
        """In the user's own units."""
        scaling = self.problem.scaling
        return thresholds * scaling.std[features] + scaling.mean[features] if scaling else thresholds

    def _threshold_text(self, feature: int, threshold: float) -> str:
        """With digits enough to place it among its feature's values: a Unix time needs ten."""
        value, problem = float(self.unscaled(np.array(feature), np.array(threshold))), self.problem
        column = problem.preparation.features[feature]
        step = float(np.ptp(problem.values(problem.train.sample.rows, column))) / 100
        extra = 0
        while step and extra < 14 and len({number(value + k * step, extra) for k in (-1, 0, 1)}) < 3:
            extra += 1
        return number(value, extra and extra + 1)

    def candidates(self, rows: Indices, *, best_only: bool) -> Iterator[Candidate]:
        """Every way to part these training rows by one feature; or only each feature's best."""
        tallies, criterion = self.criterion.tallies(self.problem.train.y[rows]), self.criterion
        total = tallies.sum(axis=0)
        for feature, values in enumerate(self.inputs[rows].T):
            order = np.argsort(values)
            rising = values[order]
            cuts = np.flatnonzero(rising[1:] > rising[:-1] + LEAST_GAP)
            low = tallies[order].cumsum(axis=0)[cuts]
            left = sum(side[:, 0] / len(rows) * criterion.impurity(side) for side in (low, total - low))
            gains = np.asarray(criterion.impurity(total) - left)
            for k in [gains.argmax()] if best_only and len(cuts) else range(len(cuts)):
                yield Candidate(float(gains[k]), feature, float(rising[cuts[k] :][:2].mean(dtype=np.float64)))

    def column_gains(self, rows: Indices) -> dict[str, float]:
        """For each text column with over two values here, the gain of a branch for each, as in ID3."""
        problem = self.problem
        values = dict.fromkeys((column for column, _value in self.texts.values()), np.zeros(len(rows), int))
        for feature, (column, _value) in self.texts.items():
            has_it = problem.values(problem.train.rows[rows], problem.preparation.features[feature]) == 1
            values[column] = np.where(has_it, feature + 1, values[column])
        y, gains = problem.train.y[rows], {}
        for column, codes in values.items():
            if len(branches := [y[codes == code] for code in np.unique(codes)]) > 2:
                left = sum(len(branch) / len(y) * self.criterion.of(branch) for branch in branches)
                gains[column] = self.criterion.of(y) - left
        return gains
