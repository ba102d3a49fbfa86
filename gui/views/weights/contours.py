"""Weight space: chooses the slice, has its contours made in the background, and starts runs from it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from neuronscope.engine.analysis import by_hand, landscape, loss_surface
from neuronscope.engine.analysis.landscape import Landscape, Slice
from neuronscope.engine.analysis.loss_surface import Minimum
from neuronscope.engine.arrays import Matrix, Vector
from neuronscope.engine.i18n import _
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.notation import number
from neuronscope.gui.plots.legend import Key, Stroke
from neuronscope.gui.plots.weight_space import Journey, WeightSpace
from neuronscope.gui.state.worker import Worker
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.readout import Readout
from neuronscope.gui.widgets.spare import Spare

QUICK_WORK, FINE_WORK = 1e7, 6e8  # multiplications
SNAP_PIXELS = 7


class ContoursPage(QWidget):
    outdated = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.document, self.memory = context.document, context.memory
        self.plot = WeightSpace()
        self.plot.dragged.connect(self._start_at)
        self.plot.released.connect(self.outdated)
        self.plot.box.sigResized.connect(self._refit_later)
        self.plot.zoomed.connect(self._keep_range)
        self.pickers = controls.Picker(_("Across")), controls.Picker(_("Up"))
        for axis, picker in enumerate(self.pickers):
            picker.picked.connect(partial(self._pick, axis))
        self.fit_button = controls.icon_button("fit", _("Fit the path and the minimum"), self._fit_anew)
        self.note = Readout(theme.font(12), lines=2)
        self.contours: Worker[Landscape] = Worker(self.document.jobs, self)
        self.minimum: Worker[Minimum] = Worker(self.document.jobs, self)
        self.contours.answered.connect(self.outdated)
        self.minimum.answered.connect(self._take_in_minimum)
        self._exact_gradient: Worker[Vector] = Worker(self.document.jobs, self)
        self._exact_gradient.answered.connect(self.outdated)
        self._is_sampled = False
        self._loss: object = None
        self._subject: object = None
        self._fitted: object = None  # the size of the plot that the axes were fitted to
        self._is_zoomed = False
        self._surveyed: object = None
        self._is_fine = False
        self.cut = Slice((0, 1), (), (0, 1, 0, 1))
        choice = controls.row()
        for title, picker in zip((_("Across"), _("Up")), self.pickers, strict=True):
            choice.addWidget(controls.label(title, "muted"))
            choice.addWidget(picker, 1)
        self.setLayout(controls.column(choice, self.plot, Spare(self.note, 400), gap=2))

    def show_path(self, neuron: Neuron, path: Matrix) -> None:
        moment = self.document.moment
        step, axes = moment.shown, self._axes(neuron)
        before = neuron.paper_weights((step.before if step else moment.model).state)
        self._follow_loss(neuron)
        if self.contours.answer:  # after the first picture, or all the threads would hold up the window
            self.minimum.ask(self._loss, partial(_compiled_minimum, neuron))
        self.plot.set_titles(*(loss_surface.title(neuron, index) for index in axes))
        for picker, index in zip(self.pickers, axes, strict=True):
            picker.show_value(index)
        whole = self._whole_gradient(neuron, before)
        own = loss_surface.step_gradient(neuron, step) if step else 0 * whole
        both = list(axes)
        journey = Journey(
            path[:, both],
            before[both],
            neuron.paper_weights(moment.model.state)[both],
            (-own[both], -whole[both]),
        )
        lowest = self.minimum.answer.parameters if self.minimum.answer else None
        self.plot.show_journey(journey, None if lowest is None else lowest[both])
        self._frame(neuron, axes, journey)
        self.cut = Slice.of(axes, before, self.plot.frame.limits)
        self._survey(neuron)
        self.plot.legend.show_keys(self._keys(neuron))
        self.note.show_text(self._note(neuron, before), "muted")

    def _whole_gradient(self, neuron: Neuron, at: Vector) -> Vector:
        """On a sample at once, and on a large set in the background when things stand still."""
        train, exact = neuron.problem.train, self._exact_gradient
        self._is_sampled = train.sample is not train
        if self._is_sampled and self.document.settled and self.contours.answer:
            exact.ask((self._loss, at.tobytes()), lambda: loss_surface.gradient(neuron, at, train))
            if exact.is_current and exact.answer is not None:
                self._is_sampled = False
                return exact.answer
        return loss_surface.gradient(neuron, at, train.sample)

    def _axes(self, neuron: Neuron) -> tuple[int, int]:
        across, up = self.memory.get("weights-axes", (0, 1))
        free = loss_surface.trained(neuron)
        return (across, up) if across in free and up in free and across != up else (0, 1)

    def _follow_loss(self, neuron: Neuron) -> None:
        if (loss := loss_surface.identity(neuron)) != self._loss:
            self._loss = loss
            self.minimum.forget()
            for picker in self.pickers:
                picker.set_options((j, loss_surface.title(neuron, j)) for j in loss_surface.trained(neuron))

    def _frame(self, neuron: Neuron, axes: tuple[int, int], journey: Journey) -> None:
        """The axes move only for another subject, or when the path leaves them."""
        plot, frame = self.plot, self.plot.frame
        subject = axes, self.document.loads, type(neuron), neuron.problem.preparation
        if subject != self._subject:
            self._subject, self._fitted, self._is_zoomed = subject, None, False
            self.contours.forget()
        pixels = frame.pixels(np.vstack([journey.path, journey.now]))
        is_inside = (pixels >= 0).all() and (pixels <= (frame.width, frame.height)).all()
        if plot.gesture or self._is_zoomed or (self._fitted == frame.rect and is_inside):
            return
        self._fitted = frame.rect
        places = np.vstack(
            [journey.path, journey.now, (0, 0), *([] if plot.minimum is None else [plot.minimum])]
        )
        least = 0.4 * by_hand.natural_sizes(neuron)[list(axes)]
        plot.show_range(*landscape.framing(places, least, frame.width / frame.height))

    def _survey(self, neuron: Neuron) -> None:
        """Coarse and on a sample first, then fine and on every row once nothing moves."""
        cut, train, contours = self.cut, neuron.problem.train, self.contours
        if (self._loss, cut) != self._surveyed:
            self._surveyed, self._is_fine = (self._loss, cut), False
        elif contours.is_current and self.document.settled:
            self._is_fine = True
        part = train if self._is_fine else train.sample
        side = landscape.resolution(neuron, part, FINE_WORK if self._is_fine else QUICK_WORK)

        def work() -> Landscape:
            neuron.compile()
            return landscape.survey(neuron, cut, part, side)

        contours.ask((self._surveyed, side, len(part)), work, brief=not self._is_fine)
        self.plot.show_landscape(contours.answer)

    def _keys(self, neuron: Neuron) -> list[Key]:
        colours = theme.colours
        keys: list[Key] = [
            (Stroke(colours.loss), loss_surface.surface_name(neuron)),
            (Stroke(colours.weight), _("path")),
            (Stroke(colours.weight, shape="dot"), _("now")),
            (
                Stroke(colours.sample, shape="arrow"),
                _("−∇, this sample") if neuron.batch == 1 else _("−∇, this batch"),
            ),
            (
                Stroke(colours.ink, shape="arrow"),
                _("−∇, many rows") if self._is_sampled else _("−∇, all rows"),
            ),
        ]
        if not self.plot.marks_cursor:
            del keys[2:]
        if self.plot.minimum is not None:
            is_slice = len(loss_surface.trained(neuron)) > 2  # where the ring need not be the lowest place
            keys.append(
                (Stroke(colours.error, shape="ring"), _("minimum, projected") if is_slice else _("minimum"))
            )
        return keys

    def _note(self, neuron: Neuron, through: Vector) -> str:
        held = [j for j in loss_surface.trained(neuron) if j not in self.cut.axes]
        said = []
        if len(held) == 1:
            value = f"{loss_surface.symbol(neuron, held[0])} = {number(through[held[0]])}"
            said.append(_("A slice at {value}.").format(value=value))
        elif held:
            said.append(_("A slice, with {count} others as before this step.").format(count=len(held)))
        if found := self.minimum.answer:
            shadow = _("The path and the minimum are projected onto it.")
            said.append(found.remark or (shadow if held else _("The ring marks the lowest loss of all.")))
        land = self.contours.answer
        if land and land.rows < len(neuron.problem.train):
            said.append(_("From a sample."))
        return " ".join(said)

    def _start_at(self, across: float, up: float) -> None:
        """On the ring, it starts at the minimum itself, in every parameter."""
        start, frame = self.cut.parameters(np.array([[across, up]]))[0], self.plot.frame
        lowest = self.minimum.answer.parameters if self.minimum.answer else None
        if lowest is not None:
            apart = frame.pixels(lowest[list(self.cut.axes)]) - frame.pixels((across, up))
            if np.hypot(*apart) < theme.px(SNAP_PIXELS):
                start = lowest
        self.document.start_from(start, self.plot.gesture)

    def _pick(self, axis: int, index: int) -> None:
        self.memory["weights-axes"] = list(controls.with_pick(self.cut.axes, axis, index))
        self.outdated.emit()

    def _keep_range(self) -> None:
        self._is_zoomed = True
        self.outdated.emit()

    def _refit_later(self) -> None:
        QTimer.singleShot(0, self, self.outdated.emit)

    def _fit_anew(self) -> None:
        self._fitted, self._is_zoomed = None, False
        self.outdated.emit()

    def _take_in_minimum(self) -> None:
        self.outdated.emit()
        frame, lowest = self.plot.frame, self.plot.minimum
        if lowest is not None and not self._is_zoomed and not frame.rect.contains(frame.point(*lowest)):
            self._fit_anew()

    def hideEvent(self, event: QHideEvent) -> None:
        self.contours.cancel()
        self.minimum.cancel()
        self._exact_gradient.cancel()
        self._surveyed = None


def _compiled_minimum(neuron: Neuron) -> Minimum:
    neuron.compile()
    return loss_surface.minimum(neuron)
