"""Opens the window in a process of its own, where it can neither block nor crash the caller's."""

import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from neuronscope.commands.running import note
from neuronscope.engine.i18n import SOURCE_LANGUAGE, _, language
from neuronscope.engine.runs import saving
from neuronscope.gui.window.app import has_display, obstacle


def show(saved: saving.Saved) -> None:
    """It says what is in the way, and raises nothing: the rest of a notebook must still run in Colab."""
    if not has_display():
        note(
            _(
                "There is no display here to open a window on. In a notebook, put the run on a cell's last "
                'line to replay it. Or use save("run.nscope"), and open that file on your own computer.'
            )
        )
    elif reason := obstacle():
        note(reason)
    else:
        descriptor, name = tempfile.mkstemp(saving.ENDING, "neuronscope-")
        os.close(descriptor)
        saving.save(saved, Path(name))
        window = subprocess.Popen(
            [sys.executable, "-P", "-m", "neuronscope", "--handed", name],  # -P: no random.py of the user's
            env=_environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            # Interrupting or restarting the caller must not take unsaved work with it.
            start_new_session=True,
            creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
        )
        threading.Thread(target=_see_out, args=(window, Path(name)), daemon=True).start()


def _environment() -> dict[str, str]:
    variables = dict(os.environ)
    variables.pop("QT_QPA_PLATFORM_PLUGIN_PATH", None)  # OpenCV points it at another Qt's plugins
    return variables if language() == SOURCE_LANGUAGE else variables | {"LANGUAGE": language()}


def _see_out(window: subprocess.Popen[bytes], handed: Path) -> None:
    if window.wait() and handed.exists():
        note(_("The window could not open. To see why, run “neuronscope” in a terminal."))
    handed.unlink(missing_ok=True)
