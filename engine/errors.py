"""What is wrong with the input, in words for the user."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from neuronscope.engine.i18n import N_, _


class InputError(Exception):
    """Something the user gave cannot be used. The message says what, and what to try."""


_REASONS = {
    errno.ENOENT: N_("No such file or directory"),
    errno.EACCES: N_("Permission denied"),
    errno.EPERM: N_("Operation not permitted"),
    errno.EISDIR: N_("Is a directory"),
    errno.ENOTDIR: N_("Not a directory"),
    errno.ENOSPC: N_("No space left on device"),
    errno.EROFS: N_("Read-only file system"),
    errno.ENAMETOOLONG: N_("File name too long"),
}


def reason_of(error: OSError) -> str:
    """The system's words for it, which Python leaves in English."""
    return _(_REASONS[error.errno]) if error.errno in _REASONS else error.strerror or str(error)


def failure_of(error: OSError) -> str:
    """In words, where it is not known what the file was wanted for."""
    return f"{error.filename}: {reason_of(error)}." if error.filename else f"{reason_of(error)}."


def check_name(path: Path) -> None:
    """Python refuses a NUL, or half of a surrogate pair, with another error than the system's."""
    with suppress(UnicodeError):
        if b"\0" not in os.fsencode(path):
            return
    raise InputError(_("No file can have the name {name}.").format(name=repr(str(path))))


@contextmanager
def reading_file(path: Path) -> Iterator[None]:
    check_name(path)
    try:
        yield
    except OSError as error:
        message = _("“{path}” cannot be read: {reason}.")
        raise InputError(message.format(path=path, reason=reason_of(error))) from error
