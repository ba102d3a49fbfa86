"""Icons, drawn in the theme's colours."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files

from PySide6.QtCore import QBuffer, QRectF, Qt
from PySide6.QtGui import QGuiApplication, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from neuronscope.gui.widgets import theme

SIZE = 20
SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path d="{path}" fill="{fill}"'
    ' stroke="{ink}" stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"/></svg>'
)


def icon(name: str, ink: str | None = None) -> QIcon:
    made = QIcon(_pixmap(name, ink or theme.colours.ink, theme.px(SIZE)))
    made.addPixmap(_pixmap(name, ink or theme.colours.faint, theme.px(SIZE)), QIcon.Mode.Disabled)
    return made


def exists(name: str) -> bool:
    return any(name in paths for paths in _paths().values())


def app_icon() -> QIcon:
    return QIcon(str(files("neuronscope.resources") / "icons" / "neuronscope.svg"))


def blank_pixmap(width: int, height: int, ratio: float | None = None) -> QPixmap:
    ratio = ratio or max(screen.devicePixelRatio() for screen in QGuiApplication.screens())
    pixmap = QPixmap(round(width * ratio), round(height * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap


@contextmanager
def painting(pixmap: QPixmap) -> Iterator[QPainter]:
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        yield painter


def from_svg(svg: str, width: int, height: int) -> QPixmap:
    pixmap = blank_pixmap(width, height)
    with painting(pixmap) as painter:
        QSvgRenderer(svg.encode()).render(painter, QRectF(0, 0, width, height))
    return pixmap


def as_address(pixmap: QPixmap) -> str:
    """For an image in rich text."""
    file = QBuffer()
    pixmap.save(file, "PNG")
    return f"data:image/png;base64,{file.data().toBase64().toStdString()}"


@cache
def _paths() -> dict[str, dict[str, str]]:
    return tomllib.loads((files("neuronscope.resources") / "icons" / "icons.toml").read_text("utf-8"))


@cache
def _pixmap(name: str, ink: str, size: int) -> QPixmap:
    filled = _paths()["filled"].get(name)
    svg = SVG.format(path=filled or _paths()["stroked"][name], fill=ink if filled else "none", ink=ink)
    return from_svg(svg, size, size)
