"""Asks for a stretch of the run."""

from PySide6.QtWidgets import QLineEdit

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.parsing import parse_whole
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.dialog import FormDialog


class StretchDialog(FormDialog):
    """Once it is accepted, `stretch` holds the first and the last step."""

    def __init__(
        self, context: Context, title: str, hint: str, stretch: tuple[int, int], most: int | None = None
    ) -> None:
        super().__init__(context.frame, title, _("Export…"))
        context.player.pause()
        self.stretch, self._most, self._end = stretch, most, context.document.run.end
        self.first, self.last = (QLineEdit(str(step)) for step in stretch)
        self.add_rows({_("From step"): self.first, _("To step"): self.last})
        self.set_body(controls.caption(hint), self.fields)
        self.setMinimumWidth(theme.px(380))

    def check(self) -> None:
        first, last = parse_whole(self.first.text()), parse_whole(self.last.text())
        if not first <= last <= self._end:
            raise InputError(
                _("The steps must be in order, and no later than {last:,}.").format(last=self._end)
            )
        if self._most and last - first >= self._most:
            raise InputError(_("Choose at most {count:,} steps.").format(count=self._most))
        self.stretch = first, last
