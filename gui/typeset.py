"""Formulas as rich text: italic symbols in their own colours, each with its meaning as a tooltip."""

import html
import re

from engine.i18n import _
from engine.notation import MARK, SYMBOLS
from gui import theme


def typeset(formula: str) -> str:
    # A little air keeps the dot of a product from reading as a decimal point.
    return MARK.sub(_mark, html.escape(formula, quote=False)).replace("·", "\u202f·\u202f")


def _mark(mark: re.Match[str]) -> str:
    kind, text, subscript = mark.groups()
    if kind == "^":
        return f"<sup>{text}</sup>"
    if kind:
        return f'<span class="{"positive" if kind == "+" else "negative"}">{text}</span>'
    meaning = html.escape(_(SYMBOLS[text])) if text in SYMBOLS else ""
    letter = text if text == "∇" else f"<i>{text}</i>"
    below = f"<sub>{subscript}</sub>" if subscript else ""
    return f'<a title="{meaning}" style="color:{theme.colours.of_symbol(text)}">{letter}{below}</a>'


def style_sheet() -> str:
    colours = theme.colours
    return (
        f".positive {{color:{colours.positive_text}}} .negative {{color:{colours.negative_text}}}"
        f" .quiet {{color:{colours.muted}; font-size:{theme.px(11.5)}px}}"
    )
