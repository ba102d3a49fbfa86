"""What a view is given, and how it keeps up with the document."""

import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from neuronscope.gui.state.document import Document
from neuronscope.gui.state.player import Player
from neuronscope.gui.state.unsaved_work import UnsavedWork
from neuronscope.gui.widgets.spare import Spare


@dataclass(frozen=True)
class Context:
    """What views, dialogs, commands and lessons are given, in place of the window."""

    document: Document
    player: Player
    work: UnsavedWork
    actions: dict[str, QAction]
    memory: dict[str, Any]  # views' own choices, as plain JSON values; they outlast a change of theme
    frame: QMainWindow  # that dialogs open over
    remember: Callable[[str, Any], None]  # a choice that the window's look or layout follows
    show_tab: Callable[[str], None]
    take: Callable[[Path | str], None]  # open a file or a text, as if it were dropped on the window
    rest_focus: Callable[[], None]


class View(QWidget):
    """Refreshes when the document changes, and does no work while it is hidden."""

    toolbar: QWidget | None = None  # its slot shows this in place of a title, which saves a line

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.document = context.document
        self.memory = context.memory
        self.document.changed.connect(self.refresh_if_shown)

    def refresh(self) -> None:
        raise NotImplementedError

    def keep(self, key: str, choice: object) -> None:
        """Remember one of the view's own choices, and show it."""
        self.memory[key] = choice
        self.refresh()

    def kept(self, key: str, options: Collection[str]) -> str:
        """The remembered choice if it is among these, and otherwise the first."""
        return next((each for each in options if each == self.memory.get(key)), next(iter(options)))

    def set_need(self, spare: Spare, height: int) -> None:
        if height != spare.needs:
            spare.needs = height
            self.updateGeometry()  # its slot decides what fits

    def about_recording(self) -> str:
        """For a view of a step's arithmetic, while a program's recording is shown."""
        if not self.document.run.experiment.recorded:
            return ""
        from neuronscope.engine.teaching.whose_numbers import whose_numbers

        return whose_numbers(self.document.moment)

    def refresh_if_shown(self) -> None:
        try:
            if self.isVisible():
                self.refresh()
        except Exception:  # on Python 3.11, PySide6 crashes if it must pass this out of show() or resize()
            sys.excepthook(*sys.exc_info())

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh_if_shown()
