"""Any view in sight as a figure, to a file or the clipboard."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QPixmap

from neuronscope.engine.errors import InputError
from neuronscope.engine.files import write_bytes
from neuronscope.engine.i18n import _
from neuronscope.gui.plots import rendering
from neuronscope.gui.plots.rendering import Figure
from neuronscope.gui.views.base.asking import Entries, titles_of
from neuronscope.gui.views.base.exporting import ask_export_path, write_in_background
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.dialog import FormDialog
from neuronscope.gui.window.dialogs.figure_form import FigureForm, cursor_marked, subjects

SLIDE, LONGEST_SIDE = (1920, 1080), 4096
PREVIEW = QSize(480, 270)
PREVIEW_MILLISECONDS = 120


class FigureDialog(FormDialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context.frame, _("Export a figure"), _("Export…"))
        context.player.pause()
        self._context = context
        self.form = FigureForm(self, context, "figure-size", SLIDE, LONGEST_SIDE)
        self.add_rows(self.form.rows)
        self.preview = controls.label(role="alarm", wrap=True)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(PREVIEW * theme.zoom)
        self.copy = controls.push_button(_("Copy"), self._copy)
        self.buttons.insertWidget(2, self.copy)
        self.set_body(self.preview, self.fields)
        self.error.hide()  # the preview says what is wrong
        self._later = QTimer(self, singleShot=True, interval=PREVIEW_MILLISECONDS)
        self._later.timeout.connect(self._show_preview)
        self.form.changed.connect(self._later.start)
        self._later.start()

    def _show_preview(self) -> None:
        figure = self._figure()
        for button in (self.copy, self.ok):
            button.setEnabled(figure is not None)
        if figure:
            ratio = self.devicePixelRatio()
            size = figure.size.scaled(self.preview.size() * 2 * ratio, Qt.AspectRatioMode.KeepAspectRatio)
            with cursor_marked(self._context, self.form.marks.isChecked()):
                image = rendering.as_image(replace(figure, size=size))
            image = image.scaledToWidth(size.width() // 2, Qt.TransformationMode.SmoothTransformation)
            image.setDevicePixelRatio(ratio)
            self.preview.setPixmap(QPixmap.fromImage(image))

    def _figure(self) -> Figure | None:
        try:
            return self.form.figure()
        except InputError as error:
            self.preview.setText(str(error))
            return None

    def _copy(self) -> None:
        if figure := self._figure():
            copy_figure(self._context, figure, marked=self.form.marks.isChecked())
            super().accept()

    def accept(self) -> None:
        context, figure = self._context, self._figure()
        formats = titles_of(rendering.FORMATS)
        kind = f"step-{context.document.moment.step}"
        if figure and (path := ask_export_path(context, self.windowTitle(), kind, formats)):
            with cursor_marked(context, self.form.marks.isChecked()):
                encode = rendering.drawn(figure, path.suffix)
            write_in_background(context, path, lambda path: write_bytes(path, encode()))
            super().accept()


def export_figure(context: Context) -> None:
    FigureDialog(context).ask()


def copy_entries(context: Context) -> Entries:
    """Each in the shape and with the marks that it has on screen."""
    shape = Qt.AspectRatioMode.KeepAspectRatio
    return [
        (title, partial(copy_figure, context, Figure(subject, subject.size().scaled(1920, 1920, shape))))
        for subject, title in subjects(context)
    ]


def copy_figure(context: Context, figure: Figure, *, marked: bool = True) -> None:
    with cursor_marked(context, marked):
        QGuiApplication.clipboard().setImage(rendering.as_image(figure))
    context.document.tell(_("The figure is on the clipboard."))
