"""How the window and the command line grow with the data, and the longest that the window goes unanswered."""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.common import Figure, overlapping, seconds
from benchmarks.stage import LONGEST_STALL, app, frame_times, launched, longest_stall, paint
from neuronscope.engine.models.catalogue import MODELS
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.experiment import Experiment, opening_example
from neuronscope.gui.window.main_window import Window
from neuronscope.gui.window.view_table import TABS

SHAPES = ((200, 2), (200, 30), (10_000, 2), (10_000, 30), (100_000, 2), (100_000, 30), (10_000, 784))
MOST_ROWS = 200_000
SETTINGS = Settings(model="logistic", rate=0.01, epochs=5)


def stalls(window: Window, experiment: Experiment) -> Iterator[tuple[float, str]]:
    document, tabs, plane = window.document, window.workspace.tabs, window.workspace.plane_view.plane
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
    for key in (key for key, tab in TABS.items() if tab.suits(experiment)):
        actions[f"open {key}"] = partial(tabs.show_tab, key)
        actions[f"step in {key}"] = lambda: document.move_by(-1)
    actions["back to the first screen"] = partial(tabs.show_tab, "step")
    for name, act in actions.items():
        yield longest_stall(window, act), name


def frames() -> Iterator[Figure]:
    small, large = (launched(Experiment(overlapping(rows, 2), SETTINGS)) for rows in (200, 100_000))
    few, many = frame_times(*((window, partial(window.document.move_by, 1)) for window in (small, large)))
    yield f"a frame at 100,000 points beside one at 200 ({many * 1000:.1f} ms)", many / few, "≤ 2"


def memory() -> Iterator[Figure]:
    """It comes first, as a process has only one peak."""
    large = launched(Experiment(overlapping(100_000, 2), SETTINGS))
    for _stall in stalls(large, large.document.experiment):
        pass
    large.hide()
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    yield (
        f"peak memory at 100,000 points, every view used, beside 500 MB ({megabytes:.0f} MB)",
        megabytes / 500,
        "≤ 1",
    )


def freezes() -> Iterator[Figure]:
    window = launched(opening_example())
    for rows, features in SHAPES:
        worst = sorted(stalls(window, Experiment(overlapping(rows, features), SETTINGS)), reverse=True)
        named = "; ".join(f"{name} {taken * 1000:.0f}" for taken, name in worst[:3])
        yield (
            f"longest stall beside 100 ms, {rows:,} × {features} ({named})",
            worst[0][0] / LONGEST_STALL,
            "≤ 1",
        )
    stall = longest_stall(window, window.commands["lessons"].trigger)
    yield (
        f"longest stall beside 100 ms, opening the lessons ({stall * 1000:.0f})",
        stall / LONGEST_STALL,
        "≤ 1",
    )
    window.hide()


def time_to_stop(window: Window, act: Callable[[], object]) -> float:
    """From Esc, pressed while the action's work is under way, until the window shows none and is painted."""
    document = window.document
    act()
    app.processEvents()
    if document.is_ready and not document.jobs.shown:
        return 0.0  # it was over sooner than a key can be pressed

    def stop() -> None:
        window.commands["stop"].trigger()
        while not document.is_ready or document.jobs.shown:
            app.processEvents()
        paint(window)

    return seconds(stop)


def every_model(names: Iterable[str] = MODELS) -> Iterator[Figure]:
    window, classes = launched(opening_example()), overlapping(MOST_ROWS, 10)
    numbers = replace(classes, classes=(), targets=("y",), y=classes.X[:, :1] + classes.y[:, None])
    document = window.document
    for name in names:
        data = classes if MODELS[name].suits(classes) else numbers
        epochs = 20 if name in ("tree", "forest") else 3
        experiment = Experiment(data, Settings(model=name, rate=0.01, epochs=epochs))
        experiment.compile()
        worst = sorted(stalls(window, experiment), reverse=True)
        named = "; ".join(f"{action} {taken * 1000:.0f}" for taken, action in worst[:3])
        yield (
            f"longest stall beside 100 ms, {name} at 200,000 × 10 ({named})",
            worst[0][0] / LONGEST_STALL,
            "≤ 1",
        )
        longer = experiment.with_settings(epochs=10 * epochs, test_size=0.3)
        waits = [time_to_stop(window, partial(document.restart, "load", longer))]
        longest_stall(window, partial(document.restart, "load", experiment))
        waits.append(time_to_stop(window, partial(document.go_to, document.run.end)))
        yield f"Esc beside 500 ms, {name} at 200,000 × 10 ({max(waits) * 1000:.0f})", max(waits) / 0.5, "≤ 1"
    window.hide()


def command_line() -> Iterator[Figure]:
    times = {}
    with tempfile.TemporaryDirectory() as folder:
        for rows, features in SHAPES:
            data, table = overlapping(rows, features), Path(folder, "table.csv")
            np.savetxt(table, np.column_stack([data.X, data.y]), "%.5g", ",")
            exports = [
                "--export",
                f"{folder}/w.py",
                "--export",
                f"{folder}/w.npz",
                "--code",
                f"{folder}/code.py",
            ]
            command = [
                sys.executable,
                "main.py",
                "train",
                str(table),
                "--model=logistic",
                "--epochs=20",
                *exports,
            ]
            times[rows, features] = min(
                seconds(partial(subprocess.run, command, check=True, capture_output=True))
                for _try in range(2)
            )
    for features in (2, 30):
        small, large = times[10_000, features], times[100_000, features]
        yield (
            f"train and export: 100,000 × {features} beside 10,000 ({large:.1f} s; {small:.1f} s)",
            large / small,
            "≤ 10",
        )
    yield (
        f"train and export: 10,000 × 784 beside × 30 ({times[10_000, 784]:.1f} s)",
        times[10_000, 784] / times[10_000, 30],
        "≤ 26",
    )


def measure() -> Iterator[Figure]:
    for part in (memory, frames, freezes, every_model, command_line):
        yield from part()
