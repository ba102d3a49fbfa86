"""Files: a failed write leaves the old one whole, and users' text stays text."""

import csv
import io
import os
import re
import secrets
import shutil
import sys
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Generic, NamedTuple, TypeVar

from neuronscope.engine.errors import InputError, check_name, reason_of
from neuronscope.engine.i18n import _

ERROR_SHARING_VIOLATION = 32  # of Windows

Writer = TypeVar("Writer", covariant=True)
LONGEST_NAME = 50  # letters, of up to four bytes


class Format(NamedTuple, Generic[Writer]):
    """A row of a table of formats, by their endings."""

    title: str
    write: Writer


def writer_for(path: Path, formats: Mapping[str, Format[Writer]]) -> Writer:
    if path.suffix.lower() not in formats:
        message = _("Cannot tell the format of {path}. End its name in one of: {endings}.")
        raise InputError(message.format(path=path, endings=", ".join(formats)))
    return formats[path.suffix.lower()].write


def guess_text(data: bytes) -> tuple[str, str] | None:
    """The text and its encoding, or None if it is no text."""
    from charset_normalizer import from_bytes

    # Among all encodings, the library takes short Korean headers for Chinese. Its scoring is made for prose,
    # and takes accents in valid UTF-8 for Korean; with next to nothing to score, the first that fits wins.
    known = ["utf_8", "utf_16", "cp949", "cp1252"]
    found = from_bytes(
        data, steps=1, chunk_size=1, threshold=10, cp_isolation=known, preemptive_behaviour=False
    )
    match = found.best()
    return None if match is None else (str(match), match.encoding.replace("_", "-"))


def check_targets(targets: Sequence[Path], inputs: Iterable[Path] = ()) -> None:
    """Refuse, before any long work, what cannot be written or would destroy an input or another target."""
    tables = [table for table in inputs if table.is_file()]
    for index, path in enumerate(targets):
        with _writing(path):
            if not path.parent.is_dir():
                raise InputError(_("Cannot write {path}: its folder does not exist.").format(path=path))
            with suppress(FileNotFoundError):
                path.stat()  # a name that is too long fails here
            if any(_is_same(path, table) for table in tables):
                raise InputError(_("{path} is the data itself. Choose another name.").format(path=path))
            if any(_is_same(path, earlier) for earlier in targets[:index]):
                raise InputError(_("{path} is named for two outputs. Choose another name.").format(path=path))
            _refuse_if_held(path)


def _refuse_if_held(path: Path) -> None:
    """Windows lets no one replace an open file, and mostly gives “Permission denied” as the reason."""
    try:
        if sys.platform == "win32" and path.is_file():
            path.rename(path)  # changes nothing, but fails with the true reason
    except OSError as error:
        if getattr(error, "winerror", None) == ERROR_SHARING_VIOLATION:
            message = _(
                "{path} is open in another program, such as Excel. Close it there, or choose another name."
            )
            raise InputError(message.format(path=path)) from error


def _is_same(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else _real(one) == _real(other)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises on a loop of links


def is_stream(path: Path) -> bool:
    """A pipe or a device, which cannot be replaced."""
    return path.exists() and not path.is_file()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    check_name(path)
    try:
        yield
    except OSError as error:
        _refuse_if_held(path)
        raise InputError(
            _("Cannot write {path}: {reason}.").format(path=path, reason=reason_of(error))
        ) from error


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is complete."""
    with _writing(path):
        if is_stream(path):
            with path.open("wb") as stream:
                yield stream
            return
        target = _real(path)
        with _nameless(target) as file, _spare_name(target) as draft:
            yield file
            _give_name(file, draft, target)
            draft.replace(target)


def write_together(contents: Mapping[Path, bytes]) -> None:
    """All of these files, or none. Every old one steps aside first, so that old and new never mix."""
    with ExitStack() as spares, ExitStack() as undo:
        drafts = {}
        for path, content in contents.items():
            with _writing(path):
                if is_stream(path):
                    write_bytes(path, content)
                    continue
                with _nameless(target := _real(path)) as file:
                    file.write(content)
                    drafts[path] = spares.enter_context(_spare_name(target))
                    _give_name(file, drafts[path], target)
        for path in filter(Path.exists, drafts):
            with _writing(path):
                target = _real(path)
                old = target.replace(spares.enter_context(_spare_name(target)))
                undo.callback(old.replace, target)
        for path, draft in drafts.items():
            with _writing(path):
                undo.callback(draft.replace(_real(path)).unlink)
        undo.pop_all()


def _nameless(target: Path) -> IO[bytes]:
    """A file on the target's disk, which the system removes however the program ends."""
    with suppress(FileNotFoundError):
        target.open("r+b").close()  # a read-only file stays as it is
    with suppress(AttributeError, OSError):  # this kind, which only Linux has, can be named without a copy
        return os.fdopen(os.open(target.parent, os.O_TMPFILE | os.O_RDWR, 0o666), "w+b")
    return tempfile.TemporaryFile(dir=target.parent)


@contextmanager
def _spare_name(target: Path) -> Iterator[Path]:
    spare = target.with_name(f"neuronscope-{secrets.token_hex(6)}.part")
    try:
        yield spare
    finally:
        with suppress(OSError):
            spare.unlink()


def _give_name(file: IO[bytes], draft: Path, target: Path) -> None:
    """Put the whole of a nameless file on disk as `draft`, with the permissions of any `target`."""
    file.flush()
    os.fsync(file.fileno())  # the slow part, while a kill still leaves nothing
    try:
        # Given a descriptor, Python follows the link rather than linking to it.
        os.link(f"/proc/self/fd/{file.fileno()}", draft, src_dir_fd=file.fileno())
    except (OSError, NotImplementedError):
        file.seek(0)
        with draft.open("xb") as copy:
            _copy_mode(target, draft)
            shutil.copyfileobj(file, copy)
            copy.flush()
            os.fsync(copy.fileno())
    else:
        _copy_mode(target, draft)


def _copy_mode(target: Path, draft: Path) -> None:
    with suppress(FileNotFoundError):
        shutil.copymode(target, draft)


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def safe_name(text: str) -> str:
    """For a part of a file's name, on any system. It cannot lead out of a folder.

    >>> safe_name("../2024 001-김 하늘?")
    '2024_001-김_하늘'
    """
    name = re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFC", text))[:LONGEST_NAME].strip("_-")
    return f"_{name}" if re.fullmatch(r"|con|prn|aux|nul|(com|lpt)\d", name, re.IGNORECASE) else name


def as_cell(text: str) -> str:
    """Text that a spreadsheet will not run as a formula.

    >>> as_cell("=1+1"), as_cell("-1"), as_cell("hours")
    ("'=1+1", '-1', 'hours')
    """
    with suppress(ValueError):
        float(text)
        if text[-1].isdigit():
            return text
    return (
        "'" + text
        if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
        else text
    )


def write_csv(path: Path, rows: Iterable[Sequence[object]], *, names: Iterable[str]) -> None:
    """Stream rows, whose text has been through `as_cell`. `names` is the users' text among them."""
    # Excel reads anything beyond ASCII rightly only after a byte-order mark.
    encoding = "utf-8" if all(name.isascii() for name in names) else "utf-8-sig"
    with replacing(path) as file:
        text = io.TextIOWrapper(file, encoding, newline="")
        csv.writer(text).writerows(rows)
        text.detach()
