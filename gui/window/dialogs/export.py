"""The File menu's exports."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from neuronscope.engine.analysis.point_table import export_points
from neuronscope.engine.errors import InputError
from neuronscope.engine.export import weights
from neuronscope.engine.export.trace import export_trace, forecast_trace
from neuronscope.engine.files import check_targets
from neuronscope.engine.i18n import _
from neuronscope.gui.state.tasks import Progress
from neuronscope.gui.window.dialogs.asking import ask_save_path, confirm, warn

if TYPE_CHECKING:
    from neuronscope.gui.window.main_window import Window


Write = Callable[[Path, Progress], object]

LONGEST_STEM = 50  # letters of up to four bytes, in a name of at most 255


def export_file(window: "Window", title: str, kind: str, formats: Mapping[str, str], write: Write) -> None:
    if path := ask_export_path(window, title, kind, formats):
        write_in_background(window, path, write)


def ask_export_path(window: "Window", title: str, kind: str, formats: Mapping[str, str]) -> Path | None:
    window.player.pause()
    stem = Path(window.document.experiment.data.name).name[:LONGEST_STEM]
    path = ask_save_path(window, title, f"{stem}-{kind}", formats)
    return path if path and may_write(window, path) else None


def may_write(window: "Window", *targets: Path) -> bool:
    """The command line's check. If not, the user has been told why."""
    try:
        check_targets(targets, window.work.tables)
    except InputError as error:
        warn(window, str(error))
        return False
    return True


def write_in_background(window: "Window", path: Path, write: Write) -> None:
    window.document.tasks.start(
        _("Writing {name}…").format(name=path.name),
        lambda progress: write(path, progress),
        lambda _result: window.document.tell(_("Wrote {path}").format(path=path)),
        failed=lambda message: warn(window, message),
        writes=True,
    )


def export_weights(window: "Window") -> None:
    moment = window.document.moment
    formats = {ending: _(form.title) for ending, form in weights.FORMATS.items()}
    title = _("Export the weights at step {step:,}").format(step=moment.step)
    export_file(
        window, title, "weights", formats, lambda path, _progress: weights.export_weights(moment, path)
    )


def export_steps(window: "Window") -> None:
    run = window.document.run
    experiment, steps = run.experiment, run.end
    path = ask_export_path(window, _("Export the trace"), "trace", {".csv": _("CSV table")})
    if path is None:
        return

    def write(forecast: str) -> None:
        if not forecast or confirm(window, f"{forecast} " + _("Write it?")):
            write_in_background(window, path, partial(export_trace, experiment, steps))

    window.document.tasks.start(
        _("Writing {name}…").format(name=path.name),
        partial(forecast_trace, experiment, steps, path),
        write,
        failed=lambda message: warn(window, message),
        writes=True,
    )


def export_bare_points(window: "Window") -> None:
    _export_points(window, with_figures=False)


def export_judged_points(window: "Window") -> None:
    _export_points(window, with_figures=True)


def _export_points(window: "Window", *, with_figures: bool) -> None:
    write = partial(export_points, window.document.moment.model, with_figures=with_figures)
    export_file(window, _("Export the points"), "points", {".csv": _("CSV table")}, write)
