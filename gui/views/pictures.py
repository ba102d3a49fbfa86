"""For data made of pixels: the step's sample, and the weights that read it, as pictures."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from neuronscope.engine.analysis import pictures
from neuronscope.engine.analysis.pictures import Picture
from neuronscope.engine.arrays import Floats
from neuronscope.engine.i18n import _
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.notation import class_title
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.canvas import Canvas
from neuronscope.gui.plots.formula import LEFT, draw_formula, draw_words
from neuronscope.gui.plots.tiles import draw_tile
from neuronscope.gui.views.base.captioned import CaptionedView
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme

SAMPLE_SIDE, LARGEST_SIDE, TITLES, GAP = 112, 200, 36, 8


class Gallery(Canvas):
    def __init__(self) -> None:
        super().__init__(_("Pictures of the sample and the weights"))
        self.setMinimumHeight(theme.px(220))
        self.sample: Floats = np.zeros((1, 1))
        self.lines: list[str] = []
        self.is_right = True
        self.pictures: list[Picture] = []

    def draw(self, painter: QPainter) -> None:
        colours, gap = theme.colours, theme.px(GAP)
        outline, side = drawing.pen(colours.outline, 1), min(theme.px(SAMPLE_SIDE), self.height() // 4)
        draw_tile(painter, QRectF(1, 1, side, side), self.sample, outline, positive=colours.ink, smooth=False)
        inks = colours.muted, colours.ink, colours.ink if self.is_right else colours.error
        for place, (line, ink) in enumerate(zip(self.lines, inks, strict=False)):
            at = QPointF(side + 2 * gap, side / 2 + (place - 1) * theme.px(20))
            draw_words(painter, at, line, LEFT, size=13, colour=ink, room=self.width() - at.x())
        if not self.pictures:
            return
        top, count, titles = side + 2 * gap, len(self.pictures), theme.px(TITLES)
        side, columns = max(
            (
                min(
                    self.width() // n - gap,
                    (self.height() - top) // -(-count // n) - titles,
                    theme.px(LARGEST_SIDE),
                ),
                n,
            )
            for n in range(1, count + 1)
        )
        for index, picture in enumerate(self.pictures):
            row, column = divmod(index, columns)
            box = QRectF(1 + column * (side + gap), top + row * (side + titles), side, side)
            draw_tile(painter, box, picture.pixels, outline, smooth=False)
            at = QPointF(box.center().x(), box.bottom() + theme.px(9))
            draw_words(painter, at, picture.title, colour=colours.ink, room=side + gap)
            if picture.output is not None:
                output = f"[a] = {picture.output:.3f}".replace("-", "−")
                draw_formula(painter, at + QPointF(0, theme.px(14)), output, size=11, ink="muted", room=side)


class PicturesView(CaptionedView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.gallery = Gallery()
        self.set_body(controls.column(self.gallery))

    def refresh(self) -> None:
        moment, gallery = self.document.moment, self.gallery
        problem, step = moment.model.learner.problem, moment.shown
        if pictures.side_of(problem.data) is None:
            self.say(
                _("This view is for data whose features are the pixels of a square, such as Digits."),
                applies=False,
            )
            return
        if not self.has_points():
            return
        # The step's sample is judged by the weights before the step, as in its arithmetic.
        model = step.before if step and len(step.samples) and not self.document.selection else moment.model
        row = min(self.document.selection, default=int(problem.train.rows[step.rows[-1] if step else 0]))
        points = np.nan_to_num(problem.points(np.array([row])))
        predicted, label = model.respond(points).predicted[0], problem.data.y[row]
        is_fit = bool(problem.data.targets)
        gallery.is_right = is_fit or predicted == moment.experiment.place_of(int(label))
        gallery.sample, gallery.pictures = pictures.of_row(problem, row), pictures.of_weights(model, row)
        verdict = _("Predicted: {name}, right") if gallery.is_right else _("Predicted: {name}, wrong")
        name = problem.task.title(label) if is_fit else class_title(problem.data.classes[label])
        gallery.lines = [
            _("Row {row:,}").format(row=row + 1),
            _("Label: {name}").format(name=name),
            (_("Predicted: {name}") if is_fit else verdict).format(name=problem.task.title(predicted)),
        ]
        gallery.setAccessibleDescription(". ".join(gallery.lines))
        gallery.update()
        if (network := model.learner.able(Network)) and network.sizes[1] > pictures.MOST_PICTURES:
            text = _("The sample, and the weights of the first {shown} of the {count} neurons that read it.")
            self.say(text.format(shown=pictures.MOST_PICTURES, count=network.sizes[1]))
        elif len(model.parameters):
            self.say(
                _(
                    "The sample, and the weights that read it. "
                    "Ink on a blue pixel raises that sum, and on an orange one lowers it."
                )
            )
        else:
            self.say(_("A sample, and how much impurity the splits on each pixel remove."))
