"""A view under one sentence: how to read it, or why it has nothing to show."""

from PySide6.QtWidgets import QLayout

from neuronscope.engine.i18n import _
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.readout import Readout
from neuronscope.gui.widgets.spare import Spare

ROOM_FOR_CAPTION = 360


class CaptionedView(View):
    narrates = False  # its sentence tells of the step, and so stays however little room there is
    works_steps = False  # it shows the rule's arithmetic, which must not pass for a recorded program's

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.caption = Readout(theme.font(12), lines=2, backing="window", inset=8)

    def set_body(self, layout: QLayout) -> None:
        self.body = controls.holder(layout)
        self._spare = Spare(self.caption, 0)
        self.setLayout(controls.column(self._spare, controls.Grows(self.body), controls.SLACK, gap=4))

    def say(self, sentence: str, *, applies: bool = True) -> None:
        if whose := self.works_steps and self.about_recording():
            sentence = f"{whose} {sentence}" if self.narrates and applies else whose
        self.caption.show_text(sentence, "error" if whose and self.document.moment.departs else "ink")
        self._spare.is_advice = applies and not (self.narrates or whose)
        self.set_need(self._spare, ROOM_FOR_CAPTION * self._spare.is_advice)
        if self.body.isHidden() == applies:
            self.body.setVisible(applies)

    def has_points(self) -> bool:
        if not len(self.document.run.learner.problem.train):
            self.say(_("There are no points yet: click the plane to add some."), applies=False)
            return False
        return True

    def neuron(self) -> Neuron | None:
        """The learner, if it is a single neuron with points to learn; else the caption says why not."""
        learner = self.document.moment.model.learner.able(Neuron)
        if learner is None:
            self.say(_("This view is for a single neuron, and the chosen model is not one."), applies=False)
            return None
        return learner if self.has_points() else None
