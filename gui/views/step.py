"""This step: each line as a formula, with this sample's numbers, and its result."""

from typing import TYPE_CHECKING

from neuronscope.engine.i18n import _
from neuronscope.engine.models.learner import Step
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.runs.timeline import Moment
from neuronscope.gui.state.spotlight import Spotlight
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls
from neuronscope.gui.widgets.arithmetic import Arithmetic
from neuronscope.gui.widgets.readout import Readout
from neuronscope.gui.widgets.spare import Spare

if TYPE_CHECKING:
    from neuronscope.gui.plots.sheet import SheetView

ROOM_FOR_SUMMARY = 170


class StepView(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._shown: object = None
        self.summary = Readout(lines=2, backing="window", inset=8)
        self.text = Arithmetic(_("The arithmetic of this step"), grows=True)
        self.in_full = controls.tool_button(_("In full"), self.refresh, role="tab", checkable=True)
        self.as_text = controls.tool_button(_("As text"), self.refresh, role="tab", checkable=True)
        self.sheet: SheetView | None = None  # made for the first network
        head = controls.row(controls.Grows(self.summary), self.as_text, gap=2)
        foot = controls.holder(controls.row(controls.STRETCH, self.in_full))
        self._head = Spare(controls.holder(head), ROOM_FOR_SUMMARY)
        self._column = controls.column(self._head, self.text, Spare(foot, 290), gap=3)
        self.setLayout(self._column)

    def refresh(self) -> None:
        shown = self.document.moment, self.in_full.isChecked(), self.as_text.isChecked(), self.document.phase
        if shown != self._shown:
            self._shown = shown
            self._show(self.document.moment)
        self.text.light(self.document.phase)

    def _show(self, moment: Moment) -> None:
        step = moment.shown
        network = step.before.learner.able(Network) if step else None
        in_matrices = network is not None and not self.as_text.isChecked()
        self.as_text.setVisible(network is not None)
        self.text.setVisible(not in_matrices)
        if step is None:
            summary = _("There is no step to show yet.")
            self.text.show_sections([])
            self.in_full.hide()
        else:
            summary = self._show_matrices(network, step) if network and in_matrices else self._show_rows(step)
            preview = _("Preview of step 1. {summary}").format(summary=summary)
            summary = summary if moment.last else preview
        whose = self.about_recording()
        self.summary.show_text(whose or summary, "error" if moment.departs else "ink")
        self.set_need(self._head, 0 if whose else ROOM_FOR_SUMMARY)
        if self.sheet:
            self.sheet.setVisible(in_matrices)

    def _show_rows(self, step: Step) -> str:
        explanation = step.explain(in_full=self.in_full.isChecked())
        self.in_full.setVisible(explanation.abridged)
        sections, lit = explanation.sections, self.document.phase
        if lit and all(section.phase != lit for section in sections):  # walking to a phase asks for its rows
            sections += [each for each in step.explain(in_full=True).sections if each.phase == lit]
        self.text.show_sections(sections)
        return explanation.summary

    def _show_matrices(self, network: Network, step: Step) -> str:
        from neuronscope.engine.models.network.sheet import Sheet
        from neuronscope.gui.plots.sheet import SheetView

        if self.sheet is None:
            self.sheet = SheetView(self.document.shared(Spotlight))
            self._column.insertWidget(1, self.sheet)
        sheet = Sheet(network, step, in_full=self.in_full.isChecked())
        self.in_full.setVisible(sheet.is_abridged)
        self.sheet.show_sheet(sheet, self.document.phase)
        return sheet.story.summary()
