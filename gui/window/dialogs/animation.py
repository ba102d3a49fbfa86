"""A stretch of the run as an animated GIF, filmed from the window's own views."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QProgressDialog

from neuronscope.engine.export.animation import Film, steps_to_film
from neuronscope.engine.i18n import _
from neuronscope.engine.runs import messages
from neuronscope.gui.plots import rendering
from neuronscope.gui.plots.rendering import Figure
from neuronscope.gui.state.worker import Worker
from neuronscope.gui.views.base.exporting import ask_export_path, write_in_background
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.window.dialogs.figure_form import FigureForm, cursor_marked, subjects
from neuronscope.gui.window.dialogs.stretch import StretchDialog

USUAL_SIZE, LONGEST_SIDE = (960, 540), 1920
FRAME_RATES = (1, 2, 4, 10, 20)


class AnimationDialog(StretchDialog):
    def __init__(self, context: Context) -> None:
        document = context.document
        hint = _(
            "One frame for each step. In a long stretch, frames lie closest where the model changes most."
        )
        super().__init__(
            context, _("Export an animation"), hint, (0, document.moment.step or document.run.end)
        )
        self.form = FigureForm(self, context, "animation-size", USUAL_SIZE, LONGEST_SIDE)
        self.form.subject.set_options([*subjects(context), (context.frame, _("The whole window"))])
        self.form.marks.setChecked(True)
        self.rate = controls.Picker("", [(each, str(each)) for each in FRAME_RATES])
        self.rate.show_value(4)
        self.add_rows({_("Frames a second"): self.rate, **self.form.rows})
        self.setMinimumWidth(theme.px(480))

    def check(self) -> None:
        self.form.figure()
        super().check()


def export_animation(context: Context) -> None:
    dialog, document = AnimationDialog(context), context.document
    if not dialog.ask():
        return
    film, experiment, stretch = Film(dialog.rate.value), document.run.experiment, dialog.stretch
    shoot = partial(_picture, context, dialog.form.figure(), dialog.form.marks.isChecked())
    if path := ask_export_path(context, dialog.windowTitle(), "run", {".gif": _("Animated GIF")}):
        camera = Camera(context, shoot, film, lambda: write_in_background(context, path, film.write))
        camera.planner.start(
            lambda: steps_to_film(document.compiled_timeline(experiment), *stretch), camera.roll
        )


def _picture(context: Context, figure: Figure, marked: bool) -> QImage:
    """A view by itself does not say how far training has gone, so that is set above it."""
    moment = context.document.moment
    with cursor_marked(context, marked):
        if figure.subject is context.frame:
            return rendering.as_snapshot(
                replace(figure, subject=context.frame.centralWidget() or context.frame)
            )
        note = messages.position(moment.model.learner, moment.step)
        return rendering.as_image(replace(figure, note=note, fits_text=False))


class Camera(QObject):
    """Takes one frame in each turn of the event loop, and then puts the cursor back."""

    def __init__(
        self, context: Context, shoot: Callable[[], QImage], film: Film, done: Callable[[], object]
    ) -> None:
        super().__init__(context.frame)
        self._document, self._shoot, self._film, self._done = context.document, shoot, film, done
        self._steps: list[int] = []
        self._home = context.document.goal
        self.planner: Worker[None] = Worker(self._document.jobs, self, self._fail)
        self._progress = QProgressDialog(_("Filming…"), _("Cancel"), 0, 0, context.frame, autoReset=False)
        self._progress.setWindowModality(Qt.WindowModality.WindowModal)
        self._progress.show()
        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._take)
        self._timer.start()

    def roll(self, steps: list[int]) -> None:
        self._steps = steps
        self._progress.setMaximum(len(steps))
        self._document.go_to(steps[0])

    def _take(self) -> None:
        document = self._document
        if self._progress.wasCanceled():
            self._finish()
        elif self._steps and document.is_ready and document.settled:
            self._film.add(_pixels(self._shoot()))
            if len(self._film) == len(self._steps) or document.moment.status:
                self._finish()
                self._done()
            else:
                document.go_to(self._steps[len(self._film)])
                self._progress.setValue(len(self._film))

    def _fail(self, message: str) -> None:
        self._finish()
        self._document.complain(message)

    def _finish(self) -> None:
        self._timer.stop()
        self.planner.cancel()
        self._progress.close()
        self._progress.deleteLater()
        self._document.go_to(self._home)
        self.deleteLater()


def _pixels(image: QImage) -> "np.typing.NDArray[np.uint8]":
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return (
        np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)[..., :3].copy()
    )
