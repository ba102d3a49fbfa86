"""The File menu's exports."""

from functools import partial

from neuronscope.engine.analysis.point_table import export_points
from neuronscope.engine.export import weights
from neuronscope.engine.export.trace import export_trace, forecast_trace
from neuronscope.engine.i18n import _
from neuronscope.gui.views.base.asking import confirm, in_background, titles_of
from neuronscope.gui.views.base.exporting import ask_export_path, export_file, write_in_background
from neuronscope.gui.views.base.view import Context


def export_weights(context: Context) -> None:
    moment = context.document.moment
    formats = titles_of(weights.FORMATS)
    title = _("Export the weights at step {step:,}").format(step=moment.step)
    export_file(context, title, "weights", formats, lambda path: weights.export_weights(moment, path))


def export_steps(context: Context) -> None:
    run = context.document.run
    experiment, steps = run.experiment, run.end
    path = ask_export_path(context, _("Export the trace"), "trace", {".csv": _("CSV table")})
    if path is None:
        return

    def write(forecast: str) -> None:
        if not forecast or confirm(context.frame, f"{forecast} " + _("Write it?")):
            write_in_background(context, path, partial(export_trace, experiment, steps))

    in_background(
        context,
        _("Writing {name}…").format(name=path.name),
        partial(forecast_trace, experiment, steps, path),
        write,
        writes=True,
    )


def export_judged_points(context: Context) -> None:
    export_data(context, with_figures=True)


def export_data(context: Context, *, with_figures: bool = False) -> None:
    write = partial(export_points, context.document.moment.model, with_figures=with_figures)
    export_file(context, _("Export the points"), "points", {".csv": _("CSV table")}, write)
