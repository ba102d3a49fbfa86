"""Five folds over ten values of λ, beside `validation_curve` with the equivalent estimator."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.linear_model import SGDClassifier, SGDRegressor
from sklearn.model_selection import KFold, StratifiedKFold, validation_curve

from benchmarks.common import Figure, best_times, overlapping
from neuronscope.engine.analysis.sweep import AXES, Sweep
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.experiment import Experiment

ROWS, FOLDS, RATE, EPOCHS = 1000, 5, 0.001, 100


def ours(data: Dataset) -> list[float]:
    model = "linear" if data.targets else "logistic"
    # A fresh dataset, so that its preparation is timed too.
    experiment = Experiment(replace(data), Settings(model=model, rate=RATE, epochs=EPOCHS, folds=FOLDS))
    sweep = Sweep(experiment, experiment.problem, "l2")
    return [1 - sweep.point(value).error("validation", "wrong") for value in sweep.values]


def theirs(data: Dataset) -> list[float]:
    peer = SGDRegressor() if data.targets else SGDClassifier("log_loss")
    peer.set_params(learning_rate="constant", eta0=RATE, max_iter=EPOCHS, tol=None, shuffle=False)
    folds = (KFold if data.targets else StratifiedKFold)(FOLDS, shuffle=True, random_state=0)
    with warnings.catch_warnings(action="ignore"):
        _train, held_out = validation_curve(
            peer, data.X, data.y.ravel(), param_name="alpha", param_range=AXES["l2"].values, cv=folds
        )
    return list(held_out.mean(axis=1))


def measure() -> Iterator[Figure]:
    for features in (2, 30):
        classes = overlapping(ROWS, features)
        y = classes.X.sum(axis=1) + np.random.default_rng().normal(size=ROWS)
        numbers = Dataset.of_numbers("plane", classes.features, ("y",), classes.X, y)
        for model, data in (("logistic", classes), ("linear", numbers)):
            if not np.allclose(ours(data), theirs(data), rtol=0, atol=1e-6):
                raise RuntimeError("The two curves differ, so their times cannot be compared.")
            own, peer = best_times([partial(ours, data), partial(theirs, data)], rounds=3)
            yield f"time of 5 folds × 10 λ, {model}, {ROWS:,} × {features} ({own:.2f} s)", own / peer, "≤ 0.5"
