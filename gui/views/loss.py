"""The loss plot with its choice of quantity and scale."""

from functools import partial

from neuronscope.engine.data.classification import Classification
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.notation import number
from neuronscope.gui.plots.loss import LossPlot
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls
from neuronscope.gui.widgets.spare import Spare
from neuronscope.gui.widgets.toolbar import Toolbar

ROOM_FOR_COST = 135
QUANTITIES = {
    "loss": (N_("Loss"), N_("The loss over the whole set, at each step's weights")),
    "accuracy": (Classification.merit_title, Classification.merit_hint),  # or another task's merit
    "updates": (N_("Updates"), N_("How often the weights changed in each epoch")),
}


class LossView(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.plot = LossPlot(self.document)
        self.quantities = controls.Choices(self)
        for key, (title, hint) in QUANTITIES.items():
            self.quantities.add(key, controls.tool_button(_(title), role="tab", hint=_(hint)))
        self.quantities.chosen.connect(partial(self.keep, "loss-quantity"))
        running_hint = _(
            "Also the running loss of courses: the epoch's mean of each sample's loss before its update"
        )
        self.running = controls.tool_button(_("Running loss"), role="tab", hint=running_hint, checkable=True)
        self.running.clicked.connect(self.document.show_running_loss)
        self.log = controls.tool_button(
            _("Log scale"), role="tab", hint=_("Logarithmic scale"), checkable=True
        )
        self.log.clicked.connect(lambda down: self.keep("loss-log", down))
        self.cost = controls.label(role="muted")
        self.cost.setToolTip(
            controls.tip(_("What the steps descend: the loss with any half, sum or penalty"))
        )
        tabs = list(self.quantities.by_key.values())
        self.toolbar = Toolbar(
            *tabs, controls.STRETCH, self.running, self.log, spare=[self.running, self.log, *tabs[:0:-1]]
        )
        self.setLayout(controls.column(self.plot, Spare(self.cost, ROOM_FOR_COST), gap=0))

    def refresh(self) -> None:
        task, merit = self.document.run.learner.task, self.quantities.by_key["accuracy"]
        if merit.text() != (title := _(task.merit_title)):
            merit.setText(title)
            merit.setAccessibleName(title)
            merit.setToolTip(controls.tip(_(task.merit_hint)))
        learner = self.document.run.learner
        offered = ["loss"]
        offered += ["accuracy"] if task.has_merit(learner.problem.train.sample.y) else []
        offered += ["updates"] if "updates" in learner.curves else []
        quantity = self.kept("loss-quantity", offered)
        self.quantities.offer(offered)
        self.quantities.show_choice(quantity)
        logarithmic = bool(self.memory.get("loss-log"))
        for button, down in ((self.running, self.document.running_loss), (self.log, logarithmic)):
            button.setVisible(quantity == "loss" and (button is self.log or "running" in learner.curves))
            button.setChecked(down)
        self._show_cost(quantity == "loss")
        self.plot.show_history(quantity, logarithmic=logarithmic)

    def _show_cost(self, is_wanted: bool) -> None:
        model = self.document.moment.model
        train = model.learner.problem.train
        cost = model.learner.cost(model.state, train.sample) if is_wanted else None
        if self.cost.isHidden() != (cost is None):
            self.cost.setVisible(cost is not None)
            self.updateGeometry()  # its slot may be holding it behind a button
        if cost is not None:
            value = f"J {'=' if train.sample is train else '≈'} {number(cost)}"
            self.cost.setText(_("Cost over the training set: {cost}").format(cost=value))
