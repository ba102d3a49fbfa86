"""What every export does: ask where, check that it may write there, and write in the background."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from neuronscope.engine.errors import InputError
from neuronscope.engine.files import check_targets
from neuronscope.engine.i18n import _
from neuronscope.gui.views.base.asking import ask_save_path, in_background, warn
from neuronscope.gui.views.base.view import Context

Write = Callable[[Path], object]

LONGEST_STEM = 50  # letters of up to four bytes, in a name of at most 255


def export_file(context: Context, title: str, kind: str, formats: Mapping[str, str], write: Write) -> None:
    if path := ask_export_path(context, title, kind, formats):
        write_in_background(context, path, write)


def ask_export_path(context: Context, title: str, kind: str, formats: Mapping[str, str]) -> Path | None:
    context.player.pause()
    stem = Path(context.document.experiment.data.name).name[:LONGEST_STEM]
    path = ask_save_path(context, title, f"{stem}-{kind}", formats)
    return path if path and may_write(context, path) else None


def may_write(context: Context, *targets: Path) -> bool:
    """The command line's check. If not, the user has been told why."""
    try:
        check_targets(targets, context.work.tables)
    except InputError as error:
        warn(context.frame, str(error))
        return False
    return True


def write_in_background(
    context: Context, path: Path, write: Write, done: Callable[[], object] | None = None
) -> None:
    """Unless it is `done` otherwise, the status line tells of it."""
    then = done or partial(context.document.tell, _("Wrote {path}").format(path=path))
    title = _("Writing {name}…").format(name=path.name)
    in_background(context, title, partial(write, path), lambda _result: then(), writes=True)
