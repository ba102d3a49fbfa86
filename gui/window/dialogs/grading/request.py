"""Asks where the class's files are, and where the gradebook goes."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.homework.gradebook import check_outputs
from neuronscope.gui.views.base.asking import ask_folder, ask_open_path, ask_save_path, may_replace
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.dialog import FormDialog
from neuronscope.gui.widgets.drops import DropTarget
from neuronscope.gui.widgets.path_choice import PathChoice


class Request(DropTarget, FormDialog):
    """Without a `gradebook`, it goes beside the class's files."""

    def __init__(
        self, context: Context, title: str, about: str, verb: str, gradebook: Path | None = None
    ) -> None:
        super().__init__(context.frame, title, verb)
        self._context = context
        self.setAcceptDrops(True)
        self.inputs: list[PathChoice] = []
        self._usual = gradebook
        zips = [_("Zip files") + " (*.zip)"]
        self.source = PathChoice(
            _("Choose it, or drop it here"),
            {
                _("Folder…"): lambda: ask_folder(context, _("The folder of the class's files")),
                _("Zip…"): lambda: ask_open_path(context, _("The zip from Moodle or Canvas"), zips),
            },
        )
        self.source.changed.connect(self._follow_source)
        self.gradebook = PathChoice("", {_("Change…"): self._ask_gradebook})
        self.gradebook.show_path(gradebook)
        self._agreed: Path | None = None  # to be replaced
        self.add_rows({_("Handed in"): self.source, _("Gradebook"): self.gradebook})
        self.below = controls.column()
        self.ok.setEnabled(False)
        beside = _("Each student's feedback, and the commonest slips, are written beside the gradebook.")
        self.set_body(
            controls.label(about, "strong", wrap=True), self.fields, controls.caption(beside), self.below
        )
        self.setMinimumWidth(theme.px(540))

    def add_row(self, title: str, field: QWidget) -> None:
        self.fields.insertRow(self.fields.rowCount() - 1, title, field)

    def offer_last(self, show: Callable[[], object]) -> None:
        self.last = controls.push_button(_("Show the last results"), self.reject)
        self.last.clicked.connect(lambda: show())
        self.buttons.insertWidget(0, self.last)

    def take(self, brought: Path | str) -> None:
        if isinstance(brought, Path):
            self.source.show_path(brought)

    def _follow_source(self) -> None:
        if source := self.source.path:
            self.ok.setEnabled(True)
            if not (self._usual or self._agreed):
                self.gradebook.show_path(source.parent / f"{source.stem}-grades.csv")

    def _ask_gradebook(self) -> Path | None:
        stem = self.gradebook.path.stem if self.gradebook.path else "grades"
        path = ask_save_path(self._context, _("Save the gradebook"), stem, {".csv": _("Gradebook")})
        self._agreed = path or self._agreed
        return path

    def check(self) -> None:
        inputs = [each.path for each in (self.source, *self.inputs) if each.path]
        check_outputs(self.path, [*inputs, *self._context.work.tables])

    def accept(self) -> None:
        if self.is_valid() and (self.path == self._agreed or may_replace(self, self.path)):
            super().accept()

    @property
    def path(self) -> Path:
        """The gradebook's, which is known once the class's files are."""
        assert self.gradebook.path
        return self.gradebook.path
