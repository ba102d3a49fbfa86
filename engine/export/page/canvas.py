"""What the page's script is handed: whole numbers in a square, ticks, pens and marks."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from neuronscope.engine import looks
from neuronscope.engine.arrays import Floats
from neuronscope.engine.ticks import multiples, round_up, tick_labels

Json = dict[str, Any]

SIDE = 2000  # of a plot, in the script's units, which go right and up
FAR = 1000  # sides beyond the plot
CLASS_COLOURS = 2 + len(looks.FURTHER_CLASSES)


class Box(NamedTuple):
    """The low and the high corner of a plot, in the units of its axes."""

    low: Floats
    high: Floats

    @property
    def spans(self) -> Floats:
        return self.high - self.low

    def shares(self, places: ArrayLike) -> Floats:
        shares: Floats = (np.asarray(places) - self.low) / self.spans
        return shares

    def places(self, shares: ArrayLike) -> Floats:
        places: Floats = self.low + np.asarray(shares) * self.spans
        return places

    def units(self, places: ArrayLike) -> list[int]:
        return in_units(self.shares(places))

    def axis(self, which: int, title: str, most_ticks: int = 8, least_spacing: float = 0.0) -> Json:
        low, high = float(self.low[which]), float(self.high[which])
        spacing = max(round_up((high - low) / most_ticks), least_spacing)
        values = multiples(spacing, low, high)
        return self.labelled(which, title, values, tick_labels(values, spacing))

    def labelled(self, which: int, title: str, values: Sequence[float], labels: Sequence[str]) -> Json:
        spots = in_units((np.array(values) - self.low[which]) / self.spans[which])
        return {"title": title, "ticks": list(zip(spots, labels, strict=True))}


def in_units(shares: ArrayLike) -> list[int]:
    """One flat list. What has overflowed lies far outside.

    >>> in_units([[0, 0.5], [np.inf, np.nan]])
    [0, 1000, 2000000, 2000000]
    """
    units: list[int] = np.rint(SIDE * np.fmax(np.fmin(shares, FAR), -FAR)).astype(int).ravel().tolist()
    return units


def class_colour(place: int) -> str:
    return f"class-{place % CLASS_COLOURS}"


def pen(colour: str, width: float, dashes: str = "solid") -> Json:
    """`colour` is a name in the theme."""
    return {"colour": colour, "width": width, "dashes": dashes}


def overlay_pen(slot: int | None, width: float = 2) -> Json:
    place, dashes = looks.overlay_look(slot)
    return pen("error" if place is None else class_colour(place), width, dashes)


def mark(place: int, part: str = "train", colour: str = "", tint: float = 1.0) -> Json:
    """Rows that training never sees are hollow, and those of them that validate have a pip."""
    return {
        "corners": np.round(looks.corners_of(place), 3).tolist(),
        "colour": colour or class_colour(place),
        "tint": round(tint, 3),
        "hollow": part != "train",
        "pip": part == "validation",
    }
