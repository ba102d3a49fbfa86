"""Keeps what there is to notice up to date, in the background and a few times a second at most."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from neuronscope.gui.state.document import Document
from neuronscope.gui.state.worker import Worker

if TYPE_CHECKING:
    from neuronscope.engine.analysis.notices import Notice, Observer

PAUSE_MILLISECONDS = 300


class Noticer(QObject):
    found = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._run = document.run
        self._seen = document.moment
        self._observer: Observer | None = None
        self._notice: Notice | None = None
        self._worker: Worker[None] = Worker(document.jobs, self)
        self._timer = QTimer(self, singleShot=True, interval=PAUSE_MILLISECONDS)
        self._timer.timeout.connect(self._look)

    @property
    def is_busy(self) -> bool:
        return self._timer.isActive() or self._worker.is_busy

    def current(self) -> "Notice | None":
        """The latest notice that still holds. Asking is what has the next one looked for."""
        run, moment = self._document.run, self._document.moment
        if (recorded := run.experiment.recorded) and recorded.verdict != "right":
            return None  # a notice would blame the settings for what the code does
        if run is not self._run:
            self._worker.cancel()
            self._run, self._observer, self._notice = run, None, None
            self._timer.start()  # a drag is left to finish
        elif moment is not self._seen and not self.is_busy:
            self._timer.start()
        if self._notice and moment.step < self._notice.since:
            self._notice = None
        return self._notice

    def _look(self) -> None:
        self._seen = moment = self._document.moment
        curves, known = self._document.run.curves(), self._observer

        def observe() -> "tuple[Observer, Notice | None]":
            from neuronscope.engine.analysis.notices import Observer

            observer = known or Observer(moment)
            return observer, observer.notice(moment, curves)

        self._worker.start(observe, self._receive)

    def _receive(self, result: "tuple[Observer, Notice | None]") -> None:
        self._observer, self._notice = result
        self.found.emit()
