"""The web page of a finished run on 200 points, for every model: its time and size, beside their limits."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.common import Figure, best_times, overlapping, pairings
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.export.page.writing import export_page
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.run import Run
from neuronscope.engine.teaching.pages import page_of

SECONDS, BYTES = 1.0, 1e6


def measure() -> Iterator[Figure]:
    for features in (2, 30):
        for title, model, data in pairings(200, features):
            yield from _figures(f"{title}, 200 × {features}", data, Settings(model=model, rate=0.01))
    data, network = overlapping(200, 2), Settings(model="network", rate=0.01)
    yield from _figures(
        "a network of 6 × 16, Adam", data, replace(network, hidden=(16,) * 6, optimiser="adam")
    )
    pins = [Settings(model=model, rate=0.01) for model in ("logistic", "tree", "forest")]
    yield from _figures("a network and three pins", data, network, *pins)


def _figures(title: str, data: Dataset, *settings: Settings) -> Iterator[Figure]:
    run, *pins = runs = [Run(Experiment(data, each)) for each in settings]
    for each in runs:
        each.finish()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "page.html"
        [seconds] = best_times([partial(export_page, page_of(run, dict(enumerate(pins))), path)], rounds=1)
        size = path.stat().st_size
    yield f"{title} ({seconds:.2f} s, {size / 1000:.0f} kB)", max(seconds / SECONDS, size / BYTES), "< 1"
