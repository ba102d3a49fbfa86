"""--page, which several commands take."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from neuronscope.commands.running import note, progress_bar
from neuronscope.engine.export.page import check_ending
from neuronscope.engine.files import check_targets
from neuronscope.engine.i18n import _

if TYPE_CHECKING:
    from neuronscope.engine.export.page.subject import Page, Panel


def add_page_option(options: argparse._ActionsContainer) -> None:
    options.add_argument("--page", type=Path, metavar="FILE", help=_("a web page that plays the run: .html"))


def check_page(path: Path | None, inputs: Iterable[Path], other_targets: Iterable[Path] = ()) -> None:
    """Before any long work. The other targets are checked even if there is no page."""
    if path:
        check_ending(path)
    check_targets([*other_targets, *filter(None, [path])], inputs)


def write_page(page: "Page | Panel", path: Path) -> None:
    from neuronscope.engine.export.page.writing import export_page, what_it_shows

    with progress_bar(_("Writing the page")):
        export_page(page, path)
    note(_("Wrote {path}").format(path=path))
    note(what_it_shows(page))
