"""This step: each line as a formula, with this sample's numbers, and its result."""

from neuronscope.engine.i18n import _
from neuronscope.engine.runs.timeline import Moment
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls
from neuronscope.gui.widgets.arithmetic import Arithmetic
from neuronscope.gui.widgets.readout import Readout
from neuronscope.gui.widgets.spare import Spare


class StepView(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._shown: object = None
        self.summary = Readout(lines=2, backing="window", inset=8)
        self.text = Arithmetic(_("The arithmetic of this step"))
        self.in_full = controls.tool_button(_("In full"), role="tab", checkable=True)
        self.in_full.clicked.connect(self.refresh)
        foot = controls.row(controls.STRETCH, self.in_full)
        self.setLayout(
            controls.column(Spare(self.summary, 170), self.text, Spare(controls.holder(foot), 290), gap=3)
        )

    def refresh(self) -> None:
        shown = self.document.moment, self.in_full.isChecked(), self.document.phase
        if shown != self._shown:
            self._shown = shown
            self._show(self.document.moment)
        self.text.light(self.document.phase)

    def _show(self, moment: Moment) -> None:
        if moment.shown is None:
            self.summary.show_text(_("There is no step to show yet."))
            self.text.show_sections([])
            self.in_full.hide()
            return
        explanation = moment.shown.explain(in_full=self.in_full.isChecked())
        preview = _("Preview of step 1. {summary}").format(summary=explanation.summary)
        self.summary.show_text(explanation.summary if moment.last else preview)
        self.in_full.setVisible(explanation.abridged)
        sections, lit = explanation.sections, self.document.phase
        if lit and all(section.phase != lit for section in sections):  # walking to a phase asks for its rows
            sections += [each for each in moment.shown.explain(in_full=True).sections if each.phase == lit]
        self.text.show_sections(sections)
