"""A forest of 100 trees through `Run`, loss history included, beside `RandomForestClassifier.fit`."""

from collections.abc import Iterator
from functools import partial

from sklearn.ensemble import RandomForestClassifier

from benchmarks.common import Figure, best_times, overlapping
from benchmarks.training import train
from neuronscope.engine.models.settings import Settings

TREES = 100


def measure() -> Iterator[Figure]:
    for rows, features in ((200, 2), (1000, 30), (5000, 10)):
        data = overlapping(rows, features)
        peer = partial(RandomForestClassifier(TREES, random_state=0).fit, data.X, data.y)
        ours, theirs = best_times(
            [partial(train, data, Settings(model="forest", steps=TREES)), peer], rounds=3
        )
        yield f"a forest on {rows:,} × {features} ({ours:.2f} s)", theirs / ours, "≥ 0.9"
