"""Shorthand for building experiments in tests."""

import numpy as np

from neuronscope.engine.data.builtins import Recipe
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.models.catalogue import MODELS
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.experiment import Experiment

CLASSIFIERS = [name for name, kind in MODELS.items() if kind.classes]


def experiment_of(X, y, **settings):
    X = np.array(X, dtype=float).reshape(len(y), -1)
    features = tuple(f"x{j + 1}" for j in range(X.shape[1]))
    classes = tuple(map(str, range(max(2, max(y) + 1))))
    return Experiment(Dataset("test", features, classes, X, np.array(y)), Settings(**settings))


def regression_of(X, y, **settings):
    X, y = (np.array(each, dtype=float).reshape(len(y), -1) for each in (X, y))
    features = tuple(f"x{j + 1}" for j in range(X.shape[1]))
    targets = ("y",) if y.shape[1] == 1 else tuple(f"y{j + 1}" for j in range(y.shape[1]))
    data = Dataset.of_numbers("test", features, targets, X, y)
    return Experiment(data, Settings(**{"model": "linear"} | settings))


def builtin(name, **settings):
    return Experiment.of_builtin(Recipe(name), **settings)


def overlapping(rows, features, seed=0, **settings):
    random = np.random.default_rng(seed)
    y = random.permutation(np.arange(rows) % 2)
    return experiment_of(random.normal(size=(rows, features)) + y[:, None] / features**0.5, y, **settings)
