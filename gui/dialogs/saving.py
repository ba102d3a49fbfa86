"""Saving the experiment, and asking before unsaved work is let go."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMessageBox

from engine import saving
from engine.experiment import Experiment
from engine.i18n import _
from gui.companions.pins import Pins
from gui.dialogs.asking import answer, ask_save_path, message_box, warn
from gui.keeping.preferences import add_recent

if TYPE_CHECKING:
    from gui.window import Window

Button = QMessageBox.StandardButton


def save(window: "Window") -> None:
    _save(window, window.document.experiment, window.work.path)


def save_as(window: "Window") -> None:
    _save(window, window.document.experiment, None)


def _save(
    window: "Window", experiment: Experiment, path: Path | None, then: Callable[[], object] = lambda: None
) -> None:
    document, work = window.document, window.work
    window.player.pause()
    step = document.goal if experiment is document.experiment else 0
    saved = saving.Saved(experiment, step, document.companion(Pins).experiments)
    stem = work.path.stem if work.path else Path(experiment.data.name).name
    target = path or ask_save_path(
        window, _("Save the experiment"), stem, {saving.ENDING: _("Neuronscope experiment")}
    )
    if target is None:
        return
    loads = document.loads

    def done(_result: None) -> None:
        work.mark_saved(experiment, target if document.loads == loads else None)
        add_recent(target)
        document.tell(_("Saved {path}").format(path=target))
        then()

    document.tasks.start(
        _("Saving…"),
        lambda _progress: saving.save(saved, target),
        done,
        failed=lambda message: warn(window, message),
        cancellable=False,
        writes=True,
    )


def when_safe(window: "Window", go_on: Callable[[], object]) -> None:
    """Go on once there is no unsaved work, or the user has let it go."""
    window.work.recalled.emit()
    unsaved = window.work.unsaved
    if unsaved is None:
        go_on()
        return
    window.player.pause()
    is_on_screen = unsaved is window.document.experiment
    question = (
        _("The experiment has changes that are not saved. Save them?")
        if is_on_screen
        else _("The experiment that you had before this dataset is not saved. Save it?")
    )
    box = message_box(window, question, QMessageBox.Icon.Question)
    for button, text in (
        (Button.Save, _("&Save")),
        (Button.Discard, _("&Don't save")),
        (Button.Cancel, _("Cancel")),
    ):
        box.addButton(button).setText(text)
    box.setDefaultButton(Button.Save)
    pressed = answer(box)
    if pressed == Button.Save:
        _save(window, unsaved, window.work.path if is_on_screen else None, go_on)
    elif pressed == Button.Discard:
        go_on()
