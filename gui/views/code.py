"""The code: this experiment as a plain program."""

from collections.abc import Callable

from PySide6.QtGui import QGuiApplication, QHideEvent

from neuronscope.engine.analysis import trials
from neuronscope.engine.export.code import program
from neuronscope.engine.i18n import _
from neuronscope.engine.runs.timeline import Moment
from neuronscope.gui.state.document import Document
from neuronscope.gui.state.worker import STILL_MILLISECONDS, Worker
from neuronscope.gui.views.base.asking import titles_of
from neuronscope.gui.views.base.exporting import export_file
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls, icons, theme
from neuronscope.gui.widgets.code_box import CodeBox
from neuronscope.gui.widgets.readout import Readout
from neuronscope.gui.widgets.spare import Spare

WORK = 2_000_000_000  # more than plain NumPy would get through in minutes


def destination(document: Document) -> Callable[[], Moment]:
    """Where the code trains to: the cursor, or from step 0 the end of the run."""
    moment = document.moment
    if moment.step:
        return lambda: moment
    return lambda: trials.reach(moment.experiment, WORK)


def export_code(context: Context) -> None:
    reach = destination(context.document)
    title, formats = _("Export the code"), titles_of(program.FORMATS)
    export_file(context, title, "training", formats, lambda path: program.export_code(reach(), path))


class CodeView(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.box = CodeBox(_("The code of this experiment"))
        self.reach = Readout(theme.font(12), lines=2)
        self.worker: Worker[tuple[str, str]] = Worker(self.document.jobs, self, self._show_failure)
        self.worker.answered.connect(self._show_code)
        self.copy = controls.tool_button(_("Copy"), self._copy)
        self.export = controls.tool_button(
            _("Export…"), lambda: export_code(context), icon=icons.icon("export")
        )
        caption = controls.caption(
            _("This experiment as a program: run on its own, it trains the same model.")
        )
        self.setLayout(
            controls.column(Spare(caption), self.box, controls.row(self.reach, self.copy, self.export))
        )

    def refresh(self) -> None:
        reach, at_cursor = destination(self.document), self.document.moment.step > 0
        text = _("Trains to the cursor, step {step:,}.") if at_cursor else _("Trains to step {step:,}.")

        def write() -> tuple[str, str]:
            moment = reach()
            return program.script(moment, brief=True), text.format(step=moment.step)

        if self.worker.ask((self.document.run, self.document.moment.step), write, delay=STILL_MILLISECONDS):
            self.reach.show_text(_("Follows when things stand still…"), "muted")

    def hideEvent(self, event: QHideEvent) -> None:
        self.worker.cancel()

    def _show_code(self, result: tuple[str, str]) -> None:
        self.box.show_source(result[0])
        self.reach.show_text(result[1], "muted")

    def _show_failure(self, message: str) -> None:
        self._show_code(("", message))

    def _copy(self) -> None:
        document, reach = self.document, destination(self.document)

        def done(source: str) -> None:
            QGuiApplication.clipboard().setText(source)
            document.tell(_("Copied the code, with all its data."))

        document.jobs.start(_("Writing the code…"), lambda: program.script(reach()), done)
