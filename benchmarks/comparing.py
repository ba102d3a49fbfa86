"""Frames with Compare, scikit-learn or the code open, and the longest stall while they work."""

from collections.abc import Iterator

from benchmarks.common import Figure, overlapping
from benchmarks.stage import LONGEST_STALL, frame_times, launched, longest_stall, window_on
from neuronscope.engine.analysis import comparison
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.gui.state.pins import Pins
from neuronscope.gui.window.main_window import Window

TABS = ("compare", "scikit-learn", "code")


def measure() -> Iterator[Figure]:
    small, large = (
        Experiment(overlapping(rows, 2), Settings(model="logistic", rate=0.01)) for rows in (200, 10_000)
    )
    first = window_on(small)
    first.document.go_to(first.document.run.end)
    for tab in TABS:
        window = launched(small)
        _open(window, tab)
        for each in (window, first):
            each.document.go_to(1000)
        ours, theirs = frame_times(
            *((each, lambda e=each: e.document.move_by(1)) for each in (window, first))
        )
        yield (
            f"one step, {tab} open ({ours * 1000:.1f} ms; first screen {theirs * 1000:.1f})",
            ours / theirs,
            "≤ 1.5",
        )
    for tab in TABS:
        stall = _open(launched(large), tab)
        yield (
            f"longest stall, {tab}, 10,000 points ({stall * 1000:.0f} of 100 ms)",
            stall / LONGEST_STALL,
            "≤ 1",
        )


def _open(window: Window, tab: str) -> float:
    """Open a view, with four runs for Compare, and go to the end. Returns the longest stall."""
    document = window.document
    acts = [lambda: window.workspace.stage.show_tab(tab), lambda: document.go_to(document.run.end)]
    if tab == "compare":
        acts.insert(1, lambda: document.shared(Pins).compare(comparison.sweep(document.experiment)))
    stall = max(longest_stall(window, act) for act in acts)
    window.hide()
    return stall
