"""What the build and the check agree on: where things are, and which versions."""

import subprocess
from pathlib import Path

from engine import VERSION

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
WORK = ROOT / "build" / "windows"
TREE = WORK / "tree"  # what the installer unpacks
INSTALLER = ROOT / "dist" / f"Neuronscope-{VERSION}-setup.exe"
RUNTIME = "neuronscope-python"  # an upgrade deletes this folder, so no other program may have its name
SITE = f"{RUNTIME}/Lib/site-packages"


def pins(name: str) -> dict[str, str]:
    lines = (HERE / name).read_text("utf-8").splitlines()
    return dict(line.split("==") for line in lines if not line.startswith("#"))


def wheels_for_windows(*arguments: str | Path) -> None:
    """Runs `uv pip` for the installer's Python."""
    target = ("--python-platform=x86_64-pc-windows-msvc", f"--python-version={pins('python.txt')['python']}")
    subprocess.run(["uv", "pip", *arguments, *target, "--only-binary=:all:"], check=True)
