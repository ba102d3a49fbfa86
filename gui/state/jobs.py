"""Work that would freeze the window runs in a thread, and its result comes back on the main one."""

import gc
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from shiboken6 import isValid

from neuronscope.engine.errors import InputError, failure_of
from neuronscope.engine.i18n import _
from neuronscope.engine.progress import listener

Result = TypeVar("Result")

TURN_SECONDS = 0.0001

LASTING_OBJECTS = 50_000  # only importing a library or compiling leaves so many new ones behind


class Cancelled(BaseException):
    """Raised in a job, when it next reports its progress."""


@dataclass(eq=False)
class Job:
    title: str  # empty for work that the user need not hear of
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Callable[[str], object]
    cancellable: bool = True
    writes: bool = False  # quitting waits for it
    owner: QObject | None = None  # if a change of theme deletes it first, the work is dropped
    ended: Callable[[], object] = lambda: None  # before `done` or `failed`
    stopped: Callable[[], object] = lambda: None  # by the user
    stop: threading.Event | None = None  # if it has one, the user's Stop sets it, and the result still comes
    share: float | None = None
    cancelled: bool = False
    was_cut_short: bool = False
    finished: threading.Event = field(default_factory=threading.Event)
    result: Any = None
    error: BaseException | None = None
    _turn_ends: float = 0.0

    def report(self, share: float | None) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = self.share if share is None else share
        if time.perf_counter() > self._turn_ends:
            time.sleep(0)  # or the window waits a millisecond for the interpreter after every call into Qt
            self._turn_ends = time.perf_counter() + TURN_SECONDS

    def cancel(self) -> None:
        self.cancelled = True

    def afresh(self) -> "Job":
        """The same work, not yet begun."""
        return replace(self, cancelled=False, was_cut_short=False, error=None, finished=threading.Event())

    def perform(self) -> None:
        listener.set(self.report)
        try:
            self.result = self.work()
        except Cancelled:
            self.was_cut_short = True  # its traceback would keep all that the work had made
        except BaseException as error:
            self.error = error
        self.finished.set()


class Jobs(QObject):
    """`work` calls `progress.report` now and then, and must not touch Qt objects. `done` and `failed` may."""

    changed = Signal()
    put_off = Signal()  # workers set their quiet work aside,
    taken_up = Signal()  # and begin it again
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running: list[Job] = []
        self._is_resting = False
        self._poll = QTimer(self, interval=15)
        self._poll.timeout.connect(self._collect)

    def start(
        self,
        title: str,
        work: Callable[[], Result],
        done: Callable[[Result], object] = lambda result: None,
        *,
        failed: Callable[[str], object] | None = None,
        cancellable: bool = True,
        writes: bool = False,
    ) -> None:
        """For work that no later work replaces. All other goes through a `Worker`."""
        self.run(Job(title, work, done, failed or self.failed.emit, cancellable, writes))

    def run(self, job: Job) -> None:
        self.running.append(job)
        # A collection in a worker could destroy Qt objects there, and stalls the window besides.
        gc.disable()
        threading.Thread(target=job.perform, daemon=True).start()
        self._poll.start()
        self.changed.emit()

    @property
    def shown(self) -> Job | None:
        return next((job for job in reversed(self.running) if job.title and not job.cancelled), None)

    def cancel_shown(self) -> None:
        """With it go the other jobs that have a title, unless they write a file.

        The window lets go at once. A thread ends when it next reports, and its result is dropped.
        """
        shown = self.shown
        for job in list(self.running):
            if job.stop:
                job.stop.set()
            elif job.title and job.cancellable and not job.cancelled and (job is shown or not job.writes):
                job.cancel()
                job.stopped()
        self.changed.emit()

    def rest(self) -> bool:
        """Stop the views' own work, which has no title, until `wake`. Says whether there was any."""
        quiet = [job for job in self.running if not job.cancelled]
        self._is_resting = True
        self.put_off.emit()
        return any(job.cancelled for job in quiet)

    def wake(self) -> None:
        if self._is_resting:
            self._is_resting = False
            self.taken_up.emit()

    @property
    def is_writing(self) -> bool:
        return any(job.writes for job in self.running)

    def _collect(self) -> None:
        for each in self.running:
            if each.owner is not None and not isValid(each.owner):
                each.cancel()
        job = next((job for job in self.running if job.finished.is_set()), None)
        if job:
            self.running.remove(job)
        if not self.running:
            self._poll.stop()
            if gc.get_count()[0] > LASTING_OBJECTS:
                gc.freeze()  # or every full collection would walk them, and stall the window
            gc.enable()
        self.changed.emit()
        # A file that was written before its job could stop is still reported.
        if job is None or (job.cancelled and (job.was_cut_short or job.owner is not None or not job.writes)):
            return
        job.ended()
        if isinstance(job.error, InputError):
            job.failed(str(job.error))
        elif isinstance(job.error, OSError):
            job.failed(failure_of(job.error))
        elif job.error:
            job.failed(_("Something went wrong inside Neuronscope. Your work is kept, and you can save it."))
            raise job.error
        else:
            job.done(job.result)
