"""The Markdown of a lesson's text: paragraphs, lists, bold, web links and fractions."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

MOST_NESTED = 8  # fractions
SLASH = "\N{FRACTION SLASH}"
ITEM = re.compile(r"(\s*)([-*+]|\d{1,3}[.)])\s+(\S.*)")
LINK = re.compile(r"\[([^\[\]\n]+)\]\((https?://(?:[^\s(){}]|\([^\s(){}]*\))+)\)", re.IGNORECASE)
_BRACKETED = r"\(((?:[^()\n]|\((?:[^()\n]|\([^()\n]*\))*\))*)\)"
FRACTION = re.compile(f"{_BRACKETED}{SLASH}{_BRACKETED}")
FORMULA = re.compile(r"`(.+?)`")
_PART = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
# Between double quotes, TOML reads \f as a form feed.
_TYPED = re.compile(rf"(\$)?(?:\\d?f|\f)rac{_PART}{_PART}(?(1)\$)")


class Block(NamedTuple):
    text: str
    mark: str = ""  # a list item's bullet or number
    depth: int = 0


def blocks(text: str) -> Iterator[Block]:
    """A line that only happens to begin like an item, within a formula or with a number, runs on."""
    indents: list[int] = []
    for paragraph in re.split(r"\n\s*\n", text):
        block, words, ticks = Block(""), list[str](), 0
        for line in paragraph.split("\n"):
            item = ITEM.fullmatch(line)
            if item and (block.mark or not words or item[2][:-1] in ("", "1")) and not ticks % 2:
                if words:
                    yield block._replace(text=" ".join(words))
                indents = [*(each for each in indents if each < len(item[1])), len(item[1])]
                block, words = Block("", item[2], len(indents) - 1), item[3].split()
            else:
                words += line.split()
            ticks += line.count("`")
        yield block._replace(text=" ".join(words))


def inline(line: str) -> str:
    """As HTML, with its bold and its links. All else is escaped."""
    return re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", LINK.sub(_linked, html.escape(line, quote=False)))


def _linked(found: re.Match[str]) -> str:
    """From escaped text. No later markup can be read into the address."""
    address = quote(html.unescape(found[2]), safe="%/:?#@!$&'+,;=~")
    return f'<a href="{html.escape(address)}">{found[1]}</a>'


def plain_fractions(text: str) -> str:
    r"""As they can be read anywhere. The window stacks them.

    >>> plain_fractions(r"$\frac{1}{2}$ of \frac{{start.b}}{\frac{1}{w}}")
    '(1)⁄(2) of ({start.b})⁄((1)⁄(w))'
    """
    for _depth in range(MOST_NESTED):
        text = _TYPED.sub(rf"(\2){SLASH}(\3)", text)
    return text
