"""Training through `Run`, loss history included, beside `SGDClassifier.fit` with the same loss."""

import statistics
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from sklearn.linear_model import SGDClassifier

from benchmarks.common import Figure, best_times, overlapping
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.run import Run

STEPS = 5_000_000
LOSSES = {"perceptron": "perceptron", "adaline": "squared_error", "logistic": "log_loss"}
RATE = 0.001
TARGETS = {"fixed": ("≥ 2.3", "≥ 1"), "shuffled": ("≥ 1", "≥ 0.7")}


def train(data: Dataset, settings: Settings) -> None:
    # A fresh dataset, so that its preparation is timed too.
    run = Run(Experiment(replace(data), settings))
    moment = run.finish()
    run.history.curves()
    if moment.step != run.length or moment.train is None:
        raise RuntimeError("The run stopped early, so its time means nothing.")


def as_ours(settings: Settings) -> dict[str, Any]:
    """The arguments under which scikit-learn takes the same steps."""
    plain = {"penalty": None, "learning_rate": "constant", "eta0": RATE, "tol": None}
    return plain | {"max_iter": settings.epochs, "shuffle": settings.order == "shuffled"}


def fit(data: Dataset, settings: Settings) -> None:
    peer = SGDClassifier(loss=LOSSES[settings.model], **as_ours(settings))
    with warnings.catch_warnings(action="ignore"):
        peer.fit(data.X, data.y)


def measure() -> Iterator[Figure]:
    for order, (mean_target, least_target) in TARGETS.items():
        ratios = []
        for model, rows, features in product(LOSSES, (200, 10_000, 100_000), (2, 30)):
            data = overlapping(rows, features)
            settings = Settings(model=model, rate=RATE, epochs=STEPS // rows, order=order)
            ours, theirs = best_times(
                [partial(train, data, settings), partial(fit, data, settings)], rounds=3
            )
            ratios.append(theirs / ours)
            yield (
                f"  {order}, {model}, {rows:,} × {features} ({STEPS / ours / 1e6:.0f} M steps/s)",
                ratios[-1],
                "",
            )
        yield f"training speed, {order}: geometric mean", statistics.geometric_mean(ratios), mean_target
        yield f"training speed, {order}: worst case", min(ratios), least_target
