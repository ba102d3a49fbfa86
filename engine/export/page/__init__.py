"""A run as one HTML file. Every frame is worked out here, and `resources/page/` only draws."""

from pathlib import Path

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _

ENDINGS = ".html", ".htm"


def check_ending(path: Path) -> None:
    if path.suffix.lower() not in ENDINGS:
        raise InputError(_("Cannot write {path}: the name of a web page ends in .html.").format(path=path))
