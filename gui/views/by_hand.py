"""Be the learner: set the weights yourself, watch the loss, then train from there."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QResizeEvent

from neuronscope.engine.analysis import by_hand, loss_surface
from neuronscope.engine.arrays import Matrix
from neuronscope.engine.i18n import _
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.models.parsing import parse_number
from neuronscope.engine.notation import number
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.canvas import FormulaLines
from neuronscope.gui.plots.curves import Curve, CurvesPlot
from neuronscope.gui.plots.knob import Knob
from neuronscope.gui.state.worker import Worker
from neuronscope.gui.views.base.captioned import CaptionedView
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.readout import Readout

MOST_WEIGHTS = 2  # on show at once, beside the bias
NARROW, ROOM_FOR_NAMES = 440, 410
WORK_IN_A_FRAME = 4000  # multiplications for one point of a curve


class ByHandView(CaptionedView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._subject: object = None
        self.loss, self.accuracy = (Readout(theme.font(15, bold=True)) for _each in range(2))
        self.loss_name, self.correct = (Readout(theme.font(11.5)) for _each in range(2))
        self.train = controls.push_button(_("Train from here"), self._train)
        self.knobs = [Knob() for _each in range(MOST_WEIGHTS + 1)]
        self._in_use: list[Knob] = []
        self.shape_text = FormulaLines(_("Midpoint and slope"), 1)
        self.shape = CurvesPlot(_("The output against the input"))
        self.shape.viewport().setCursor(Qt.CursorShape.ArrowCursor)
        self.shape.up.setWidth(theme.px(50))
        self._one_input = controls.holder(controls.column(self.shape_text, self.shape, gap=0))
        self._curves: Worker[dict[int, Matrix]] = Worker(self.document.jobs, self)
        self._curves.answered.connect(self.refresh_if_shown)
        scores = controls.row(
            controls.Grows(controls.column(self.loss, self.loss_name, gap=0), 6),
            controls.Grows(controls.column(self.accuracy, self.correct, gap=0), 5),
            self.train,
            margins=(4, 0, 0, 2),
        )
        for knob in self.knobs:
            knob.moved.connect(self._set)
            knob.typed.connect(self._type)
            knob.picked.connect(self._remember_choice)
        self.set_body(controls.column(scores, *map(controls.Grows, (self._one_input, *self.knobs)), gap=4))

    def refresh(self) -> None:
        neuron, score = self.neuron(), self.document.part_scores.get("train")
        if neuron is None or score is None:
            return
        self._assign_knobs(neuron)
        self.loss.show_text(_("Loss {value}").format(value=number(score.loss)), "loss")
        self.loss_name.show_text(_(neuron.loss_name), "muted")
        is_fit = bool(neuron.problem.data.targets)
        self.accuracy.show_text(
            score.merit_text()
            if is_fit or self._is_narrow
            else f"{_(neuron.task.merit_title)} {score.merit_text()}"
        )
        counted = score.in_words(brief=True)
        if not self.document.settled:
            counted = _("{note} (a sample)").format(note=counted)
        self.correct.show_text(counted, "muted")
        weights = neuron.paper_weights(self.document.moment.model.state).tolist()
        is_tall = (self.parentWidget() or self).height() >= theme.px(ROOM_FOR_NAMES)
        for knob in self._in_use:
            knob.set_wide(is_tall and neuron.inputs > MOST_WEIGHTS)
            knob.show_value(weights[knob.index], score.loss)
        self._show_curves(neuron)
        self._one_input.setVisible(neuron.inputs == 1 and not is_fit)
        if neuron.inputs == 1 and is_fit:
            self.say(_("Drag the line to lift it, or a handle to tilt it. A curve is one weight's loss."))
        elif neuron.inputs == 1:
            self._show_shape(neuron, *weights)
            self.say(_("w makes the output steeper and b shifts it: slide each down its loss curve."))
        else:
            self.say(
                _("Drag the line or set a weight: each curve is the loss if that weight alone were changed.")
            )

    @property
    def _is_narrow(self) -> bool:
        return self.width() < theme.px(NARROW)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh_if_shown()

    def _assign_knobs(self, neuron: Neuron) -> None:
        chosen = self.memory.get("by-hand-weights", [])
        if len(chosen) != MOST_WEIGHTS or neuron.inputs <= max(MOST_WEIGHTS, *chosen):
            chosen = list(range(min(neuron.inputs, MOST_WEIGHTS)))
        indices = [*chosen, neuron.inputs] if neuron.loop.has_bias else chosen
        subject = indices, self.document.loads, type(neuron), neuron.problem.preparation, neuron.inputs
        if subject == self._subject:
            return
        self._subject, self._in_use = subject, self.knobs[: len(indices)]
        self._curves.forget()
        sizes = by_hand.natural_sizes(neuron)
        titles = [(j, loss_surface.title(neuron, j)) for j in range(neuron.inputs)]
        for knob, index in zip(self.knobs, indices, strict=False):
            choices = titles if index < neuron.inputs > MOST_WEIGHTS else []
            knob.stand_for(index, loss_surface.symbol(neuron, index), sizes[index], choices)
        for knob in self.knobs:
            knob.setVisible(knob in self._in_use)

    def _show_curves(self, neuron: Neuron) -> None:
        parameters = self.document.moment.model.parameters
        part = self.document.affordable(neuron.problem.train)
        reaches = {knob.index: knob.reach for knob in self._in_use}

        def work() -> dict[int, Matrix]:
            neuron.compile()
            return {j: by_hand.loss_along(neuron, parameters, j, reach, part) for j, reach in reaches.items()}

        question = loss_surface.identity(neuron), parameters.tolist(), reaches, part
        if neuron.is_compiled() and len(part) * neuron.work_per_row < WORK_IN_A_FRAME:
            self._curves.answer_now(question, work)
        else:
            self._curves.ask(question, work, brief=part is part.sample)
        if curves := self._curves.answer:
            for knob in self._in_use:
                knob.show_curve(curves[knob.index])

    def _show_shape(self, neuron: Neuron, w: float, b: float) -> None:
        colours, middle = theme.colours, by_hand.midpoint(neuron, w, b)
        left, right = by_hand.input_range(neuron)
        low, high = neuron.targets.tolist()
        curves = [Curve(by_hand.output_curve(neuron, w, b, left, right), colours.weight, width=2.4)]
        if middle and middle.slope:
            curves.append(Curve(middle.tangent(neuron.targets), colours.ink, drawing.DASHED, 1))
        self.shape.show_curves(curves, (left, right, low - 0.12, high + 0.12))
        self.shape.show_points([], colours.ink, [(middle.x, middle.output)] if middle else [])
        self.shape.set_titles("", by_hand.output_formula(neuron))
        words = by_hand.shape_in_words(neuron, middle)
        self.shape_text.show_lines(words.partition("   ")[0] if self._is_narrow else words)

    def _set(self, index: int, value: float, gesture: object = None) -> None:
        self.context.player.pause()
        parameters = self.document.moment.model.parameters.copy()
        parameters[index] = value
        self.document.start_from(parameters, gesture)

    def _type(self, index: int, text: str) -> None:
        with self.document.complaining():
            self._set(index, parse_number(text))

    def _remember_choice(self) -> None:
        self.keep("by-hand-weights", [knob.index for knob in self.knobs[:MOST_WEIGHTS]])

    def _train(self) -> None:
        if self.document.moment.step:
            self.document.start_here()
        self.context.player.play()

    def hideEvent(self, event: QHideEvent) -> None:
        self._curves.cancel()
