"""A 2-4-2-1 network, one sample a step: training beside scikit-learn, and frames beside the first screen."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from benchmarks import layers
from benchmarks.common import Figure, best_times, overlapping
from benchmarks.stage import frame_times, window_on
from benchmarks.training import RATE, fit, train
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.experiment import Experiment

STEPS, PEER_STEPS = 2_000_000, 10_000  # MLPClassifier would take minutes over as many


def measure() -> Iterator[Figure]:
    for rows in (200, 10_000):
        yield from _training(overlapping(rows, 2))
    yield _frame(overlapping(200, 2))


def _training(data: Dataset) -> Iterator[Figure]:
    settings = Settings(model="network", rate=RATE, epochs=STEPS // len(data))
    ours, network, neuron = best_times(
        [
            partial(train, data, settings),
            partial(layers.fit, data, replace(settings, epochs=PEER_STEPS // len(data))),
            partial(fit, data, replace(settings, model="logistic")),
        ],
        rounds=3,
    )
    what = f"2-4-2-1, {len(data):,} rows ({STEPS / ours / 1e6:.1f} M steps/s)"
    yield f"{what} beside MLPClassifier", (STEPS / ours) / (PEER_STEPS / network), "≥ 200"
    yield f"{what} beside SGDClassifier", neuron / ours, "≥ 0.15"


def _frame(data: Dataset) -> Figure:
    first, maps = (
        window_on(Experiment(data, Settings(model=model, rate=0.01))) for model in ("perceptron", "network")
    )
    maps.workspace.stage.show_tab("network")
    for window in (first, maps):
        window.document.go_to(1000)
    ours, theirs = frame_times(*((window, partial(window.document.move_by, 1)) for window in (maps, first)))
    what = f"a step with every neuron's map ({ours * 1000:.1f} ms; first screen {theirs * 1000:.1f} ms)"
    return what, ours / theirs, "≤ 2"
