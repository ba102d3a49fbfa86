"""Takes a table out of a gzip or zip file, never unpacking more than the limit."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from neuronscope.engine.data.tables import limits
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _

GZIP_MARK, ZIP_MARK = b"\x1f\x8b", b"PK\x03\x04"
_CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.[^/])|/$")
_PROSE = re.compile(r"readme.*|licen[cs]e.*|index|.*\.(names|info|md|pdf|docx?|html?|png|jpe?g|py|ipynb)")


def gunzipped(data: bytes) -> bytes:
    with _clear_errors(), gzip.open(io.BytesIO(data)) as file:
        unpacked = file.read(limits.MAX_BYTES + 1)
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
        message = _(
            "The archive has a password, or is packed in an unusual way. Unpack it, and open the table."
        )
        raise InputError(message) from None
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError):
        raise InputError(_("The file is cut off or damaged. Get it again, or save it anew as CSV.")) from None
