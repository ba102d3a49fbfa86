"""The colours of the plane's shading, and of points that are coloured by their target."""

from functools import cache

import numpy as np
from PySide6.QtGui import QColor

from neuronscope.engine.analysis.projection import FOR_NUMBERS, Scale
from neuronscope.engine.arrays import Floats, Indices
from neuronscope.gui.widgets import theme

POINT_SHADES = 24  # on each side of neutral


@cache
def shade(predicted: int, opacity: float) -> QColor:
    """Mixed with the background beforehand, as an opaque fill is quicker."""
    return theme.mixed(theme.colours.card, theme.colours.of_class(predicted), opacity)


@cache
def palette() -> tuple[str, ...]:
    """From the deepest orange to the deepest blue: a point that is predicted exactly matches its ground."""
    depths = np.linspace(-1, 1, 2 * POINT_SHADES + 1).tolist()
    return tuple(shade(int(depth > 0), FOR_NUMBERS[1] * abs(depth)).name() for depth in depths)


theme.on_change(shade.cache_clear)
theme.on_change(palette.cache_clear)


def places_in_palette(scale: Scale, values: Floats) -> Indices:
    return np.asarray(np.rint(POINT_SHADES * (scale.depths(values) + 1)), np.int64)
