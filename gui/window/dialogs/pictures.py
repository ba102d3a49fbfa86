"""Any plot in sight, to a file or the clipboard."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QGuiApplication

from neuronscope.engine.files import write_bytes
from neuronscope.engine.i18n import _
from neuronscope.gui.plots import rendering
from neuronscope.gui.plots.canvas import Canvas
from neuronscope.gui.plots.plot import Plot
from neuronscope.gui.plots.rendering import Figure
from neuronscope.gui.views.base.exporting import ask_export_path, write_in_background
from neuronscope.gui.views.base.view import Context

Entries = list[tuple[str, Callable[[], None]]]


def plots_in_sight(context: Context) -> list[Figure]:
    diagrams = [canvas for canvas in context.frame.findChildren(Canvas) if canvas.is_figure]
    figures: list[Figure] = [*context.frame.findChildren(Plot), *diagrams]
    plots = [plot for plot in figures if plot.isVisible()]
    return sorted(plots, key=lambda plot: plot.mapTo(context.frame, plot.rect().topLeft()).toTuple())


def export_entries(context: Context) -> Entries:
    return [
        (f"{plot.accessibleName()}…", partial(export_plot, context, plot)) for plot in plots_in_sight(context)
    ]


def copy_entries(context: Context) -> Entries:
    return [(plot.accessibleName(), partial(copy_plot, context, plot)) for plot in plots_in_sight(context)]


def export_plot(context: Context, plot: Figure) -> None:
    formats = {ending: _(form.title) for ending, form in rendering.FORMATS.items()}
    if path := ask_export_path(context, _("Export a plot"), f"step-{context.document.moment.step}", formats):
        content = rendering.as_bytes(plot, path.suffix)
        write_in_background(context, path, lambda path: write_bytes(path, content))


def copy_plot(context: Context, plot: Figure) -> None:
    QGuiApplication.clipboard().setImage(rendering.as_image(plot))
    context.document.tell(_("The plot is on the clipboard."))
