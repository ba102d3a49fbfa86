"""The installed window, from outside: real clicks and keys go in, and witness.py tells what it shows."""

import gettext
import json
import shutil
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from scripts.windows import wine
from scripts.windows.places import HERE, ROOT
from scripts.windows.wine import wait_for, xdotool

SEEN = wine.DRIVE / "seen.json"
korean = gettext.translation("neuronscope", ROOT / "resources/locale", ["ko"]).gettext


def add_witness(site: Path) -> None:
    shutil.copy(HERE / "witness.py", site)
    is_window = '"pythonw" in sys.executable and "launch.py" in str(sys.orig_argv)'
    needs_qt = f'({is_window} or "worksheet" in sys.orig_argv)'
    (site / "witness.pth").write_text(f'import sys; {needs_qt} and __import__("witness")\n')


def seen() -> dict[str, Any]:
    """As it is now: an account that was written earlier does not count."""
    SEEN.unlink(missing_ok=True)

    def read() -> Any:
        with suppress(OSError, ValueError):
            return json.loads(SEEN.read_bytes())

    return wait_for("the window", read)


def until(what: str, holds: Callable[[dict[str, Any]], object]) -> dict[str, Any]:
    return wait_for(what, lambda: now if holds(now := seen()) else None)


def until_shown(text: str) -> None:
    until(f"“{text}”", lambda now: any(text in name for name in now["places"]))


def open_by_double_click(path: Path) -> None:
    assert wine.start("start", wine.inside(path), cwd=path.parent).wait() == 0, f"nothing opens {path.name}"
    until("the first paint", lambda now: now["places"])


def click(name: str, right: int = 0, down: int = 0, button: int = 1) -> None:
    """`name` is a widget's class or its text. The click is this far from its middle."""

    def place() -> Any:
        return seen()["places"].get(name)

    x, y = wait_for(f"“{name}” to stand still", lambda: (first := place()) == place() and first)
    xdotool("mousemove", x + right, y + down, "click", button)


def press(*keys: str) -> None:
    if not seen()["has_dialog"]:  # Wine leaves no window active after a file dialog
        xdotool("search", "--onlyvisible", "--name", " Neuronscope$", "windowactivate", "--sync")
        until("the keyboard", lambda now: now["is_active"])
    xdotool("key", "--delay", 100, *keys)


def choose_file(keys: str, path: Path) -> None:
    """The name is pasted, since Wine loses Korean letters that xdotool types."""
    subprocess.run(["xclip", "-selection", "clipboard"], input=path.name.encode(), check=True)
    until("the clipboard", lambda now: now["clipboard"] == path.name)
    press(keys)
    wait_for("the file dialog", lambda: (title := wine.active_title()) and "Neuronscope" not in title)
    time.sleep(1)
    xdotool("key", "--delay", 300, "Home", "shift+End", "ctrl+v", "Return")


def kill() -> None:
    status, _output = wine.run("taskkill", "/f", "/pid", str(seen()["pid"]))
    assert status == 0
    wait_for("the window to go", lambda: not xdotool("search", "--name", " Neuronscope$"))
