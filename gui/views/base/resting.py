"""A view whose content is slow to make."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent

from neuronscope.gui.state.tasks import Progress, Task
from neuronscope.gui.views.base.view import Context, View

REST_MILLISECONDS = 250


class RestingView(View):
    """Makes its content in the background, once its subject has stood still for a moment."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._subject: object = None
        self._task: Task | None = None
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._begin)

    def subject(self) -> object:
        """All that the content depends on."""
        raise NotImplementedError

    def work(self) -> Callable[[Progress], Any]:
        raise NotImplementedError

    def show_result(self, result: Any) -> None:
        raise NotImplementedError

    def show_waiting(self) -> None:
        raise NotImplementedError

    def show_failure(self, message: str) -> None:
        raise NotImplementedError

    @property
    def is_busy(self) -> bool:
        return self._rest.isActive() or self._task is not None

    def refresh(self) -> None:
        if (subject := self.subject()) != self._subject:
            is_first, self._subject = self._subject is None, subject
            if not self.is_busy:
                self.show_waiting()
            self._stop()
            self._rest.start(0 if is_first else REST_MILLISECONDS)

    def hideEvent(self, event: QHideEvent) -> None:
        if self.is_busy:
            self._stop()
            self._subject = None

    def _stop(self) -> None:
        self._rest.stop()
        if self._task:
            self._task.cancel()
        self._task = None

    def _begin(self) -> None:
        self._task = self.document.tasks.start("", self.work(), self._succeed, failed=self._fail, owner=self)

    def _succeed(self, result: Any) -> None:
        self._task = None
        self.show_result(result)

    def _fail(self, message: str) -> None:
        self._task = None
        self.show_failure(message)
