"""Full-batch regression on 20,000 × 30 through `Run`, with its loss history, beside a NumPy loop.

Each has one thread.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.common import Figure, best_times, overlapping, scattered
from benchmarks.training import train
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.models.settings import WHOLE_SET, Settings

ROWS, FEATURES, EPOCHS, RATE = 20_000, 30, 1000, 0.1


def by_numpy(data: Dataset, *, notes_loss: bool) -> list[float]:
    X, y, w, b, losses = data.X, data.y.ravel().astype(float), np.zeros(FEATURES), 0.0, []
    for _epoch in range(EPOCHS):
        z = X @ w + b
        a = z if data.targets else 1 / (1 + np.exp(-z))
        e = y - a
        if notes_loss:
            losses.append(np.mean(e**2 if data.targets else -y * np.log(a) - (1 - y) * np.log(1 - a)))
        w += RATE * (X.T @ e) / ROWS
        b += RATE * e.mean()
    return losses


def measure() -> Iterator[Figure]:
    threadpool_limits(1)
    for model, data in (("logistic", overlapping(ROWS, FEATURES)), ("linear", scattered(ROWS, FEATURES))):
        settings = Settings(model=model, rate=RATE, epochs=EPOCHS, batch=WHOLE_SET)
        loops = [partial(by_numpy, data, notes_loss=notes_loss) for notes_loss in (True, False)]
        ours, noting, bare = best_times([partial(train, data, settings), *loops], rounds=5)
        what = f"full-batch {model} ({ours / EPOCHS * 1000:.2f} ms an epoch)"
        yield f"{what} beside NumPy with its loss curve", noting / ours, "≥ 1.2"
        yield f"{what} beside NumPy with no loss", bare / ours, ""
