"""A new Korean Windows 10, as far as Wine can be one, with a mouse and a keyboard."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from scripts.windows.places import WORK

Found = TypeVar("Found")
FOLDER = WORK / "wine"
PICTURES = WORK / "screenshots"
DRIVE = FOLDER / "prefix" / "drive_c"
USER = DRIVE / "users" / "김 학생"  # so every path has a space and letters beyond ASCII
PATIENCE_SECONDS = 300

ENVIRONMENT = {
    **{name: os.environ[name] for name in ("PATH", "DISPLAY", "XAUTHORITY") if name in os.environ},
    "HOME": str(FOLDER / "home"),  # Wine links Documents to it
    "USER": USER.name,
    "LOCPATH": str(FOLDER),
    "LC_ALL": "ko_KR.UTF-8",  # gives code page 949
    "WINEPREFIX": str(DRIVE.parent),
    "WINEDEBUG": "-all",
    # Wine 8's own C library lacks functions that NumPy calls, and Python's query of WMI crashes it.
    "WINEDLLOVERRIDES": "ucrtbase=n,b;_wmi.pyd,mscoree,mshtml,winedbg.exe,winemenubuilder.exe=",
}


@contextmanager
def new_computer() -> Iterator[None]:
    for folder in (FOLDER, PICTURES):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
    for folder in (FOLDER / "home", DRIVE.parent):
        folder.mkdir()
    subprocess.run(["localedef", "-i", "ko_KR", "-f", "UTF-8", FOLDER / ENVIRONMENT["LC_ALL"]], check=True)
    with subprocess.Popen(["openbox"], env=ENVIRONMENT, stdout=subprocess.DEVNULL) as window_manager:
        try:
            subprocess.run(["wineserver", "--persistent"], env=ENVIRONMENT)
            start("winecfg", "-v", "win10").wait()
            _add_random_numbers()
            yield
        finally:
            subprocess.run(["wineserver", "--kill"], env=ENVIRONMENT)  # of this prefix alone
            window_manager.terminate()


def _add_random_numbers() -> None:
    """Stands in for a library of Windows that the reader of workbooks needs, and Wine 8 lacks."""
    exports, library = FOLDER / "exports.def", DRIVE / "windows/system32/bcryptprimitives.dll"
    exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    if not library.exists():
        subprocess.run(["x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", library, exports], check=True)


def inside(path: Path) -> str:
    return "C:\\" + "\\".join(path.relative_to(DRIVE).parts)


def start(*command: str | Path, variables: dict[str, str] | None = None, **options: Any) -> Any:
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    return subprocess.Popen(["wine", *command], env=ENVIRONMENT | (variables or {}), **(streams | options))


def run(*command: str | Path, **options: Any) -> tuple[int, str]:
    """The exit status and the standard output."""
    process = start(*command, stdout=subprocess.PIPE, encoding="utf-8", errors="replace", **options)
    output = process.communicate(timeout=PATIENCE_SECONDS)[0]
    return process.returncode, output


def wait_for(what: str, look: Callable[[], Found]) -> Found:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited in vain for {what}.")
        time.sleep(0.3)
    return found


def xdotool(*arguments: object) -> str:
    command = ["xdotool", *map(str, arguments)]
    return subprocess.run(command, env=ENVIRONMENT, capture_output=True, encoding="utf-8").stdout.strip()


def active_title() -> str:
    return xdotool("getactivewindow", "getwindowname")


def photograph(name: str) -> None:
    time.sleep(1)  # for the paint
    subprocess.run(["import", "-window", "root", PICTURES / f"{name}.png"], check=True)
