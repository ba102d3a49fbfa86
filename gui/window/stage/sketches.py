"""The picker's small pictures, in the theme's colours."""

import tomllib
from functools import cache
from importlib.resources import files

from PySide6.QtCore import QSize
from PySide6.QtGui import QPixmap

from neuronscope.gui.widgets import icons, theme

SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 48 38" fill="none" stroke-linecap="round"'
    ' stroke-linejoin="round"><rect width="48" height="38" rx="5" fill="{paper}"/>{paths}</svg>'
)


@cache
def _strokes() -> dict[str, list[tuple[str, float, str]]]:
    return tomllib.loads((files("neuronscope.resources") / "icons" / "views.toml").read_text("utf-8"))


def sketch(key: str, size: QSize) -> QPixmap:
    paths = "".join(
        f'<path d="{path}" stroke="{getattr(theme.colours, ink)}" stroke-width="{width}"/>'
        for ink, width, path in _strokes().get(key, _strokes()["loss"])
    )
    return icons.from_svg(SVG.format(paper=theme.colours.window, paths=paths), size.width(), size.height())
