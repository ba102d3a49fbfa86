"""Measures an xlsx file before it is opened: a sheet is loaded as one rectangle, however empty that is."""

import io
import re
import zipfile
import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from xml.etree import ElementTree

from neuronscope.engine.data.tables import limits
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.progress import report

# Cells that hold something. One that is only formatted closes its own tag.
_CELL = re.compile(rb"""[<:]c\s(?:[^>]*?\s)??r=["']([A-Za-z]+)(\d{1,12})["'][^>]*+(?<!/)>(?!</)""")
# A formula whose result is an empty text has the type “str”.
_UNCOMPUTED = re.compile(
    rb'<c r="([A-Z]+)\d+"(?![^<>]*t="str")[^<>]*+><f[^<>]*+>(?:[^<]*+</f>)?(?:<v ?/>|<v></v>)?</c>'
)
_HIDDEN = re.compile(rb'<(?:row|col)(?=[^<>]*\shidden="(?:1|true)")\s[^<>]*+>')
_PLACE = re.compile(rb'\s(r|min|max)="(\d{1,9})"')
_CHUNK = 2**20
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ElementTree.ParseError, RuntimeError, ValueError)


@dataclass
class Survey:
    """What the library does not tell of a sheet. Rows and columns count from 1."""

    # The first and the last that are filled.
    rows: set[int] = field(default_factory=set)
    columns: set[int] = field(default_factory=set)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    # Columns with a formula that has no stored value.
    uncomputed: set[int] = field(default_factory=set)

    @property
    def shape(self) -> tuple[int, int]:
        return _span(self.rows), _span(self.columns)

    def add(self, xml: bytes) -> None:
        if cells := _CELL.findall(xml):
            letters, digits = map(set, zip(*cells, strict=True))
            self.rows = _ends(self.rows | set(map(int, digits)))
            self.columns = _ends(self.columns | set(map(_column_number, letters)))
        if b"<f" in xml:
            self.uncomputed.update(map(_column_number, _UNCOMPUTED.findall(xml)))
        if b'hidden="1"' in xml or b'hidden="true"' in xml:
            for tag in _HIDDEN.findall(xml):
                at = {name: int(value) for name, value in _PLACE.findall(tag)}
                if b"r" in at:
                    self.hidden_rows.add(at[b"r"])
                else:
                    last = min(at.get(b"max", 0), limits.MAX_COLUMNS)
                    self.hidden_columns.update(range(at.get(b"min", 1), last + 1))


def damaged() -> InputError:
    return InputError(_("The workbook is cut off or damaged. Get it again, or save it anew as xlsx or CSV."))


def survey_sheets(data: bytes) -> dict[str, Survey]:
    """By each sheet's name."""
    surveys: defaultdict[str, Survey] = defaultdict(Survey)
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
                rest = b""
                with archive.open(member) as stream:
                    while chunk := stream.read(_CHUNK):
                        done += len(chunk)
                        report(done / total)
                        if name is not None:
                            surveys[name].add(rest + chunk)
                        rest = chunk[-256:]
    except _DAMAGE:
        raise damaged() from None
    return dict(surveys)


def _sheet_names(archive: zipfile.ZipFile) -> dict[str, str]:
    """The name of each sheet, by the name of its file."""
    try:
        workbook, relations = archive.read("xl/workbook.xml"), archive.read("xl/_rels/workbook.xml.rels")
    except KeyError:
        message = _(
            "This is a document of another kind, not an xlsx workbook. Save the table as xlsx or CSV."
        )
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
