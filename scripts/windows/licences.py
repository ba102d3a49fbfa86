"""Gathers the licence of everything in the installer into one file. A part without one stops the build."""

import re
import sys
from collections.abc import Iterable, Iterator
from importlib.metadata import distributions
from pathlib import Path

from scripts.windows.places import SITE, TREE, pins

LICENCE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
COMMON = Path("/usr/share/common-licenses")
PREFACE = """\
Neuronscope is under the MIT licence. What comes with it has its own licences, all given below.
SQLite has none, as it is in the public domain.

Qt and Qt for Python (PySide6, Shiboken6) {qt} are used under the GNU LGPL, version 3. They are unchanged, and
are separate libraries in {site}, where you may replace them.
Their source is at https://code.qt.io, and Qt lists the code of others in it at
https://doc.qt.io/qt-6/licenses-used-in-qt.html.
"""


def write_licences(conda_packages: Iterable[Path], debian_packages: Iterable[str]) -> None:
    parts = dict(_of_wheels())
    for folder in conda_packages:
        if not folder.name.startswith("libsqlite"):
            parts[folder.name] = sorted((folder / "info/licenses").rglob("*"))
    parts |= {name: [Path("/usr/share/doc", name, "copyright")] for name in (*debian_packages, "nsis")}
    parts["Qt, PySide6 and Shiboken6"] = [COMMON / "LGPL-3", COMMON / "GPL-3"]
    preface = PREFACE.format(qt=pins("wheels.txt")["pyside6-essentials"], site=SITE.replace("/", "\\"))
    pieces = [preface, *(f"  {name}" for name in parts)]
    for name, paths in parts.items():
        texts = [path for path in paths if path.is_file() and path.suffix not in (".DOCX", ".RTF")]
        if not texts:
            sys.exit(f"No licence was found for {name}.")
        for path in texts:
            pieces += ["", "=" * 79, f"{name}: {path.name}", "=" * 79, path.read_text("utf-8", "replace")]
    (TREE / "Licences.txt").write_text("\n".join(pieces), "utf-8-sig", newline="\r\n")


def _of_wheels() -> Iterator[tuple[str, list[Path]]]:
    for wheel in sorted(distributions(path=[str(TREE / SITE)]), key=lambda each: each.name.lower()):
        if not wheel.name.lower().startswith(("pyside6", "shiboken6")):  # they hold only the commercial one
            names = [name for name in wheel.files or () if LICENCE.search(str(name)) and name.suffix != ".py"]
            yield f"{wheel.name} {wheel.version}", [Path(name.locate()) for name in names]
