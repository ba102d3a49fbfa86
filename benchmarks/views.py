"""Frames with each view, beside the first screen's; and the longest that a view stalls."""

from collections.abc import Iterator

from benchmarks.common import Figure, overlapping
from benchmarks.stage import LONGEST_STALL, frame_times, launched, longest_stall, window_on
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.gui.window.main_window import Window

# A tab's key, and what its view remembers: each of its pages is measured.
VIEWS: list[tuple[str, dict[str, str]]] = [
    ("neuron", {}),
    ("by-hand", {}),
    ("weights", {"weights-page": "contours"}),
    ("weights", {"weights-page": "bars"}),
    *(("functions", {"functions-page": page}) for page in ("activations", "odds", "log-loss", "margin")),
    ("results", {}),
]
SETTINGS = Settings(model="logistic", rate=0.01)


def measure() -> Iterator[Figure]:
    small, large = (Experiment(overlapping(rows, 2), SETTINGS) for rows in (200, 10_000))
    first, other, crowded = window_on(small), window_on(small), launched(large)
    crowded.hide()
    for key, memory in VIEWS:
        name = " ".join([key, *memory.values()])
        for window in (first, other):
            window.document.go_to(1000)
        other.memory.update(memory)
        other.workspace.stage.show_tab(key)
        ours, theirs = frame_times(
            (other, lambda: other.document.move_by(1)), (first, lambda: first.document.move_by(1))
        )
        yield (
            f"a step, {name} ({ours * 1000:.1f} ms; first screen {theirs * 1000:.1f} ms)",
            ours / theirs,
            "≤ 1.5",
        )
        crowded.memory.update(memory)
        stall = _longest_stall(crowded, key)
        yield (
            f"longest stall at 10,000 points, {name} ({stall * 1000:.0f} ms of 100)",
            stall / LONGEST_STALL,
            "≤ 1",
        )


def _longest_stall(window: Window, key: str) -> float:
    """While the view opens, steps, jumps and follows an edit, and until its background work is done."""
    document, tabs = window.document, window.workspace.stage
    tabs.show_tab("step")
    document.restart("reset", document.experiment.with_settings(rate=SETTINGS.rate))
    window.show()
    longest_stall(window, lambda: None)
    acts = (
        lambda: tabs.show_tab(key),
        lambda: document.move_by(1),
        lambda: document.go_to(document.run.end),
        lambda: document.set("edit", rate=2 * SETTINGS.rate),
    )
    stall = max(longest_stall(window, act) for act in acts)
    window.hide()
    return stall
