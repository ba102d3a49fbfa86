"""What can take the lesson panel in a lesson's place: homework that is being written, or being done."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from neuronscope.gui.state.keeper import Keeper
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.window.lessons.staging import Staging


def finish_typing() -> None:
    """A Korean syllable is not in its box until it is ended, and a click on a button does not end it."""
    QGuiApplication.inputMethod().commit()


class Activity(QObject):
    """It outlives its widgets, which a change of theme or language builds anew."""

    turned = Signal()  # the panel must look again at `place`, `is_wide` and `quiz`
    changed = Signal()
    ended = Signal()

    def __init__(self, context: Context, staging: Staging) -> None:
        super().__init__(context.frame)
        self.context, self.document, self.staging = context, context.document, staging
        self.keeper = context.document.shared(Keeper)
        self.keeper.changed.connect(self.changed)

    @property
    def place(self) -> object:
        """The panel builds its widgets again when this changes."""
        raise NotImplementedError

    @property
    def is_wide(self) -> bool:
        return False

    @property
    def quiz(self) -> str:
        """What the status line says in place of remarks that would give an answer away."""
        return ""

    def save(self) -> None:
        raise NotImplementedError

    def put_down(self) -> None:
        """Leave the page, and keep all that has changed."""
        raise NotImplementedError

    def to_overview(self) -> None:
        self.put_down()
        self.staging.give_back()
        self.turned.emit()

    def recall(self) -> None:
        """The user's own experiment must come back now, to be replaced or saved."""
        self.to_overview()
