"""Starts the application: the window first, and whatever is slow to load behind it."""

import ctypes
import gc
import os
import signal
import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from neuronscope.engine.i18n import _

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from neuronscope.gui.window.main_window import Window

M_ARENA_MAX = -8  # of glibc's malloc.h


def open_window(file: Path | None, handed: Path | None = None) -> int:
    app, window = start(file, handed)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    status = app.exec()
    if window.document.jobs.running:  # a thread in the middle of compiling cannot be stopped or awaited
        sys.stdout.flush()
        os._exit(status)
    return status


def start(file: Path | None, handed: Path | None = None) -> "tuple[QApplication, Window]":
    gc.disable()  # nothing made at launch is garbage; the first job turns collection back on
    make_room_for_threads()
    os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from neuronscope.engine.runs.experiment import opening_example
    from neuronscope.gui.state import preferences
    from neuronscope.gui.widgets import icons, theme
    from neuronscope.gui.window.main_window import Window

    app = QApplication(["Neuronscope"])
    app.setDesktopFileName("neuronscope")
    app.setStyle("Fusion")
    theme.add_bundled_fonts()
    app.setWindowIcon(icons.app_icon())
    try:
        window = Window(opening_example(), preferences.read("window", dict[str, Any]()))
    except Exception:  # whatever is wrong with the remembered choices, it must start
        window = Window(opening_example())
    window.show_first()
    QTimer.singleShot(100, window, lambda: _after_first_paint(window, file, handed))
    return app, window


def _after_first_paint(window: "Window", file: Path | None, handed: Path | None) -> None:
    from neuronscope.gui.window.failures import catch_failures

    catch_failures(window.context)
    window.work.recovery.look_for_offers()
    if file:
        window.take(file)
    if handed:
        from neuronscope.gui.window.dialogs.experiments import open_handed

        open_handed(window.context, handed)
    warm_up(window)


def warm_up(window: "Window") -> None:
    """The window works meanwhile, with the same rules as plain Python."""
    from neuronscope.engine.models.catalogue import MODELS
    from neuronscope.engine.models.settings import Settings
    from neuronscope.engine.runs.experiment import Experiment

    jobs, experiment = window.document.jobs, window.document.experiment

    def load_the_rest() -> None:
        import_module("sklearn.model_selection")
        import_module("sklearn.datasets")
        # Threads of the matrix library wait for each other, and stall the window while a job runs.
        import_module("threadpoolctl").threadpool_limits(1, "blas")
        for model, kind in MODELS.items():
            if kind.rule:  # so that a click on another rule is answered at once
                Experiment(experiment.data, Settings(model=model)).compile()

    title = _("Compiling the training loop…")
    jobs.start(title, experiment.compile, lambda _none: jobs.start("", load_the_rest), cancellable=False)


def make_room_for_threads() -> None:
    """Before any thread starts."""
    # After each compiled call, the window waits this long for a busy job to hand the interpreter back.
    sys.setswitchinterval(0.001)
    if sys.platform == "linux":  # or each thread keeps the memory that it has freed
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def _uses_x11() -> bool:
    platform = os.environ.get("QT_QPA_PLATFORM", "xcb")
    return sys.platform == "linux" and platform == "xcb" and not os.environ.get("WAYLAND_DISPLAY")


def has_display() -> bool:
    """On a server, DISPLAY may name one that is not there."""
    if not _uses_x11():
        return True
    try:
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError:
        return bool(os.environ.get("DISPLAY"))
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    failed = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return not failed


def obstacle() -> str:
    """What would make Qt abort with no useful word."""
    if not _uses_x11():
        return ""
    if not has_display():
        return _("There is no display to open a window on. “neuronscope train” needs none.")
    try:
        ctypes.CDLL("libxcb-cursor.so.0")
    except OSError:
        return _("Qt needs a system library that is missing. On Debian: sudo apt-get install libxcb-cursor0")
    return ""
