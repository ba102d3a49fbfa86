"""scikit-learn fits the whole run at the start. A state only counts the splits, or trees, made so far."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from neuronscope.engine.arrays import Floats, Indices, Matrix, OutMatrix, OutVector, Vector
from neuronscope.engine.data.classification import Classification
from neuronscope.engine.data.problem import Part, Problem
from neuronscope.engine.data.task import Labels, Response
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _, ngettext
from neuronscope.engine.models.learner import Learner
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.models.training import tally
from neuronscope.engine.models.trees.criteria import Criterion, Entropy, Gini, Variance
from neuronscope.engine.models.trees.nodes import Narrow, Tree, narrowed
from neuronscope.engine.models.trees.questions import Questions
from neuronscope.engine.progress import report

MOST_TREES = 1000


class Trees(Learner):
    """Answers with the shares of the classes in a point's leaf, or its mean target, averaged over trees."""

    single_precision = True
    curves = ()
    quick_values = -1, -1

    def __init__(self, problem: Problem, settings: Settings, *, running_loss: bool = False) -> None:
        super().__init__(problem, settings, running_loss=running_loss)
        self.batch, self.steps_per_epoch = max(len(problem.train), 1), 1
        self.classes = len(problem.classes) if self.task.able(Classification) else 0
        self.criterion: Criterion
        if self.classes:
            self.criterion = {"gini": Gini, "entropy": Entropy}[settings.criterion](self.classes)
            if settings.criterion == "entropy":  # the same figure, but such a tree does not grow by Gini
                self.loss_name = N_("Brier score")
        else:
            self.criterion, self.loss_name = Variance(), N_("mean squared error")
        self.questions = Questions(problem, self.criterion)
        self.root = Tree.root(self._targets(problem.train.y))

    @cached_property
    def _samples(self) -> list[tuple[Matrix, Narrow]]:
        return [(part.sample.X, narrowed(part.sample.X)) for part in self.problem.parts.values()]

    def _narrowed(self, X: Matrix) -> Narrow:
        """Always the same array for a part's sample, which a tree may remember."""
        kept = [narrow for wide, narrow in self._samples if wide is X]
        return kept[0] if kept else narrowed(X)

    def _targets(self, y: Labels) -> Matrix:
        return self.task.targets(y, self.classes or 1)

    def _grow(self, draws: NDArray[np.uint8], **options: Any) -> Tree:
        from sklearn import config_context
        from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

        kind = DecisionTreeClassifier if self.classes else DecisionTreeRegressor
        estimator = kind(criterion=self.criterion.key, max_depth=self.settings.depth, **options)
        X, y = self.questions.inputs, self.problem.train.y.ravel()
        with config_context(assume_finite=True, skip_parameter_validation=True):
            estimator.fit(X, y, draws.astype(np.float64), check_input=False)
        return Tree.of(estimator, draws, self.classes)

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

    def answers(self, state: Vector, X: Narrow) -> Floats:
        trees = self.trees(state)
        total = np.zeros((len(X), self.classes or 1))
        for tree in trees:
            total += tree.answers.take(tree.leaves(X), axis=0)
        return total / len(trees)

    def decide(self, answers: Floats) -> Labels:
        return self.task.decide(answers, answers)

    def predict(self, state: Vector, X: Matrix, y: Labels) -> Response:
        """The loss is Σ(y − p)². Its mean over a tree's own rows is the leaves' Gini impurity or variance."""
        answers = self.answers(state, self._narrowed(X))
        errors = self._targets(y) - answers
        return self.task.respond(answers, answers, np.einsum("ij,ij->i", errors, errors))

    def _answers_at(self, states: Matrix, part: Part) -> Iterator[Floats]:
        X = narrowed(part.X)
        return (self.answers(state, X) for state in states)

    def measure(self, states: Matrix, part: Part) -> Floats:
        targets = self._targets(part.y)
        return np.array(
            [
                (np.square(targets - each).sum() / len(part), self.task.merit(self.decide(each), part.y))
                for each in self._answers_at(states, part)
            ]
        )

    def thresholds(self, tree: Tree) -> Floats:
        """In the user's own units."""
        return self.questions.unscaled(np.maximum(tree.feature, 0), tree.threshold)


class GrowingTree(Trees):
    loss_name = N_("Gini loss")
    step_name = epoch_name = N_("splits")

    def __init__(self, problem: Problem, settings: Settings, *, running_loss: bool = False) -> None:
        super().__init__(problem, settings, running_loss=running_loss)
        self.grown, self._asked = self.root, super().length
        if self._asked:
            # One split more than is asked for tells whether the tree is complete.
            leaves = min(self._asked, len(problem.train)) + 2
            self.grown = self._grow(self.root.draws, max_leaf_nodes=leaves, random_state=settings.seed)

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

    def rows_of(self, step: int, rows: Indices) -> Indices:
        return self.grown.rows_at(self.node_of(step), self.questions.inputs)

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


class GrowingForest(Trees):
    loss_name = N_("Brier score")
    step_name = epoch_name = N_("trees")

    def __init__(self, problem: Problem, settings: Settings, *, running_loss: bool = False) -> None:
        super().__init__(problem, settings, running_loss=running_loss)
        self.grown: list[Tree] = []
        # For each set of rows, the answers of its first so many trees, added up.
        self._totals: WeakKeyDictionary[Part, tuple[int, Floats]] = WeakKeyDictionary()
        if self.length > MOST_TREES:
            raise InputError(_("A forest has at most {count:,} trees.").format(count=MOST_TREES))
        # These are the samples and seeds of scikit-learn's forest, without its cost for each call.
        seeds, rows = np.random.RandomState(settings.seed), len(problem.train)
        for made in range(self.length):
            report(made / self.length)
            seed = seeds.randint(np.iinfo(np.int32).max)
            sample = np.random.RandomState(seed).randint(0, rows, rows, np.int32)
            draws = np.bincount(sample, minlength=rows).astype(np.uint8)
            tried = "sqrt" if self.classes else None
            self.grown.append(self._grow(draws, max_features=tried, random_state=seed))
            for _wide, narrow in self._samples:  # every frame asks about these
                self.grown[-1].remember(narrow)

    @property
    def work_per_row(self) -> int:
        per_tree = min(50 + self.batch // 1000, 250)  # large trees miss the processor's cache
        return per_tree * max(len(self.grown), 1)

    def trees(self, state: Vector) -> list[Tree]:
        return self.grown[: self.count(state)] or [self.root]

    def _answers_at(self, states: Matrix, part: Part) -> Iterator[Floats]:
        """Each state's vote goes on from the last that was counted, where it can. The bits are the same."""
        X, none = self._narrowed(part.X), (0, np.zeros((len(part), self.classes or 1)))
        for state in states:
            count, last = self.count(state), self._totals.get(part, none)
            counted, total = last if last[0] <= count else none
            for tree in self.grown[counted:count]:
                total = total + tree.answers.take(tree.leaves(X), axis=0)
            self._totals[part] = count, total
            yield total / count if count else self.answers(state, X)

    def rows_of(self, step: int, rows: Indices) -> Indices:
        return np.flatnonzero(self.grown[step - 1].draws)

    def votes(self, count: int, row: int) -> Floats:
        """What each of the first trees makes of one training row: a share for each class, or a number."""
        X = narrowed(self.problem.train.X[row : row + 1])
        return np.array([tree.answers[tree.leaves(X)[0]] for tree in self.grown[:count]])

    def unseen_row(self, step: int) -> int:
        """The training row that shows this step's vote: the first that its tree did not draw, if any."""
        return int(self.grown[step - 1].draws.argmin())

    def position(self, step: int) -> str:
        return _("Tree {step:,} of {count:,}").format(step=step, count=self.length)

    def ending(self, step: int) -> str:
        text = ngettext(
            "Reached the set length, {count:,} tree.", "Reached the set length, {count:,} trees.", step
        )
        return text.format(count=step)
