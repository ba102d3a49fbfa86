"""Makes the manual's pictures with the product itself: uv run python -m scripts.pictures"""

import os
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

from PIL import Image
from PySide6.QtWidgets import QApplication

from neuronscope.engine.export.animation import Film
from neuronscope.engine.models.network.layout import Weight
from neuronscope.engine.runs.experiment import opening_example
from neuronscope.engine.runs.run import Run
from neuronscope.gui.plots.rendering import Figure, as_snapshot
from neuronscope.gui.views.network import NetworkView
from neuronscope.gui.window.dialogs.animation import Camera
from neuronscope.gui.window.dialogs.lessons import example_entries
from scripts.states import State, Walker

IMAGES = Path(__file__).parent.parent / "docs" / "images"
UPDATES_FILMED = 12  # and then the end; each frame costs 20 kB
LOOK = ("1280x720", "en", "light", "working")


def learning(walker: Walker) -> None:
    run, steps = Run(opening_example()), [0]
    while len(steps) <= UPDATES_FILMED and (update := run.next_update(steps[-1])) is not None:
        steps.append(update)
    steps.append(run.finish().step)

    film, window = Film(frames_per_second=2), walker.window
    shoot = partial(as_snapshot, Figure(window.workspace, window.workspace.size()))
    Camera(window.context, shoot, film, QApplication.exit).roll(steps)  # quit would close the window
    QApplication.exec()
    film.write(IMAGES / "learning.gif")


def backpropagation(walker: Walker) -> None:
    next(begin for title, begin in example_entries(walker.window.context) if "Mazur" in title)()
    walker.settle()
    walker.window.document.go_to(1)
    walker.settle()
    if view := walker.window.findChild(NetworkView):
        view.choose(Weight(1, 0, 0))
    photograph(walker, "backpropagation.png")


def digits(walker: Walker) -> None:
    walker.go_to(State(*LOOK, "softmax", "pictures"))
    walker.window.remember("scene", "pictures")
    walker.window.remember("theme", "dark")
    walker.window.document.go_to(walker.window.document.run.end)
    photograph(walker, "digits.png")


def debugging(walker: Walker) -> None:
    walker.go_to(State(*LOOK, "program-wrong", "plane"))
    walker.window.remember("scene", "my-program")
    walker.window.document.go_to(walker.window.document.run.end)
    photograph(walker, "program.png")


def photograph(walker: Walker, name: str) -> None:
    """In 256 colours, which makes the file a third of the size."""
    walker.settle()
    picture = Image.fromqimage(walker.window.grab().toImage()).convert("RGB")
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2).save(IMAGES / name, optimize=True)


if __name__ == "__main__":
    QApplication([]).setStyle("Fusion")
    for take in (learning, backpropagation, digits, debugging):
        with tempfile.TemporaryDirectory() as os.environ["NEURONSCOPE_HOME"], closing(Walker()) as walker:
            walker.window.resize(1280, 720)
            walker.window.remember("language", "en")
            walker.window.remember("theme", "light")
            walker.settle()
            take(walker)
