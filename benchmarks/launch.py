"""Launch to the first paint and to the first step shown, beside importing Qt and pyqtgraph."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from benchmarks.common import Figure

ROUNDS = 9
PEER = "import time, PySide6.QtWidgets, pyqtgraph; print(time.time())"
# The real entry point, with a watcher that presses the step key once the plane has been painted.
OURS = """
import os, time, neuronscope.__main__, neuronscope.gui.window.app
from PySide6.QtCore import QEvent, QObject, QTimer

def watched_start(*files, start=neuronscope.gui.window.app.start):
    app, window = start(*files)

    def painted():
        print(time.time(), flush=True)
        if window.document.moment.step:
            os._exit(0)
        window.commands["step"].trigger()

    class Watcher(QObject):
        seen = -1

        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint and self.seen < window.document.moment.step:
                self.seen = window.document.moment.step
                QTimer.singleShot(0, painted)
            return False

    window.workspace.plane_view.plane.viewport().installEventFilter(Watcher(window))
    return app, window

neuronscope.gui.window.app.start = watched_start
neuronscope.__main__.main()
"""


def _times(program: str) -> list[float]:
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"NEURONSCOPE_HOME": home}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode
        started = time.time()
        printed = subprocess.check_output([sys.executable, "-c", program], env=environment, timeout=60)
    return [float(line) - started for line in printed.split()]


def measure() -> Iterator[Figure]:
    rounds = [_times(PEER) + _times(OURS) for _round in range(ROUNDS)]
    peer, paint, step = map(statistics.median, zip(*rounds, strict=True))
    yield f"launch to first paint ({paint:.2f} s; imports {peer:.2f} s)", paint / peer, "≤ 1.5"
    yield f"launch to first step shown ({step:.2f} s)", step / peer, "≤ 3.5"
