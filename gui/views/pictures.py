"""For data made of pixels: a sample or a drawing, the model's answer, and the weights that read it."""

from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent

from neuronscope.engine.analysis import pictures
from neuronscope.engine.analysis.handwriting import Hand
from neuronscope.engine.arrays import Floats, Vector
from neuronscope.engine.data.classification import Classification
from neuronscope.engine.data.pixels import side_of
from neuronscope.engine.data.problem import Problem
from neuronscope.engine.i18n import _
from neuronscope.engine.models.learner import Model
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.notation import as_shown, class_title
from neuronscope.gui.plots.picture_wall import WeightWall
from neuronscope.gui.plots.reading import ClassBars, Pad, Square, Strokes
from neuronscope.gui.state.document import Document
from neuronscope.gui.views.base.paced import PacedView
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.readout import Readout
from neuronscope.gui.widgets.spare import Spare

SMALLEST_SIDE, LARGEST_SIDE, HEADING = 64, 190, 32
ROOM_FOR_WEIGHTS = 250


class Drawing:
    """What is on the pad. It outlasts the view, and so a change of theme."""

    def __init__(self, document: Document) -> None:
        self.strokes: Strokes = []
        self._made: tuple[object, Floats] | None = None
        self._hand: tuple[object, Hand] | None = None

    def read(self, problem: Problem, side: int) -> tuple[Floats, Vector]:
        """As a picture, and as a point of the problem."""
        sample = problem.train.sample.rows
        if not self._hand or self._hand[0] is not sample:
            self._hand = sample, Hand.of(problem.data.values(sample), side)
        hand = self._hand[1]
        if not self._made or self._made[0] != (hand, self.strokes):
            self._made = (hand, [*map(list, self.strokes)]), hand.picture(self.strokes)
        return self._made[1], hand.row(self._made[1])[list(problem.preparation.features)]


class PicturesView(PacedView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.drawing = self.document.shared(Drawing)
        self._seen = self.document.loads, self.document.selection
        self.sample, self.pad, self.bars = Square(_("Sample")), Pad(self.drawing.strokes), ClassBars()
        self.pad.drawn.connect(self.refresh)
        self.clear = controls.tool_button(
            _("Clear"), self.pad.wipe, role="tab", hint=_("Or right-click the pad")
        )
        self.source, self.answer = (Readout(theme.font(12), lines=2) for _each in range(2))
        self.title = Readout(theme.font(12))
        self.wall = WeightWall(_("Pictures of the weights"))
        self.pages = controls.tabs(
            self,
            {"weights": _("Weights"), "learned": _("What was learned")},
            partial(self.keep, "pictures-page"),
        )
        self.pages.by_key["learned"].setToolTip(controls.tip(_("The weights, less those at the start")))

        headings = [
            controls.holder(controls.row(*each))
            for each in ((controls.STRETCH, self.clear), (self.source,), (self.answer,))
        ]
        band = controls.row(gap=12)
        for heading, part in zip(headings, (self.pad, self.sample, self.bars), strict=True):
            heading.setFixedHeight(theme.px(HEADING))
            band.addLayout(controls.column(heading, part, controls.STRETCH, gap=2), int(part is self.bars))
        self._squares = (self.pad, headings[0]), (self.sample, headings[1])
        title = controls.row(self.title, *self.pages.by_key.values(), gap=2)
        weights = controls.holder(controls.column(title, controls.Grows(self.wall), gap=4))
        self.set_body(controls.column(band, controls.Grows(Spare(weights, ROOM_FOR_WEIGHTS), 100), gap=8))

    def resizeEvent(self, event: QResizeEvent) -> None:
        height = self.height() - theme.px(HEADING + 4)
        room = 0.33 * height if self.height() >= theme.px(ROOM_FOR_WEIGHTS) else height
        side = int(max(min(room, 0.27 * self.width(), theme.px(LARGEST_SIDE)), theme.px(SMALLEST_SIDE)))
        for square, heading in self._squares:
            square.setFixedSize(side, side)
            heading.setFixedWidth(side)
        self.bars.setFixedHeight(side)

    def refresh(self) -> None:
        document, model = self.document, self.document.moment.model
        problem = model.learner.problem
        if (side := side_of(problem.data)) is None:
            self.say(
                _("This view is for data whose features are the pixels of a square, such as Digits."),
                applies=False,
            )
            return
        if not self.has_points():
            return
        seen, self._seen = self._seen, (document.loads, document.selection)
        if seen[0] != document.loads or (seen[1] != document.selection and len(document.selection) == 1):
            self.drawing.strokes.clear()  # other data has come, or the user has asked to see a row
            self.pad.update()
        self.clear.setVisible(bool(self.drawing.strokes))
        if self.drawing.strokes:
            self.sample.pixels, point = self.drawing.read(problem, side)
            self.source.show_text(_("As the model sees it"), "muted")
            self._show_answer(model, point, None)
        else:
            model, row = self._row_in_question()
            self.sample.pixels = pictures.of_row(problem, row)
            point = np.nan_to_num(problem.points(np.array([row])))[0]
            label = problem.data.y[row]
            name = (
                problem.task.title(label)
                if problem.data.targets
                else class_title(problem.data.classes[label])
            )
            self.source.show_text(_("Row {row:,}: {name}").format(row=row + 1, name=name))
            self._show_answer(model, point, row)
        self.sample.update()
        self._show_weights(model, point)

    def _row_in_question(self) -> tuple[Model, int]:
        """The step's sample is judged by the weights before the step, as in its arithmetic."""
        moment, selection = self.document.moment, self.document.selection
        step, rows = moment.shown, moment.model.learner.problem.train.rows
        model = step.before if step and len(step.samples) and not selection else moment.model
        return model, min(selection, default=int(rows[step.rows[-1] if step else 0]))

    def _show_answer(self, model: Model, point: Vector, row: int | None) -> None:
        problem, predicted = model.learner.problem, model.respond(point[None]).predicted[0]
        classes, verdict, ink = problem.task.able(Classification), _("Predicted: {name}"), "ink"
        self.bars.setVisible(bool(classes))
        if classes:
            label = (
                None if row is None else self.document.moment.experiment.place_of(int(problem.data.y[row]))
            )
            shares = pictures.shares_of(model, point)
            self.bars.show_shares(shares, [*map(as_shown, classes.names)], int(predicted), label)
            self.bars.setToolTip(controls.tip(shares.title))
            if row is not None:
                verdict = (
                    _("Predicted: {name}, right") if predicted == label else _("Predicted: {name}, wrong")
                )
                ink = "ink" if predicted == label else "error"
        self.answer.show_text(verdict.format(name=problem.task.title(predicted)), ink)

    def _show_weights(self, model: Model, point: Vector) -> None:
        network = model.learner.able(Network)
        has_start = bool(len(model.parameters)) and model.learner.settings.init != "zeros"
        page = self.kept("pictures-page", self.pages.by_key) if has_start else "weights"
        self.pages.show_choice(page)
        self.pages.offer(self.pages.by_key if has_start else ())
        self.wall.pictures = pictures.of_weights(model, point, learned=page == "learned")
        self.wall.update()
        if not len(model.parameters):
            self.title.show_text(_("Importance of each pixel"), "muted")
            self.say(_("A sample, and how much impurity the splits on each pixel remove."))
            return
        title = _("First layer: {count} neurons") if network and network.sizes[1:-1] > (1,) else _("Weights")
        self.title.show_text(title.format(count=len(self.wall.pictures)), "muted")
        self.say(_("Ink on a blue pixel raises that neuron's sum, and on an orange one lowers it."))
