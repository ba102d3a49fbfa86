"""Pinned runs. They follow the cursor in epochs, replay in time slices, and outlive every view."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, QTimer

from neuronscope.engine.analysis import comparison
from neuronscope.engine.i18n import _, language
from neuronscope.engine.looks import LETTERS
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.saving import MOST_PINS as MOST_PINS
from neuronscope.engine.runs.timeline import Moment, Timeline
from neuronscope.gui.state.document import Document
from neuronscope.gui.state.overlay import Overlay
from neuronscope.gui.state.snapshot import Pinned, State
from neuronscope.gui.state.worker import Worker

SLICE_SECONDS = 0.005


@dataclass(eq=False)
class Pin:
    """The run of one of the document's pins."""

    experiment: Experiment
    slot: int
    preparer: Worker[None]
    run: Timeline | None = None
    moment: Moment | None = None  # at the cursor
    end: Moment | None = None


class Pins(QObject):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._pins: list[Pin] = []
        self._pinned: tuple[Pinned, ...] = ()
        self._live_end: Moment | None = None
        self._contest: State | None = None  # a set whose longest run is still to be found
        self._described: tuple[object, list[comparison.TableRow]] = None, []
        self._catch_up = QTimer(self, singleShot=True, interval=0)
        self._catch_up.timeout.connect(document.announce)
        self._finishing = QTimer(self, singleShot=True, interval=0)
        self._finishing.timeout.connect(self._finish_one)
        self._is_watched = False
        self._halted_at: Moment | None = None
        self._scorer: Worker[None] = Worker(document.jobs, self, self._stop_scoring)
        document.overlay_sources.append(self.overlays)

    @property
    def pins(self) -> list[Pin]:
        if (pinned := self._document.state.pins) is not self._pinned:
            known = {(pin.experiment, pin.slot): pin for pin in self._pins}
            self._pinned, self._halted_at = pinned, None
            keys = [(each.experiment, each.slot) for each in pinned]
            self._pins = [known.pop(key) if key in known else self._new(*key) for key in keys]
            for gone in known.values():
                gone.preparer.cancel()
                gone.preparer.deleteLater()
        return self._pins

    @property
    def can_pin(self) -> bool:
        live = self._document.experiment
        return len(self.pins) < MOST_PINS and all(pin.experiment != live for pin in self.pins)

    @property
    def is_busy(self) -> bool:
        waiting = any(pin.run is None for pin in self.pins) or self._scorer.is_busy
        return waiting or self._catch_up.isActive() or self._finishing.isActive()

    @property
    def experiments(self) -> tuple[Experiment, ...]:
        return self._document.state.experiments[1:]

    def pin_live(self) -> None:
        if self.can_pin:
            state = self._document.state
            slot = min(set(range(MOST_PINS)) - {pin.slot for pin in state.pins})
            self._document.change(_("pin a run"), _with_live_pinned(state, slot))

    def remove(self, *pins: Pin) -> None:
        self._document.change(_("unpin"), _without(self._document.state, *pins))

    def compare(self, experiments: Sequence[Experiment]) -> None:
        """Replace the pins with these, of which the live run is one or becomes one."""
        document, source = self._document, self._document.state.source
        live = document.experiment if document.experiment in experiments else experiments[-1]
        others = enumerate(experiment for experiment in experiments if experiment != live)
        pins = tuple(Pinned(slot, other, source, ready_made=True) for slot, other in others)
        self._contest = State(live, pins, source)
        document.enter(_("compare runs"), self._contest)

    def swap(self, pin: Pin) -> None:
        """Make a pinned run the live one, and pin the live one in its place."""
        document, title, state = self._document, _("switch to a pinned run"), self._swapped(pin)
        if pin.experiment.data is document.experiment.data:
            document.change(title, state)
        else:
            document.enter(title, state, pin.moment.step if pin.moment else 0)

    def _swapped(self, pin: Pin, *, ready_made: bool = False) -> State:
        state = self._document.state
        chosen, rest = next(each for each in state.pins if each.slot == pin.slot), _without(state, pin)
        if state.experiment not in rest.experiments[1:]:
            rest = _with_live_pinned(rest, pin.slot, ready_made=ready_made)
        source = state.source if chosen.experiment.data is state.experiment.data else chosen.source
        return State(chosen.experiment, rest.pins, source)

    def _new(self, experiment: Experiment, slot: int) -> Pin:
        preparer: Worker[None] = Worker(self._document.jobs, self, lambda why: self._refuse(pin, why))
        pin = Pin(experiment, slot, preparer)
        preparer.start(partial(self._document.compiled_timeline, experiment), partial(self._adopt, pin))
        return pin

    def _adopt(self, pin: Pin, run: Timeline) -> None:
        pin.run = run
        self._document.announce()

    def _refuse(self, pin: Pin, message: str) -> None:
        if pin in self.pins:
            self._document.amend(_without(self._document.state, pin))
        self._document.complain(message)

    # What the views show

    def differences(self) -> list[comparison.TableRow]:
        """Among the live run and the pins, in that order."""
        experiments = [self._document.run.experiment, *self.experiments]
        if (experiments, language()) != self._described[0]:
            self._described = (experiments, language()), comparison.differences(experiments)
        return self._described[1]

    def overlays(self) -> list[Overlay]:
        if not self.pins:
            return []
        names = comparison.short_names(self.differences(), len(self.pins) + 1)[1:]
        return [
            Overlay(f"{LETTERS[pin.slot]}  {name}".strip(), pin.slot, moment.model, pin.run)
            for pin, name in zip(self.pins, names, strict=True)
            if (moment := self._follow(pin))
        ]

    def _follow(self, pin: Pin) -> Moment | None:
        if pin.run is None:
            return None
        goal = min(round(self._document.moment.epochs * pin.run.learner.steps_per_epoch), pin.run.end)
        if pin.moment is None or pin.moment.step != goal:
            if pin.moment and self._document.moment is self._halted_at:
                return None  # it lags, and would be drawn as if it did not
            left = pin.run.work_towards(goal, SLICE_SECONDS / len(self.pins))
            pin.moment = pin.run.at(min(goal, pin.run.end) - left)
            if left:
                self._catch_up.start()
        return pin.moment

    # How each ends: worked out only while a view shows it

    def watch(self, is_watched: bool) -> None:
        self._is_watched = is_watched

    def halt(self) -> bool:
        """Until the next step or edit. Says whether there was anything to stop."""
        was_busy = self._finishing.isActive() or self._catch_up.isActive() or self._scorer.is_busy
        self._halted_at = self._document.moment if was_busy else self._halted_at
        self._finishing.stop()
        return was_busy

    def ends(self) -> list[Moment | None]:
        """Of the live run and the pins. Asking is what has the missing ones worked out."""
        if self._live_end and self._live_end.experiment is not self._document.run.experiment:
            self._live_end = None
        if self.pins and self._unfinished() and self._document.moment is not self._halted_at:
            self._finishing.start()
        return [self._live_end, *(pin.end for pin in self.pins)]

    def _unfinished(self) -> list[tuple[Timeline, Pin | None]]:
        pinned = [(pin.run, pin) for pin in self.pins if pin.run and not pin.end]
        return [*pinned] if self._live_end else [(self._document.run, None), *pinned]

    def _finish_one(self) -> None:
        unfinished = self._unfinished()
        if self._scorer.is_busy or not (self._is_watched and self.pins and unfinished):
            return
        run, pin = min(unfinished, key=lambda each: each[0].frontier)
        if run.work_towards(run.end, SLICE_SECONDS):
            self._finishing.start()
            return
        end = run.at(run.end)
        self._scorer.start(lambda: end.scores, lambda _all: self._record_end(pin, end))

    def _stop_scoring(self, message: str) -> None:
        self.watch(False)  # or it would be tried again at once
        self._document.complain(message)

    def _record_end(self, pin: Pin | None, end: Moment) -> None:
        if pin:
            pin.end = end
        elif end.experiment is self._document.run.experiment:
            self._live_end = end
        self._promote_longest()
        self._document.announce()

    def _promote_longest(self) -> None:
        """The cursor stops where the live run does, so of a ready-made set the longest is made live."""
        lengths = {pin: pin.end.epochs for pin in self.pins if pin.end}
        if not (self._live_end and lengths) or len(lengths) < len(self.pins):
            return
        contest, self._contest = self._contest, None
        longest = max(reversed(lengths), key=lengths.__getitem__)
        if contest is self._document.state and lengths[longest] > self._live_end.epochs:
            self._document.amend(self._swapped(longest, ready_made=True))


def _with_live_pinned(state: State, slot: int, *, ready_made: bool = False) -> State:
    pins = [*state.pins, Pinned(slot, state.experiment, state.source, ready_made)]
    return replace(state, pins=tuple(sorted(pins, key=lambda pin: pin.slot)))


def _without(state: State, *pins: Pin) -> State:
    slots = {pin.slot for pin in pins}
    return replace(state, pins=tuple(pin for pin in state.pins if pin.slot not in slots))
