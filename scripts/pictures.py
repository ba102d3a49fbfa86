"""Makes the README's pictures with the product itself: uv run python -m scripts.pictures"""

import os
import tempfile
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from neuronscope.engine.export.animation import Film
from neuronscope.engine.runs.experiment import opening_example
from neuronscope.engine.runs.run import Run
from neuronscope.gui.plots.rendering import Figure, as_snapshot
from neuronscope.gui.window.dialogs.animation import Camera
from neuronscope.gui.window.main_window import Window
from scripts.states import State, Walker

IMAGES = Path(__file__).parent.parent / "docs" / "images"


def main() -> None:
    app = QApplication([])
    app.setStyle("Fusion")
    window = Window(opening_example(), {"theme": "light", "language": "en"})
    window.resize(1280, 720)
    window.show()
    run, steps = Run(opening_example()), [0]
    while (update := run.next_update(steps[-1])) is not None:
        steps.append(update)
    steps.append(run.finish().step)

    film = Film(frames_per_second=2)
    shoot = partial(as_snapshot, Figure(window.workspace, window.workspace.size()))
    Camera(window.context, shoot, film, app.exit).roll(steps)  # quit would close the window
    app.exec()
    IMAGES.mkdir(exist_ok=True)
    film.write(IMAGES / "learning.gif")

    window.document.go_to(steps[12])
    window.remember("theme", "dark")
    for _turn in range(10):
        app.processEvents()
    window.grab().save(str(IMAGES / "window.png"))


def debugging() -> None:
    walker = Walker()
    walker.go_to(State("1280x720", "en", "light", "working", "program-wrong", "plane"))
    walker.window.document.go_to(walker.window.document.run.end)
    walker.settle()
    walker.window.grab().save(str(IMAGES / "program.png"))
    walker.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["NEURONSCOPE_HOME"]:
        main()
        debugging()
