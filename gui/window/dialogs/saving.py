"""Saving the experiment, and asking before unsaved work is let go."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QMessageBox

from neuronscope.engine.i18n import _
from neuronscope.engine.runs import saving
from neuronscope.gui.state.lesson_switch import LessonSwitch
from neuronscope.gui.state.preferences import add_recent
from neuronscope.gui.state.recovery import Unsaved
from neuronscope.gui.state.snapshot import Stamp, State, stamp_of
from neuronscope.gui.views.base.asking import answer, ask_save_path, in_background, message_box
from neuronscope.gui.views.base.exporting import may_write
from neuronscope.gui.views.base.view import Context

Button = QMessageBox.StandardButton


def save(context: Context) -> None:
    if save_homework := context.document.shared(LessonSwitch).save:
        save_homework()
    else:
        _save(context, context.document.state, context.document.goal, context.work.path)


def save_as(context: Context) -> None:
    _save(context, context.document.state, context.document.goal, None)


def _save(
    context: Context, state: State, step: int, path: Path | None, then: Callable[[], object] = lambda: None
) -> None:
    context.player.pause()
    target = _target(context, state, path)
    if target is None or not may_write(context, target):
        return

    scene = context.memory.get("scene") if state == context.document.state else None

    def write() -> Stamp | None:
        saving.save(saving.Saved(state.experiment, step, state.experiments[1:], scene), target)
        return stamp_of(target)

    def done(stamp: Stamp | None) -> None:
        context.work.mark_saved(state, target, stamp)
        add_recent(target)
        if context.document.state == state or context.document.state.source is not state.source:
            context.document.tell(_("Saved {path}").format(path=target))
        then()

    in_background(context, _("Saving…"), write, done, writes=True)


def _target(context: Context, state: State, path: Path | None) -> Path | None:
    if path and stamp_of(path) not in (None, state.source.stamp):
        question = _("“{name}” has changed on disk since it was opened or saved here. Replace it?")
        buttons = {Button.Save: _("Save as…"), Button.Yes: _("&Replace")}
        pressed = _ask(context, question.format(name=path.name), buttons)
        if pressed != Button.Save:
            return path if pressed == Button.Yes else None
    elif path:
        return path
    stem = state.source.path.stem if state.source.path else Path(state.name).name
    return ask_save_path(
        context, _("Save the experiment"), stem, {saving.ENDING: _("Neuronscope experiment")}
    )


def when_safe(context: Context, go_on: Callable[[], object], let_go: Sequence[State] = ()) -> None:
    """Go on once each piece of unsaved work is saved or let go. Until then nothing changes."""
    work, document = context.work, context.document
    waiting = [each for each in work.unsaved if each.state not in let_go]
    if not waiting:
        work.recalled.emit()
        go_on()
        return
    context.player.pause()
    state, step, _is_slight = first = waiting[0]
    buttons = {Button.Save: _("&Save"), Button.Discard: _("&Don't save")}
    if len(waiting) > 1:
        buttons[Button.NoToAll] = _("Save &none ({count} unsaved)").format(count=len(waiting))
    pressed = _ask(context, _question(context, first), buttons)
    if pressed == Button.Save:
        path = None if first in work.left_behind else state.source.path
        step = document.goal if state == document.state else step
        _save(context, state, step, path, lambda: when_safe(context, go_on, [*let_go, state]))
    elif pressed in (Button.Discard, Button.NoToAll):
        dropped = waiting if pressed == Button.NoToAll else [first]
        when_safe(context, go_on, [*let_go, *(each.state for each in dropped)])


def _question(context: Context, unsaved: Unsaved) -> str:
    state = unsaved.state
    if state == context.document.state:
        return _("The experiment has changes that are not saved. Save them?")
    question = _("Your earlier work on “{name}” is not saved (points: {points:,}, pins: {pins}). Save it?")
    return question.format(name=state.name, points=len(state.experiment.data), pins=len(state.pins))


def _ask(context: Context, question: str, buttons: dict[QMessageBox.StandardButton, str]) -> int:
    box = message_box(context.frame, question, QMessageBox.Icon.Question)
    for button, text in {**buttons, Button.Cancel: _("Cancel")}.items():
        box.addButton(button).setText(text)
    box.setDefaultButton(Button.Save)
    return answer(box)
