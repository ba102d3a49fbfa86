"""The files that a class handed in, from a folder or a zip. Nothing is unpacked onto the disk."""

import io
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from neuronscope.engine.errors import InputError, reading_file, reason_of
from neuronscope.engine.files import guess_text
from neuronscope.engine.i18n import _
from neuronscope.engine.progress import report
from neuronscope.engine.runs.saving import DAMAGE

MOST_BYTES = 20 * 2**20  # of one file
MOST_FILES, MOST_UNPACKED = 20_000, 2 * 2**30
MOST_IN_OWN_ZIP = 100
UTF8_NAME = 0x800
CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.[^/.]|~\$|(thumbs\.db|desktop\.ini)$)|/$", re.IGNORECASE)
# Ada Kim_12345_assignsubmission_file/work, with one more _ or no folder; kimada_LATE_123_456789_work
MOODLE = re.compile(r"(?:^|/)(?P<name>[^/]*?[^/_])_+(?P<number>\d+)_assignsubmission_[a-z]+(?:_?/|_)")
CANVAS = re.compile(r"(?:^|/)(?P<name>[^/_\d]+)_(?P<late>(?i:late)_)?(?P<number>\d+)_\d{4,}_")


class Found(NamedTuple):
    path: str  # within the folder
    content: bytes
    fault: str = ""  # why there is no content

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def sender(self) -> str:
        """Whose it is, by Moodle or Canvas."""
        found = MOODLE.search(self.path) or CANVAS.search(self.path)
        return f"{found['name']} ({found['number']})" if found else ""

    @property
    def notes(self) -> list[str]:
        found = CANVAS.search(self.path)
        return [_("Canvas marks it as late.")] if found and found["late"] else []


class _Entry(NamedTuple):
    path: str
    size: int
    open: Callable[[], IO[bytes]]


def is_collection(path: Path) -> bool:
    """A zip of one file is that file, unless Moodle or Canvas packed it."""
    if path.suffix.lower() == ".zip":
        with suppress(OSError, *DAMAGE), zipfile.ZipFile(path) as archive:
            entries = _of_zip(archive, "")
            return len(entries) > 1 or any(Found(each.path, b"").sender for each in entries)
    return path.is_dir()


def collect(source: Path, skip: Collection[Path] = ()) -> Iterator[Found]:
    """One at a time, in the order of their names. `skip` holds files and folders that are no student's."""
    try:
        with reading_file(source):
            if source.is_dir():
                yield from _each(_of_folder(source, {path.resolve() for path in skip}), depth=0)
            elif source.suffix.lower() == ".zip":
                with zipfile.ZipFile(source) as archive:
                    yield from _each(_of_zip(archive, ""), depth=1)
            else:
                yield from _each([_on_disk(source.name, source)], depth=0)
    except DAMAGE as error:
        raise InputError(
            _("“{name}” is cut off or damaged. Download it again.").format(name=source.name)
        ) from error


def _each(entries: list[_Entry], depth: int) -> Iterator[Found]:
    if not entries:
        raise InputError(_("There are no files to grade."))
    files = size = 0  # with what is in zips within zips
    for index, entry in enumerate(entries):
        for found in _read(entry, depth):
            report(index / len(entries))
            _check(files := files + 1, size := size + len(found.content), MOST_FILES, MOST_UNPACKED)
            yield found


def _on_disk(name: str, path: Path) -> _Entry:
    return _Entry(name, path.stat().st_size, lambda: path.open("rb"))


def _of_folder(folder: Path, skip: set[Path]) -> list[_Entry]:
    entries = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if Path(parent, name).resolve() not in skip and name[0] != "."]
        for path in (Path(parent, name) for name in files):
            if path.is_file() and path.resolve() not in skip:
                name = _decoded([os.fsencode(path.relative_to(folder).as_posix())])[0]
                entries.append(_on_disk(name, path))
        _check(len(entries), 0, MOST_FILES, MOST_UNPACKED)
    return _tidied(entries)


def _of_zip(archive: zipfile.ZipFile, prefix: str) -> list[_Entry]:
    members = archive.infolist()
    # Windows writes names in its code page, and macOS in UTF-8, and neither says so.
    unmarked = [each for each in members if not each.flag_bits & UTF8_NAME]
    decoded = _decoded([each.orig_filename.encode("cp437") for each in unmarked])
    names = dict(zip(unmarked, decoded, strict=True))
    entries = _tidied(
        [
            _Entry(prefix + names.get(each, each.filename), each.file_size, partial(_open, archive, each))
            for each in members
        ]
    )
    _check(len(entries), _unpacked(entries), MOST_FILES, MOST_UNPACKED)
    return entries


def _decoded(names: list[bytes]) -> list[str]:
    text, _encoding = guess_text(b"/\n/".join(names)) or ("", "")
    decoded = text.split("/\n/")
    return decoded if text and len(decoded) == len(names) else [name.decode("cp437") for name in names]


def _open(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others unpack with no bound
        raise NotImplementedError
    return archive.open(member)


def _tidied(entries: list[_Entry]) -> list[_Entry]:
    named = (
        each._replace(path=unicodedata.normalize("NFC", each.path).replace("\\", "/")) for each in entries
    )
    return sorted((each for each in named if not CLUTTER.search(each.path)), key=lambda each: each.path)


def _unpacked(entries: list[_Entry]) -> int:
    return sum(each.size for each in entries if each.size <= MOST_BYTES)  # a larger one is not read


def _check(files: int, size: int, most_files: int, most_bytes: int) -> None:
    if files > most_files:
        raise InputError(_("There are more than the limit of {limit:,} files.").format(limit=most_files))
    if size > most_bytes:
        message = _("The files unpack to more than the limit of {limit:,} MB.")
        raise InputError(message.format(limit=most_bytes // 2**20))


def _read(entry: _Entry, depth: int) -> Iterator[Found]:
    """`depth` counts the zips around it: the class's, and within that a student's own."""
    is_zip = entry.path.lower().endswith(".zip") and entry.size > 0 and depth < 2
    try:
        if entry.size > MOST_BYTES and not (is_zip and depth == 0):
            raise InputError(
                _("The file is larger than the limit of {limit} MB.").format(limit=MOST_BYTES // 2**20)
            )
        with entry.open() as file:
            if not is_zip:
                yield Found(entry.path, file.read(entry.size))
                return
            with zipfile.ZipFile(io.BytesIO(file.read(entry.size)) if depth else file) as archive:
                inner = _of_zip(archive, entry.path + "/")
                if depth:
                    _check(len(inner), _unpacked(inner), MOST_IN_OWN_ZIP, MOST_BYTES)
                yield from (found for each in inner for found in _read(each, depth + 1))
                if not inner:
                    yield Found(entry.path, b"")
    except InputError as error:
        yield Found(entry.path, b"", str(error))
    except OSError as error:
        yield Found(entry.path, b"", _("The file cannot be read: {reason}.").format(reason=reason_of(error)))
    except DAMAGE:
        yield Found(
            entry.path, b"", _("The zip is damaged here, has a password, or is packed in an unusual way.")
        )
