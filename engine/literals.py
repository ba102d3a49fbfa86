"""Values as Python source. Numbers keep every digit, and users' text enters by repr."""

import textwrap
from collections.abc import Iterable


def wrapped(opening: str, items: Iterable[str], closing: str, width: int = 88) -> str:
    """On one line if it fits, or else filled into indented lines. No item is ever broken.

    >>> print(wrapped("f(", ["a=1", "b='x, y'"], ")", 15))
    f(
        a=1,
        b='x, y',
    )
    """
    items = list(items)
    if len(line := f"{opening}{', '.join(items)}{closing}") <= width:
        return line
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) + 6 > width:
            lines.append("")
        lines[-1] += f" {item}," if lines[-1] else f"{item},"
    return "\n".join([opening, *map(indented, lines), closing])


def indented(source: str) -> str:
    return textwrap.indent(source, "    ")
