"""A student's log and the verdict on it, which follows the experiment. It outlives the view."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QObject

from neuronscope.engine.i18n import _
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.teaching.checking.judging import check
from neuronscope.engine.teaching.checking.log import Log
from neuronscope.engine.teaching.checking.verdict import UndecidedError, Verdict
from neuronscope.gui.state.document import Document
from neuronscope.gui.state.overlay import Overlay
from neuronscope.gui.state.worker import Worker


def has_own_length(experiment: Experiment) -> bool:
    """A length that the user set is asked of the log, as one on the command line is."""
    settings, usual = experiment.settings, experiment.suggested(experiment.settings.model)
    return (settings.epochs, settings.steps) != (usual.epochs, usual.steps)


class LogCheck(QObject):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.log: Log | None = None
        self.verdict: Verdict | None = None
        self.complaint = ""
        self.doubt = ""  # why the log cannot decide
        self.is_shown = False
        self._asked: tuple[Experiment, str] | None = None
        self._worker: Worker[None] = Worker(document.jobs, self, self._fail)
        self._jumps = False
        document.overlay_sources.append(self._overlays)

    @property
    def is_busy(self) -> bool:
        return self._worker.is_busy

    def read(self, read: Callable[[], Log]) -> None:
        self.log = self._asked = None
        self._start(_("Reading the log…"), read, self._take_log)
        self._document.announce()

    def follow(self, per: str) -> None:
        """Check again if the experiment has changed. Only a new log or a new `per` moves the cursor."""
        log, experiment = self.log, self._document.run.experiment
        if log is None or (experiment, per) == self._asked:
            return
        self._jumps = self._asked is None or self._asked[1] != per
        self._asked = experiment, per

        def work() -> Verdict | UndecidedError:
            try:
                return check(log, experiment, per, whole_run=has_own_length(experiment))
            except UndecidedError as doubt:
                return doubt

        self._start(_("Checking the log…"), work, self._take_verdict)

    @property
    def step(self) -> int | None:
        return self.verdict.step if self.verdict else None

    def jump(self) -> None:
        if self.verdict is None or self._asked is None:
            return
        experiment, step = self.verdict.long_enough(), self.step or self.verdict.steps
        if experiment == self._document.experiment:
            self._document.go_to(step)
        else:
            self._asked = experiment, self._asked[1]
            self._document.restart(_("follow the log"), experiment, step)

    def _start(self, title: str, work: Callable[[], object], done: Callable[..., None]) -> None:
        self.verdict, self.complaint, self.doubt = None, "", ""
        self._worker.start(work, done, title)

    def _take_log(self, log: Log) -> None:
        self.log = log
        self._document.announce()

    def _take_verdict(self, verdict: Verdict | UndecidedError) -> None:
        if isinstance(verdict, UndecidedError):
            self.doubt = verdict.advice
            self._document.announce()
            return
        self.verdict = verdict
        with self._document.complaining():
            if self._jumps:
                self.jump()
        self._document.announce()  # the plane draws the student's line

    def _fail(self, message: str) -> None:
        self.complaint = message
        self._document.announce()

    def _overlays(self) -> Iterator[Overlay]:
        moment = self._document.moment
        is_current = self.is_shown and self._asked and self._asked[0] == moment.experiment
        if is_current and self.verdict and (model := self.verdict.logged_model(moment)):
            yield Overlay(_("yours"), None, model)
