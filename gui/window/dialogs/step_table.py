"""The steps as a table for notes: to a file or the clipboard."""

from PySide6.QtGui import QGuiApplication

from neuronscope.engine.export.step_table import FORMATS, MOST_STEPS, step_table
from neuronscope.engine.files import write_bytes
from neuronscope.engine.i18n import _
from neuronscope.gui.views.base.asking import titles_of
from neuronscope.gui.views.base.exporting import export_file
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls
from neuronscope.gui.window.dialogs.stretch import StretchDialog

USUAL_STEPS = 24


def export_step_table(context: Context) -> None:
    document, experiment = context.document, context.document.run.experiment
    last = document.moment.step or min(document.run.end, USUAL_STEPS)
    hint = _("A row for each step, with the weights after it.")
    usual = max(last - USUAL_STEPS + 1, min(last, 1)), last
    dialog = StretchDialog(context, _("Export the steps as a table"), hint, usual, MOST_STEPS)
    form = controls.Picker("", titles_of(FORMATS).items())
    dialog.add_rows({_("Format"): form})

    def copy() -> None:
        if dialog.is_valid():
            dialog.reject()
            write, stretch = FORMATS[form.value].write, dialog.stretch
            document.jobs.start(_("Replaying…"), lambda: write(step_table(experiment, *stretch)), copied)

    def copied(text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        document.tell(_("The table is on the clipboard."))

    dialog.buttons.insertWidget(2, controls.push_button(_("Copy"), copy))
    if dialog.ask():
        chosen, stretch = FORMATS[form.value], dialog.stretch
        export_file(
            context,
            dialog.windowTitle(),
            "steps",
            {form.value: _(chosen.title)},
            lambda path: write_bytes(path, chosen.write(step_table(experiment, *stretch)).encode()),
        )
