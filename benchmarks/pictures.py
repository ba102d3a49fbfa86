"""Opens a file of pictures in the real window, and plays its suggested run to the end. For Linux.

python -m benchmarks.pictures train-images-idx3-ubyte.gz
"""

import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.stage import CLOCK, HOME, app, paint
from neuronscope.engine.runs import saving
from neuronscope.engine.runs.experiment import opening_example
from neuronscope.gui.state.player import SPEEDS
from neuronscope.gui.window.app import warm_up
from neuronscope.gui.window.dialogs.preview import Preview
from neuronscope.gui.window.main_window import Window

JUMPS = 20


def until(what: str, is_done: Callable[[], object]) -> None:
    turns, started = [0.0], time.process_time()
    while not is_done():
        before = CLOCK()
        app.processEvents()
        turns.append(CLOCK() - before)
        time.sleep(0.002)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    print(
        f"{what:<12}{time.process_time() - started:6.1f} s of CPU, stall up to {1000 * max(turns):4.0f} ms, "
        f"peak memory {peak:.2f} GB",
        flush=True,
    )


def measure(path: Path) -> None:
    window = Window(opening_example())
    document, player = window.document, window.context.player
    window.resize(1366, 768)
    window.show()
    warm_up(window)
    until("launching", lambda: not document.jobs.running)
    window.take(path)
    preview = window.findChildren(Preview)[0]
    until("reading", preview.isVisible)
    preview.accept()
    del preview
    until("preparing", lambda: document.loads and document.is_ready and document.settled)
    player.set_level(len(SPEEDS))
    player.play()
    until("training", lambda: not player.playing and document.settled)
    test = document.moment.scores["test"]
    print(f"{document.run.end:,} steps; {test.merit_text()} right of {test.rows:,} test rows", flush=True)
    waits = []
    for step in np.random.default_rng().integers(document.run.end, size=JUMPS).tolist():
        before = CLOCK()
        document.go_to(step)
        paint(window)
        waits.append(CLOCK() - before)
    print(f"the slowest of {JUMPS} jumps, painted: {max(waits):.2f} s")
    saved = Path(HOME.name, "pictures.nscope")
    document.jobs.start("", lambda: saving.save(saving.Saved(document.experiment, 0), saved))
    until("saving", lambda: not document.jobs.running)
    print(f"the saved file has {saved.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    measure(Path(sys.argv[1]))
