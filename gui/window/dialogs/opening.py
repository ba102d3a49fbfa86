"""Opening whatever the user brings: a saved experiment, a lesson, weights, a table, or a pasted block."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData

from neuronscope.engine.data import tables
from neuronscope.engine.export.reading_weights import apply_weights, is_weights_file
from neuronscope.engine.i18n import _
from neuronscope.engine.runs import saving
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.gui.state.preferences import add_recent
from neuronscope.gui.window.dialogs.asking import ask_open_path, warn
from neuronscope.gui.window.dialogs.experiments import open_experiment
from neuronscope.gui.window.dialogs.preview import Preview, Read
from neuronscope.gui.window.dialogs.saving import when_safe

if TYPE_CHECKING:
    from neuronscope.gui.window.main_window import Window

TABLE_ENDINGS = (
    "*.csv *.tsv *.txt *.dat *.data *.xlsx *.xls *.arff *.libsvm *.svm *.tab "
    "*.json *.jsonl *.npz *.npy *.mat *.gz *.zip"
)


def open_file(window: "Window") -> None:
    filters = [
        _("All files") + " (*)",
        _("Tables") + f" ({TABLE_ENDINGS})",
        _("Experiments") + f" (*{saving.ENDING})",
    ]
    if path := ask_open_path(window, _("Open a table or an experiment"), filters):
        open_path(window, path)


def open_weights(window: "Window") -> None:
    filters = [_("Weights files") + " (*.json *.npz *.csv)"]
    if path := ask_open_path(window, _("Try exported weights on this data"), filters):
        _open_weights(window, path)


def open_path(window: "Window", path: Path) -> None:
    """Nothing changes, and nothing is asked, until the file has been read."""
    window.player.pause()
    if path.suffix.lower() == saving.ENDING:
        open_experiment(window, path)
    elif path.suffix.lower() == ".toml":
        from neuronscope.gui.window.dialogs.lessons import open_lesson_path

        open_lesson_path(window, path)
    elif is_weights_file(path):
        _open_weights(window, path)
    else:
        _preview(
            window, path.name, lambda options, progress: tables.read_table(path, options, progress), path
        )


def paste(window: "Window") -> None:
    open_brought(window, window.app.clipboard().mimeData() or QMimeData())


def open_brought(window: "Window", brought: QMimeData) -> None:
    """From the clipboard, or dropped on the window."""
    text = brought.text()
    if brought.hasUrls() and brought.urls()[0].isLocalFile():
        open_path(window, Path(brought.urls()[0].toLocalFile()))
    else:
        _preview(window, _("Pasted data"), lambda options, _progress: tables.read_text(text, options), None)


def _open_weights(window: "Window", path: Path) -> None:
    document, experiment = window.document, window.document.experiment

    def show(applied: tuple[Experiment, str]) -> None:
        document.restart(_("open weights"), applied[0])
        document.tell(applied[1])

    document.tasks.start(
        _("Opening…"),
        lambda _progress: apply_weights(path, experiment),
        show,
        failed=lambda message: warn(window, message),
    )


def _preview(window: "Window", name: str, read: Read, path: Path | None) -> None:
    def show(experiment: Experiment) -> None:
        window.work.open_table(experiment, path)
        if path:
            add_recent(path)

    preview = Preview(window, window.document, name, read)
    preview.chosen.connect(lambda experiment: when_safe(window, lambda: show(experiment)))
