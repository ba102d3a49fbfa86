"""Keeps a slow result up to date with a question that changes on every step."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from neuronscope.gui.state.tasks import Progress, Task, Tasks

Answer = TypeVar("Answer")

REST_MILLISECONDS = 120  # between two pieces of work, or a busy thread would slow every frame


class Latest(QObject, Generic[Answer]):
    """One piece of work runs at a time, and then the newest that waits. `answer` is the last to finish."""

    answered = Signal()

    def __init__(self, tasks: Tasks, parent: QObject) -> None:
        super().__init__(parent)
        self.answer: Answer | None = None
        self._tasks = tasks
        self._asked: object = None
        self._answered: object = None
        self._waiting: tuple[object, Callable[[Progress], Answer], bool] | None = None
        self._task: Task | None = None
        self._is_lengthy = False
        self._rest = QTimer(self, singleShot=True, interval=REST_MILLISECONDS)
        self._rest.timeout.connect(self._begin)

    @property
    def is_current(self) -> bool:
        return self._answered == self._asked

    def ask(self, question: object, work: Callable[[Progress], Answer], *, lengthy: bool = False) -> None:
        """Lengthy work is dropped when the question changes; short work ends, so that answers keep coming."""
        if question != self._asked:
            if self._is_lengthy:
                self.stop()
            self._asked, self._waiting = question, (question, work, lengthy)
            self._begin()

    def answer_now(self, question: object, work: Callable[[Progress], Answer]) -> None:
        """For work that is too small to be worth a thread."""
        self.stop()
        if question != self._answered:
            self.answer = work(lambda share: None)
            self._asked = self._answered = question

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
        self._task, self._waiting, self._asked, self._is_lengthy = None, None, self._answered, False

    def forget(self) -> None:
        self.answer = self._answered = None
        self.stop()
        self._rest.stop()

    def _begin(self) -> None:
        if self._waiting and self._task is None and not self._rest.isActive():
            (question, work, self._is_lengthy), self._waiting = self._waiting, None
            self._task = self._tasks.start(
                "", work, lambda answer: self._finish(question, answer), owner=self
            )

    def _finish(self, question: object, answer: Answer) -> None:
        self._task, self._answered, self.answer = None, question, answer
        self._rest.start()
        self.answered.emit()
