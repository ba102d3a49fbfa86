"""The user's own program: the file that they let run, and what became of its last run."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from neuronscope.engine.i18n import N_, _, language
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.recorded import Recorded
from neuronscope.gui.state import preferences
from neuronscope.gui.state.document import Document
from neuronscope.gui.state.jobs import Job
from neuronscope.gui.state.lesson_switch import LessonSwitch
from neuronscope.gui.state.snapshot import Source, Stamp, State, stamp_of
from neuronscope.gui.state.worker import Worker

if TYPE_CHECKING:
    from neuronscope.engine.launching.source import Source as Text
    from neuronscope.engine.teaching.debugging.debugged import Debugged
    from neuronscope.engine.teaching.debugging.trace import Trace

ENDINGS = ".py", ".ipynb"
LOOK_MILLISECONDS = 200
JUDGING = N_("Judging your program…")


class Program(QObject):
    """Only `run` and `watch` let a file run. That lasts until the window moves on to other data.

    While there is no recording to show, the program `is_apart`: its source takes the place of the views,
    which hold something else.
    """

    rearranged = Signal()  # `is_apart`, `is_shown` or `can_return` has changed

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._path: Path | None = None
        self.is_watching = self.is_running = False
        self.complaint = ""
        self._unrun: Text | None = None
        self._unjudged: Trace | None = None
        self._latest: Debugged | None = None
        self._apart_from: Experiment | None = None
        self._known: dict[Recorded, Debugged] = {}
        self._asked: Recorded | None = None  # the last that was sent to be judged again
        self._before: tuple[State, int] | None = None  # what closing returns to
        self._stamp: Stamp | None = None  # of the file, as it was last run
        self._seen: Stamp | None = None
        self._followed, self._language, self._arrangement = document.run.experiment, language(), (False,) * 3
        self._runner: Worker[None] = Worker(document.jobs, self, self.complain)
        self._judge: Worker[None] = Worker(document.jobs, self, self.complain)
        self._runner.stopped.connect(self._show_unjudged)
        self._judge.stopped.connect(document.announce)
        # Looking, unlike being told, also finds a file that was replaced, or is on a network drive.
        self._looking = QTimer(self, interval=LOOK_MILLISECONDS)
        self._looking.timeout.connect(self._look)
        document.changed.connect(self._follow)
        document.shared(LessonSwitch).flipped.connect(self.make_way)

    # What there is to show

    @property
    def is_apart(self) -> bool:
        return self._apart_from is not None

    @property
    def recorded(self) -> Recorded | None:
        return None if self.is_apart else self._document.run.experiment.recorded

    @property
    def is_shown(self) -> bool:
        return self.is_apart or self.recorded is not None

    @property
    def job(self) -> Job | None:
        return self._runner.job or self._judge.job

    @property
    def debugged(self) -> "Debugged | None":
        return self._known.get(self.recorded) if self.recorded else self._latest if self.is_apart else None

    @property
    def text(self) -> "Text | None":
        return self.debugged.trace.program if self.debugged else self._unrun if self.is_apart else None

    @property
    def path(self) -> Path | None:
        """A saved recording does not know its program's."""
        table = self._document.state.source.table
        return self._path or (table if table and table.suffix.lower() in ENDINGS else None)

    @property
    def name(self) -> str:
        return self.recorded.name if self.recorded else self.path.name if self.path else ""

    @property
    def python(self) -> str:
        """The user's choice of interpreter; empty for our own."""
        return str(preferences.read("python", dict[str, Any]()).get("path", ""))

    @property
    def can_return(self) -> bool:
        """To the recording, from an edit of its data or settings."""
        return bool(not self.is_shown and self._latest and self._latest.experiment)

    # What the user asks for

    def offer(self, text: "Text") -> None:
        """Show it, and run nothing."""
        before = self._before
        self._forget()
        self._before = before
        self._path, self._unrun, self._apart_from = text.path, text, self._document.experiment
        self._document.drop_load()
        self._document.announce()

    def watch(self) -> None:
        """Run it whenever it is saved."""
        self._path, self.is_watching = self.path, True
        self._stamp = self._seen = stamp_of(self._path) if self._path else None
        self._looking.start()
        self._document.announce()

    def run(self, *, only_if_edited: bool = False) -> None:
        path, python, old, stop = self.path, self.python or None, self.debugged or self._latest, Event()
        if path is None:
            return

        def work() -> "Trace | None":
            from neuronscope.engine.launching.source import read_source
            from neuronscope.engine.teaching.debugging.launcher import record

            text = read_source(path)
            return (
                None
                if only_if_edited and old and text.text == old.trace.source
                else record(text, python, stop)
            )

        def judge(trace: "Trace") -> "Debugged":
            from neuronscope.engine.teaching.debugging.debugged import Debugged

            return _ready(old.followed_by(trace) if old else Debugged.of(trace))

        def go_on(trace: "Trace | None") -> None:
            self.is_running = False
            if trace:
                self._unjudged, show = trace, partial(self._show, _("run the program"))
                self._runner.start(partial(judge, trace), show, _(JUDGING))
            self._document.announce()

        self.is_running, self.complaint = True, ""
        self._judge.cancel()
        self._runner.start(work, go_on, _("Running your program…"), stop=stop)
        self.watch()

    def choose_python(self, python: str) -> None:
        preferences.write("python", {"path": python})
        if self.is_watching and (self._latest or self.complaint):
            self.run()
        self._document.announce()

    def choose(self, pick: int, corrections: Mapping[str, Any]) -> None:
        """Another of its models, or corrections of what was understood. Nothing is run."""
        if old := self.debugged:
            title = _("correct what was understood") if pick == old.pick else _("choose the program's model")
            self.complaint = ""
            self._judge.start(
                lambda: _ready(old.with_choices(pick, corrections)),
                lambda new: self._show(title, new, keeps_place=pick == old.pick),
                _(JUDGING),
            )
            self._document.announce()

    def leave_recording(self) -> None:
        self._document.edit(_("try other settings"), lambda experiment: experiment.with_recorded(None))

    def return_to_recording(self) -> None:
        if self._latest:
            self._show(_("return to the program"), self._latest)

    def close(self) -> None:
        before = self._before
        is_in_views = not self.is_apart or self._document.state.source.table == self._path
        self._forget()
        if is_in_views and before:
            self._document.enter(_("close the program"), *before)
        elif is_in_views:
            self.leave_recording()
        self._document.announce()

    def make_way(self) -> None:
        """For the views, which something else needs."""
        if self.is_apart:
            self._forget()
            self._document.announce()

    # Following the file and the document

    def _look(self) -> None:
        """Once the file has stood still between two looks, as an editor may write it in parts."""
        if self._path and not QGuiApplication.modalWindow():
            seen, self._seen = self._seen, stamp_of(self._path)
            if seen and seen == self._seen != self._stamp:
                self.run(only_if_edited=self._path.suffix.lower() == ".ipynb")  # Jupyter saves by itself

    def _show(self, title: str, debugged: "Debugged", *, keeps_place: bool = False) -> None:
        document, experiment, state = self._document, debugged.experiment, self._document.state
        self._latest, self._path = debugged, self.path
        if not (experiment and experiment.recorded):
            self._apart_from = document.experiment
            document.announce()
            return
        self._known[experiment.recorded] = debugged
        document.stock.add(experiment.data)
        if not state.experiment.recorded and (self._path is None or state.source.table != self._path):
            self._before = state, document.goal
        # In a source of its own, so that what it replaces stays unsaved work, if it is any.
        is_edit = keeps_place and state.source.path and not self.is_apart
        source = state.source if is_edit else Source((experiment,), table=self._path)
        step = document.goal if keeps_place and not self.is_apart else int(experiment.recorded.steps[-1])
        document.enter(title, replace(state, experiment=experiment, source=source), step)

    def _show_unjudged(self) -> None:
        """Esc ends the judging, and keeps the steps."""
        from neuronscope.engine.teaching.debugging.debugged import Debugged

        if self._unjudged:
            self._show(_("run the program"), Debugged.unjudged(self._unjudged))

    def complain(self, message: str) -> None:
        self.is_running, self.complaint = self.is_running and self._runner.is_busy, message
        if self.is_shown:
            self._document.announce()
        else:
            self._document.complain(message)

    def _forget(self) -> None:
        self._runner.cancel()
        self._judge.cancel()
        self._looking.stop()
        self.is_watching = self.is_running = False
        self._path = self._unrun = self._latest = self._apart_from = self._asked = self._before = None
        self._unjudged, self.complaint = None, ""

    def _follow(self) -> None:
        document = self._document
        old, self._followed = self._followed, document.run.experiment
        if self._followed is not old and document.experiment is not self._apart_from:  # or it came late
            self._move_on(old, self._followed)
        if self._language != language():
            self._language, self._known, self._asked = language(), {}, None
        if (recorded := self.recorded) and recorded not in self._known and recorded is not self._asked:
            self._judge_again(recorded)
        if self._arrangement != (arrangement := (self.is_apart, self.is_shown, self.can_return)):
            self._arrangement = arrangement
            self.rearranged.emit()

    def _move_on(self, old: Experiment, new: Experiment) -> None:
        document = self._document
        is_same_program = document.state.source.table == self._path
        self._apart_from, self._asked, self.complaint = None, None, ""
        self._judge.cancel()
        if not is_same_program or (self._path is None and not new.recorded):
            self._forget()
        kept = new.recorded, document.experiment.recorded
        self._known = {recorded: each for recorded, each in self._known.items() if recorded in kept}
        if old.recorded and not new.recorded and new.data.name == old.data.name:
            document.tell(_("This is now Neuronscope's own run, not your program's. Undo brings yours back."))

    def _judge_again(self, recorded: Recorded) -> None:
        def work() -> "Debugged":
            from neuronscope.engine.teaching.debugging.debugged import Debugged

            return Debugged.of_recorded(recorded)

        def keep(debugged: "Debugged") -> None:
            self._known[recorded] = debugged
            self._document.announce()

        self._asked = recorded
        self._judge.start(work, keep, _(JUDGING))


def _ready(debugged: "Debugged") -> "Debugged":
    """It keeps its experiment, which is slow to make."""
    _made = debugged.experiment
    return debugged
