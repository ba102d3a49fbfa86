"""Asks where the class's files are, and where the gradebook goes."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.teaching.homework.gradebook import check_outputs
from neuronscope.gui.views.base.asking import ask_folder, ask_open_path, ask_save_path, confirm
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.drops import DropTarget
from neuronscope.gui.widgets.path_choice import PathChoice


class Request(DropTarget, QDialog):
    """Without a `gradebook`, it goes beside the class's files."""

    def __init__(
        self, context: Context, title: str, about: str, verb: str, gradebook: Path | None = None
    ) -> None:
        super().__init__(context.frame)
        self._context = context
        self.setWindowTitle(title)
        self.setAcceptDrops(True)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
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
        self._form = QFormLayout(horizontalSpacing=theme.px(12), verticalSpacing=theme.px(7))
        self._form.addRow(_("Handed in"), self.source)
        self._form.addRow(_("Gradebook"), self.gradebook)
        self.below = controls.column()
        self.error = controls.label(role="alarm", wrap=True)
        self.start = controls.push_button(verb, self._accept_if_sound)
        self.start.setDefault(True)
        self.start.setEnabled(False)
        self._foot = controls.row(
            controls.STRETCH, controls.push_button(_("Cancel"), self.reject), self.start
        )
        beside = _("Each student's feedback, and the commonest slips, are written beside the gradebook.")
        items = controls.label(about, "strong", wrap=True), self._form, controls.caption(beside), self.below
        self.setLayout(controls.column(*items, self.error, self._foot, gap=8, margins=(16, 14, 16, 14)))
        self.setMinimumWidth(theme.px(540))

    def add_row(self, title: str, field: QWidget) -> None:
        self._form.insertRow(self._form.rowCount() - 1, title, field)

    def offer_last(self, show: Callable[[], object]) -> None:
        self.last = controls.push_button(_("Show the last results"), self.reject)
        self.last.clicked.connect(lambda: show())
        self._foot.insertWidget(0, self.last)

    def take(self, brought: Path | str) -> None:
        if isinstance(brought, Path):
            self.source.show_path(brought)

    def _follow_source(self) -> None:
        if source := self.source.path:
            self.start.setEnabled(True)
            if not (self._usual or self._agreed):
                self.gradebook.show_path(source.parent / f"{source.stem}-grades.csv")

    def _ask_gradebook(self) -> Path | None:
        stem = self.gradebook.path.stem if self.gradebook.path else "grades"
        path = ask_save_path(self._context, _("Save the gradebook"), stem, {".csv": _("Gradebook")})
        self._agreed = path or self._agreed
        return path

    def _accept_if_sound(self) -> None:
        path, inputs = self.gradebook.path, [each.path for each in (self.source, *self.inputs) if each.path]
        assert path
        try:
            check_outputs(path, [*inputs, *self._context.work.tables])
        except InputError as error:
            self.error.setText(str(error))
            return
        question = _("{name} already exists. Replace it?").format(name=path.name)
        if path == self._agreed or not path.exists() or confirm(self, question):
            self.accept()
