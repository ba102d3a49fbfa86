"""Writing files so that a failure leaves the old one whole, and users' text stays text."""

import csv
import io
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from engine.errors import InputError, reason_of
from engine.i18n import _


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is complete."""
    try:
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            with path.open("wb") as stream:
                yield stream
            return
        target = path.resolve()
        draft = target.with_name(f".{secrets.token_hex(6)}.part")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    target.open("ab").close()  # a read-only file stays as it is
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()
    except OSError as error:
        raise InputError(
            _("Cannot write {path}: {reason}.").format(path=path, reason=reason_of(error))
        ) from error


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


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
