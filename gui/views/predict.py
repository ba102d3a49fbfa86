"""Asks the model at this step about samples that the user types or pastes."""

from PySide6.QtCore import QTimer

from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.samples import are_far_out, samples_from
from neuronscope.engine.i18n import _
from neuronscope.engine.models.learner import Model
from neuronscope.engine.notation import column_title, feature_title, number
from neuronscope.gui.state.worker import Worker
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls, theme

SHOWN_WHILE_MOVING, MOST_IN_EXAMPLE = 20, 13
TYPING_PAUSE_MILLISECONDS = 200


class TypedSamples:
    """The samples outlive the view, which a change of theme or size builds anew."""

    def __init__(self, _document: object) -> None:
        self.text = ""


class PredictView(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._points: Floats | None = None
        self._features: tuple[str, ...] = ()
        self._shown: object = None
        self._parser: Worker[None] = Worker(self.document.jobs, self, self._refuse)
        self._resting = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MILLISECONDS)
        self._resting.timeout.connect(lambda: self._show_predictions(None))
        self._caption = controls.caption()
        self.samples = controls.TextBox(tabChangesFocus=True)
        self.samples.setAccessibleName(_("New samples"))
        self.samples.setMaximumHeight(theme.px(130))
        self.samples.setPlainText(self.document.shared(TypedSamples).text)
        self.samples.textChanged.connect(self._note_typing)
        self.error = controls.label(role="alarm", wrap=True)
        self.error.hide()
        self.predictions = controls.TextBox(readOnly=True)
        self.predictions.setAccessibleName(_("Predictions"))
        self.predictions.setTabStopDistance(theme.px(125))
        heading = controls.label(_("Predictions at this step"), "heading")
        self.setLayout(controls.column(self._caption, self.samples, self.error, heading, self.predictions))

    def refresh(self) -> None:
        problem = self.document.run.learner.problem
        if problem.features != self._features:
            self._features, self._points = problem.features, None
            names = ", ".join(map(feature_title, problem.features[:6])) + (
                ", …" if len(problem.features) > 6 else ""
            )
            self._caption.setText(
                _("Type or paste new samples, one to a line, in their own units: {names}").format(names=names)
            )
            example = problem.points(problem.train.rows[:1]).ravel().tolist()
            values = [f"{value:g}" for value in example[:MOST_IN_EXAMPLE]]
            self.samples.setPlaceholderText(", ".join(values + ["…"] * (len(example) > len(values))))
            self._parse()
        if self.document.moment is not self._shown:
            self._show_predictions(SHOWN_WHILE_MOVING)

    def _note_typing(self) -> None:
        self.document.shared(TypedSamples).text = self.samples.toPlainText()
        self._parse(TYPING_PAUSE_MILLISECONDS)

    def _parse(self, delay: int = 0) -> None:
        text, problem = self.samples.toPlainText(), self.document.run.learner.problem
        self._parser.start(
            lambda: samples_from(text, problem) if text.strip() else None, self._accept, delay=delay
        )

    def _accept(self, points: Floats | None) -> None:
        self._points = points
        self.error.hide()
        self._show_predictions(None)

    def _refuse(self, message: str) -> None:
        self._accept(None)
        controls.say(self.error, message)

    def _show_predictions(self, most: int | None) -> None:
        self._shown, model = self.document.moment, self.document.moment.model
        problem = model.learner.problem
        if self._points is None or problem.features != self._features:
            self.predictions.clear()
            example = problem.points(problem.train.rows[:1])  # in grey, as its values are above
            is_blank = len(example) and not self.document.shared(TypedSamples).text
            self.predictions.setPlaceholderText(_answers(model, example)[0] if is_blank else "")
            return
        lines = _answers(model, self._points[:most])
        self.predictions.setPlainText("\n".join(lines))
        if len(lines) < len(self._points):
            self._resting.start()


def _answers(model: Model, points: Floats) -> list[str]:
    response, lines = model.respond(points), []
    far_out = are_far_out(points, model.learner.problem)
    for row, (z, output, predicted) in enumerate(
        zip(*(values.tolist() for values in response[:3]), strict=True), 1
    ):
        digits = model.digits_for(z)
        name = model.learner.task.title(predicted)
        doubt = (
            "\n      " + _("Far outside the training data. Is the unit right?") if far_out[row - 1] else ""
        )
        answer = f"{name} \tz = {number(z, digits)} \ta = {number(output, digits)}"
        if targets := model.learner.problem.data.targets:
            pairs = zip(map(column_title, targets), map(number, predicted), strict=True)
            answer = " \t".join(map(" = ".join, pairs))
        lines.append(f"{row}.  {answer}{doubt}")
    return lines
