"""Text for a terminal, where a Korean letter takes two columns."""

import unicodedata
from collections.abc import Container, Sequence

FILLER = "\0"


def widened(text: str) -> str:
    """`text` with a filler after each wide letter, so that its length is its width.

    >>> narrowed(widened("정답").rjust(6)), narrowed(widened("Right").rjust(6))
    ('  정답', ' Right')
    """
    return "".join(letter + FILLER * (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def narrowed(text: str) -> str:
    return text.replace(FILLER, "")


def aligned(table: Sequence[Sequence[str]], left: Container[int] = ()) -> list[str]:
    """Its lines. Columns stand to the right, but for those in `left`."""
    cells = [list(map(widened, row)) for row in table]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    formats = [f"{'<' if place in left else '>'}{width}" for place, width in enumerate(widths)]
    return [narrowed("  ".join(map(format, row, formats))).rstrip() for row in cells]
