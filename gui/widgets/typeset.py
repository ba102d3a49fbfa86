"""Formulas as rich text: italic symbols in their own colours, each with its meaning as a tooltip."""

from functools import cache, lru_cache
from typing import NamedTuple

from PySide6.QtGui import QFont, QTextCharFormat

from neuronscope.engine.i18n import _
from neuronscope.engine.notation import MARK, SYMBOLS
from neuronscope.gui.widgets import theme


class Style(NamedTuple):
    ink: str = "ink"  # the name of a theme colour, unless it is a symbol
    symbol: str = ""
    shift: str = ""  # sub or super
    bold: bool = False
    small: bool = False


Runs = tuple[tuple[str, Style], ...]
QUIET = Style("muted", small=True)
SHIFTS = {
    "": QTextCharFormat.VerticalAlignment.AlignNormal,
    "sub": QTextCharFormat.VerticalAlignment.AlignSubScript,
    "super": QTextCharFormat.VerticalAlignment.AlignSuperScript,
}


@lru_cache(maxsize=1024)
def typeset(formula: str, *, bold: bool = False) -> Runs:
    # A little air keeps the dot of a product from reading as a decimal point.
    pieces = MARK.split(formula.replace("·", "\u202f·\u202f"))
    plain = Style(bold=bold)
    runs = [(pieces[0], plain)]
    for kind, text, subscript, after in zip(*(pieces[start::4] for start in range(1, 5)), strict=True):
        if kind == "^":
            runs.append((text, Style(shift="super", bold=bold)))
        elif kind:
            runs.append((text, Style("positive_text" if kind == "+" else "negative_text", bold=bold)))
        else:
            runs += [(text, Style(symbol=text)), (subscript, Style(symbol=text, shift="sub"))]
        runs.append((after, plain))
    return tuple(run for run in runs if run[0])


@cache
def char_format(style: Style, scale: float = 1.0) -> QTextCharFormat:
    made = QTextCharFormat()
    made.setVerticalAlignment(SHIFTS[style.shift])
    made.setSubScriptBaseline(10)
    if style.symbol:
        made.setForeground(theme.colour(theme.colours.of_symbol(style.symbol)))
        made.setFontItalic(style.symbol != "∇" and not style.shift)
        made.setToolTip(_(SYMBOLS[style.symbol]) if style.symbol in SYMBOLS else "")
    else:
        made.setForeground(theme.named(style.ink))
    if style.bold:
        made.setFontWeight(QFont.Weight.DemiBold)
    if style.small or scale != 1:
        made.setProperty(
            QTextCharFormat.Property.FontPixelSize, theme.px((11.5 if style.small else 13) * scale)
        )
    return made


theme.on_change(char_format.cache_clear)
