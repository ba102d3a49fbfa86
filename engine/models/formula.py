"""A formula that is written once, and shown in symbols, with a step's numbers, or as code."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from neuronscope.engine.i18n import _
from neuronscope.engine.notation import bracketed

SLOT = re.compile(r"\{([^}]+)\}")


class Formula(NamedTuple):
    """In its texts, `{z}` is a slot: for the symbol z, and then for this step's z. `[z]` stays a symbol.

    >>> loss = Formula("({y} − {z})[^2]")
    >>> loss.in_symbols(), loss.in_numbers({"y": "1", "z": "−0.5"})
    ('([y] − [z])[^2]', '(1 − (−0.5))[^2]')
    """

    text: str
    code: str = ""  # for NumPy arrays
    name: str = ""  # stands for the text where that is long, as σ(z) does
    definition: str = ""  # for someone who works it by hand, where the text only names a function
    since: str = ""  # what is held against the rule's margin, to pick the text's case

    def in_symbols(self) -> str:
        return SLOT.sub(lambda slot: re.sub(r"[a-z]", r"[\g<0>]", slot[1]), _(self.text))

    def in_numbers(self, numbers: Mapping[str, str]) -> str:
        def filled(slot: re.Match[str]) -> str:
            follows_operator = slot.string[: slot.start()].endswith(("·", "− ", "+ ", "/"))
            return bracketed(numbers[slot[1]]) if follows_operator else numbers[slot[1]]

        return SLOT.sub(filled, _(self.text))

    def worked(self, numbers: Mapping[str, str]) -> str:
        """In symbols and then, unless that says nothing new, in numbers."""
        symbols, filled = self.name or self.in_symbols(), self.in_numbers(numbers)
        return symbols if filled == symbols else f"{symbols} = {filled}"
