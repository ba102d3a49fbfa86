"""Frames of the first screen."""

from collections.abc import Iterator

import numpy as np

from benchmarks.bare_window import BareWindow
from benchmarks.common import Figure, overlapping, scattered
from benchmarks.stage import frame_times, window_on
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.experiment import Experiment


def measure() -> Iterator[Figure]:
    for model in ("perceptron", "adaline", "logistic"):
        yield from _measure(overlapping(200, 2), Settings(model=model, rate=0.01))
    for features in (1, 2):
        yield from _measure(scattered(200, features), Settings(model="linear", rate=0.01))


def _measure(data: Dataset, settings: Settings) -> Iterator[Figure]:
    random, columns = np.random.default_rng(), range(len(data.features))
    name = f"{settings.model}, {len(data)} × {len(columns)}"
    bare, window = BareWindow(overlapping(len(data), 2)), window_on(Experiment(data, settings))
    document = window.document

    def drag() -> None:
        moved = document.experiment.data.with_values(0, columns, random.normal(size=len(columns)))
        document.edit("drag", lambda experiment: experiment.with_data(moved), gesture=drag)

    def beside_bare(what: str, act: object, target: str) -> Figure:
        ours, theirs = frame_times((window, act), (bare, bare.step))
        return (
            f"{what}, {name} ({ours * 1000:.1f} ms; bare {theirs * 1000:.1f} ms)",
            ours / theirs,
            target,
        )

    document.go_to(1000)
    yield beside_bare("one step shown", lambda: document.move_by(1), "≤ 1.5")
    document.go_to(document.run.end)
    yield beside_bare("an edit replayed over 100 epochs", drag, "≤ 2")
    yield beside_bare("a jump", lambda: document.go_to(int(random.integers(document.run.end))), "≤ 2")
