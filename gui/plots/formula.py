"""Formulas painted on a picture, with the symbols' own colours."""

from functools import lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QStaticText

from neuronscope.gui.widgets import theme
from neuronscope.gui.widgets.typeset import Style, typeset

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
WIDEST = 1e6
SHIFTS = {"": 0.0, "sub": 0.2, "super": -0.35}  # of the size of type

Piece = tuple[QFont, QColor, QPointF, QStaticText]


def draw_formula(
    painter: QPainter,
    at: QPointF,
    formula: str,
    align: float = CENTRE,
    *,
    size: float = 12,
    ink: str = "ink",
    room: float = 0,
) -> None:
    """`at` is level with the middle of the text, which shrinks if it is wider than `room`."""
    pieces, width = _laid_out(formula, size, ink)
    if 0 < room < width:
        pieces, width = _laid_out(formula, max(8, int(size * room / width)), ink)
    start = QPointF(round(at.x() - align * width), round(at.y()))
    for font, colour, offset, text in pieces:
        painter.setFont(font)
        painter.setPen(colour)
        painter.drawStaticText(start + offset, text)


def formula_width(formula: str, size: float) -> float:
    return _laid_out(formula, size, "ink")[1]


def words_width(words: str, size: float, *, bold: bool = False) -> float:
    return _words(words, size, bold, int(WIDEST))[1]


def draw_words(
    painter: QPainter,
    at: QPointF,
    words: str,
    align: float = CENTRE,
    *,
    size: float = 11.5,
    colour: str = "",
    bold: bool = False,
    room: float = WIDEST,
) -> None:
    """Plain text, which may be the user's. It is cut short at `room`."""
    font = theme.font(size, bold=bold)
    text, width, height = _words(words, size, bold, int(room))
    painter.setFont(font)
    painter.setPen(theme.colour(colour or theme.colours.muted))
    painter.drawStaticText(QPointF(round(at.x() - align * width), round(at.y() - height / 2)), text)


@lru_cache(maxsize=1024)
def _words(words: str, size: float, bold: bool, room: int) -> tuple[QStaticText, float, float]:
    metrics = _metrics(size, bold, False)
    if (width := metrics.horizontalAdvance(words)) > room:
        words = metrics.elidedText(words, Qt.TextElideMode.ElideRight, room)
        width = metrics.horizontalAdvance(words)
    return _static(words), width, metrics.height()


@lru_cache(maxsize=1024)
def _laid_out(formula: str, size: float, ink: str) -> tuple[list[Piece], float]:
    pieces, across = [], 0.0
    for text, style in typeset(formula):
        font, colour, top, static, width = _run(text, style, size, ink)
        pieces.append((font, colour, QPointF(across, top), static))
        across += width
    return pieces, across


@lru_cache(maxsize=1024)
def _run(text: str, style: Style, size: float, ink: str) -> tuple[QFont, QColor, float, QStaticText, float]:
    own_size, italic = size * (0.75 if style.shift else 1), bool(style.symbol) and not style.shift
    metrics = _metrics(own_size, False, italic)
    name = getattr(theme.colours, ink if style.ink == "ink" else style.ink)
    colour = theme.colour(theme.colours.of_symbol(style.symbol) if style.symbol else name)
    top = round(theme.px(size) * (0.36 + SHIFTS[style.shift])) - metrics.ascent()
    return theme.font(own_size, italic=italic), colour, top, _static(text), metrics.horizontalAdvance(text)


def _static(text: str) -> QStaticText:
    made = QStaticText(text.replace(" ", "\xa0"))
    made.setTextFormat(Qt.TextFormat.PlainText)
    return made


@lru_cache(maxsize=64)
def _metrics(size: float, bold: bool, italic: bool) -> QFontMetricsF:
    return QFontMetricsF(theme.font(size, bold=bold, italic=italic))


for _cached in (_words, _laid_out, _run, _metrics):
    theme.on_change(_cached.cache_clear)
