"""Users' values and long lists, cut to fit in a message."""

from collections.abc import Sequence

from neuronscope.engine.arrays import Indices
from neuronscope.engine.i18n import _

_LISTED = 20
_LONGEST = 40


def listed(items: Sequence[object] | Indices) -> str:
    shown = ", ".join(shortened(str(item)) for item in items[:_LISTED])
    return shown + ", …" if len(items) > _LISTED else shown


def uncomputed(columns: str) -> str:
    message = _(
        "Formulas in {columns} hold no values, because they were never calculated. "
        "Open the workbook in a spreadsheet program, and save it again."
    )
    return message.format(columns=columns)


def shortened(text: str) -> str:
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:_LONGEST])
    return shown + "…" if len(text) > _LONGEST else shown
