"""Asks what worksheets to make, and writes them and their key in the background."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QLineEdit

from neuronscope.engine.i18n import _
from neuronscope.engine.models.catalogue import MODELS
from neuronscope.engine.models.parsing import parse_whole
from neuronscope.engine.progress import report
from neuronscope.engine.teaching.exercises import nearest_pencil_model, pencil_models
from neuronscope.engine.teaching.homework.class_list import Student, read_class_list
from neuronscope.engine.teaching.sheets import Worksheet
from neuronscope.engine.teaching.worksheets import PAPERS, class_worksheets, key_path, obstacle, worksheets
from neuronscope.gui.printing.worksheets import write_class_worksheets, write_worksheets
from neuronscope.gui.state.worker import Worker
from neuronscope.gui.views.base.asking import ask_class_list, ask_save_path, may_replace
from neuronscope.gui.views.base.exporting import may_write, write_in_background
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.dialog import FormDialog
from neuronscope.gui.widgets.path_choice import PathChoice


class WorksheetsDialog(FormDialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context.frame, _("Make worksheets"), _("Save as PDF…"))
        self._experiment = experiment = context.document.run.experiment
        self._reason = obstacle(experiment)
        sources = [("drawn", _("New ones for each version")), ("shown", _("Those in the window"))]
        self.source = controls.Picker(_("Points"), sources[: 1 if self._reason else 2])
        self.source.picked.connect(self._explain)
        self.model = controls.Picker(_("Rule"), [(name, _(MODELS[name].title)) for name in pencil_models()])
        self.numbers = bool(experiment.data.targets)
        self.model.show_value(nearest_pencil_model(experiment.settings.model, numbers=self.numbers))
        self.versions, self.seed, self.steps = QLineEdit("1"), QLineEdit("0"), QLineEdit()
        self.steps.setPlaceholderText(_("automatic"))
        self.paper = controls.Picker(_("Paper"), zip(PAPERS, ("A4", _("US Letter")), strict=True))
        self.paper.show_value(PAPERS[QLocale().territory() == QLocale.Country.UnitedStates])
        self.students: list[Student] = []
        self.class_list = PathChoice(
            _("Optional: a PDF for each student"),
            {_("Choose…"): partial(ask_class_list, context)},
            is_optional=True,
        )
        self.class_list.changed.connect(self._read_class_list)
        self._reader: Worker[None] = Worker(context.document.jobs, self, self._refuse_class_list)
        self.add_rows(
            {
                _("Points"): self.source,
                _("Rule"): self.model,
                _("Versions"): self.versions,
                _("Class list"): self.class_list,
                _("Seed"): self.seed,
                _("Steps"): self.steps,
                _("Paper"): self.paper,
            }
        )
        self.about = controls.caption()
        self.about.setMinimumHeight(theme.px(64))
        self.set_body(self.fields, self.about)
        self.setMinimumWidth(theme.px(420))
        self._explain()

    def request(self) -> tuple[Callable[[], Iterator[Worksheet]], int]:
        """What draws the sheets, and their number."""
        rule = replace(self._experiment.settings, model=self.model.value, seed=parse_whole(self.seed.text()))
        steps = parse_whole(self.steps.text()) if self.steps.text().strip() else None
        source = self._experiment if self.source.value == "shown" else rule
        count = parse_whole(self.versions.text())
        if self.students:
            return partial(
                class_worksheets, source, self.students, rule.seed, steps, numbers=self.numbers
            ), count
        return partial(worksheets, source, count, rule.seed, steps, numbers=self.numbers), count

    def _refuse_class_list(self, message: str) -> None:
        self.class_list.show_path(None)
        self.error.setText(message)

    def _read_class_list(self) -> None:
        def show(students: list[Student]) -> None:
            self.students = students
            self.versions.setText(str(len(students) or 1))
            self.versions.setEnabled(not students)
            self.ok.setEnabled(True)
            self._explain()

        self.error.setText("")
        self._reader.cancel()
        if path := self.class_list.path:
            self.ok.setEnabled(False)
            self._reader.start(partial(read_class_list, path), show)
        else:
            show([])

    def _explain(self) -> None:
        is_shown = self.source.value == "shown"
        self.model.setEnabled(not is_shown)
        if is_shown:
            self.model.show_value(self._experiment.settings.model)
            about = _("Version 1 is the experiment in the window. The others change its start and its order.")
        else:
            about = _("Four points that suit a pencil, under the window's conventions, batch and penalties.")
        unfit = self._reason and _("The window's own experiment cannot be used. {reason}").format(
            reason=self._reason
        )
        if self.students:
            each = _(
                "Each student gets a PDF with their name and their own numbers, "
                "in a folder named as the file."
            )
            about = each if is_shown else f"{about} {each}"
        self.about.setText(" ".join([about, _("The answer key is a second file."), unfit]))

    def check(self) -> None:
        next(self.request()[0]())


def make_worksheets(context: Context) -> None:
    context.player.pause()
    dialog = WorksheetsDialog(context)
    if not dialog.ask():
        return
    (draw, count), paper, is_for_a_class = dialog.request(), dialog.paper.value, bool(dialog.students)
    path = ask_save_path(context, _("Save the worksheets"), "worksheet", {".pdf": _("PDF document")})
    if path is None:
        return
    key = key_path(path)
    path = path.with_suffix("") if is_for_a_class else path
    if not (may_write(context, path, key) and may_replace(context.frame, key)):
        return

    def write(path: Path) -> None:
        sheets = []
        for sheet in draw():
            sheets.append(sheet)
            report(len(sheets) / count / 2)
        # Qt lets a thread paint a PDF, and every object that this makes begins and ends there.
        printing = write_class_worksheets if is_for_a_class else write_worksheets
        printing(sheets, path, key, paper, lambda share: report((1 + share) / 2))

    said = _("Wrote {path} and its answer key, {key}").format(path=path, key=key.name)
    write_in_background(context, path, write, partial(context.document.tell, said))
