"""Keeps unsaved work on disk as it changes. A copy whose lock no live window holds was left by a crash."""

import tempfile
import time
import uuid
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from engine.experiment import Experiment
from engine.i18n import _
from gui.document import Document
from gui.keeping.preferences import home
from gui.tasks import Progress

LEAST_PAUSE_MILLISECONDS = 250


class Copy:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # stale when its process is gone, never by age

    def claim(self) -> bool:
        return self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def remove(self) -> None:
        with suppress(OSError):
            self.path.unlink(missing_ok=True)


class Recovery(QObject):
    offers_changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.offers: list[Copy] = []
        self._own: Copy | None = None
        self._wanted: Experiment | None = None
        self._kept: Experiment | None = None
        self._writing = self._has_complained = False
        self._superseded: list[Copy] = []
        self._pause = QTimer(self, singleShot=True, interval=LEAST_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._catch_up)

    def look_for_offers(self) -> None:
        found = []
        for folder in _folders():
            with suppress(OSError):
                found += [(path.stat().st_mtime, path) for path in folder.glob("*.nscope")]
        copies = [Copy(path) for _time, path in sorted(found, reverse=True)]
        self.offers += [copy for copy in copies if copy.claim()]
        self.offers_changed.emit()

    def discard(self, offer: Copy) -> None:
        self.offers.remove(offer)
        offer.remove()
        offer.release()
        self.offers_changed.emit()

    def take_over(self, offer: Copy) -> None:
        """A restored copy goes only once this window's own has been written."""
        self.offers.remove(offer)
        self._superseded.append(offer)
        self.offers_changed.emit()

    def keep(self, experiment: Experiment | None) -> None:
        """None when there is nothing unsaved."""
        self._wanted = experiment
        if not self._pause.isActive():
            self._catch_up()

    def close(self) -> None:
        """The user has saved the work, or chosen to let it go."""
        self._wanted = self._kept = None
        self._remove_own()
        for copy in filter(None, (self._own, *self.offers)):
            copy.release()
        self._own = None

    def _remove_own(self) -> None:
        if self._own:
            self._own.remove()
        self._drop_superseded()

    def _drop_superseded(self) -> None:
        while self._superseded:
            copy = self._superseded.pop()
            copy.remove()
            copy.release()

    def _catch_up(self) -> None:
        experiment = self._wanted
        if self._writing or experiment is self._kept:
            return
        self._kept = experiment
        if experiment is None:
            self._remove_own()
            return
        self._own = self._own or _new_copy()
        if self._own is None:
            self._failed(_("There is no folder that can be written."))
            return
        path, step = self._own.path, self._document.goal

        def write(_progress: Progress) -> float:
            from engine import saving

            started = time.monotonic()
            saving.save(saving.Saved(experiment, step), path)
            return time.monotonic() - started

        self._writing = True
        self._document.tasks.start("", write, self._written, failed=self._failed, writes=True)

    def _written(self, seconds: float) -> None:
        self._writing = self._has_complained = False
        self._drop_superseded()
        self._pause.start(max(LEAST_PAUSE_MILLISECONDS, round(3000 * seconds)))

    def _failed(self, reason: str) -> None:
        self._writing, self._kept = False, None
        self._pause.start(5000)
        if not self._has_complained:
            self._has_complained = True
            self._document.complain(
                _("Unsaved work cannot be kept safe, so save it yourself. {reason}").format(reason=reason)
            )


def _folders() -> list[Path]:
    """The second is for a computer whose home folders are read-only, as in some classrooms."""
    folders = [home() / "unsaved"]
    with suppress(OSError):
        folders.append(
            Path(tempfile.gettempdir(), f"neuronscope-{uuid.uuid5(uuid.NAMESPACE_URL, str(home()))}")
        )
    return folders


def _new_copy() -> Copy | None:
    for folder in _folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            folder.chmod(0o700)  # fails on a folder of someone else's
            if (copy := Copy(folder / f"{uuid.uuid4().hex}.nscope")).claim():
                return copy
    return None
