"""Asks for a stretch of the run."""

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.parsing import parse_whole
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme


class StretchDialog(QDialog):
    """Once it is accepted, `stretch` holds the first and the last step."""

    def __init__(
        self, context: Context, title: str, hint: str, stretch: tuple[int, int], most: int | None = None
    ) -> None:
        super().__init__(context.frame)
        context.player.pause()
        self.setWindowTitle(title)
        self.stretch, self._most, self._end = stretch, most, context.document.run.end
        self.first, self.last = (QLineEdit(str(step)) for step in stretch)
        self._form = QFormLayout()
        self.add_row(_("From step"), self.first)
        self.add_row(_("To step"), self.last)
        self._error = controls.label(role="alarm", wrap=True)
        self.export = controls.push_button(_("Export…"), self.accept)
        self.export.setDefault(True)
        self.buttons = controls.row(
            controls.STRETCH, controls.push_button(_("Cancel"), self.reject), self.export
        )
        self.setLayout(
            controls.column(
                controls.caption(hint), self._form, self._error, self.buttons, gap=8, margins=(14, 12, 14, 12)
            )
        )
        self.setMinimumWidth(theme.px(380))

    def add_row(self, title: str, control: QWidget) -> None:
        control.setAccessibleName(title)
        self._form.addRow(title, control)

    def is_valid(self) -> bool:
        try:
            first, last = parse_whole(self.first.text()), parse_whole(self.last.text())
            if not first <= last <= self._end:
                raise InputError(
                    _("The steps must be in order, and no later than {last:,}.").format(last=self._end)
                )
            if self._most and last - first >= self._most:
                raise InputError(_("Choose at most {count:,} steps.").format(count=self._most))
        except InputError as error:
            self._error.setText(str(error))
            return False
        self.stretch = first, last
        return True

    def accept(self) -> None:
        if self.is_valid():
            super().accept()
