"""One call of scikit-learn, which can be both made and written down."""

import pkgutil
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from neuronscope.engine.arrays import Indices, Matrix
from neuronscope.engine.data.problem import Part
from neuronscope.engine.data.task import Labels
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.literals import wrapped
from neuronscope.engine.models.learner import Learner
from neuronscope.engine.progress import report

MOST_FED_VALUES = 10_000_000
VALUES_IN_A_PIECE = 50_000  # of a forest, trees × rows × inputs: a tenth of a second or so
LARGEST_ERROR = 1e12  # that scikit-learn's SGD steps by
WHOLE_EPOCHS = N_("It trains to the end of the epoch.")


def epochs_holding(learner: Learner, steps: int) -> int:
    return max(1, -(-steps // learner.steps_per_epoch))


class Feed(NamedTuple):
    """The rows of several epochs laid end to end, so that one pass over them follows our order."""

    epochs: int
    seed: int | None  # None is the fixed order
    stop: int | None  # where the run ends within an epoch

    @classmethod
    def following(cls, learner: Learner, steps: int) -> "Feed | None":
        """None where whole epochs in the fixed order will do, or where it would take too much memory."""
        epochs, shuffled = epochs_holding(learner, steps), learner.settings.order == "shuffled"
        # Less than an epoch might lack a class, which scikit-learn refuses.
        stop = steps * learner.batch if steps % learner.steps_per_epoch and epochs > 1 else None
        if not (shuffled or stop) or learner.problem.train.X.size * epochs > MOST_FED_VALUES:
            return None
        return cls(epochs, learner.settings.seed if shuffled else None, stop)

    def rows(self, count: int) -> Indices:
        random = np.random.RandomState(self.seed)
        order = np.arange if self.seed is None else random.permutation
        return np.ravel([order(count) for _epoch in range(self.epochs)])[: self.stop]

    def source(self) -> list[str]:
        cut = "" if self.stop is None else f"[:{self.stop}]"
        if self.seed is None:
            return [f"rows = np.tile(np.arange(len(X)), {self.epochs}){cut}"]
        return [
            f"random = np.random.RandomState({self.seed})",
            "rows = np.concatenate([",
            f"    random.permutation(len(X))\n    for epoch in range({self.epochs})",
            f"]){cut}",
        ]


def shared_differences(learner: Learner, steps: int, feed: Feed | None) -> Iterator[str]:
    if learner.settings.order == "shuffled" and not feed:
        yield _("It shuffles in its own way, so it meets the samples in another order.")
    if (steps % learner.steps_per_epoch or not steps) and not (feed and feed.stop):
        yield _(WHOLE_EPOCHS)
    if learner.settings.loss == "squared" and not learner.problem.data.targets:
        yield _("It lowers the cross-entropy, not the squared error.")


def shared_trials(learner: Learner, steps: int) -> dict[str, dict[str, Any]]:
    return {_(WHOLE_EPOCHS): {"steps": epochs_holding(learner, steps) * learner.steps_per_epoch}}


def labels_of(part: Part) -> Labels:
    """scikit-learn wants a lone target flat."""
    return part.y[:, 0] if part.y.shape[1:] == (1,) else part.y


class Layers(NamedTuple):
    """Starting weights for an MLP. It takes them only once a first fit has built its layers."""

    values: Sequence[Matrix]
    are_listed: bool  # whether the generated class keeps a list of layers, or one alone

    def place_in(self, estimator: Any, train: Part) -> None:
        epochs = estimator.max_iter
        estimator.set_params(max_iter=1).fit(train.X, labels_of(train))
        estimator.coefs_ = [layer[:, :-1].T.copy() for layer in self.values]
        estimator.intercepts_ = [layer[:, -1].copy() for layer in self.values]
        estimator.set_params(max_iter=epochs, warm_start=True)

    def source(self, epochs: int) -> list[str]:
        return [
            "# Build its layers, then put in this run's start.",
            "peer.set_params(max_iter=1).fit(X, y)",
            "peer.coefs_ = " + ("[w.T for w in start.w]" if self.are_listed else "[start.w.T]"),
            "peer.intercepts_ = " + ("start.b" if self.are_listed else "[start.b]"),
            f"peer.set_params(max_iter={epochs}, warm_start=True)",
        ]


@dataclass(frozen=True)
class Call:
    module: str
    name: str
    options: Mapping[str, Any] = field(default_factory=dict)
    start: Mapping[str, Any] = field(default_factory=dict)  # for fit
    feed: Feed | None = None
    layers: Layers | None = None
    plus_minus: bool = False  # whether a regressor's targets are ±1
    differences: tuple[str, ...] = ()  # from the run that it stands beside
    # For a difference that need not matter: changes to the run that remove it alone.
    trials: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    bridge: Mapping[str, Any] = field(default_factory=dict)  # changes to that run which would remove them

    def fit(self, train: Part) -> Any:
        from sklearn.exceptions import ConvergenceWarning

        # Stopping at a set length is the intent. A filter is for all threads, so it is left in place.
        warnings.filterwarnings("ignore", category=ConvergenceWarning)
        estimator = pkgutil.resolve_name(f"sklearn.{self.module}:{self.name}")(**self.options)
        report()
        if self.name.startswith("RandomForest"):
            first, *rest = _fit_in_pieces(estimator, train.X, labels_of(train))
            first.estimators_ += [tree for piece in rest for tree in piece]
            return first
        if hasattr(estimator, "_backprop"):  # in pieces, an MLP would lose its optimiser's memory
            estimator._backprop = partial(_after_reporting, estimator._backprop)
        if self.layers:
            self.layers.place_in(estimator, train)
        rows = self.feed.rows(len(train)) if self.feed else slice(None)
        y = 2 * train.y - 1 if self.plus_minus else labels_of(train)
        return estimator.fit(train.X[rows], y[rows], **self.start)

    def source(self, width: int, variable: str = "peer") -> str:
        """Python that leaves it fitted, given X, y, np, the module and any `start`."""
        rows = "[rows]" if self.feed else ""
        data = [f"X{rows}", f"2 * y{rows} - 1" if self.plus_minus else f"y{rows}"]
        return "\n".join(
            [
                wrapped(f"{variable} = {self.module}.{self.name}(", _keywords(self.options), ")", width),
                *(self.layers.source(self.options["max_iter"]) if self.layers else []),
                *(self.feed.source() if self.feed else []),
                wrapped(f"{variable}.fit(", [*data, *_keywords(self.start)], ")", width),
            ]
        )


def _fit_in_pieces(forest: Any, X: Matrix, y: Labels) -> Iterator[Any]:
    """Small forests with the very trees of `forest.fit(X, y)`, as they draw their seeds from one stream."""
    count, size = forest.n_estimators, max(1, VALUES_IN_A_PIECE // X.size)
    options = forest.get_params() | {"random_state": np.random.RandomState(forest.random_state)}
    for made in range(0, count, size):
        report(made / count)
        yield type(forest)(**options | {"n_estimators": min(size, count - made)}).fit(X, y)


def _after_reporting(function: Callable[..., Any], *arguments: Any) -> Any:
    report()
    return function(*arguments)


def _keywords(options: Mapping[str, Any]) -> list[str]:
    return [f"{name}={value!r}".replace("'", '"') for name, value in options.items()]
