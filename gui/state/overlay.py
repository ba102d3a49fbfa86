from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon

from neuronscope.engine.models.learner import Model
from neuronscope.engine.runs.run import Run
from neuronscope.gui.plots import drawing
from neuronscope.gui.widgets import icons, theme

_STYLES = Qt.PenStyle
# Places in the theme's colours for classes, past the two that the plane already uses.
LOOKS = (
    (3, _STYLES.SolidLine),
    (2, _STYLES.DashLine),
    (6, _STYLES.DashDotLine),
    (9, _STYLES.DashLine),
    (7, _STYLES.DashDotLine),
    (5, _STYLES.DotLine),
    (4, _STYLES.DashDotDotLine),
    (8, _STYLES.SolidLine),
)


class Overlay(NamedTuple):
    """Another model that shares the plane and, if it has a run, the loss plot."""

    name: str
    colour: str
    style: Qt.PenStyle
    model: Model
    run: Run | None = None


def look(slot: int) -> tuple[str, Qt.PenStyle]:
    """Overlays differ in dashes as well as colour. Pinned runs take the first three slots."""
    place, style = LOOKS[slot % len(LOOKS)]
    return theme.colours.of_class(place), style


def swatch(colour: str, style: Qt.PenStyle) -> QIcon:
    """A piece of an overlay's line."""
    width, height = theme.px(24), theme.px(14)
    pixmap = icons.blank_pixmap(width, height)
    with icons.painting(pixmap) as painter:
        painter.setPen(drawing.pen(colour, 2, style))
        painter.drawLine(0, height // 2, width, height // 2)
    return QIcon(pixmap)
