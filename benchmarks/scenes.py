"""A frame of every scene with every model, beside a frame of the first screen at 200 points."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle

from benchmarks.common import Figure, overlapping, pairings
from benchmarks.stage import frame_times, launched, longest_stall, window_on
from neuronscope.engine.data.builtins import Recipe
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.gui.window.main_window import Window
from neuronscope.gui.window.stage.scenes import SCENES

ROWS = 200


def experiments() -> Iterator[tuple[str, Experiment]]:
    for name, model, data in pairings(ROWS, 2):
        yield name, Experiment(data, Settings(model=model, rate=0.01))
    yield "forest on digits", Experiment.of_builtin(Recipe("digits"), model="forest")


def stepper(window: Window) -> Callable[[], None]:
    """Steps to and fro near the run's end, where a tree or a forest is largest."""
    document = window.document
    last = min(document.run.end, 1000)
    steps = cycle([*range(last - 5, last), *range(last, last - 5, -1)])
    longest_stall(window, partial(document.go_to, last))
    return lambda: document.go_to(next(steps))


def measure() -> Iterator[Figure]:
    opening = Experiment(overlapping(ROWS, 2), Settings(model="logistic", rate=0.01))
    first, other = window_on(opening), launched(opening)
    step_first = stepper(first)
    for name, experiment in experiments():
        experiment.compile()
        longest_stall(other, partial(other.document.restart, "model", experiment))
        step, ratios = stepper(other), {}
        for scene in SCENES:
            other.remember("scene", scene)
            ours, theirs = frame_times((other, step), (first, step_first), rounds=2, frames=11)
            ratios[scene] = ours / theirs
        each = ", ".join(f"{scene} {ratio:.1f}" for scene, ratio in ratios.items())
        yield f"the slowest scene, {name} ({each})", max(ratios.values()), "≤ 2"
