"""Turns strokes into a row like the data's own.

A model has only seen pictures of one size, place and thickness of line. Those are measured on the data,
so that a small digit in a corner of the pad is read as well as a large one in the middle.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from neuronscope.engine.arrays import Floats, Vector

MEASURED_ROWS = 500
FINE_SIDE = 56  # strokes are inked on a grid of about this side, and then averaged into pixels
MOST_POINTS = 200
THIN = 0.3  # a drawing this much narrower than it is tall, such as a 1, is not widened; and likewise flat

Stroke = Sequence[tuple[float, float]]  # across and down, in any unit


def _profiles(ink: Floats) -> Floats:
    """For pictures from 0 to 1, how fully the ink reaches each column, and each row."""
    return np.asarray(1.25 * np.stack([ink.max(axis=1), ink.max(axis=2)], axis=1)).clip(0, 1)


def _masses(ink: Floats) -> Floats:
    return np.stack([ink.sum(axis=1), ink.sum(axis=2)], axis=1)


def _middles(profiles: Floats) -> Floats:
    return np.asarray(profiles @ (np.arange(profiles.shape[-1]) + 0.5) / profiles.sum(axis=-1))


def _thickness(ink: Floats) -> Floats:
    """The area over half of the outline."""
    padded = np.pad(ink, ((0, 0), (1, 1), (1, 1)))
    outline = np.hypot(np.diff(padded, axis=1)[:, :, 1:], np.diff(padded, axis=2)[:, 1:]).sum(axis=(1, 2))
    return np.asarray(2 * ink.sum(axis=(1, 2)) / outline)


@dataclass(frozen=True, eq=False)
class Hand:
    """How the data's pictures are drawn. Lengths are in pixels, and pairs are across and down."""

    side: int
    paper: float  # the value of a blank pixel
    ink: float  # and of a full one
    size: float  # of the ink's longer side
    least: Floats  # of the ink's width and height
    most: Floats
    middle: Floats
    by_mass: Floats  # 1 where the data is centred by its ink's mass, and 0 where by its box
    pen: float = 1.0

    @classmethod
    def of(cls, rows: Floats, side: int) -> "Hand":
        pictures = np.nan_to_num(rows[:: 1 + len(rows) // MEASURED_ROWS]).reshape(-1, side, side)
        low, high = float(pictures.min()), float(pictures.max())
        corners = float(np.median(pictures[:, :: side - 1, :: side - 1]))
        paper, full = (low, high) if corners - low <= high - corners else (high, low)
        ink = (pictures - paper) / (full - paper or 1.0)
        ink = ink[ink.any(axis=(1, 2))] if ink.any() else np.ones((1, side, side))
        extents, boxes, masses = _profiles(ink).sum(axis=2), _middles(_profiles(ink)), _middles(_masses(ink))
        by_mass = masses.std(axis=0) < boxes.std(axis=0)
        least, most = np.quantile(extents, (0.1, 0.9), axis=0)
        middle = np.median(np.where(by_mass, masses, boxes), axis=0)
        size = float(np.median(extents.max(axis=1)))
        hand = cls(side, paper, full, size, least, most, middle, by_mass.astype(np.float64))
        # Of some pens, the one whose line measures as the data's lines do.
        hands = [replace(hand, pen=size * share) for share in np.geomspace(0.06, 0.3, 12).tolist()]
        trial = [[(0.0, 0.0), (0.7, 0.0), (0.1, 1.0), (0.8, 1.0)]]
        thicknesses = _thickness(np.array([each.picture(trial) for each in hands]))
        return hands[int(np.abs(thicknesses - np.median(_thickness(ink))).argmin())]

    def row(self, picture: Floats) -> Vector:
        """In the data's own units."""
        return self.paper + (self.ink - self.paper) * picture.ravel()

    def picture(self, strokes: Sequence[Stroke]) -> Floats:
        """From 0 for paper to 1 for ink."""
        skip = 1 + sum(map(len, strokes)) // MOST_POINTS
        lines = [np.array([*stroke[::skip], stroke[-1]]) for stroke in strokes]
        starts, ends = (np.vstack([line[part] for line in lines]) for part in (slice(-1), slice(1, None)))
        low, high = np.vstack(lines).min(axis=0), np.vstack(lines).max(axis=0)
        shape = (high - low) / ((high - low).max() or 1.0)
        wanted = shape * (self.size - self.pen)
        usual = wanted.clip(self.least - self.pen, self.most - self.pen)
        scale = np.where(shape > THIN, usual, wanted) / np.where(high > low, high - low, 1.0)
        starts, ends = ((points - (low + high) / 2) * scale + self.middle for points in (starts, ends))
        shift = self.by_mass * (self.middle - _middles(_masses(self._inked(starts, ends)[None]))[0])
        return self._inked(starts + shift, ends + shift)

    def _inked(self, starts: Floats, ends: Floats) -> Floats:
        fine = max(1, FINE_SIDE // self.side)
        places = ((np.arange(self.side * fine) + 0.5) / fine).astype(np.float32)
        (x, y), (dx, dy) = (each.T.astype(np.float32)[:, :, None, None] for each in (starts, ends - starts))
        across, down = places - x, places[:, None] - y
        along = ((across * dx + down * dy) / np.maximum(dx * dx + dy * dy, 1e-9)).clip(0, 1)
        distance = np.sqrt((np.square(across - along * dx) + np.square(down - along * dy)).min(axis=0))
        ink = ((self.pen / 2 - distance) * fine + 0.5).clip(0, 1)
        return np.asarray(ink.reshape(self.side, fine, self.side, fine).mean(axis=(1, 3)), np.float64)
