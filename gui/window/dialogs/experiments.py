"""Opening a saved experiment, and bringing unsaved work back."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from neuronscope.engine.i18n import _
from neuronscope.engine.runs import saving
from neuronscope.gui.state.pins import Pins
from neuronscope.gui.state.preferences import add_recent
from neuronscope.gui.state.snapshot import Pinned, Source, State, stamp_of
from neuronscope.gui.views.base.asking import in_background, warn
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.window.dialogs.saving import when_safe


def open_experiment(context: Context, path: Path) -> None:
    source = Source(path=path.absolute(), stamp=stamp_of(path))

    def show(state: State, saved: saving.Saved) -> None:
        if stamp_of(path) != source.stamp:  # the answer to the question was to save to this very file
            open_experiment(context, path)
            return
        source.holds = state.experiments
        context.work.open(state, saved.step)
        if saved.scene is not None:
            context.remember("scene", saved.scene)
        add_recent(path)

    _read(context, path, source, lambda state, saved: when_safe(context, lambda: show(state, saved)))


def open_handed(context: Context, path: Path) -> None:
    """From Python. The file is temporary, so Save must ask for another."""

    def take(state: State, saved: saving.Saved) -> None:
        path.unlink()
        state.source.holds = state.experiments
        when_safe(context, lambda: context.work.open(state, saved.step))

    _read(context, path, Source(), take)


def restore(context: Context) -> None:
    """What a crash left, or else what this window left behind. The work on screen stays unsaved work."""
    work = context.work

    def show(state: State, step: int) -> None:
        work.recalled.emit()
        if state.source is context.document.state.source:  # or it would pass for an edit of what it replaces
            state = replace(state, source=replace(state.source, holds=()))
        context.document.enter(_("restore unsaved work"), state, step)

    def take_over(state: State, saved: saving.Saved) -> None:
        if offer in work.recovery.offers:
            show(state, saved.step)
            work.recovery.take_over(offer)

    if work.recovery.offers:
        offer = work.recovery.offers[0]
        _read(context, offer.path, offer.source, take_over)
    elif work.left_behind:
        oldest = work.left_behind[-1]  # so that asking again goes round them all
        show(oldest.state, oldest.step)


def _read(
    context: Context, path: Path, source: Source, show: Callable[[State, saving.Saved], object]
) -> None:
    unfit: list[str] = []

    def done(saved: saving.Saved) -> None:
        context.document.shared(Pins)  # which draws them
        pins = tuple(Pinned(slot, pin, source) for slot, pin in enumerate(saved.pins))
        show(State(saved.experiment, pins, source), saved)
        if unfit:
            message = _("A run's settings were reset, as they cannot be used on its data. {why}")
            warn(context.frame, message.format(why=unfit[0]))

    in_background(context, _("Opening…"), lambda: saving.load(path, unfit), done)
