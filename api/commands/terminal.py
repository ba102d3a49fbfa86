"""Text for a terminal, where a Korean letter takes two columns."""

import unicodedata

FILLER = "\0"


def widened(text: str) -> str:
    """`text` with a filler after each wide letter, so that its length is its width.

    >>> narrowed(widened("정답").rjust(6)), narrowed(widened("Right").rjust(6))
    ('  정답', ' Right')
    """
    return "".join(letter + FILLER * (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def narrowed(text: str) -> str:
    return text.replace(FILLER, "")
