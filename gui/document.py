"""The experiment, the cursor and undo. Gestures come in, and one signal goes out to the views."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from engine.data.dataset import Dataset
from engine.data.problem import Part, prepare
from engine.errors import InputError
from engine.experiment import Experiment
from engine.i18n import _
from engine.models.learner import Score
from engine.run import Run
from gui.overlay import Overlay
from gui.tasks import Progress, Task, Tasks
from gui.undo import Entry, UndoStack

Companion = TypeVar("Companion")

SLICE_SECONDS = 0.02
SETTLE_MILLISECONDS = 200


class Document(QObject):
    """`experiment` is the newest edit. `run` and `moment` follow it: at once, or when its data is ready."""

    changed = Signal()
    restocked = Signal(object)  # this built-in or empty experiment is about to replace the present one
    noticed = Signal(str, bool)  # a passing message, and whether it tells of a failure

    def __init__(self, experiment: Experiment, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.tasks = Tasks(self)
        self.tasks.failed.connect(self.complain)
        self.undo_stack = UndoStack()
        self.experiment = experiment
        self.run = Run(experiment)
        self.moment = self.run.at(0)
        self.goal = 0
        self.running_loss = False
        self.selection: frozenset[int] = frozenset()  # rows of the dataset
        self.phase = ""  # the section of the arithmetic that is lit
        self.overlay_sources: list[Callable[[], Iterable[Overlay]]] = []
        self._companions: dict[object, Any] = {}
        self.loads = 0  # how often the data was replaced, not merely edited
        self.settled = True  # nothing has moved for a moment, so there is time for exact figures
        self._kept_epochs: float | None = None  # the cursor's place outlasts edits that shorten the run
        self._awaited_epochs: Callable[[Run], float] | None = None
        self._preparing: Task | None = None
        self._loading: Task | None = None
        self._replay = QTimer(self, singleShot=True, interval=0)
        self._replay.timeout.connect(self._pursue)
        self._settle = QTimer(self, singleShot=True, interval=SETTLE_MILLISECONDS)
        self._settle.timeout.connect(self._become_settled)

    # Edits

    def edit(self, title: str, make: Callable[[Experiment], Experiment], *, gesture: object = None) -> None:
        """The cursor keeps its place. Edits with the same `gesture` undo as one."""
        try:
            experiment = make(self.experiment)
        except InputError as error:
            self.complain(str(error))
            return
        if experiment != self.experiment:
            entry = Entry(self.experiment, title, None)
            self._switch(experiment, None, lambda: self.undo_stack.push(entry, gesture))

    def set(self, title: str, *, gesture: object = None, **settings: Any) -> None:
        self.edit(title, lambda experiment: experiment.with_settings(**settings), gesture=gesture)

    def restart(self, title: str, experiment: Experiment, step: int = 0, *, gesture: object = None) -> None:
        """An edit that also moves the cursor: to step 0, unless told otherwise."""
        entry = Entry(self.experiment, title, self._epochs)
        self._switch(
            experiment,
            lambda run: step / run.learner.steps_per_epoch,
            lambda: self.undo_stack.push(entry, gesture),
        )

    def restock(self, experiment: Experiment, title: str = "") -> None:
        """Restart on a built-in dataset or an empty plane."""
        old, new = self.experiment.settings, experiment.settings
        self.restocked.emit(experiment)
        self.restart(title or _("change the data"), experiment)
        if new.model != old.model:
            self.tell(
                _("The model is now {model}, to suit this data.").format(model=_(experiment.kind.title))
            )
        elif new.rate != old.rate and "rate" in experiment.kind.settings:
            self.tell(_("The rate is now {rate:g}, to suit this data.").format(rate=new.rate))

    def load(self, title: str, make: Callable[[Progress], Experiment]) -> None:
        """Restock with an experiment that takes a while to make, unless another edit comes first."""
        self._cancel_loading()
        self._loading = self.tasks.start(title, make, self.restock)

    def _cancel_loading(self) -> None:
        if self._loading:
            self._loading.cancel()

    def clear(self) -> None:
        self.restock(self.experiment.cleared(), _("clear the points"))

    def edit_points(
        self, title: str, change: Callable[[Dataset], Dataset], *, gesture: object = None
    ) -> None:
        # Rows are numbered as on screen, so this must wait while newer data is being prepared.
        if self.experiment.data is self.run.experiment.data:
            self.edit(
                title, lambda experiment: experiment.with_data(change(experiment.data)), gesture=gesture
            )

    def delete_selection(self) -> None:
        self.edit_points(_("delete points"), lambda data: data.without_rows(sorted(self.selection)))

    def start_from(self, parameters: Iterable[float], gesture: object = None) -> None:
        try:
            experiment = self.run.experiment.with_settings(init=tuple(map(float, parameters)))
        except InputError as error:
            self.complain(str(error))
        else:
            self.restart(_("set the weights"), experiment, gesture=gesture)

    def start_here(self) -> None:
        self.start_from(self.moment.model.parameters)

    def undo(self) -> None:
        self._travel(back=True)

    def redo(self) -> None:
        self._travel(back=False)

    def _travel(self, *, back: bool) -> None:
        if self.undo_stack.past if back else self.undo_stack.future:
            experiment, _title, epochs = self.undo_stack.travel(self.experiment, self._epochs, back=back)
            self._switch(experiment, None if epochs is None else lambda run: epochs)

    def reword(self) -> None:
        """The language has changed, and the prepared data holds sentences."""
        prepare.cache_clear()
        self._prepare(self.experiment, None)

    def show_running_loss(self, shown: bool) -> None:
        self.running_loss = shown
        self._switch(self.experiment, None)

    def _switch(
        self,
        experiment: Experiment,
        epochs: Callable[[Run], float] | None,
        record: Callable[[], None] = lambda: None,
    ) -> None:
        """Make `experiment` the present one. `epochs` gives the cursor's new place, if it has one."""
        self._cancel_loading()
        if self._preparing:  # the newest edit wins
            self._preparing.cancel()
            epochs = epochs or self._awaited_epochs
        self._preparing = None
        run = self.run.extended(experiment, running_loss=self.running_loss)
        if run is None and experiment.starts_quickly:
            try:
                run = Run(experiment, running_loss=self.running_loss)
            except InputError as error:
                self.complain(str(error))
                return
        record()
        self.experiment = experiment
        if run:
            self._adopt(run, epochs)
        else:
            self._prepare(experiment, epochs)

    def _prepare(self, experiment: Experiment, epochs: Callable[[Run], float] | None) -> None:
        running_loss = self.running_loss

        def start(progress: Progress) -> Run:
            experiment.kind.learner_class().compile()
            progress(0.5)
            return Run(experiment, running_loss=running_loss)

        def refuse(message: str) -> None:
            self._preparing, self.experiment = None, self.run.experiment
            while self.undo_stack.past and self.undo_stack.past.pop().experiment is not self.experiment:
                pass
            self.complain(message)

        if self._preparing:
            self._preparing.cancel()
        self._awaited_epochs = epochs
        self._preparing = self.tasks.start(
            _("Preparing the data…") if experiment.kind.is_loaded else _("Loading the model…"),
            start,
            lambda run: self._adopt(run, epochs),
            failed=refuse,
            cancellable=False,
        )
        self.changed.emit()

    def _adopt(self, run: Run, epochs: Callable[[Run], float] | None) -> None:
        old, new = self.run.experiment.data, run.experiment.data
        replaced = epochs is not None and new is not old
        self.loads += replaced
        self._kept_epochs = epochs(run) if epochs else self._epochs
        if replaced or len(new) != len(old):
            self.selection = frozenset()
        self.run, self._preparing = run, None
        self.goal = round(self._epochs * run.learner.steps_per_epoch)
        self._pursue()

    # The cursor

    def go_to(self, step: int) -> None:
        self.goal, self._kept_epochs = max(0, step), None
        self._pursue()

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
        return self._preparing.title if self._preparing else ""

    @property
    def is_ready(self) -> bool:
        return not self.is_replaying and self._preparing is None

    def _pursue(self) -> None:
        left = self.run.work_towards(self.goal, SLICE_SECONDS)
        self.moment = self.run.at(min(self.goal, self.run.end) - left)
        self.goal = min(self.goal, self.run.end)
        if left:
            self._replay.start()
        else:
            self._replay.stop()
        self.settled = not self.run.history.is_sampled
        if not self.settled:
            self._settle.start()
        self.changed.emit()

    def _become_settled(self) -> None:
        self.settled = True
        self.changed.emit()

    # What views share

    def affordable(self, part: Part) -> Part:
        """All of a set when things stand still, and its fixed sample while they move."""
        return part if self.settled else part.sample

    @property
    def scores(self) -> tuple[Score | None, Score | None]:
        """On the training set and the test set: exact, or on their samples while things move."""
        return (self.moment.train, self.moment.test) if self.settled else self.moment.sampled_scores

    @property
    def can_train_on(self) -> bool:
        return self.moment.status == "finished" and len(self.run.learner.problem.train) > 0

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

    def companion(self, kind: Callable[["Document"], Companion]) -> Companion:
        """The one object of its kind that goes with this document. It outlives the views that use it."""
        if kind not in self._companions:
            self._companions[kind] = kind(self)
        found: Companion = self._companions[kind]
        return found

    def tell(self, message: str) -> None:
        self.noticed.emit(message, False)

    def complain(self, message: str) -> None:
        self.changed.emit()  # controls go back to what holds
        self.noticed.emit(message, True)
