"""Opening whatever the user brings: a saved experiment, a lesson, weights, a table, or a pasted block."""

from functools import partial
from pathlib import Path

from neuronscope.engine.data import tables
from neuronscope.engine.export.reading_weights import apply_weights, is_weights_file
from neuronscope.engine.i18n import _
from neuronscope.engine.runs import saving
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.gui.state import program
from neuronscope.gui.state.preferences import add_recent, recent_files
from neuronscope.gui.views.base.asking import Entries, ask_open_path, in_background
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets.drops import pasted
from neuronscope.gui.window.dialogs.experiments import open_experiment
from neuronscope.gui.window.dialogs.preview import Preview, Read
from neuronscope.gui.window.dialogs.programs import open_program
from neuronscope.gui.window.dialogs.saving import when_safe

TABLE_ENDINGS = (
    "*.csv *.tsv *.txt *.dat *.data *.xlsx *.xls *.arff *.libsvm *.svm *.tab "
    "*.json *.jsonl *.npz *.npy *.mat *.gz *.bz2 *.xz *.zip *ubyte"
)


def open_file(context: Context) -> None:
    filters = [
        _("All files") + " (*)",
        _("Tables") + f" ({TABLE_ENDINGS})",
        _("Experiments") + f" (*{saving.ENDING})",
        _("Python programs") + " (*.py *.ipynb)",
    ]
    if path := ask_open_path(context, _("Open a table, an experiment or a program"), filters):
        open_path(context, path)


def recent_entries(context: Context) -> Entries:
    return [
        (f"{path.name}    ({path.parent.name})", partial(open_path, context, path)) for path in recent_files()
    ]


def open_weights(context: Context) -> None:
    filters = [_("Weights files") + " (*.json *.npz *.csv)"]
    if path := ask_open_path(context, _("Try exported weights on this data"), filters):
        _open_weights(context, path)


def open_path(context: Context, path: Path) -> None:
    """Nothing changes, and nothing is asked, until the file has been read."""
    context.player.pause()
    if path.suffix.lower() == saving.ENDING:
        open_experiment(context, path)
    elif path.suffix.lower() == ".toml":
        from neuronscope.gui.window.dialogs.lessons import open_lesson_path

        open_lesson_path(context, path)
    elif path.suffix.lower() == ".nswork":
        from neuronscope.gui.window.dialogs.homework import open_submission

        open_submission(context, path)
    elif path.suffix.lower() in program.ENDINGS:
        open_program(context, path)
    elif is_weights_file(path):
        _open_weights(context, path)
    else:
        _preview(context, path.name, lambda options: tables.read_table(path, options), path)


def paste(context: Context) -> None:
    open_brought(context, pasted())


def open_brought(context: Context, brought: Path | str) -> None:
    """From the clipboard, or dropped on the window."""
    if isinstance(brought, Path):
        open_path(context, brought)
    else:
        _preview(context, _("Pasted data"), lambda options: tables.read_text(brought, options), None)


def _open_weights(context: Context, path: Path) -> None:
    document, experiment = context.document, context.document.experiment

    def show(applied: tuple[Experiment, str]) -> None:
        document.restart(_("open weights"), applied[0])
        document.tell(applied[1])

    in_background(context, _("Opening…"), lambda: apply_weights(path, experiment), show)


def _preview(context: Context, name: str, read: Read, path: Path | None) -> None:
    def show(experiment: Experiment) -> None:
        context.work.open_table(experiment, path)
        if path:
            add_recent(path)

    preview = Preview(context.frame, context.document, name, read)
    preview.chosen.connect(lambda experiment: when_safe(context, lambda: show(experiment)))
