"""Memory over ten minutes of play, beside that after the first. It reads /proc, so it needs Linux."""

import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import Figure, overlapping
from benchmarks.stage import app, window_on
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.gui.state.player import SPEEDS

MINUTES = 10
TURNS = [(tab, speed) for speed in (50, 10_000) for tab in ("step", "neuron", "weights", "results", "points")]


def megabytes() -> float:
    return int(Path("/proc/self/status").read_text().partition("VmRSS:")[2].split()[0]) / 1024


def measure() -> Iterator[Figure]:
    window = window_on(Experiment(overlapping(200, 2), Settings(model="logistic", epochs=1_000_000)))
    window.show()
    window.player.play()
    sizes = []
    for _minute in range(MINUTES):
        for tab, speed in TURNS:
            window.workspace.stage.show_tab(tab)
            window.player.set_level(SPEEDS.index(speed))
            until = time.monotonic() + 60 / len(TURNS)
            while time.monotonic() < until:
                app.processEvents()
                time.sleep(0.001)
        sizes.append(megabytes())
    played = f"{window.document.moment.step:,} steps; {sizes[0]:.0f} MB, then {sizes[-1]:.0f}"
    yield f"memory after {MINUTES} minutes of play ({played})", sizes[-1] / sizes[0], "≈ 1"
