"""Measures an xlsx file before it is opened: a sheet is loaded as one rectangle, however empty that is."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath
from xml.etree import ElementTree

from engine.data.tables import limits
from engine.data.tables.options import Progress
from engine.errors import InputError
from engine.i18n import _

# Cells that hold something. One that is only formatted closes its own tag.
_CELL = re.compile(rb"""[<:]c\s(?:[^>]*?\s)??r=["']([A-Za-z]+)(\d{1,12})["'][^>]*+(?<!/)>(?!</)""")
_CHUNK = 2**20
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ElementTree.ParseError, RuntimeError, ValueError)


def sheet_shapes(data: bytes, progress: Progress) -> dict[str, tuple[int, int]]:
    """The rows and columns that each sheet's cells span, by its name."""
    shapes = {}
    for done, name, shape in _measure(data):
        progress(done)
        if name is not None:
            shapes[name] = shape
    return shapes


def damaged() -> InputError:
    return InputError(_("The workbook is cut off or damaged. Get it again, or save it anew as xlsx or CSV."))


def _measure(data: bytes) -> Iterator[tuple[float, str | None, tuple[int, int]]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            total = sum(member.file_size for member in archive.infolist())
            limits.check_bytes(total)
            names = _sheet_names(archive)
            done = 0
            # Every member is unpacked, which fails for one that understates its size.
            for member in archive.infolist():
                name = (
                    names.get(PurePosixPath(member.filename).name) if "sheets/" in member.filename else None
                )
                rows: set[int] = set()
                columns: set[int] = set()
                rest = b""
                with archive.open(member) as stream:
                    while chunk := stream.read(_CHUNK):
                        done += len(chunk)
                        if name is not None and (cells := _CELL.findall(rest + chunk)):
                            letters, digits = map(set, zip(*cells, strict=True))
                            rows = _ends(rows | set(map(int, digits)))
                            columns = _ends(columns | set(map(_column_number, letters)))
                        rest = chunk[-256:]
                        yield done / total, name, (_span(rows), _span(columns))
    except _DAMAGE:
        raise damaged() from None


def _sheet_names(archive: zipfile.ZipFile) -> dict[str, str]:
    """The name of each sheet, by the name of its file."""
    try:
        workbook, relations = archive.read("xl/workbook.xml"), archive.read("xl/_rels/workbook.xml.rels")
    except KeyError:
        message = _("This is an archive, but no xlsx workbook. Unpack it, or save the table as xlsx or CSV.")
        raise InputError(message) from None
    targets = {link.get("Id"): link.get("Target", "") for link in ElementTree.fromstring(relations)}
    return {
        PurePosixPath(targets.get(value, "")).name: sheet.get("name", "")
        for sheet in ElementTree.fromstring(workbook).iterfind(".//{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id")
    }


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[:-9:-1]))


def _ends(numbers: set[int]) -> set[int]:
    return {min(numbers), max(numbers)}


def _span(numbers: set[int]) -> int:
    return max(numbers) - min(numbers) + 1 if numbers else 0
