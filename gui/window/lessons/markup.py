"""A lesson's paragraphs, lists and stacked fractions, in Qt's rich text."""

import html
import re

from PySide6.QtCore import QLineF, QSizeF
from PySide6.QtGui import QPainter, QTextDocument

from neuronscope.engine.teaching.lessons.markdown import Block
from neuronscope.gui.widgets import icons, theme

PICTURE = re.compile(r'<img alt="([^"]*)"[^>]*>')
LONGEST_STACKED = 200  # in pixels; a longer fraction stays on its line, where it can wrap


def laid_out(block: Block, markup: str, *, is_first: bool) -> str:
    top = 0 if is_first else theme.px(3 if block.mark else 7)
    if not block.mark:
        return f'<p style="margin:{top}px 0 0 0; line-height:108%">{markup}</p>'
    mark = block.mark if block.mark[0].isdigit() else "•"
    return (
        f'<table cellspacing="0" style="margin:{top}px 0 0 {theme.px(16) * block.depth}px"><tr>'
        f'<td width="{theme.px(19)}" style="white-space:nowrap">{mark}&nbsp;</td>'
        f"<td>{markup}</td></tr></table>"
    )


def stacked(found: re.Match[str]) -> str:
    """Qt's rich text has no fractions, so each is a small picture."""
    parts = [QTextDocument(documentMargin=0, defaultFont=theme.font(12)) for _part in found.groups()]
    for part, markup in zip(parts, found.groups(), strict=True):
        part.setHtml(f'<span style="color:{theme.colours.ink}">{markup}</span>')
    above, below = (part.size() for part in parts)
    size = QSizeF(
        max(above.width(), below.width()) + theme.px(6), above.height() + below.height() + 1
    ).toSize()
    if size.width() > theme.px(LONGEST_STACKED):
        return found[0]
    pixmap = icons.blank_pixmap(size.width(), size.height())
    with QPainter(pixmap) as painter:
        painter.setPen(theme.colour(theme.colours.ink))
        painter.drawLine(QLineF(1, above.height(), size.width() - 2, above.height()))
        for part, top in zip(parts, (0, above.height() + 1), strict=True):
            painter.resetTransform()
            painter.translate((size.width() - part.size().width()) / 2, top)
            part.drawContents(painter)
    said = html.escape("/".join(f"({part.toPlainText()})" for part in parts))
    return (
        f'<img alt="{said}" width="{size.width()}" height="{size.height()}" style="vertical-align:middle"'
        f' src="{icons.as_address(pixmap)}">'
    )
