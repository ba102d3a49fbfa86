"""A stretch of the run as an animated GIF, filmed from the window itself."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QProgressDialog, QWidget

from neuronscope.engine.export.animation import Film, steps_to_film
from neuronscope.engine.i18n import _
from neuronscope.engine.runs import messages
from neuronscope.gui.plots.formula import draw_words
from neuronscope.gui.views.base.exporting import ask_export_path, write_in_background
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.window.dialogs.pictures import plots_in_sight
from neuronscope.gui.window.dialogs.stretch import StretchDialog

WIDEST = 1280
FRAME_RATES = (1, 2, 4, 10, 20)


def export_animation(context: Context) -> None:
    document = context.document
    hint = _("One frame for each step. A long stretch is shown by steps at even gaps.")
    dialog = StretchDialog(
        context, _("Export an animation"), hint, (0, document.moment.step or min(document.run.end, 40))
    )
    subjects = [(plot, plot.accessibleName()) for plot in plots_in_sight(context)]
    subject = controls.Picker("", [*subjects, (context.frame.centralWidget(), _("The whole window"))])
    rate = controls.Picker("", [(each, str(each)) for each in FRAME_RATES])
    rate.show_value(4)
    dialog.add_row(_("Show"), subject)
    dialog.add_row(_("Frames a second"), rate)
    if dialog.exec() and (
        path := ask_export_path(context, dialog.windowTitle(), "run", {".gif": _("Animated GIF")})
    ):
        film = Film(rate.value)
        Camera(
            context,
            subject.value,
            steps_to_film(*dialog.stretch),
            film,
            lambda: write_in_background(context, path, film.write),
        )
    dialog.deleteLater()


class Camera(QObject):
    """Takes one frame in each turn of the event loop, and then puts the cursor back."""

    def __init__(
        self, context: Context, subject: QWidget, steps: list[int], film: Film, done: Callable[[], object]
    ) -> None:
        super().__init__(context.frame)
        self._context, self._subject = context, subject
        self._steps, self._film, self._done = steps, film, done
        self._home = context.document.goal
        self._progress = QProgressDialog(
            _("Filming…"), _("Cancel"), 0, len(steps), context.frame, autoReset=False
        )
        self._progress.setWindowModality(Qt.WindowModality.WindowModal)
        self._progress.show()
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._take)
        self._timer.start()
        context.document.go_to(steps[0])

    def _take(self) -> None:
        document = self._context.document
        if self._progress.wasCanceled():
            self._finish()
        elif document.is_ready and document.settled:
            for plot in plots_in_sight(self._context):
                plot.finish_drawing()
            self._film.add(_pixels(self._picture()))
            if len(self._film) == len(self._steps) or document.moment.status:
                self._finish()
                self._done()
            else:
                document.go_to(self._steps[len(self._film)])
                self._progress.setValue(len(self._film))

    def _picture(self) -> QImage:
        """A plot by itself does not say how far training has gone, so that is set above it."""
        picture, moment = self._subject.grab().toImage(), self._context.document.moment
        if self._subject is self._context.frame.centralWidget():
            return picture
        ratio, band = picture.devicePixelRatio(), theme.px(28)
        titled = QImage(picture.width(), picture.height() + round(band * ratio), QImage.Format.Format_RGB32)
        titled.setDevicePixelRatio(ratio)
        titled.fill(theme.colour(theme.colours.card))
        with QPainter(titled) as painter:
            painter.drawImage(0, band, picture)
            centre = QPointF(self._subject.width() / 2, band / 2)
            text = messages.position(moment.model.learner, moment.step)
            draw_words(painter, centre, text, size=13, colour=theme.colours.ink, room=self._subject.width())
        return titled

    def _finish(self) -> None:
        self._timer.stop()
        self._progress.close()
        self._progress.deleteLater()
        self._context.document.go_to(self._home)
        self.deleteLater()


def _pixels(image: QImage) -> "np.typing.NDArray[np.uint8]":
    if image.width() > WIDEST:
        image = image.scaledToWidth(WIDEST, Qt.TransformationMode.SmoothTransformation)
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return (
        np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)[..., :3].copy()
    )
