"""Colours, type and size. When they change the window builds its views anew, so none reapplies them."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from neuronscope.engine.looks import DARK, FAMILIES, LIGHT

colours = LIGHT
zoom = 1.0
stroke = 1.0  # lines are this much thicker again
_is_copyable = False


def px(size: float) -> int:
    return round(size * zoom)


@lru_cache(maxsize=2048)
def colour(name: str, opacity: float = 1.0) -> QColor:
    """From #rrggbb or #rrggbbaa. Like fonts and pens, it is shared: copy it before changing it."""
    made = QColor(name[:7])
    made.setAlphaF(opacity * int(name[7:] or "ff", 16) / 255)
    return made


def named(name: str) -> QColor:
    """One of the theme's own, such as “muted”."""
    return colour(getattr(colours, name))


def mixed(first: str, second: str, share: float) -> QColor:
    """`share` of the way from one colour to another."""
    channels = zip(
        *((each.red(), each.green(), each.blue()) for each in (colour(first), colour(second))), strict=True
    )
    red, green, blue = (round(start + share * (end - start)) for start, end in channels)
    return QColor(red, green, blue)


def add_bundled_fonts() -> None:
    """The Windows installer brings those that Debian has as packages."""
    for path in Path(str(files("neuronscope.resources"))).glob("fonts/*"):
        QFontDatabase.addApplicationFont(str(path))


@cache
def font(size: float = 13, *, bold: bool = False, italic: bool = False) -> QFont:
    made = QFont(FAMILIES)
    made.setStyleHint(QFont.StyleHint.SansSerif)
    made.setPixelSize(px(size))
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    made.setItalic(italic)
    made.setFeature(QFont.Tag("tnum"), 1)  # digits of one width do not jitter
    return copyable(made) if _is_copyable else made


def copyable(original: QFont) -> QFont:
    """A PDF knows which character a glyph stands for only if it is that character's usual one."""
    made = QFont(original)
    for feature in ("tnum", "calt", "liga"):
        made.setFeature(QFont.Tag(feature), 0)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return made


def make_fonts_copyable(wanted: bool) -> None:
    global _is_copyable
    _is_copyable = wanted
    for forget in _forgetters:
        forget()


_forgetters: list[Callable[[], None]] = [font.cache_clear]


def on_change(forget: Callable[[], None]) -> None:
    """Register a cache of things that depend on the theme."""
    _forgetters.append(forget)


def apply(app: QApplication, *, dark: bool, scale: float, thick: bool = False) -> None:
    global colours, zoom, stroke
    colours, zoom, stroke = DARK if dark else LIGHT, scale, 1.4 if thick else 1.0
    for forget in _forgetters:
        forget()
    app.setPalette(_palette())
    app.setFont(font())
    resources = files("neuronscope.resources")
    sheet = re.sub(
        r"(\d+)px", lambda size: f"{px(int(size[1]))}px", (resources / "style.qss").read_text("utf-8")
    )
    icons = Path(str(resources / "icons")).as_posix()
    app.setStyleSheet(Template(sheet).safe_substitute(vars(colours), icons=icons))


def _palette() -> QPalette:
    palette = QPalette(QColor(colours.card), QColor(colours.window))
    role = QPalette.ColorRole
    for roles, name in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText), colours.ink),
        ((role.Base, role.AlternateBase, role.ToolTipBase), colours.card),
        ((role.Highlight,), colours.outline),
        ((role.PlaceholderText,), colours.faint),
        ((role.Link,), colours.positive_text),
    ):
        for each in roles:
            palette.setColor(each, QColor(name))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.faint))
    return palette
