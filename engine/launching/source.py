"""A script or a notebook as one text of plain Python. Reading it runs nothing."""

import importlib.util
import re
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from neuronscope.engine.errors import InputError, reading_file
from neuronscope.engine.i18n import _
from neuronscope.engine.launching.modules import own_modules
from neuronscope.engine.launching.notebook import code_cells

SUFFIXES = (".py", ".ipynb")
HEADING = re.compile(r"^# %% Cell (\d{1,9})$")
IMPORTED = re.compile(r"^# %% Imported: (\S+\.py)$", re.MULTILINE)
MOST_SHOWN = 5000  # lines
MOST_MEGABYTES = 100  # a notebook holds its pictures, and a starter its data


class Source(NamedTuple):
    path: Path
    text: str  # a notebook's has a heading before each code cell; the program's own modules follow it

    @property
    def cells(self) -> dict[int, int]:
        """Each code cell's number, by the line of its heading."""
        lines = self.text.split("\n") if self.path.suffix.lower() == ".ipynb" else []
        return {at: int(match[1]) for at, line in enumerate(lines, 1) if (match := HEADING.fullmatch(line))}

    @property
    def modules(self) -> dict[int, str]:
        """Each one's path within the program's folder, by the line of its heading."""
        lines = enumerate(self.text.split("\n"), 1)
        return {at: match[1] for at, line in lines if (match := IMPORTED.fullmatch(line))}

    def module_at(self, line: int) -> str | None:
        return next((name for heading, name in reversed(self.modules.items()) if heading <= line), None)

    def numbered(self) -> list[tuple[str, str]]:
        """The lines to show, each after its number. A cell counts its own from 1."""
        lines = self.text.rstrip("\n").split("\n")
        lines[MOST_SHOWN:] = ["…"] * (len(lines) > MOST_SHOWN)
        cells = pairwise([0, *self.cells, *self.modules, len(lines) + 1])
        numbers = [str(number or "") for start, end in cells for number in range(end - start)][1:]
        return list(zip(numbers, lines, strict=False))

    def place(self, line: int) -> tuple[int | None, int]:
        """The cell, if this is a notebook, and the line within it."""
        cells = self.cells
        heading = max((heading for heading in (*cells, *self.modules) if heading <= line), default=0)
        return cells.get(heading), line - heading

    def where(self, line: int) -> str:
        cell, within = self.place(line)
        words = _("line {line}") if cell is None else _("cell {cell}, line {line}")
        return ", ".join(filter(None, [self.module_at(line), words.format(cell=cell, line=within)]))


def read_source(path: Path) -> Source:
    with reading_file(path), path.open("rb") as file:
        data = file.read(MOST_MEGABYTES * 2**20 + 1)
    if len(data) > MOST_MEGABYTES * 2**20:
        raise InputError(_("A program may be {size} MB at most.").format(size=MOST_MEGABYTES))
    text = source_of(path, data).text
    modules = own_modules(path.parent, text)
    text, *texts = (IMPORTED.sub(r"\g<0> ", each) for each in (text, *modules.values()))
    parts = (f"\n# %% Imported: {name}\n{each}" for name, each in zip(modules, texts, strict=True))
    return Source(path, text + "".join(parts))


def source_of(path: Path, data: bytes) -> Source:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(_("A program is a .py or .ipynb file, and {path} is neither.").format(path=path))
    if path.suffix.lower() == ".py":
        return Source(path, _script(data))
    lines = []
    for number, code in code_cells(data):
        lines += [f"# %% Cell {number}", *(HEADING.sub(r"\g<0> ", line) for line in code), ""]
    return Source(path, "\n".join(lines))


def _script(data: bytes) -> str:
    try:
        return importlib.util.decode_source(data)
    except (SyntaxError, ValueError, LookupError) as error:
        raise InputError(
            _("Python cannot read this file's encoding. Save it again as UTF-8 in your editor.")
        ) from error
