"""The one line above the stage: the model, its rate, and where the run stands."""

from neuronscope.engine.i18n import _
from neuronscope.engine.models.parsing import as_typed
from neuronscope.engine.runs import messages
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.readout import Readout


class Strip(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.model = Readout(theme.font(19, bold=True), behind="window")
        self.rate = Readout(theme.font(19), behind="window")
        self.position = Readout(theme.font(19), behind="window")
        self.setLayout(controls.row(self.model, self.rate, self.position, gap=8, margins=(6, 6, 6, 2)))

    def refresh(self) -> None:
        document = self.document
        experiment = document.run.experiment
        rate = f"η = {as_typed(experiment.settings.rate)}" if experiment.uses("rate") else ""
        self.model.show_text(_(experiment.kind.title))
        self.rate.show_text(rate, "muted")
        self.position.show_text(
            document.waiting_for or messages.position(document.run.learner, document.moment.step)
        )
        for part in (self.model, self.rate):
            part.setFixedWidth(
                part.fontMetrics().horizontalAdvance(part.text) + theme.px(16) * bool(part.text)
            )
