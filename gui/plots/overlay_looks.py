"""The colour and the dashes of each overlay."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPen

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
    (2, _STYLES.SolidLine),
)


def look(slot: int | None) -> tuple[str, Qt.PenStyle]:
    """Overlays differ in dashes as well as colour. Pinned runs take the first three slots."""
    if slot is None:
        return theme.colours.error, _STYLES.DashDotLine
    place, style = LOOKS[slot % len(LOOKS)]
    return theme.colours.of_class(place), style


def overlay_pen(slot: int | None, width: float) -> QPen:
    colour, style = look(slot)
    return drawing.pen(colour, width, style)


def swatch(slot: int) -> QIcon:
    """A piece of an overlay's line."""
    width, height = theme.px(24), theme.px(14)
    pixmap = icons.blank_pixmap(width, height)
    with icons.painting(pixmap) as painter:
        painter.setPen(overlay_pen(slot, 2))
        painter.drawLine(0, height // 2, width, height // 2)
    return QIcon(pixmap)
