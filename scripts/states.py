"""The states in which the window is looked at: every model, view, theme, language and screen."""

import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QEvent, QSize
from PySide6.QtWidgets import QApplication

from neuronscope.engine.data.builtins import Recipe
from neuronscope.engine.i18n import LANGUAGES
from neuronscope.engine.runs.experiment import Experiment, opening_example
from neuronscope.gui.state.pins import Pins
from neuronscope.gui.state.worker import Worker
from neuronscope.gui.window.main_window import Window
from neuronscope.gui.window.view_table import TABS
from scripts import programs

# Each model, for each task that it suits, on data that shows it off.
EXAMPLES = {
    "perceptron": ("perceptron", "blobs"),
    "adaline": ("adaline", "study-hours"),
    "logistic": ("logistic", "overlap"),
    "svm": ("svm", "breast-cancer"),
    "softmax": ("softmax", "digits"),
    "network": ("network", "moons"),
    "tree": ("tree", "iris"),
    "forest": ("forest", "wine"),
    "linear": ("linear", "line"),
    "network-regression": ("network", "curve"),
    "tree-regression": ("tree", "surface"),
    "forest-regression": ("forest", "diabetes"),
}
# These hold out validation rows and pin a run, so that Validation and Compare have something to show.
COMPARED = ("logistic", "tree", "linear")
# A user's own programs, each with the views that stand beside its source.
PROGRAMS = {
    "program-unrun": (programs.LINE_FIT, ["source"]),
    "program-unreadable": (programs.UNREADABLE, ["source"]),
    "program-wrong": (programs.WRONG_BIAS, ["plane", "step", "neuron"]),
    "program-crashing": (programs.CRASHING, ["weights"]),
    "program-two-models": (programs.TWO_MODELS, ["plane"]),
}
SIZES = ("1024x600", "1366x768", "1920x1080")
THEMES = ("light", "dark")
MODES = ("working", "presenting")
STEP = 45  # far enough for curves, and within an epoch
PATIENCE = 120  # seconds


class State(NamedTuple):
    size: str
    language: str
    theme: str
    mode: str
    model: str
    view: str

    def __str__(self) -> str:
        return " ".join(self)


def experiment_for(model: str) -> Experiment:
    kind, data = EXAMPLES[model]
    return Experiment.of_builtin(Recipe(data), model=kind, validation_size=0.2 * (model in COMPARED))


def views_for(experiment: Experiment) -> list[str]:
    return [key for key, tab in TABS.items() if tab.suits(experiment)]


def every_state(sizes: Sequence[str] = SIZES) -> Iterator[State]:
    """In the order that is quickest to walk: a new look builds every view anew."""
    views = {model: views_for(experiment_for(model)) for model in EXAMPLES}
    views |= {name: beside for name, (_text, beside) in PROGRAMS.items()}
    for *look, model in product(sizes, LANGUAGES, THEMES, MODES, views):
        yield from (State(*look, model, view) for view in views[model])


class Walker:
    """Takes one window from state to state."""

    def __init__(self) -> None:
        self.window = Window(opening_example())
        self.window.show()
        self._model = ""
        self._folder = tempfile.TemporaryDirectory()

    def go_to(self, state: State) -> None:
        """The view stands at the side, and the next in the main slot, so each is seen small and large."""
        window, document = self.window, self.window.document
        presenting, scale = state.mode == "presenting", window.devicePixelRatioF()
        window.resize(QSize(*map(int, state.size.split("x"))) / scale)
        if state.model != self._model:
            self._model = state.model
            window.remember("scene", "")
            pins = document.shared(Pins)
            pins.remove(*pins.pins)
            if state.model in PROGRAMS:
                self._open_program(state.model)
            else:
                document.restart("open", experiment_for(state.model))
            self.settle()
            if state.model in COMPARED:
                pins.pin_live()
                document.set("change", seed=1)
                self.settle()
            document.go_to(STEP if document.experiment.uses("epochs") else 3)
        views = [key for key in views_for(document.experiment) if key != "loss" or key == state.view]
        main = views[(views.index(state.view) + 1) % len(views)]
        main = "source" if state.model in PROGRAMS and state.view != "source" else main
        window.memory.update(
            {"language": state.language, "theme": state.theme, "presenting": presenting},
            **{"sidebar-hidden": presenting},
        )
        window.remember("scene", [main, state.view, "plane" if state.view == "loss" else "loss"])
        self.settle()

    def _open_program(self, name: str) -> None:
        path = Path(self._folder.name, "hw1.py")
        if self.window.program.is_shown:
            self.window.program.close()
            self.settle()
        path.write_text(PROGRAMS[name][0], "utf-8")
        self.window.take(path)
        self.settle()
        if name != "program-unrun":
            self.window.program.run()

    def settle(self) -> None:
        """Until the work is done, and the layouts have followed it."""
        document, deadline, quiet = self.window.document, time.monotonic() + PATIENCE, 0
        while quiet < 6:
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            QApplication.processEvents()
            is_busy = document.jobs.running or any(each.is_busy for each in self.window.findChildren(Worker))
            is_busy = is_busy or document.shared(Pins).is_busy
            quiet = quiet + 1 if document.is_ready and document.settled and not is_busy else 0
            time.sleep(0.02 if is_busy else 0.002)
            if time.monotonic() > deadline:
                raise TimeoutError(self._model)

    def close(self) -> None:
        self.window.document.halt()
        self.settle()
        self.window.hide()
        self.window.deleteLater()
        self._folder.cleanup()
