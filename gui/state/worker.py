"""Slow work of which only the newest matters."""

from collections.abc import Callable
from threading import Event
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from neuronscope.gui.state.jobs import Job, Jobs

Answer = TypeVar("Answer")
Result = TypeVar("Result")

REST_MILLISECONDS = 120  # after brief work, or a busy thread would slow every frame
STILL_MILLISECONDS = 250  # the usual delay, for a drag or typing to end


class Worker(QObject, Generic[Answer]):
    """Has one job at a time: a new one cancels the one before, whose result never arrives."""

    answered = Signal(object)
    stopped = Signal()  # by the user

    def __init__(self, jobs: Jobs, owner: QObject, failed: Callable[[str], object] | None = None) -> None:
        super().__init__(owner)
        self.answer: Answer | None = None
        self._jobs, self._failed = jobs, failed or jobs.failed.emit
        self._asked: object = None
        self._answered: object = None
        self._job: Job | None = None
        self._waiting: tuple[Job, bool] | None = None
        self._is_brief = False
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._begin)
        self._put_off: tuple[Job, bool] | None = None
        jobs.put_off.connect(self._set_aside)
        jobs.taken_up.connect(self._take_up)

    @property
    def job(self) -> Job | None:
        """The one that runs now."""
        return None if self._job is None or self._job.cancelled else self._job

    @property
    def is_busy(self) -> bool:
        return bool(self.job or self._waiting)

    def start(
        self,
        work: Callable[[], Result],
        done: Callable[[Result], object],
        title: str = "",
        *,
        delay: int = 0,
        brief: bool = False,
        stop: Event | None = None,
    ) -> None:
        """Brief work is left to end before the next begins, so that results keep coming during a drag."""
        if not self._is_brief:
            self._drop()
        job = Job(title, work, done, self._failed, owner=self, stop=stop)
        job.ended, job.stopped = self._end, self.stopped.emit
        self._waiting = job, brief
        if delay:
            self._pause.start(delay)
        self._begin()

    def ask(
        self,
        question: object,
        work: Callable[[], Answer],
        title: str = "",
        *,
        delay: int = 0,
        brief: bool = False,
    ) -> bool:
        """Has `answer` worked out if the question is new, and says whether it is. The first has no delay."""
        if question == self._asked:
            return False

        def keep(answer: Answer) -> None:
            self._answered, self.answer = question, answer
            self.answered.emit(answer)

        self.start(work, keep, title, delay=0 if self._asked is None else delay, brief=brief)
        self._asked = question
        return True

    def answer_now(self, question: object, work: Callable[[], Answer]) -> None:
        """For work that is too small to be worth a thread."""
        self.cancel()
        if question != self._answered:
            self.answer = work()
        self._asked = self._answered = question

    @property
    def is_current(self) -> bool:
        return self._answered == self._asked

    def cancel(self) -> None:
        if self.is_busy or self._put_off:
            self._asked = None
        self._drop()

    def forget(self) -> None:
        self._drop()
        self.answer = self._answered = self._asked = None

    def _drop(self) -> None:
        if self._job:
            self._job.cancel()
        self._job, self._waiting, self._put_off, self._is_brief = None, None, None, False
        self._pause.stop()

    def _set_aside(self) -> None:
        if (job := self.job) and not job.title:
            newest = self._waiting or (job.afresh(), self._is_brief)
            self._drop()
            self._put_off = newest

    def _take_up(self) -> None:
        if self._put_off:
            self._waiting, self._put_off = self._put_off, None
            self._begin()

    def _begin(self) -> None:
        if self._waiting and not self.job and not self._pause.isActive():
            (self._job, self._is_brief), self._waiting = self._waiting, None
            self._jobs.run(self._job)

    def _end(self) -> None:
        self._job = None
        if self._is_brief:
            self._pause.start(REST_MILLISECONDS)
