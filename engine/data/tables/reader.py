"""The one way in: tells the formats apart by their content, whatever the file is called."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from neuronscope.engine.data.tables import idx, limits, packed, variables
from neuronscope.engine.data.tables.arff import is_arff, read_arff
from neuronscope.engine.data.tables.arrays import read_arrays, with_test_pictures
from neuronscope.engine.data.tables.assembly import assemble
from neuronscope.engine.data.tables.brackets import without_brackets
from neuronscope.engine.data.tables.delimited import read_delimited
from neuronscope.engine.data.tables.libsvm import is_libsvm, read_libsvm
from neuronscope.engine.data.tables.options import ReadOptions, find_sheet
from neuronscope.engine.data.tables.phrases import listed, shortened
from neuronscope.engine.data.tables.table import Table
from neuronscope.engine.errors import InputError, reading_file
from neuronscope.engine.files import guess_text
from neuronscope.engine.i18n import _
from neuronscope.engine.progress import report, stage

_GUESS_ALL = ReadOptions()
XLS_MARK = b"\xd0\xcf\x11\xe0"
_MATLAB = re.compile(rb"MATLAB \d\.\d MAT-file")
# A zip with one of these is a workbook or another document, not a folder of tables.
_DOCUMENT_PARTS = frozenset({"xl/workbook.xml", "[Content_Types].xml", "mimetype", "experiment.json"})
_MOST_WRAPPERS = 2
_LONE_RETURN = re.compile(r"\r(?!\n)")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_MARKUP = re.compile(r"\s*(<(!doctype|html|\?xml|table|meta|head)|%PDF|\{\\rtf)", re.IGNORECASE)


def read_table(path: Path, options: ReadOptions = _GUESS_ALL) -> Table:
    report(0)
    folder = idx.Folder(
        path.name,
        lambda: [each.name for each in path.parent.glob("*") if each.is_file()],
        lambda name: read_bytes(path.with_name(name)),
    )
    table = _read_file(path.stem, read_bytes(path), options, folder)
    report(1)
    return table


def read_content(name: str, data: bytes) -> Table:
    """Read a file that has none beside it."""
    return _read_file(Path(name).stem, data, _GUESS_ALL, idx.Folder(name, list, lambda _name: b""))


def read_text(text: str, options: ReadOptions = _GUESS_ALL) -> Table:
    """Read a pasted block."""
    limits.check_bytes(len(text))
    # A pasted block may lack its last line end without being cut off.
    return _read(_("Pasted data"), text + "\n", replace(options, sheet=None, encoding=None))


def _read_file(name: str, data: bytes, options: ReadOptions, folder: idx.Folder, wrappers: int = 0) -> Table:
    if wrappers > _MOST_WRAPPERS:
        raise _not_text()
    if (unpacked := packed.decompressed(data)) is not None:
        return _read_file(Path(name).stem, unpacked, options, folder, wrappers + 1)
    if idx.is_idx(data):
        found = idx.read_idx(data, folder)
        table = _read_variables(found.name, found.arrays, None, found.test_file)
        return replace(table, notes=(*found.notes, *table.notes))
    members = packed.members(data) if data.startswith(packed.ZIP_MARK) else None
    if data.startswith(XLS_MARK) or (members and not _DOCUMENT_PARTS.isdisjoint(members)):
        from neuronscope.engine.data.tables.workbook import read_workbook

        return read_workbook(name, data, options)
    if data.startswith(variables.NPY_MARK) or (
        members and all(member.endswith(".npy") for member in members)
    ):
        limits.check_bytes(sum((members or {}).values()))
        return _read_variables(name, variables.from_numpy(data), None)
    if _MATLAB.match(data):
        return _read_variables(name, variables.from_matlab(data), None)
    if members is not None:
        return _read_member(data, members, options, wrappers + 1)
    text, encoding = _decode(data, options.encoding)
    del data
    table = _read(name, text, replace(options, sheet=None, encoding=encoding))
    if not encoding.lower().startswith("utf") and not text.isascii():
        note = _("The text is read as {encoding}. If letters look wrong, choose another with --encoding.")
        table = replace(table, notes=(note.format(encoding=encoding.upper()), *table.notes))
    return table


def _read_member(data: bytes, sizes: dict[str, int], options: ReadOptions, wrappers: int) -> Table:
    """The table in a zip. Among several files, `sheet` chooses."""
    names = list(sizes)
    member = (
        find_sheet(names, options.sheet)
        if len(names) > 1 and options.sheet
        else packed.likeliest_member(sizes)
    )
    folder = idx.Folder(member, sizes.keys, partial(packed.unzipped, data))
    if len(names) == 1:
        return _read_file(Path(member).stem, packed.unzipped(data, member), options, folder, wrappers)
    message = _("“{name}” is read from the archive. --sheet chooses among: {names}.")
    note, inner = message.format(name=shortened(member), names=listed(names)), replace(options, sheet=None)
    try:
        table = _read_file(Path(member).stem, packed.unzipped(data, member), inner, folder, wrappers)
    except InputError as error:
        raise InputError(f"{note} {error}") from None
    chosen = replace(table.options, sheet=member)
    return replace(table, notes=(note, *table.notes), sheets=tuple(names), options=chosen)


def _read_variables(
    name: str, arrays: variables.Variables, encoding: str | None, test_file: str = ""
) -> Table:
    arrays, tests = with_test_pictures(arrays)
    with stage(0.3, 0.6):
        grid = read_arrays(arrays)
    with stage(0.6, 1):
        table = assemble(name, grid, ReadOptions(encoding=encoding, decimal="."))
    if not tests:
        return table
    note = _("The test rows come from “{name}”.").format(name=test_file or name)
    return replace(table, notes=(note, *table.notes), test_rows=tests, test_file=test_file or name)


def read_bytes(path: Path) -> bytes:
    with reading_file(path):
        try:
            limits.check_bytes(path.stat().st_size)
        except FileNotFoundError:
            raise InputError(_("There is no file “{path}”.").format(path=path)) from None
        with path.open("rb") as file:
            # A pipe or a device has no size to check beforehand.
            data = file.read() if path.is_file() else file.read(limits.MAX_BYTES + 1)
    limits.check_bytes(len(data))
    return data


def _decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    if encoding:
        try:
            return data.decode(encoding), encoding
        except (LookupError, ValueError):
            message = _("The file cannot be read as “{encoding}”. Try another --encoding, such as cp949.")
            raise InputError(message.format(encoding=encoding)) from None
    if found := guess_text(data):
        return found
    raise _not_text()


def _read(name: str, text: str, options: ReadOptions) -> Table:
    text = text.removeprefix("\ufeff")
    # Windows' line ends can stay, which spares a copy of a long text.
    if "\r" in text and _LONE_RETURN.search(text):
        # Python's csv module, left to Windows' line ends, writes the first of these.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    check_is_table(text)
    if variables.JSON_START.match(text):
        return _read_variables(name, variables.from_json(text), options.encoding)
    with stage(0, 0):  # these look only at the start
        arff = is_arff(text)
        libsvm = not arff and options.delimiter is None and is_libsvm(text)
    with stage(0.05, 0.9):
        if arff or libsvm:
            grid = read_arff(text) if arff else read_libsvm(text)
            options = ReadOptions(encoding=options.encoding, decimal=".")
        else:
            grid, options = read_delimited(without_brackets(text), options)
    with stage(0.9, 1):
        return assemble(name, grid, options)


def check_is_table(text: str) -> None:
    if not text or text.isspace():
        raise InputError(_("There is nothing to read: the data is empty."))
    start = text[:4096]
    if len(_CONTROL.findall(start)) > max(1, len(start) // 20):
        raise _not_text()
    if _MARKUP.match(start):
        raise InputError(_("This is a web page or a document, not a table. Save it as CSV or xlsx."))


def _not_text() -> InputError:
    return InputError(
        _(
            "The file is not text or a workbook that can be read. Save the table as CSV or xlsx, "
            "or name its encoding with --encoding."
        )
    )
