"""Users' values and long lists, cut to fit in a message."""

from collections.abc import Sequence

from engine.arrays import Indices

_LISTED = 20
_LONGEST = 40


def listed(items: Sequence[object] | Indices) -> str:
    shown = ", ".join(shortened(str(item)) for item in items[:_LISTED])
    return shown + ", …" if len(items) > _LISTED else shown


def shortened(text: str) -> str:
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:_LONGEST])
    return shown + "…" if len(text) > _LONGEST else shown
