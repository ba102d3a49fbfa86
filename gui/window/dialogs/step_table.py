"""The steps as a table for notes: to a file or the clipboard."""

from typing import TYPE_CHECKING

from neuronscope.engine.export.step_table import FORMATS, MOST_STEPS, step_table
from neuronscope.engine.files import write_bytes
from neuronscope.engine.i18n import _
from neuronscope.gui.widgets import controls
from neuronscope.gui.window.dialogs.export import export_file
from neuronscope.gui.window.dialogs.stretch import StretchDialog

if TYPE_CHECKING:
    from neuronscope.gui.window.main_window import Window

USUAL_STEPS = 24


def export_step_table(window: "Window") -> None:
    document, experiment = window.document, window.document.run.experiment
    last = document.moment.step or min(document.run.end, USUAL_STEPS)
    hint = _("A row for each step, with the weights after it.")
    dialog = StretchDialog(
        window,
        _("Export the steps as a table"),
        hint,
        (max(last - USUAL_STEPS + 1, min(last, 1)), last),
        MOST_STEPS,
    )
    form = controls.Picker("", [(ending, _(each.title)) for ending, each in FORMATS.items()])
    dialog.add_row(_("Format"), form)

    def copy() -> None:
        if dialog.is_valid():
            dialog.reject()
            write, stretch = FORMATS[form.value].write, dialog.stretch
            document.tasks.start(
                _("Replaying…"), lambda _progress: write(step_table(experiment, *stretch)), copied
            )

    def copied(text: str) -> None:
        window.app.clipboard().setText(text)
        document.tell(_("The table is on the clipboard."))

    dialog.buttons.insertWidget(2, controls.push_button(_("Copy"), copy))
    if dialog.exec():
        chosen, stretch = FORMATS[form.value], dialog.stretch
        export_file(
            window,
            dialog.windowTitle(),
            "steps",
            {form.value: _(chosen.title)},
            lambda path, _progress: write_bytes(
                path, chosen.write(step_table(experiment, *stretch)).encode()
            ),
        )
    dialog.deleteLater()
