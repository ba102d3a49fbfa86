"""Linear regression through `Run`, loss history included, beside `SGDRegressor.fit`."""

import statistics
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import product

from sklearn.linear_model import SGDRegressor

from benchmarks.common import Figure, best_times, scattered
from benchmarks.training import RATE, STEPS, TARGETS, as_ours, train
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.models.settings import Settings


def fit(data: Dataset, settings: Settings) -> None:
    with warnings.catch_warnings(action="ignore"):
        SGDRegressor(**as_ours(settings)).fit(data.X, data.y.ravel())


def measure() -> Iterator[Figure]:
    for order, (target, _least) in TARGETS.items():
        ratios = []
        for rows, features in product((200, 10_000, 100_000), (2, 30)):
            data = scattered(rows, features)
            settings = Settings(model="linear", rate=RATE, epochs=STEPS // rows, order=order)
            ours, theirs = best_times([partial(work, data, settings) for work in (train, fit)], rounds=3)
            ratios.append(theirs / ours)
            yield f"  {order}, {rows:,} × {features} ({STEPS / ours / 1e6:.0f} M steps/s)", ratios[-1], ""
        yield f"linear regression, {order}: geometric mean", statistics.geometric_mean(ratios), target
