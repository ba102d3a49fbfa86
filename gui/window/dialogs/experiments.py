"""Opening a saved experiment, and bringing unsaved work back."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from neuronscope.engine.i18n import _
from neuronscope.engine.runs import saving
from neuronscope.gui.state.pins import Pins
from neuronscope.gui.state.preferences import add_recent
from neuronscope.gui.state.snapshot import Pinned, Source, State, stamp_of
from neuronscope.gui.window.dialogs.asking import warn
from neuronscope.gui.window.dialogs.saving import when_safe

if TYPE_CHECKING:
    from neuronscope.gui.window.main_window import Window


def open_experiment(window: "Window", path: Path) -> None:
    source = Source(path=path.absolute(), stamp=stamp_of(path))

    def show(state: State, step: int) -> None:
        if stamp_of(path) != source.stamp:  # the answer to the question was to save to this very file
            open_experiment(window, path)
            return
        source.holds = state.experiments
        window.work.open(state, step)
        add_recent(path)

    _read(window, path, source, lambda state, step: when_safe(window, lambda: show(state, step)))


def restore(window: "Window") -> None:
    """What a crash left, or else what this window left behind. The work on screen stays unsaved work."""
    work = window.work

    def show(state: State, step: int) -> None:
        work.recalled.emit()
        if state.source is window.document.state.source:  # or it would pass for an edit of what it replaces
            state = replace(state, source=replace(state.source, holds=()))
        window.document.enter(_("restore unsaved work"), state, step)

    def take_over(state: State, step: int) -> None:
        if offer in work.recovery.offers:
            show(state, step)
            work.recovery.take_over(offer)

    if work.recovery.offers:
        offer = work.recovery.offers[0]
        _read(window, offer.path, offer.source, take_over)
    elif work.left_behind:
        oldest = work.left_behind[-1]  # so that asking again goes round them all
        show(oldest.state, oldest.step)


def _read(window: "Window", path: Path, source: Source, show: Callable[[State, int], object]) -> None:
    def done(saved: saving.Saved) -> None:
        window.document.shared(Pins)  # which draws them
        pins = tuple(Pinned(slot, pin, source) for slot, pin in enumerate(saved.pins))
        show(State(saved.experiment, pins, source), saved.step)

    window.document.tasks.start(
        _("Opening…"), lambda _progress: saving.load(path), done, failed=lambda message: warn(window, message)
    )
