"""The one way in: tells the formats apart by their content, whatever the file is called."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.data.tables import limits
from engine.data.tables.arff import is_arff, read_arff
from engine.data.tables.assembly import assemble
from engine.data.tables.delimited import read_delimited
from engine.data.tables.libsvm import is_libsvm, read_libsvm
from engine.data.tables.options import Progress, ReadOptions, no_progress, part_of
from engine.data.tables.table import Table
from engine.errors import InputError, unreadable
from engine.i18n import _

# Among all encodings, the library takes short Korean headers for Chinese. Its scoring is made for prose, and
# takes accents in valid UTF-8 for Korean; with next to nothing to score, the first that fits wins.
DETECTION: dict[str, Any] = {
    "cp_isolation": ["utf_8", "utf_16", "cp949", "cp1252"],
    "steps": 1,
    "chunk_size": 1,
    "threshold": 10,
    "preemptive_behaviour": False,
}
_GUESS_ALL = ReadOptions()
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_LONE_RETURN = re.compile(r"\r(?!\n)")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_MARKUP = re.compile(r'\s*(<(!doctype|html|\?xml|table|meta|head)|\[?\s*\{\s*"|%PDF|\{\\rtf)', re.IGNORECASE)


def read_table(path: Path, options: ReadOptions = _GUESS_ALL, progress: Progress | None = None) -> Table:
    progress = progress or no_progress
    progress(0)
    data = _read_bytes(path)
    if data.startswith(_WORKBOOK_MARKS):
        from engine.data.tables.workbook import read_workbook

        table = read_workbook(path.stem, data, options, progress)
    else:
        text, encoding = _decode(data, options.encoding)
        del data
        table = _read(path.stem, text, replace(options, sheet=None, encoding=encoding), progress)
        if not encoding.lower().startswith("utf") and not text.isascii():
            note = _("The text is read as {encoding}. If letters look wrong, choose another with --encoding.")
            table = replace(table, notes=(note.format(encoding=encoding.upper()), *table.notes))
    progress(1)
    return table


def read_text(text: str, options: ReadOptions = _GUESS_ALL) -> Table:
    """Read a pasted block."""
    limits.check_bytes(len(text))
    # A pasted block may lack its last line end without being cut off.
    return _read(_("Pasted data"), text + "\n", replace(options, sheet=None, encoding=None), no_progress)


def _read_bytes(path: Path) -> bytes:
    try:
        limits.check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            # A pipe or a device has no size to check beforehand.
            data = file.read() if path.is_file() else file.read(limits.MAX_BYTES + 1)
    except FileNotFoundError:
        raise InputError(_("There is no file “{path}”.").format(path=path)) from None
    except OSError as error:
        raise unreadable(path, error) from None
    limits.check_bytes(len(data))
    return data


def _decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    if encoding:
        try:
            return data.decode(encoding), encoding
        except (LookupError, ValueError):
            message = _("The file cannot be read as “{encoding}”. Try another --encoding, such as cp949.")
            raise InputError(message.format(encoding=encoding)) from None
    from charset_normalizer import from_bytes

    match = from_bytes(data, **DETECTION).best()
    if match is None:
        raise _not_text()
    return str(match), match.encoding.replace("_", "-")


def _read(name: str, text: str, options: ReadOptions, progress: Progress) -> Table:
    text = text.removeprefix("\ufeff")
    # Windows' line ends can stay, which spares a copy of a long text.
    if "\r" in text and _LONE_RETURN.search(text):
        # Python's csv module, left to Windows' line ends, writes the first of these.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    _check_is_table(text)
    reading, finishing = part_of(progress, 0.05, 0.9), part_of(progress, 0.9, 1)
    fixed = ReadOptions(encoding=options.encoding, decimal=".")
    if is_arff(text):
        grid, as_text = read_arff(text, reading)
        return assemble(name, grid, fixed, finishing, as_text)
    if options.delimiter is None and is_libsvm(text):
        table = assemble(name, read_libsvm(text, reading), fixed, finishing)
        note = _("The file is in LIBSVM's form: the label is column 1, and an absent index is 0.")
        return replace(table, declared_label=1, notes=(note, *table.notes))
    grid, options = read_delimited(text, options, reading)
    return assemble(name, grid, options, finishing)


def _check_is_table(text: str) -> None:
    if not text or text.isspace():
        raise InputError(_("There is nothing to read: the data is empty."))
    start = text[:4096]
    if len(_CONTROL.findall(start)) > max(1, len(start) // 20):
        raise _not_text()
    if _MARKUP.match(start):
        raise InputError(_("This is a web page, JSON or a document, not a table. Save it as CSV or xlsx."))


def _not_text() -> InputError:
    return InputError(
        _(
            "The file is not text or a workbook that can be read. Save the table as CSV or xlsx, "
            "or name its encoding with --encoding."
        )
    )
