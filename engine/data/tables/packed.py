"""Takes a table out of a packed file, never unpacking more than the limit."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import Any

from neuronscope.engine.data.tables import limits
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _

ZIP_MARK = b"PK\x03\x04"
_STREAMS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_OTHER_ARCHIVE = re.compile(rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\x00 ]", re.DOTALL)
_UNUSUAL = N_("The archive has a password, or is packed in an unusual way. Unpack it, and open the table.")
_CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.[^/])|/$")
_PROSE = re.compile(r"readme.*|licen[cs]e.*|index|.*\.(names|info|md|pdf|docx?|html?|png|jpe?g|py|ipynb)")


def decompressed(data: bytes) -> bytes | None:
    """None if it is no compressed stream."""
    if _OTHER_ARCHIVE.match(data):
        raise InputError(_(_UNUSUAL))
    if not (opener := next((each for mark, each in _STREAMS.items() if re.match(mark, data)), None)):
        return None
    with _clear_errors(), opener(io.BytesIO(data)) as file:
        unpacked: bytes = file.read(limits.MAX_BYTES + 1)
    limits.check_bytes(len(unpacked))
    return unpacked


def members(data: bytes) -> dict[str, int]:
    """The size of each file in a zip, by its name."""
    with _clear_errors(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        files = archive.infolist()
        # The library unpacks the other methods with no bound.
        if any(file.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for file in files):
            raise NotImplementedError
    return {file.filename: file.file_size for file in files if not _CLUTTER.search(file.filename)}


def likeliest_member(sizes: dict[str, int]) -> str:
    """The largest file that is no description; one for training before any other."""
    if not sizes:
        raise InputError(_("There is nothing to read: the data is empty."))

    def worth(path: str) -> tuple[bool, bool, int]:
        name = PurePosixPath(path).name.lower()
        return not _PROSE.fullmatch(name), "train" in name, sizes[path]

    return max(sizes, key=worth)


def unzipped(data: bytes, name: str) -> bytes:
    with _clear_errors(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = archive.getinfo(name).file_size
        limits.check_bytes(size)
        with archive.open(name) as file:
            return file.read(size + 1)


@contextmanager
def _clear_errors() -> Iterator[None]:
    try:
        yield
    except RuntimeError:
        raise InputError(_(_UNUSUAL)) from None
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError):
        raise InputError(_("The file is cut off or damaged. Get it again, or save it anew as CSV.")) from None
