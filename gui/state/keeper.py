"""Keeps drafts and answers on disk as they change, so that neither a quit nor a kill loses them."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from neuronscope.engine.files import write_bytes
from neuronscope.engine.i18n import _
from neuronscope.gui.state.document import Document

KEEP_MILLISECONDS = 200


class Keeper(QObject):
    """One write at a time, so that an older content never lands on a newer one."""

    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._jobs = document.jobs
        self.fault = ""
        self._unwritten: dict[Path, Callable[[], bytes]] = {}
        self._locks: dict[Path, QLockFile] = {}
        self._has_news = self._is_writing = False
        self._soon = QTimer(self, singleShot=True, interval=KEEP_MILLISECONDS)
        self._soon.timeout.connect(self.flush)

    @property
    def is_busy(self) -> bool:
        return self._has_news or self._is_writing

    def claim(self, path: Path) -> bool:
        """For as long as this window lasts. False if another has it."""
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        lock = self._locks.setdefault(path, QLockFile(f"{path}.lock"))
        lock.setStaleLockTime(0)
        return lock.isLocked() or lock.tryLock(0) or lock.error() != QLockFile.LockError.LockFailedError

    def keep(self, path: Path, content: Callable[[], bytes]) -> None:
        """`content` is called in a job. If it is empty, the file goes."""
        self._unwritten[path], self._has_news = content, True
        if not self._soon.isActive():
            self._soon.start()

    def read(self, path: Path) -> bytes | None:
        """The newest content, whether or not it has reached the disk."""
        if content := self._unwritten.get(path):
            return content()
        return path.read_bytes() if path.is_file() else None

    def flush(self) -> None:
        """Quitting waits for what this begins."""
        if self._is_writing or not self._has_news:
            return
        contents, self._has_news, self._is_writing = dict(self._unwritten), False, True

        def write() -> None:
            for path, content in contents.items():
                path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
                if written := content():
                    write_bytes(path, written)
                else:
                    path.unlink(missing_ok=True)

        def done(_none: None) -> None:
            self._unwritten = {
                path: new for path, new in self._unwritten.items() if new is not contents.get(path)
            }
            self._end("")

        def fail(reason: str) -> None:
            self._end(
                _("Your work cannot be kept on this computer, so save it before you quit.") + f" {reason}"
            )

        self._jobs.start("", write, done, failed=fail, writes=True)

    def _end(self, fault: str) -> None:
        self.fault, self._is_writing = fault, False
        self.changed.emit()
        self.flush()
