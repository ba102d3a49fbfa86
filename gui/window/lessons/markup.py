"""The Markdown of a lesson's text: paragraphs, lists, web links and stacked fractions."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

from PySide6.QtCore import QBuffer, QLineF, QSizeF, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPainter, QTextDocument

from neuronscope.engine.teaching.lessons.fractions import SLASH
from neuronscope.gui.widgets import theme

ITEM = re.compile(r"(\s*)([-*+]|\d{1,3}[.)])\s+(\S.*)")
LINK = re.compile(r"\[([^\[\]\n]+)\]\((https?://(?:[^\s(){}]|\([^\s(){}]*\))+)\)", re.IGNORECASE)
_BRACKETED = r"\(((?:[^()\n]|\((?:[^()\n]|\([^()\n]*\))*\))*)\)"
FRACTION = re.compile(f"{_BRACKETED}{SLASH}{_BRACKETED}")
PICTURE = re.compile(r'<img alt="([^"]*)"[^>]*>')
LONGEST_STACKED = 200  # in pixels; a longer fraction stays on its line, where it can wrap


class Block(NamedTuple):
    text: str
    mark: str = ""  # a list item's bullet or number
    depth: int = 0


def blocks(text: str) -> Iterator[Block]:
    """A line that only happens to begin like an item, within a formula or with a number, runs on."""
    indents: list[int] = []
    for paragraph in re.split(r"\n\s*\n", text):
        block = Block("")
        for line in paragraph.split("\n"):
            item = ITEM.fullmatch(line)
            may_begin = item and (block.mark or not block.text or item[2][:-1] in ("", "1"))
            if item and may_begin and not block.text.count("`") % 2:
                if block.text:
                    yield block
                indents = [*(each for each in indents if each < len(item[1])), len(item[1])]
                block = Block(" ".join(item[3].split()), item[2], len(indents) - 1)
            else:
                block = block._replace(text=" ".join(f"{block.text} {line}".split()))
        yield block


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


def linked(found: re.Match[str]) -> str:
    """From escaped text. No later markup can be read into the address."""
    address = quote(html.unescape(found[2]), safe="%/:?#@!$&'+,;=~")
    return f'<a href="{html.escape(address)}">{found[1]}</a>'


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
    ratio = QGuiApplication.primaryScreen().devicePixelRatio()
    image = QImage(size * ratio, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setPen(theme.colour(theme.colours.ink))
        painter.drawLine(QLineF(1, above.height(), size.width() - 2, above.height()))
        for part, top in zip(parts, (0, above.height() + 1), strict=True):
            painter.resetTransform()
            painter.translate((size.width() - part.size().width()) / 2, top)
            part.drawContents(painter)
    file = QBuffer()
    image.save(file, "PNG")  # type: ignore[call-overload]
    said = html.escape("/".join(f"({part.toPlainText()})" for part in parts))
    return (
        f'<img alt="{said}" width="{size.width()}" height="{size.height()}" style="vertical-align:middle"'
        f' src="data:image/png;base64,{file.data().toBase64().toStdString()}">'
    )
