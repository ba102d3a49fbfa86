"""Inputs and timing that the benchmarks share."""

import time
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.models.catalogue import models_for

Figure = tuple[str, float, str]  # what, its ratio to the peer, the target


def overlapping(rows: int, features: int) -> Dataset:
    """Two classes that no line separates, drawn afresh on every run so that nothing is tuned to them."""
    random = np.random.default_rng()
    y = random.permutation(np.arange(rows) % 2)
    X = random.normal(size=(rows, features)) + np.outer(y - 0.5, np.full(features, 1.2 / features**0.5))
    return Dataset("overlapping", tuple(f"x{j + 1}" for j in range(features)), ("0", "1"), X, y)


def scattered(rows: int, features: int) -> Dataset:
    """Numbers about a plane."""
    random = np.random.default_rng()
    X = random.normal(size=(rows, features))
    y = X @ random.normal(size=features) + random.normal(size=rows)
    return Dataset.of_numbers("scattered", tuple(f"x{j + 1}" for j in range(features)), ("y",), X, y)


def pairings(rows: int, features: int) -> Iterator[tuple[str, str, Dataset]]:
    """Every model with each kind of data that it suits: a title, the model's name and the data."""
    for kind, data in (("classes", overlapping(rows, features)), ("numbers", scattered(rows, features))):
        for model in models_for(data):
            yield f"{model} on {kind}", model, data


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def best_times(contenders: Sequence[Callable[[], object]], *, rounds: int) -> list[float]:
    """They take turns, so that a busy moment of the machine falls on all of them."""
    times = [[seconds(work) for work in contenders] for _round in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]
