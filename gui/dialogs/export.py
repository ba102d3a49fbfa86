"""The File menu's exports."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from engine.analysis.point_table import export_points
from engine.export import weights
from engine.export.trace import export_trace
from engine.i18n import _
from gui.dialogs.asking import ask_save_path, warn
from gui.tasks import Progress

if TYPE_CHECKING:
    from gui.window import Window


Write = Callable[[Path, Progress], object]


def export_file(window: "Window", title: str, kind: str, formats: Mapping[str, str], write: Write) -> None:
    if path := ask_export_path(window, title, kind, formats):
        write_in_background(window, path, write)


def ask_export_path(window: "Window", title: str, kind: str, formats: Mapping[str, str]) -> Path | None:
    window.player.pause()
    return ask_save_path(window, title, f"{Path(window.document.experiment.data.name).name}-{kind}", formats)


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
    formats = {".csv": _("CSV table")}
    export_file(window, _("Export the trace"), "trace", formats, partial(export_trace, experiment, steps))


def export_bare_points(window: "Window") -> None:
    _export_points(window, with_figures=False)


def export_judged_points(window: "Window") -> None:
    _export_points(window, with_figures=True)


def _export_points(window: "Window", *, with_figures: bool) -> None:
    write = partial(export_points, window.document.moment.model, with_figures=with_figures)
    export_file(window, _("Export the points"), "points", {".csv": _("CSV table")}, write)
