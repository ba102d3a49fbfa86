"""The File menu's exports."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from engine.export import weights
from engine.i18n import _
from gui.dialogs.asking import ask_save_path, warn
from gui.tasks import Progress

if TYPE_CHECKING:
    from gui.window import Window


def export_file(
    window: "Window",
    title: str,
    kind: str,
    formats: Mapping[str, str],
    write: Callable[[Path, Progress], object],
) -> None:
    """Ask for a name, and write the file in the background."""
    document = window.document
    window.player.pause()
    if path := ask_save_path(window, title, f"{Path(document.experiment.data.name).stem}-{kind}", formats):
        document.tasks.start(
            _("Writing {name}…").format(name=path.name),
            lambda progress: write(path, progress),
            lambda _result: document.tell(_("Wrote {path}").format(path=path)),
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
