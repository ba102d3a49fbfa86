"""Pinned runs. They follow the cursor in epochs, replay in time slices, and outlive every view."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QTimer

from engine.analysis import comparison
from engine.experiment import Experiment
from engine.i18n import _
from engine.run import Moment, Run
from engine.saving import MOST_PINS as MOST_PINS
from gui.document import Document
from gui.overlay import Overlay, look
from gui.tasks import Progress, Task

LETTERS = "ABC"
SLICE_SECONDS = 0.005


@dataclass(eq=False)
class Pin:
    experiment: Experiment
    slot: int  # decides its letter, colour and dashes
    preparing: Task | None = None
    run: Run | None = None
    moment: Moment | None = None  # at the cursor
    end: Moment | None = None


class Pins(QObject):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.pins: list[Pin] = []
        self._live_end: Moment | None = None
        self._contest: Experiment | None = None  # the live run of a set whose longest is still to be found
        self._described: tuple[object, list[comparison.TableRow]] = None, []
        self._catch_up = QTimer(self, singleShot=True, interval=0)
        self._catch_up.timeout.connect(document.changed)
        self._finishing = QTimer(self, singleShot=True, interval=0)
        self._finishing.timeout.connect(self._finish_one)
        self._is_watched = False
        self._scoring: Task | None = None
        document.overlay_sources.append(self.overlays)

    @property
    def can_pin(self) -> bool:
        live = self._document.experiment
        return len(self.pins) < MOST_PINS and all(pin.experiment != live for pin in self.pins)

    @property
    def is_busy(self) -> bool:
        waiting = any(pin.run is None for pin in self.pins) or self._scoring is not None
        return waiting or self._catch_up.isActive() or self._finishing.isActive()

    def pin_live(self) -> None:
        if self.can_pin:
            self._add(self._document.experiment)
            self._document.changed.emit()

    def remove(self, *pins: Pin) -> None:
        for pin in pins:
            if pin.preparing:
                pin.preparing.cancel()
        self.pins = [pin for pin in self.pins if pin not in pins]
        self._document.changed.emit()

    @property
    def experiments(self) -> tuple[Experiment, ...]:
        return tuple(pin.experiment for pin in self.pins)

    def replace_with(self, experiments: Iterable[Experiment]) -> None:
        self.remove(*self.pins)
        for experiment in experiments:
            self._add(experiment)

    def compare(self, experiments: Sequence[Experiment]) -> None:
        """Replace the pins with these, of which the live run is one or becomes one."""
        document = self._document
        live = document.experiment if document.experiment in experiments else experiments[-1]
        self.replace_with(experiment for experiment in experiments if experiment != live)
        document.edit(_("compare runs"), lambda _old: live)
        self._contest = document.experiment
        document.go_to(0)

    def swap(self, pin: Pin) -> None:
        """Make a pinned run the live one, and pin the live one in its place."""
        live, chosen = self._document.experiment, pin.experiment
        self.remove(pin)
        if all(other.experiment != live for other in self.pins):
            self._add(live, pin.slot)
        if chosen.data is live.data:
            self._document.edit(_("switch to a pinned run"), lambda _old: chosen)
        else:  # as other data, which Save must not write over the open file
            self._document.restart(_("switch to a pinned run"), chosen, pin.moment.step if pin.moment else 0)
        self._document.changed.emit()

    def _add(self, experiment: Experiment, slot: int | None = None) -> None:
        free = min(set(range(MOST_PINS)) - {pin.slot for pin in self.pins})
        pin = Pin(experiment, free if slot is None else slot)
        self.pins = sorted([*self.pins, pin], key=lambda each: each.slot)

        def prepare(_progress: Progress) -> Run:
            experiment.kind.learner_class().compile()
            return Run(experiment)

        pin.preparing = self._document.tasks.start(
            "", prepare, partial(self._adopt, pin), failed=partial(self._refuse, pin)
        )

    def _adopt(self, pin: Pin, run: Run) -> None:
        pin.run, pin.preparing = run, None
        self._document.changed.emit()

    def _refuse(self, pin: Pin, message: str) -> None:
        self.remove(pin)
        self._document.complain(message)

    # What the views show

    def differences(self) -> list[comparison.TableRow]:
        """Among the live run and the pins, in that order."""
        experiments = [self._document.run.experiment, *self.experiments]
        if experiments != self._described[0]:
            self._described = experiments, comparison.differences(experiments)
        return self._described[1]

    def overlays(self) -> list[Overlay]:
        if not self.pins:
            return []
        names = comparison.short_names(self.differences(), len(self.pins) + 1)[1:]
        return [
            Overlay(f"{LETTERS[pin.slot]}  {name}".strip(), *look(pin.slot), moment.model, pin.run)
            for pin, name in zip(self.pins, names, strict=True)
            if (moment := self._follow(pin))
        ]

    def _follow(self, pin: Pin) -> Moment | None:
        if pin.run is None:
            return None
        goal = min(round(self._document.moment.epochs * pin.run.learner.steps_per_epoch), pin.run.end)
        if pin.moment is None or pin.moment.step != goal:
            left = pin.run.work_towards(goal, SLICE_SECONDS)
            pin.moment = pin.run.at(min(goal, pin.run.end) - left)
            if left:
                self._catch_up.start()
        return pin.moment

    # How each ends: worked out only while a view shows it

    def watch(self, is_watched: bool) -> None:
        self._is_watched = is_watched

    def ends(self) -> list[Moment | None]:
        """Of the live run and the pins. Asking is what has the missing ones worked out."""
        if self._live_end and self._live_end.experiment is not self._document.run.experiment:
            self._live_end = None
        if self.pins and self._unfinished():
            self._finishing.start()
        return [self._live_end, *(pin.end for pin in self.pins)]

    def _unfinished(self) -> list[tuple[Run, Pin | None]]:
        pinned = [(pin.run, pin) for pin in self.pins if pin.run and not pin.end]
        return [*pinned] if self._live_end else [(self._document.run, None), *pinned]

    def _finish_one(self) -> None:
        if self._scoring or not (self._is_watched and self.pins and (unfinished := self._unfinished())):
            return
        run, pin = min(unfinished, key=lambda each: each[0].frontier)
        if run.work_towards(run.length, SLICE_SECONDS):
            self._finishing.start()
            return
        end = run.finish()
        self._scoring = self._document.tasks.start(
            "", lambda _progress: (end.train, end.test), lambda _scores: self._record_end(pin, end)
        )

    def _record_end(self, pin: Pin | None, end: Moment) -> None:
        self._scoring = None
        if pin:
            pin.end = end
        elif end.experiment is self._document.run.experiment:
            self._live_end = end
        self._promote_longest()
        self._document.changed.emit()

    def _promote_longest(self) -> None:
        """The cursor stops where the live run does, so of a ready-made set the longest is made live."""
        lengths = {pin: pin.end.epochs for pin in self.pins if pin.end}
        if not (self._live_end and lengths) or len(lengths) < len(self.pins):
            return
        contest, self._contest = self._contest, None
        longest = max(reversed(lengths), key=lengths.__getitem__)
        if contest is self._document.experiment and lengths[longest] > self._live_end.epochs:
            self.swap(longest)
