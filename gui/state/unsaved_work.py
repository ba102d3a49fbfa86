"""The one place that decides what is unsaved work."""

from pathlib import Path
from typing import NamedTuple
from weakref import WeakSet

from PySide6.QtCore import QObject, Signal

from neuronscope.engine.i18n import _
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.gui.state.document import Document
from neuronscope.gui.state.recovery import Recovery, Unsaved
from neuronscope.gui.state.snapshot import Source, Stamp, State


class LeftBehind(NamedTuple):
    """A state that the window has moved on from, and the user's own runs that went with it."""

    state: State
    live: list[Experiment]  # the live run, or none
    pins: list[Experiment]

    def is_back_in(self, state: State) -> bool:
        return all(run == state.experiment for run in self.live) and set(self.pins) <= set(_own_pins(state))


class UnsavedWork(QObject):
    """Moving the cursor is not work, and nor is looking through the built-in datasets or the lessons.

    Changes to what is on screen are work. Points, pins and changes to a file remain so after other data,
    a set of ready-made pins or a lesson's page has taken their place, however far back Undo reaches.
    """

    changed = Signal()
    recalled = Signal()  # whoever has set the work aside must bring it back now

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.recovery = Recovery(document)
        self._seen = document.state
        self._aside: tuple[State, int] | None = None
        self._left: list[LeftBehind] = []
        self._files: WeakSet[Source] = WeakSet()
        self.unsaved: list[Unsaved] = []  # what would be missed most comes first
        document.changed.connect(self._follow)

    @property
    def path(self) -> Path | None:
        return self._document.state.source.path

    @property
    def tables(self) -> list[Path]:
        """The files that the data in this window was read from."""
        states = [*self._in_hand, *(left.state for left in self._left)]
        sources = [
            *(state.source for state in states),
            *(pin.source for state in states for pin in state.pins),
        ]
        return [path for source in sources for path in (source.table, *source.test_tables) if path]

    @property
    def left_behind(self) -> list[Unsaved]:
        """Unsaved work that is neither on screen nor waiting for a lesson to end."""
        return [each for each in self.unsaved if each.state not in self._in_hand]

    @property
    def _in_hand(self) -> list[State]:
        return [self._document.state, *(self._aside[:1] if self._aside else ())]

    def open(self, state: State, step: int = 0) -> None:
        """For after the user has saved all unsaved work, or let it go."""
        self._files.add(state.source)
        self._document.enter(_("open a file"), state, step)
        self._left.clear()
        self.judge()

    def open_table(self, experiment: Experiment, path: Path | None) -> None:
        """Without a path it was pasted, and cannot be had again. The pins stay, to be compared with it."""
        source = Source((experiment,), table=path.absolute()) if path else Source()
        self.open(State(experiment, self._document.state.pins, source))

    def mark_saved(self, state: State, path: Path, stamp: Stamp | None) -> None:
        for other in self._files:
            if other.path and other.path.resolve() == path.resolve():
                other.holds = ()
        source = state.source
        was_left = any(left.state == state for left in self._left) and state not in self._in_hand
        if not was_left or all(source is not each.source for each in self._in_hand):
            source.holds, source.path, source.stamp = state.experiments, path, stamp
            self._files.add(source)
        self._left = [left for left in self._left if left.state != state]
        self.judge()

    def set_aside(self) -> None:
        """Until `resume`, the present state stays the user's own, whatever the window shows."""
        self._aside = self._document.state, self._document.goal

    def resume(self) -> None:
        """The document has been given that state again."""
        self._aside = None
        self.judge()

    def _follow(self) -> None:
        old, new = self._seen, self._document.state
        if new is old:
            return
        self._seen = new
        is_aside = self._aside is not None and old is self._aside[0]
        # What is back in its place is judged on screen, where the user may now change or delete it.
        self._left = [left for left in self._left if not left.is_back_in(new)]
        left = self._displaced(old, new)
        if not is_aside and (left.live or left.pins):
            self._left.insert(0, left)
        self.judge()

    def _displaced(self, old: State, new: State) -> LeftBehind:
        """What gave way to something else. An edit, an unpinning or their undoing is the user's wish."""
        has_other_source = new.source is not old.source
        has_other_data = has_other_source or new.experiment.origin != old.experiment.origin
        had = set(map(id, old.pins))  # the same race, run again, makes equal pins
        has_other_pins = has_other_source or any(pin.ready_made and id(pin) not in had for pin in new.pins)
        pins = [run for run in _own_pins(old) if has_other_pins and run not in _own_pins(new)]
        return LeftBehind(old, self._own_live(old) if has_other_data else [], pins)

    def judge(self) -> None:
        document = self._document
        own, step = self._aside or (document.state, document.goal)
        found = [Unsaved(own, step, is_slight=not self._is_precious(own))] if self._is_changed(own) else []
        if document.state is not own and self._is_precious(document.state):  # on a lesson's page
            found.insert(0, Unsaved(document.state, document.goal))
        for state, live, pins in self._left:
            kept = [run for each in found for run in each.state.experiments]
            if any(run not in kept and not self._is_filed(run) for run in (*live, *pins)):
                found.append(Unsaved(state, 0))
        self.unsaved = sorted(found, key=lambda each: each.is_slight)
        self.recovery.keep(self.unsaved)
        self.changed.emit()

    def _is_filed(self, run: Experiment) -> bool:
        return any(source.path and run in source.holds for source in self._files)

    def _is_changed(self, state: State) -> bool:
        if state.source.path:
            return state.experiments != state.source.holds
        at_stake = state.experiments[1:] if state.experiment in state.source.holds else state.experiments
        return not all(map(self._is_filed, at_stake))

    def _is_precious(self, state: State) -> bool:
        """Whether it has something that no file holds and no click would bring back."""
        return not all(map(self._is_filed, (*self._own_live(state), *_own_pins(state))))

    def _own_live(self, state: State) -> list[Experiment]:
        live = state.experiment
        is_own = state.source.path or (len(live.data) and live.data not in self._document.stock)
        return [live] if is_own and live not in state.source.holds else []


def _own_pins(state: State) -> list[Experiment]:
    return [pin.experiment for pin in state.pins if not pin.ready_made]
