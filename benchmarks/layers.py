"""Networks and softmax of real size, through `Run` with its loss curve, beside `MLPClassifier`.

Each has one thread and plain SGD. The shapes and the data are drawn afresh on every run.
"""

import statistics
import warnings
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from itertools import pairwise, product

import numpy as np
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from benchmarks.common import Figure, best_times
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.run import Run

INPUTS, BATCHES = (64, 784), (10, 32, 200)
WIDTHS = None, (16, 48), (80, 128)  # softmax, and then the ranges of a narrow and a wide hidden layer
CLASSES, ROWS, EPOCHS, RATE = 10, 20_000, 3, 0.01


def pictures(random: np.random.Generator, inputs: int) -> Dataset:
    """Pixels from 0 to 1: each class's pattern, under noise."""
    y = random.permutation(np.arange(ROWS) % CLASSES)
    X = 0.2 * random.random((CLASSES, inputs))[y] + 0.8 * random.random((ROWS, inputs))
    return Dataset(
        "pictures", tuple(f"x{j + 1}" for j in range(inputs)), tuple(map(str, range(CLASSES))), X, y
    )


def train(data: Dataset, settings: Settings) -> None:
    """Preparation and the curve are timed. A last score over every row is not, as `fit` makes none."""
    run = Run(Experiment(Dataset(data.name, data.features, data.classes, data.X, data.y), settings))
    if run.finish().step != run.length or not run.curves().train_loss[-1] < run.curves().train_loss[0]:
        raise RuntimeError("The run did not learn, so its time means nothing.")


def fit(data: Dataset, settings: Settings) -> None:
    peer = MLPClassifier(
        settings.hidden,
        activation=settings.activation,
        solver="sgd",
        alpha=0,
        batch_size=settings.batch,
        learning_rate_init=settings.rate,
        momentum=0,
        max_iter=settings.epochs,
        n_iter_no_change=settings.epochs,
        shuffle=settings.order == "shuffled",
    )
    with warnings.catch_warnings(action="ignore"):
        peer.fit(data.X, data.y)


def fit_torch(data: Dataset, settings: Settings) -> None:
    import torch

    torch.set_num_threads(1)
    activation = {"relu": torch.nn.ReLU, "tanh": torch.nn.Tanh}[settings.activation]
    sizes = pairwise((len(data.features), *settings.hidden, CLASSES))
    layers = [part for each in sizes for part in (torch.nn.Linear(*each), activation())]
    model = torch.nn.Sequential(*layers[:-1]).double()
    optimiser = torch.optim.SGD(model.parameters(), lr=settings.rate)
    X, y = torch.tensor(data.X), torch.tensor(data.y)
    for _epoch in range(settings.epochs):
        for rows in torch.randperm(len(y)).split(settings.batch):
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(model(X[rows]), y[rows]).backward()
            optimiser.step()


def measure() -> Iterator[Figure]:
    threadpool_limits(1)
    random, ratios = np.random.default_rng(), []
    contenders = [train, fit, *[fit_torch] * bool(find_spec("torch"))]
    for inputs in INPUTS:
        data = pictures(random, inputs)
        for widths, batch in product(WIDTHS, BATCHES):
            settings = Settings(
                model="network" if widths else "softmax",
                hidden=(int(random.integers(*widths, endpoint=True)),) if widths else (),
                activation=str(random.choice(["relu", "tanh"])),
                batch=batch,
                rate=RATE,
                epochs=EPOCHS,
                order="shuffled",
            )
            ours, theirs, *torch = best_times(
                [partial(each, data, settings) for each in contenders], rounds=2
            )
            ratios.append(theirs / ours)
            shape = "-".join(map(str, (inputs, *settings.hidden, CLASSES)))
            kind = settings.activation if widths else "softmax"
            what = f"{shape}, {kind}, batch {batch} ({ours * 1000:.0f} ms)"
            yield f"{what} beside MLPClassifier", ratios[-1], "≥ 1.3"
            yield from ((f"{what} beside PyTorch", seconds / ours, "") for seconds in torch)
    yield "geometric mean beside MLPClassifier", statistics.geometric_mean(ratios), "≥ 3"
