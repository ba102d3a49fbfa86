"""scikit-learn fits the whole run at the start. A state only counts the splits, or trees, made so far."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from neuronscope.engine.arrays import Floats, Indices, Matrix, OutMatrix, OutVector, Vector
from neuronscope.engine.data.problem import Part, Problem
from neuronscope.engine.data.task import Labels, Response
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _, ngettext
from neuronscope.engine.models.learner import Learner
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.models.training import tally
from neuronscope.engine.models.trees.nodes import Narrow, Tree, narrowed
from neuronscope.engine.notation import number
from neuronscope.engine.progress import report

MOST_TREES = 1000
VALUES_IN_A_PIECE = 50_000  # trees × rows × inputs: a tenth of a second or so


class Trees(Learner):
    """Predicts the class with the largest share of the leaf that a point reaches, averaged over trees."""

    single_precision = True
    curves = ()
    quick_values = -1, -1

    def __init__(self, problem: Problem, settings: Settings, *, running_loss: bool = False) -> None:
        super().__init__(problem, settings, running_loss=running_loss)
        self.batch, self.steps_per_epoch = max(len(problem.train), 1), 1
        self.root = Tree.root(np.bincount(problem.train.y, minlength=len(problem.classes)).astype(np.float64))

    @abstractmethod
    def trees(self, state: Vector) -> list[Tree]: ...

    @staticmethod
    def count(state: Vector) -> int:
        return round(float(state[tally.UPDATES]))

    def start(self) -> OutVector:
        return np.zeros(tally.PARAMETERS)

    def new_record(self) -> OutMatrix:
        return np.zeros((1, 3))

    def advance(self, state: OutVector, rows: Indices, record: OutMatrix) -> int:
        steps = len(rows) // self.batch
        state[tally.UPDATES] += steps
        return steps

    def lengthened(self, settings: Settings) -> None:
        """It was fitted for its length."""

    def steps_within(self, work: int) -> int:
        return self.length  # they are taken already

    def samples_among(self, rows: Indices) -> Indices:
        return rows[:0]

    def shares(self, state: Vector, X: Narrow) -> Floats:
        trees = self.trees(state)
        total = np.zeros((len(X), len(self.problem.classes)))
        for tree in trees:
            total += tree.shares.take(tree.leaves(X), axis=0)
        return total / len(trees)

    def predict(self, state: Vector, X: Matrix, y: Labels) -> Response:
        shares = self.shares(state, narrowed(X))
        return self.task.respond(shares, shares, _squared_error(shares, y))

    def _shares_at(self, states: Matrix, X: Narrow) -> Iterator[Floats]:
        return (self.shares(state, X) for state in states)

    def measure(self, states: Matrix, part: Part) -> Floats:
        return np.array(
            [
                (_squared_error(shares, part.y).mean(), self.task.merit(shares.argmax(axis=1), part.y))
                for shares in self._shares_at(states, narrowed(part.X))
            ]
        )

    def thresholds(self, tree: Tree) -> Floats:
        """In the user's own units."""
        scaling, features = self.problem.scaling, np.maximum(tree.feature, 0)
        return tree.threshold * scaling.std[features] + scaling.mean[features] if scaling else tree.threshold

    def threshold_text(self, tree: Tree, node: int) -> str:
        """With digits enough to place it among its feature's values: a Unix time needs ten."""
        value, problem = float(self.thresholds(tree)[node]), self.problem
        column = problem.preparation.features[tree.feature[node]]
        step = float(np.ptp(problem.values(problem.train.sample.rows, column))) / 100
        extra = 0
        while step and extra < 14 and len({number(value + k * step, extra) for k in (-1, 0, 1)}) < 3:
            extra += 1
        return number(value, extra and extra + 1)


def _squared_error(shares: Floats, y: Indices) -> Floats:
    """Σ(y − p)² over the classes. Its mean over a tree's own training rows is the leaves' Gini impurity."""
    errors = shares.copy()
    errors[np.arange(len(y)), y] -= 1
    return np.asarray(np.einsum("ij,ij->i", errors, errors))


class GrowingTree(Trees):
    loss_name = N_("Gini loss")
    step_name = epoch_name = N_("splits")

    def __init__(self, problem: Problem, settings: Settings, *, running_loss: bool = False) -> None:
        super().__init__(problem, settings, running_loss=running_loss)
        self.grown, self._asked = self.root, super().length
        if self._asked:
            from sklearn.tree import DecisionTreeClassifier

            # One split more than is asked for tells whether the tree is complete.
            leaves = min(self._asked, len(problem.train)) + 2
            fitted = DecisionTreeClassifier(
                max_leaf_nodes=leaves, max_depth=settings.depth, random_state=settings.seed
            ).fit(problem.train.X, problem.train.y)
            self.grown = Tree.of(fitted, fitted.classes_, len(problem.classes))

    @property
    def length(self) -> int:
        return min(self._asked, self.grown.splits)

    @property
    def work_per_row(self) -> int:
        return 200

    def advance(self, state: OutVector, rows: Indices, record: OutMatrix) -> int:
        steps = super().advance(state, rows, record)
        if self.count(state) == self.grown.splits:
            state[tally.STATUS] = tally.CONVERGED
        return steps

    def trees(self, state: Vector) -> list[Tree]:
        return [self.grown.after(self.count(state))]

    def node_of(self, step: int) -> int:
        """The leaf that this step splits."""
        return int(self.grown.parent[2 * step])

    @cached_property
    def _train(self) -> Narrow:
        return narrowed(self.problem.train.X)

    def rows_of(self, step: int, rows: Indices) -> Indices:
        return np.flatnonzero(self.grown.after(step - 1).leaves(self._train) == self.node_of(step))

    def position(self, step: int) -> str:
        return _("Split {step:,} of {count:,}").format(step=step, count=self.length)

    def ending(self, step: int) -> str:
        if step == self.grown.splits:
            text = ngettext(
                "The tree is complete after {count:,} split: no leaf can be split further.",
                "The tree is complete after {count:,} splits: no leaf can be split further.",
                step,
            )
        else:
            text = ngettext(
                "Reached the set length, {count:,} split.", "Reached the set length, {count:,} splits.", step
            )
        return text.format(count=step)


def fit_in_pieces(forest: Any, X: Matrix, y: Indices) -> Iterator[Any]:
    """Small forests with the very trees of `forest.fit(X, y)`, as they draw their seeds from one stream."""
    count, size = forest.n_estimators, max(1, VALUES_IN_A_PIECE // X.size)
    options = forest.get_params() | {"random_state": np.random.RandomState(forest.random_state)}
    for made in range(0, count, size):
        report(made / count)
        yield type(forest)(**options | {"n_estimators": min(size, count - made)}).fit(X, y)


class GrowingForest(Trees):
    loss_name = N_("Brier score")
    step_name = epoch_name = N_("trees")

    def __init__(self, problem: Problem, settings: Settings, *, running_loss: bool = False) -> None:
        super().__init__(problem, settings, running_loss=running_loss)
        self.grown: list[Tree] = []
        self.draws: list[np.ndarray] = []  # for each tree, how often its sample holds each training row
        if self.length > MOST_TREES:
            raise InputError(_("A forest has at most {count:,} trees.").format(count=MOST_TREES))
        if self.length:
            from sklearn.ensemble import RandomForestClassifier

            forest = RandomForestClassifier(self.length, max_depth=settings.depth, random_state=settings.seed)
            for piece in fit_in_pieces(forest, problem.train.X, problem.train.y):
                self.grown += [Tree.of(tree, piece.classes_, len(problem.classes)) for tree in piece]
                self.draws += [
                    np.bincount(sample, minlength=self.batch).astype(np.uint8)
                    for sample in piece.estimators_samples_
                ]

    @property
    def work_per_row(self) -> int:
        return 50 * max(len(self.grown), 1)

    def trees(self, state: Vector) -> list[Tree]:
        return self.grown[: self.count(state)] or [self.root]

    def _shares_at(self, states: Matrix, X: Narrow) -> Iterator[Floats]:
        """Each state's vote goes on from the one before, where it can."""
        total, counted = np.zeros((len(X), len(self.problem.classes))), 0
        for state in states:
            count = self.count(state)
            if not count or count < counted:
                yield self.shares(state, X)
                continue
            for tree in self.grown[counted:count]:
                total += tree.shares.take(tree.leaves(X), axis=0)
            counted = count
            yield total / count

    def rows_of(self, step: int, rows: Indices) -> Indices:
        return np.flatnonzero(self.draws[step - 1])

    def votes(self, count: int, row: int) -> Floats:
        """What each of the first trees makes of one training row: a share for each class."""
        X = narrowed(self.problem.train.X[row : row + 1])
        return np.array([tree.shares[tree.leaves(X)[0]] for tree in self.grown[:count]])

    def unseen_row(self, step: int) -> int:
        """The training row that shows this step's vote: the first that its tree did not draw, if any."""
        return int(self.draws[step - 1].argmin())

    def position(self, step: int) -> str:
        return _("Tree {step:,} of {count:,}").format(step=step, count=self.length)

    def ending(self, step: int) -> str:
        text = ngettext(
            "Reached the set length, {count:,} tree.", "Reached the set length, {count:,} trees.", step
        )
        return text.format(count=step)
