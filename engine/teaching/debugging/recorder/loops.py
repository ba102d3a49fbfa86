"""Looks at a loop's variables after each turn: after every one at first, and ever more seldom later."""

from __future__ import annotations

from array import array
from typing import Any

from .rewriting import Site
from .values import Reader, Value

MOST_LOOKS, MOST_VISITS, MOST_BYTES = 40_000, 600_000, 24_000_000  # of one loop, before it is thinned
BURST = 4  # looks in a row, once thinned
FRESH_STARTS = 32  # so many beginnings of a loop may each be a new model's
LARGE = 32_768  # bytes; such a value is written once, however many variables hold it


class Loop:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.reader = Reader()
        self.passes = 0  # how often it has begun
        self.began = 0  # the turns taken before this pass
        self.looked = -1  # the turns taken at the last look
        self.allowance = 0  # looks that are due though it is thinned
        self.is_thinned = False
        self.count = self.size = 0  # of looks, and of their bytes
        self.looks = array("q")  # clock, turns, turns of this pass; not yet written
        self.values: dict[tuple[str, tuple[int, ...], bool], tuple[list[int], list[bytes]]] = {}
        # What tells weights from sums: they are there at the start, move again and again, and are not reset.
        self._carried: dict[str, bytes] = {}
        self._moved: dict[str, set[int]] = {}
        self._repeating: set[str] = set()
        self._resets: dict[str, int] = {}

    def look(self, clock: int, turns: int, variables: dict[str, Any], passing: dict[str, Any]) -> None:
        changes = self.reader.changes(variables, passing)
        for place, value in changes.items():
            looks, numbers = self.values.setdefault((place, value.shape, value.is_single), ([], []))
            looks.append(self.count)
            numbers.append(value.numbers)
            self.size += len(value.numbers) * (self.count > 1)
        self.looks.extend((clock, turns, turns - self.began))
        if not self.is_thinned:
            self._follow(changes, turns == self.began)
        self.count += 1
        self.looked = turns
        self.allowance -= 1

    def next_due(self, turns: int, is_crowded: bool) -> int:
        """The turn after which to look again. Gaps grow with the run, so the looks grow as its logarithm."""
        if not self.is_thinned:
            share = 8 if is_crowded else 1
            is_full = self.size * share > MOST_BYTES or self.reader.visits * share > MOST_VISITS
            self.is_thinned = is_full or self.count > MOST_LOOKS or self._is_idle()
            self.allowance = 0
        if not self.is_thinned or self.allowance > 0:
            return turns + 1
        self.allowance = BURST
        cost = max(self.size / MOST_BYTES, self.reader.visits / MOST_VISITS) / self.count
        return turns + BURST + int(turns * min(1.0, max(0.02 if self.learns else 1.0, 200 * cost)))

    @property
    def learns(self) -> bool:
        return any(2 * self._resets.get(place, 0) < max(self.passes - 1, 1) for place in self._repeating)

    def _is_idle(self) -> bool:
        is_known = self.passes > 4 or self.count > 4096
        return is_known and self.count % 64 == 0 and self.count > 128 and not self.learns

    def _follow(self, changes: dict[str, Value], is_beginning: bool) -> None:
        if not self.count:
            self._carried = {place: value.numbers for place, value in changes.items() if "()." not in place}
            return
        if is_beginning:
            self._moved = {}
        for place in changes.keys() & self._carried.keys():
            old, new = self._carried[place], changes[place].numbers
            self._carried[place] = new
            if is_beginning:
                self._resets[place] = self._resets.get(place, 0) + (old != new)
            elif place not in self._repeating:
                stride = 8 * (len(new) // 4096 + 1)
                moved = {at for at in range(0, len(new), stride) if old[at : at + 8] != new[at : at + 8]}
                if moved & self._moved.setdefault(place, set()):
                    self._repeating.add(place)
                self._moved[place] |= moved
