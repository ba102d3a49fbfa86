"""The state, the cursor and undo. Gestures come in, and one signal goes out to the views."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar
from weakref import WeakSet

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from neuronscope.engine.arrays import Indices
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.data.problem import Part, forget_prepared
from neuronscope.engine.data.task import Score
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.looks import RIGHT_RULE
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.recording import timeline_of
from neuronscope.engine.runs.timeline import Timeline
from neuronscope.gui.state.jobs import Jobs
from neuronscope.gui.state.overlay import Overlay
from neuronscope.gui.state.row_tags import RowTags
from neuronscope.gui.state.snapshot import Source, State
from neuronscope.gui.state.undo import Entry, UndoStack
from neuronscope.gui.state.worker import Worker

Shared = TypeVar("Shared")

SLICE_SECONDS = 0.02
SETTLE_MILLISECONDS = 200


class Document(QObject):
    """`experiment` is the newest edit. `run` and `moment` follow it: at once, or when its data is ready."""

    changed = Signal()
    noticed = Signal(str, bool)  # a note on the present state, and whether it tells of a failure

    def __init__(self, experiment: Experiment, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.jobs.failed.connect(self.complain)
        self.undo_stack = UndoStack()
        self.state = State(experiment, source=Source((experiment,)))
        self.stock = WeakSet([experiment.data])  # built-in data, as it came
        self._row_tags = RowTags()
        self.timeline_of: Callable[..., Timeline] = timeline_of
        self.run: Timeline = self.timeline_of(experiment)
        self.moment = self.run.at(0)
        self._right = self.moment, self.moment  # a moment, and the right rule's at that step
        self.goal = 0
        self.running_loss = False
        self._uncovered: Experiment | None = None  # whose test score the user has asked to see
        self.selection: frozenset[int] = frozenset()  # rows of the dataset
        self.phase = ""  # the section of the arithmetic that is lit
        self.quiz = ""  # said in place of any remark while a question is open
        self.overlay_sources: list[Callable[[], Iterable[Overlay]]] = [self._right_rule]
        self._shared: dict[object, Any] = {}
        self.loads = 0  # how often the data was replaced, not merely edited
        self.settled = True  # nothing has moved for a moment, so there is time for exact figures
        self._kept_epochs: float | None = None  # the cursor's place outlasts edits that shorten the run
        self._awaited_epochs: Callable[[Timeline], float] | None = None
        self._preparer: Worker[None] = Worker(self.jobs, self, self._refuse)
        self._preparer.stopped.connect(self._hold)
        self.is_held = False  # the user stopped the newest edit's run from being made; the edit itself stays
        self._scorer: Worker[None] = Worker(self.jobs, self)
        self._loader: Worker[None] = Worker(self.jobs, self)
        self._prepared = experiment  # the last that was sent to be prepared
        self._replay = QTimer(self, singleShot=True, interval=0)
        self._replay.timeout.connect(self._pursue)
        self._settle = QTimer(self, singleShot=True, interval=SETTLE_MILLISECONDS)
        self._settle.timeout.connect(self._score_whole)

    @property
    def experiment(self) -> Experiment:
        return self.state.experiment

    # Edits

    def change(self, title: str, state: State, *, gesture: object = None) -> None:
        """The cursor keeps its place. Changes with the same `gesture` undo as one."""
        if state != self.state:
            entry = Entry(self.state, title, None)
            self._switch(state, None, lambda: self.undo_stack.push(entry, gesture))

    def amend(self, state: State) -> None:
        """A late consequence of the last change, which undoes with it."""
        self._switch(state, None)

    def enter(self, title: str, state: State, step: int = 0, *, gesture: object = None) -> None:
        """A change that also moves the cursor: to step 0, unless told otherwise."""
        entry = Entry(self.state, title, self._epochs)
        self._switch(
            state,
            lambda run: step / run.learner.steps_per_epoch,
            lambda: self.undo_stack.push(entry, gesture),
        )

    def edit(self, title: str, make: Callable[[Experiment], Experiment], *, gesture: object = None) -> None:
        with self.complaining():
            experiment = make(self.experiment)
            if experiment.origin != self.experiment.origin:  # a built-in was drawn anew
                self.stock.add(experiment.data)
            self.change(title, replace(self.state, experiment=experiment), gesture=gesture)

    def set(self, title: str, *, gesture: object = None, **settings: Any) -> None:
        self.edit(title, lambda experiment: experiment.with_settings(**settings), gesture=gesture)

    def restart(self, title: str, experiment: Experiment, step: int = 0, *, gesture: object = None) -> None:
        """Other data gets a source of its own, so that a habitual Ctrl+S cannot put it over the open file."""
        source = self.state.source if experiment.data is self.experiment.data else Source()
        self.enter(title, State(experiment, self.state.pins, source), step, gesture=gesture)

    def restock(self, experiment: Experiment, title: str = "") -> None:
        """Restart on a built-in dataset or an empty plane."""
        old, new = self.experiment.settings, experiment.settings
        self.stock.add(experiment.data)
        self.enter(title or _("change the data"), State(experiment, self.state.pins, Source((experiment,))))
        if self.experiment is not experiment:  # it was refused
            return
        if new.model != old.model:
            self.tell(
                _("The model is now {model}, to suit this data.").format(model=_(experiment.kind.title))
            )
        elif new.rate != old.rate and "rate" in experiment.kind.settings:
            self.tell(_("The rate is now {rate:g}, to suit this data.").format(rate=new.rate))

    def load(self, title: str, make: Callable[[], Experiment]) -> None:
        """Restock with an experiment that takes a while to make, unless another edit comes first."""
        self._loader.start(make, self.restock, title)

    def drop_load(self) -> None:
        self._loader.cancel()

    def clear(self) -> None:
        self.restock(self.experiment.cleared(), _("clear the points"))

    def newest_rows(self, rows: Sequence[int] | Indices) -> list[int]:
        """Rows as the screen numbers them, in the data of the newest edit."""
        return self._row_tags.find(rows, self.run.experiment.data, self.experiment.data)

    def edit_points(
        self,
        title: str,
        change: Callable[[Dataset], Dataset],
        *,
        gesture: object = None,
        kept: Indices | None = None,
    ) -> None:
        """`change` gets the newest data. If it drops or reorders rows, `kept` names those that it keeps."""

        def make(experiment: Experiment) -> Experiment:
            if experiment.data.features != self.run.experiment.data.features:
                raise InputError(_("Other data is on its way to the screen. Try again once it is there."))
            data = change(experiment.data)
            self._row_tags.follow(experiment.data, data, kept)
            return experiment.with_data(data)

        self.edit(title, make, gesture=gesture)

    def keep_rows(self, title: str, kept: Indices, *, gesture: object = None) -> None:
        self.edit_points(title, lambda data: data.with_rows(kept), gesture=gesture, kept=kept)

    def delete_points(self, title: str, shown: Sequence[int] | Indices, *, gesture: object = None) -> None:
        if rows := self.newest_rows(shown):
            self.keep_rows(title, np.delete(np.arange(len(self.experiment.data)), rows), gesture=gesture)

    def delete_selection(self) -> None:
        self.delete_points(_("delete points"), list(self.selection))

    def start_from(self, parameters: Iterable[float], gesture: object = None) -> None:
        shown = self.run.experiment
        if shown.settings == self.experiment.settings:  # only points can be newer, and they stay
            shown = self.experiment
        with self.complaining():
            experiment = shown.with_settings(init=tuple(map(float, parameters)))
            self.restart(_("set the weights"), experiment, gesture=gesture)

    def start_here(self) -> None:
        self.start_from(self.moment.model.parameters)

    def undo(self) -> None:
        self._travel(back=True)

    def redo(self) -> None:
        self._travel(back=False)

    def _travel(self, *, back: bool) -> None:
        if self.undo_stack.past if back else self.undo_stack.future:
            state, _title, epochs = self.undo_stack.travel(self.state, self._epochs, back=back)
            self._switch(state, None if epochs is None else lambda run: epochs)

    def reword(self) -> None:
        """The language has changed, and the prepared data holds sentences."""
        forget_prepared()
        self._prepare(None)

    def show_running_loss(self, shown: bool) -> None:
        self.running_loss = shown
        self._switch(self.state, None)

    def _switch(
        self,
        state: State,
        epochs: Callable[[Timeline], float] | None,
        record: Callable[[], None] = lambda: None,
    ) -> None:
        """Make `state` the present one. `epochs` gives the cursor's new place, if it has one."""
        experiment = state.experiment
        if experiment is not self.experiment or epochs:
            self._loader.cancel()
        if epochs is None and self._needs_no_new_run_yet(state):
            record()
            self.state = state
            self.changed.emit()
            return
        run = self.run.extended(experiment, running_loss=self.running_loss)
        if run is None and experiment.starts_quickly and not experiment.recorded:
            try:
                run = self.timeline_of(experiment, running_loss=self.running_loss)
            except InputError as error:
                self.complain(str(error))
                return
        if self._preparer.is_busy or self.is_held:  # the newest edit wins
            self._preparer.cancel()
            epochs = epochs or self._awaited_epochs
        self.is_held = False
        record()
        self.state = state
        if run:
            self._adopt(run, epochs)
        else:
            self._prepare(epochs)

    def _needs_no_new_run_yet(self, state: State) -> bool:
        """Pins need none. Edits of points let a fit end first, so that a drag is seen to move."""
        old, new = self.experiment, state.experiment
        if state is self.state or state.source is not self.state.source:
            return False
        return new is old or (self._preparer.is_busy and replace(new, data=old.data) == old)

    def compiled_timeline(self, experiment: Experiment, *, running_loss: bool = False) -> Timeline:
        if not (experiment.recorded and experiment.starts_quickly):  # that would only keep it waiting
            experiment.compile()
        return self.timeline_of(experiment, running_loss=running_loss)

    def _prepare(self, epochs: Callable[[Timeline], float] | None) -> None:
        experiment = self.experiment
        start = partial(self.compiled_timeline, experiment, running_loss=self.running_loss)
        self._prepared, self._awaited_epochs, self.is_held = experiment, epochs, False
        title = _("Preparing the data…") if experiment.is_compiled else _("Loading the model…")
        self._preparer.start(start, lambda run: self._adopt(run, self._awaited_epochs), title)
        self.changed.emit()

    def _hold(self) -> None:
        self.is_held = True
        self.changed.emit()

    def resume(self) -> None:
        if self.is_held:
            self._prepare(self._awaited_epochs)

    def _refuse(self, message: str) -> None:
        shown, refused = self.run.experiment, self.experiment
        if refused is not self._prepared:  # the points edited meanwhile may have mended it
            self._prepare(self._awaited_epochs)
            return
        if refused is not shown:
            self.state = self.undo_stack.retract(self.state, shown)
        if self.experiment != shown:
            self._prepare(self._awaited_epochs if self.experiment.data is refused.data else None)
        self.complain(message)

    def _adopt(self, run: Timeline, epochs: Callable[[Timeline], float] | None) -> None:
        old, new = self.run.experiment.data, run.experiment.data
        replaced = epochs is not None and new is not old
        self.loads += replaced
        self._kept_epochs = epochs(run) if epochs else self._epochs
        if replaced or len(new) != len(old):
            self.selection = frozenset()
        elif self.selection:
            self.selection = frozenset(self._row_tags.find(list(self.selection), old, new))
        self.run = run
        self.goal = run.nearest(round(self._epochs * run.learner.steps_per_epoch), -1)
        self._pursue()
        if not self._preparer.is_busy and self.run.experiment != self.experiment:
            self._prepare(None)  # points were edited meanwhile

    # The cursor

    def go_to(self, step: int) -> None:
        self.resume()
        self.goal, self._kept_epochs = self.run.nearest(max(0, step), step - self.goal), None
        self._pursue()

    def go_to_end(self) -> None:
        """Of the newest edit's run, even if that is still being prepared."""
        self.go_to(self.run.end)
        if self._preparer.is_busy:
            self._awaited_epochs = lambda run: run.end / run.learner.steps_per_epoch

    def move_by(self, steps: int) -> None:
        self.go_to(self.goal + steps)

    def move_by_epoch(self, direction: int) -> None:
        """To the next or the previous end of an epoch."""
        per_epoch = self.run.learner.steps_per_epoch
        self.go_to((self.goal + (per_epoch if direction > 0 else -1)) // per_epoch * per_epoch)

    def go_to_next_update(self) -> None:
        step = self.run.next_update(self.moment.step)
        self.go_to(self.run.end if step is None else step)

    def halt(self) -> None:
        """Stay wherever a long replay has got to."""
        if self.is_replaying:
            self.go_to(self.moment.step)

    @property
    def _epochs(self) -> float:
        return (
            self.goal / self.run.learner.steps_per_epoch if self._kept_epochs is None else self._kept_epochs
        )

    @property
    def is_replaying(self) -> bool:
        return self._replay.isActive()

    @property
    def waiting_for(self) -> str:
        """What is being done, while the views still show the experiment before the newest edit."""
        return job.title if (job := self._preparer.job) else ""

    @property
    def is_ready(self) -> bool:
        return not self.is_replaying and not self._preparer.is_busy

    def _pursue(self) -> None:
        left = self.run.work_towards(self.goal, SLICE_SECONDS)
        self.moment = self.run.at(min(self.goal, self.run.end) - left)
        self.goal = min(self.goal, self.run.end)
        if left:
            self._replay.start()
        else:
            self._replay.stop()
        self.settled = not self.run.is_sampled
        self._scorer.cancel()
        if not self.settled:
            self._settle.start()
        self.changed.emit()
        self.jobs.wake()

    def _score_whole(self) -> None:
        """The moment and its model keep the results, so the views find them ready."""
        moment = self.moment

        def score() -> object:
            parts = moment.model.learner.problem.parts.values()
            return moment.scores, [moment.model.respond_to(part) for part in parts]

        self._scorer.start(score, lambda _kept: self._become_settled())

    def _become_settled(self) -> None:
        self.settled = True
        self.changed.emit()

    # What views share

    def affordable(self, part: Part) -> Part:
        """All of a set when things stand still, and its fixed sample while they move."""
        return part if self.settled else part.sample

    @property
    def covers_test(self) -> bool:
        """While a model is being chosen, a look at the test score would let it steer the choice."""
        problem = self.run.learner.problem
        return problem.validates and len(problem.test) > 0 and self.run.experiment != self._uncovered

    def uncover_test(self) -> None:
        """For the run on screen only: the next change covers it again."""
        self._uncovered = self.run.experiment
        self.changed.emit()

    @property
    def scored_parts(self) -> dict[str, Part]:
        """The parts on which a view may show how the model does."""
        parts = self.run.learner.problem.parts
        return {name: part for name, part in parts.items() if name != "test" or not self.covers_test}

    @property
    def part_scores(self) -> dict[str, Score]:
        """On the scored parts: exact, or on their samples while things move."""
        scores = self.moment.scores if self.settled else self.moment.sampled_scores
        return {name: scores[name] for name in self.scored_parts}

    @property
    def can_train_on(self) -> bool:
        has_points, is_recorded = len(self.run.learner.problem.train) > 0, self.run.experiment.recorded
        return self.moment.status == "finished" and has_points and not is_recorded

    def select(self, rows: Iterable[int]) -> None:
        if (selection := frozenset(rows)) != self.selection:
            self.selection = selection
            self.changed.emit()

    def light(self, phase: str) -> None:
        if phase != self.phase:
            self.phase = phase
            self.changed.emit()

    @property
    def overlays(self) -> list[Overlay]:
        return [overlay for source in self.overlay_sources for overlay in source()]

    def _right_rule(self) -> Iterator[Overlay]:
        if (right := self.run.right) and self.moment.step <= right.end:
            if self._right[0] is not self.moment:  # plots keep their pictures for as long as the model lasts
                self._right = self.moment, right.at(self.moment.step)
            yield Overlay(_("right rule"), RIGHT_RULE, self._right[1].model, right)

    def shared(self, kind: Callable[["Document"], Shared]) -> Shared:
        """The one object of its kind that goes with this document. It outlives the views that use it."""
        if kind not in self._shared:
            self._shared[kind] = kind(self)
        found: Shared = self._shared[kind]
        return found

    def announce(self) -> None:
        """Something that is shown with the run has changed, such as a pin's line or a peer's."""
        self.changed.emit()

    def tell(self, message: str) -> None:
        self.noticed.emit(message, False)

    def complain(self, message: str) -> None:
        self.changed.emit()  # controls go back to what holds
        self.noticed.emit(message, True)

    @contextmanager
    def complaining(self) -> Iterator[None]:
        """Of bad input, which ends the block."""
        try:
            yield
        except InputError as error:
            self.complain(str(error))
