"""Keeps unsaved work on disk as it changes. A copy whose lock no live window holds was left by a crash."""

import json
import tempfile
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from neuronscope.engine.i18n import _
from neuronscope.gui.state.document import Document
from neuronscope.gui.state.preferences import home
from neuronscope.gui.state.snapshot import Source, State

LEAST_PAUSE_MILLISECONDS = 100


class Unsaved(NamedTuple):
    state: State
    step: int
    is_slight: bool = False  # it holds no points, pins or file of the user's own


class CrashCopy:
    """A saved experiment, and beside it a note of the files that it came from."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._note = path.with_suffix(".json")
        self.name, self.is_slight, self.source = "", False, Source()
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # stale when its process is gone, never by age

    def claim(self) -> bool:
        return self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def write(self, unsaved: Unsaved, note: bytes) -> None:
        from neuronscope.engine.files import write_bytes
        from neuronscope.engine.runs import saving

        live, *pins = unsaved.state.experiments
        write_bytes(self._note, note)
        saving.save(saving.Saved(live, unsaved.step, tuple(pins)), self.path)

    def read_note(self) -> None:
        """The copy is whole without one."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            note = json.loads(self._note.read_bytes())
            path, table = (Path(note[key]) if note[key] else None for key in ("path", "table"))
            self.source = Source((), path, tuple(note["stamp"]) if note["stamp"] else None, table)
            self.source.test_tables = tuple(map(Path, note.get("tests", ())))
            self.name, self.is_slight = str(note["name"]), bool(note["slight"])

    def remove(self) -> None:
        for path in (self.path, self._note):
            with suppress(OSError):
                path.unlink(missing_ok=True)
        self.release()


def _note_on(unsaved: Unsaved) -> bytes:
    source = unsaved.state.source
    files = {"path": source.path, "stamp": source.stamp, "table": source.table, "tests": source.test_tables}
    return json.dumps(
        {"name": unsaved.state.name, "slight": unsaved.is_slight, **files}, default=str
    ).encode()


class Recovery(QObject):
    """Each piece of work has its own copy. An outdated copy goes only once all the new ones are written."""

    offers_changed = Signal()
    failed = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.offers: list[CrashCopy] = []
        self.is_put_off = False  # the user will see to the offers later
        self._wanted: dict[tuple[State, bytes], Unsaved] = {}
        self._own: dict[tuple[State, bytes], CrashCopy] = {}
        self._outdated: list[CrashCopy] = []
        self._writing = self._has_complained = False
        self._pause = QTimer(self, singleShot=True, interval=LEAST_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._catch_up)

    @property
    def is_current(self) -> bool:
        return not (self._writing or self._outdated) and self._wanted.keys() == self._own.keys()

    def look_for_offers(self) -> None:
        found = []
        for folder in _folders():
            with suppress(OSError):
                found += [(path.stat().st_mtime, path) for path in folder.glob("*.nscope")]
                for lock in folder.glob("*.lock"):  # a crash may have come before the copy was complete
                    if (copy := CrashCopy(lock.with_suffix(".nscope"))).claim():
                        copy.release() if copy.path.exists() else copy.remove()
        for _time, path in sorted(found, reverse=True):
            if (copy := CrashCopy(path)).claim() and path.exists():
                copy.read_note()
                self.offers.append(copy)
        self.offers.sort(key=lambda offer: offer.is_slight)
        self.offers_changed.emit()

    def discard(self, offer: CrashCopy) -> None:
        self.offers.remove(offer)
        offer.remove()
        self.offers_changed.emit()

    def take_over(self, offer: CrashCopy) -> None:
        """A restored copy goes only once this window's own has been written."""
        self.offers.remove(offer)
        self._outdated.append(offer)
        self.offers_changed.emit()
        self._catch_up()

    def keep(self, unsaved: list[Unsaved]) -> None:
        self._wanted = {(each.state, _note_on(each)): each for each in unsaved}
        self._catch_up()

    def close(self) -> None:
        """The user has saved the work, or chosen to let it go."""
        self._wanted = {}
        self._drop_outdated()
        for offer in self.offers:
            offer.release()

    def _drop_outdated(self) -> None:
        self._outdated += [self._own.pop(key) for key in self._own.keys() - self._wanted.keys()]
        while self._outdated:
            self._outdated.pop().remove()

    def _catch_up(self) -> None:
        if self._writing:
            return
        missing = {key: each for key, each in self._wanted.items() if key not in self._own}
        if not missing:
            self._drop_outdated()
        elif not self._pause.isActive():
            self._write(missing)

    def _write(self, missing: dict[tuple[State, bytes], Unsaved]) -> None:
        # The newest copy is offered first, so the first piece of work is written last.
        copies = {key: copy for key in reversed(missing) if (copy := _new_copy())}
        outdated = [*self._outdated, *(copy for key, copy in self._own.items() if key not in self._wanted)]
        started = time.monotonic()

        def write() -> None:
            for key, copy in copies.items():
                copy.write(missing[key], key[1])
            for copy in outdated:  # at once, or a crash would offer both
                with suppress(OSError):
                    copy.path.unlink()

        def written(_none: None) -> None:
            self._writing = self._has_complained = False
            for copy in outdated:
                copy.remove()
            self._outdated = [copy for copy in self._outdated if copy not in outdated]
            self._own = {key: copy for key, copy in self._own.items() if copy not in outdated} | copies
            self._pause.start(max(LEAST_PAUSE_MILLISECONDS, round(2000 * (time.monotonic() - started))))
            self._catch_up()

        def failed(reason: str) -> None:
            self._writing = False
            for copy in copies.values():
                copy.remove()
            self._pause.start(5000)
            if not self._has_complained:
                self._has_complained = True
                message = _("Unsaved work cannot be kept safe, so save it yourself. {reason}")
                self.failed.emit(message.format(reason=reason))

        if len(copies) < len(missing):
            failed(_("There is no folder that can be written."))
        else:
            self._writing = True
            self._document.jobs.start("", write, written, failed=failed, writes=True)


def _folders() -> list[Path]:
    """The second is for a computer whose home folders are read-only, as in some classrooms."""
    folders = [home() / "unsaved"]
    with suppress(OSError):
        folders.append(
            Path(tempfile.gettempdir(), f"neuronscope-{uuid.uuid5(uuid.NAMESPACE_URL, str(home()))}")
        )
    return folders


def _new_copy() -> CrashCopy | None:
    for folder in _folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            folder.chmod(0o700)  # fails on a folder of someone else's
            if (copy := CrashCopy(folder / f"{uuid.uuid4().hex}.nscope")).claim():
                return copy
    return None
