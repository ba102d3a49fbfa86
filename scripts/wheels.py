"""Checks that every system gets wheels, on each supported Python: `uv run python -m scripts.wheels`.

An installer takes the newest version that fits, and compiles it if it has no wheel. So it is not enough that
some older version has one.
"""

import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent / "pyproject.toml"
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
SYSTEMS = {
    "Windows": ("x86_64-pc-windows-msvc", PYTHONS),
    "Mac, Apple silicon": ("aarch64-apple-darwin", PYTHONS),
    "Mac, Intel": ("x86_64-apple-darwin", PYTHONS[:3]),  # Numba left these Macs before Python 3.14
    "Linux": ("x86_64-manylinux_2_36", PYTHONS),  # the C library of Debian 12
}


def fault(platform: str, python: str) -> str:
    target = [f"--python-platform={platform}", f"--python-version={python}"]
    command = ["uv", "pip", "compile", "--quiet", "--no-header", "--no-annotate", *target, str(PROJECT)]
    usual, wheels = (
        subprocess.run(command + only, capture_output=True, text=True)
        for only in ([], ["--only-binary=:all:"])
    )
    if usual.returncode or wheels.returncode:
        return wheels.stderr or usual.stderr
    lacking = sorted(set(usual.stdout.split()) - set(wheels.stdout.split()))
    return f"no wheel for {', '.join(lacking)}" if lacking else ""


def main() -> int:
    faults = []
    for system, (platform, pythons) in SYSTEMS.items():
        for python in pythons:
            faults.append(fault(platform, python))
            print(f"{system}, Python {python}: {faults[-1] or 'wheels'}", flush=True)
    return any(faults)


if __name__ == "__main__":
    sys.exit(main())
