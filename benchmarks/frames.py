"""Frames of the first screen."""

from collections.abc import Iterator

import numpy as np

from benchmarks.bare_window import BareWindow
from benchmarks.common import Figure, overlapping
from benchmarks.stage import frame_times, window_on
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.experiment import Experiment


def measure() -> Iterator[Figure]:
    for model in ("perceptron", "adaline", "logistic"):
        yield from _measure(Settings(model=model, rate=0.01))


def _measure(settings: Settings) -> Iterator[Figure]:
    data, random = overlapping(200, 2), np.random.default_rng()
    bare, window = BareWindow(data), window_on(Experiment(data, settings))
    document = window.document

    def drag() -> None:
        moved = document.experiment.data.with_values(0, (0, 1), random.normal(size=2))
        document.edit("drag", lambda experiment: experiment.with_data(moved), gesture=drag)

    def beside_bare(what: str, act: object, target: str) -> Figure:
        ours, theirs = frame_times((window, act), (bare, bare.step))
        return (
            f"{what}, {settings.model} ({ours * 1000:.1f} ms; bare {theirs * 1000:.1f} ms)",
            ours / theirs,
            target,
        )

    document.go_to(1000)
    yield beside_bare("one step shown", lambda: document.move_by(1), "≤ 1.5")
    document.go_to(document.run.end)
    yield beside_bare("an edit replayed over 100 epochs", drag, "≤ 2")
    yield beside_bare("a jump", lambda: document.go_to(int(random.integers(document.run.end))), "≤ 2")
