"""How the window and the command line grow with the data, and the longest that the window goes unanswered."""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.common import Figure, overlapping, seconds
from benchmarks.stage import LONGEST_STALL, frame_times, launched, longest_stall
from benchmarks.stalls import stalls
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.experiment import Experiment, opening_example

SHAPES = ((200, 2), (200, 30), (10_000, 2), (10_000, 30), (100_000, 2), (100_000, 30), (10_000, 784))
SETTINGS = Settings(model="logistic", rate=0.01, epochs=5)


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
    for part in (memory, frames, freezes, command_line):
        yield from part()
