"""Made-up data of the kinds on which the plain defaults fail."""

import numpy as np

from tests.helpers import experiment_of


def uneven_scales(rows=80, **settings):
    random = np.random.default_rng(0)
    age, income = random.uniform(20, 65, rows), random.uniform(20_000, 90_000, rows)
    return experiment_of(np.column_stack([age, income]), (age > 45).astype(int), **settings)


def large_offset(**settings):
    change = np.random.default_rng(0).normal(size=60)
    year = 2019 + np.arange(60) % 5
    return experiment_of(np.column_stack([year, change]), (change > 0).astype(int), **settings)


def sorted_by_class(rows=600, **settings):
    y = np.arange(rows) * 2 // rows
    return experiment_of(np.random.default_rng(0).normal(size=(rows, 2)) + y[:, None], y, **settings)


def as_csv(experiment):
    rows = zip(experiment.data.X.tolist(), experiment.data.y.tolist(), strict=True)
    return "x1,x2,label\n" + "".join(f"{first},{second},{label}\n" for (first, second), label in rows)
