"""Colours, type, and the shapes of marks and lines. The window and the web page both take them from here."""

import math
from dataclasses import dataclass

FAMILIES = [
    "Inter",
    "Segoe UI",
    "Noto Sans",
    "DejaVu Sans",
    "NanumBarunGothic",
    "NanumGothic",
    "Malgun Gothic",
]


@dataclass(frozen=True, kw_only=True)
class Colours:
    window: str
    card: str
    border: str
    outline: str
    grid: str
    hover: str
    pressed: str
    ink: str
    muted: str
    faint: str
    chosen: str
    on_chosen: str
    focus: str
    loud: str
    loud_hover: str
    # One scale, orange to blue, is negative to positive everywhere. Text needs more contrast than fills.
    negative: str
    positive: str
    negative_text: str
    positive_text: str
    # A symbol keeps its colour in the arithmetic and in every plot.
    sample: str
    weight: str
    error: str
    loss: str

    def of_symbol(self, symbol: str) -> str:
        return str(getattr(self, SYMBOL_COLOURS.get(symbol, "ink")))

    def of_class(self, place: int) -> str:
        return (self.negative, self.positive, *FURTHER_CLASSES)[place % (2 + len(FURTHER_CLASSES))]


SYMBOL_COLOURS = {"x": "sample", "w": "weight", "W": "weight", "b": "weight", "e": "error", "L": "loss"}
FURTHER_CLASSES = ("#2fae85", "#d277b0", "#d4c22e", "#8c6bd9", "#a3714a", "#5fc6e0", "#8a929e", "#d9544d")

LIGHT = Colours(
    window="#f1f3f6", card="#ffffff", border="#e0e4ea", outline="#ccd2db", grid="#12203a12",
    hover="#e8ebf0", pressed="#dbe0e7", ink="#1b2230", muted="#5d6675", faint="#a2aab7",
    chosen="#3a4454", on_chosen="#ffffff", focus="#1670d6", loud="#1667cf", loud_hover="#1258b4",
    negative="#f29a2e", positive="#2678d4", negative_text="#b45a00", positive_text="#1662bd",
    sample="#00807a", weight="#7b3fd1", error="#cf1f4e", loss="#4c7a12",
)  # fmt: skip
DARK = Colours(
    window="#13161c", card="#1c2028", border="#2b313c", outline="#3e4654", grid="#ffffff12",
    hover="#2a303b", pressed="#363e4b", ink="#e7eaf0", muted="#9ea7b6", faint="#646d7c",
    chosen="#cdd3de", on_chosen="#161a21", focus="#63abff", loud="#2773dc", loud_hover="#3d86ea",
    negative="#f7a63f", positive="#3f8fea", negative_text="#f7ad55", positive_text="#74b4fb",
    sample="#3fd6c6", weight="#bb97fb", error="#ff7291", loss="#a3d45a",
)  # fmt: skip

# Corners, turn in degrees, and how far every other corner is drawn in. The first class is a circle.
SHAPES = [
    (3, 0, 1),
    (4, 45, 1),
    (4, 0, 1),
    (3, 180, 1),
    (10, 0, 0.5),
    (5, 0, 1),
    (3, 90, 1),
    (8, 0, 0.45),
    (3, 270, 1),
]
LETTERS = "ABC"  # of pinned runs
# Places in the colours for classes, past the two that the plane already uses.
LOOKS = (
    (3, "solid"),
    (2, "dash"),
    (6, "dash-dot"),
    (9, "dash"),
    (7, "dash-dot"),
    (5, "dot"),
    (4, "dash-dot-dot"),
    (8, "solid"),
    (2, "solid"),
    (2, "dash-dot"),
)
RIGHT_RULE = len(LOOKS) - 1  # the slot of the run that a wrong program should have made
FEW_CLASSES = 10
MOST_RINGS = 200
MOST_BADGES = 150  # more crosses than this in view would bury the points


def overlay_look(slot: int | None) -> tuple[int | None, str]:
    """Pinned runs take the first three slots. A student's own line has none, and the colour of errors."""
    return (None, "dash-dot") if slot is None else LOOKS[slot % len(LOOKS)]


def radius_for(points: int) -> float:
    sizes = (12, 8), (60, 6), (400, 4.6), (3000, 3.4), (math.inf, 2.4)
    return next(size for most, size in sizes if points <= most)


def corners_of(place: int) -> list[tuple[float, float]]:
    """Of a class's mark, across and down, for a radius of 1. A circle has none."""
    shape = (place + place // 10) % 10  # colours come round after ten; no pair of the two does before 100
    if shape == 0:
        return []
    count, turn, pinch = SHAPES[shape - 1]
    outer = 1.3 if count == 3 or pinch < 1 else 1.2
    angles = (math.radians(turn) + 2 * math.pi * corner / count for corner in range(count))
    reaches = [outer, outer * pinch] * count
    return [(reach * math.sin(a), -reach * math.cos(a)) for a, reach in zip(angles, reaches, strict=False)]
