"""One call of scikit-learn, which can be both made and written down."""

import pkgutil
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Indices
from engine.data.problem import Part
from engine.export.literals import wrapped


class Feed(NamedTuple):
    """The rows of several epochs laid end to end, so that one pass over them follows our order."""

    epochs: int
    seed: int | None  # None is the fixed order
    stop: int | None  # where the run ends within an epoch

    def rows(self, count: int) -> Indices:
        random = np.random.RandomState(self.seed)
        order = np.arange if self.seed is None else random.permutation
        return np.concatenate([order(count) for _epoch in range(self.epochs)])[: self.stop]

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


@dataclass(frozen=True)
class Call:
    module: str
    name: str
    options: Mapping[str, Any] = field(default_factory=dict)
    start: Mapping[str, Any] = field(default_factory=dict)  # for fit
    feed: Feed | None = None
    plus_minus: bool = False  # whether a regressor's targets are ±1
    differences: tuple[str, ...] = ()  # from the run that it stands beside
    bridge: Mapping[str, Any] = field(default_factory=dict)  # changes to that run which would remove them

    def fit(self, train: Part) -> Any:
        from sklearn.exceptions import ConvergenceWarning

        # Stopping at a set length is the intent. A filter is for all threads, so it is left in place.
        warnings.filterwarnings("ignore", category=ConvergenceWarning)
        estimator = pkgutil.resolve_name(f"sklearn.{self.module}:{self.name}")(**self.options)
        rows = self.feed.rows(len(train)) if self.feed else slice(None)
        y = 2 * train.y - 1 if self.plus_minus else train.y
        return estimator.fit(train.X[rows], y[rows], **self.start)

    def source(self, width: int) -> str:
        """Python that leaves the fitted `peer`, given X, y, np and the module."""
        rows = "[rows]" if self.feed else ""
        data = [f"X{rows}", f"2 * y{rows} - 1" if self.plus_minus else f"y{rows}"]
        return "\n".join(
            [
                wrapped(f"peer = {self.module}.{self.name}(", _keywords(self.options), ")", width),
                *(self.feed.source() if self.feed else []),
                wrapped("peer.fit(", [*data, *_keywords(self.start)], ")", width),
            ]
        )


def _keywords(options: Mapping[str, Any]) -> list[str]:
    return [f"{name}={value!r}".replace("'", '"') for name, value in options.items()]
