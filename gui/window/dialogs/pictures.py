"""Any plot in sight, to a file or the clipboard."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from neuronscope.engine.files import write_bytes
from neuronscope.engine.i18n import _
from neuronscope.gui.plots import rendering
from neuronscope.gui.plots.canvas import Canvas
from neuronscope.gui.plots.plot import Plot
from neuronscope.gui.plots.rendering import Figure
from neuronscope.gui.window.dialogs.export import ask_export_path, write_in_background

if TYPE_CHECKING:
    from neuronscope.gui.window.main_window import Window

Entries = list[tuple[str, Callable[[], None]]]


def plots_in_sight(window: "Window") -> list[Figure]:
    diagrams = [canvas for canvas in window.workspace.findChildren(Canvas) if canvas.is_figure]
    figures: list[Figure] = [*window.workspace.findChildren(Plot), *diagrams]
    plots = [plot for plot in figures if plot.isVisible()]
    return sorted(plots, key=lambda plot: plot.mapTo(window, plot.rect().topLeft()).toTuple())


def export_entries(window: "Window") -> Entries:
    return [
        (f"{plot.accessibleName()}…", partial(export_plot, window, plot)) for plot in plots_in_sight(window)
    ]


def copy_entries(window: "Window") -> Entries:
    return [(plot.accessibleName(), partial(copy_plot, window, plot)) for plot in plots_in_sight(window)]


def export_plot(window: "Window", plot: Figure) -> None:
    formats = {ending: _(form.title) for ending, form in rendering.FORMATS.items()}
    if path := ask_export_path(window, _("Export a plot"), f"step-{window.document.moment.step}", formats):
        content = rendering.as_bytes(plot, path.suffix)
        write_in_background(window, path, lambda path, _progress: write_bytes(path, content))


def copy_plot(window: "Window", plot: Figure) -> None:
    window.app.clipboard().setImage(rendering.as_image(plot))
    window.document.tell(_("The plot is on the clipboard."))
