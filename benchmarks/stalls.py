"""For every model at 200,000 rows: the longest that the window goes unanswered, and the wait after Esc."""

import time
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.common import Figure, pairings, seconds
from benchmarks.stage import LONGEST_STALL, app, launched, longest_stall, paint
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.experiment import Experiment, opening_example
from neuronscope.gui.window.main_window import Window
from neuronscope.gui.window.view_table import TABS

ROWS, FEATURES = 200_000, 10
LONGEST_STOP, SECONDS_BEFORE_ESC = 0.5, 0.1
# Short runs, since most of the benchmark's time goes in waiting for them.
LENGTHS = {"tree": {"depth": 5}, "forest": {"steps": 3, "depth": 4}}


def stalls(window: Window, experiment: Experiment) -> Iterator[tuple[float, str]]:
    document, stage, plane = window.document, window.workspace.stage, window.workspace.plane_view.plane
    actions: dict[str, Callable[[], object]] = {
        "load": lambda: document.restart("load", experiment),
        "step": lambda: document.move_by(1),
        "next update": document.go_to_next_update,
        "end": lambda: document.go_to(document.run.end),
        "step back": lambda: document.move_by(-1),
        "rate": lambda: document.set("rate", rate=0.02),
        "move a point": lambda: document.edit_points("move", lambda data: data.with_values(0, [0], 0.5)),
        "undo": document.undo,
        "scale and split": lambda: document.set("scale", scale="standard", test_size=0.2),
        "zoom": lambda: plane.zoom(0.9),
    }
    watch = partial(longest_stall, window, rest=0.06, patience=0.7)
    for name, act in actions.items():
        yield watch(act), name
    for place, key in enumerate(key for key, tab in TABS.items() if tab.suits(experiment)):
        opening = partial(stage.show_tab, key)
        yield watch(opening, partial(document.move_by, 1 if place % 2 else -1)), key
    yield watch(partial(window.remember, "scene", "")), "back to the first screen"


def time_to_stop(window: Window, act: Callable[[], object]) -> float:
    """From Esc, pressed while the action's work is under way, until the window shows none and is painted."""
    document, started = window.document, time.perf_counter()
    act()
    while time.perf_counter() - started < SECONDS_BEFORE_ESC:
        app.processEvents()
        time.sleep(0.001)

    def stop() -> None:
        window.commands["stop"].trigger()
        while not document.is_ready or document.jobs.shown:
            app.processEvents()
        paint(window)

    return seconds(stop)


def measure() -> Iterator[Figure]:
    window = launched(opening_example())
    document = window.document
    for name, model, data in pairings(ROWS, FEATURES):
        experiment = Experiment(data, Settings(model=model, rate=0.01, **LENGTHS.get(model, {"epochs": 1})))
        worst = sorted(stalls(window, experiment), reverse=True)
        named = "; ".join(f"{action} {taken * 1000:.0f}" for taken, action in worst[:3])
        yield f"longest stall beside 100 ms, {name} ({named})", worst[0][0] / LONGEST_STALL, "≤ 1"
        longer = Experiment(data, Settings(model=model, rate=0.01, epochs=1000, test_size=0.3))
        waits = [time_to_stop(window, partial(document.restart, "load", longer))]
        if model not in LENGTHS:  # trees are fitted at once, and have no replay to stop
            longest_stall(window, document.resume)
            waits.append(time_to_stop(window, partial(document.go_to, document.run.end)))
        yield f"Esc beside 500 ms, {name} ({max(waits) * 1000:.0f})", max(waits) / LONGEST_STOP, "≤ 1"
