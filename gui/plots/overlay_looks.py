"""The colour and the dashes of each overlay."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPen

from neuronscope.engine.looks import overlay_look
from neuronscope.gui.plots import drawing
from neuronscope.gui.widgets import icons, theme

STYLES = {
    "solid": Qt.PenStyle.SolidLine,
    "dash": Qt.PenStyle.DashLine,
    "dot": Qt.PenStyle.DotLine,
    "dash-dot": Qt.PenStyle.DashDotLine,
    "dash-dot-dot": Qt.PenStyle.DashDotDotLine,
}


def look(slot: int | None) -> tuple[str, Qt.PenStyle]:
    place, dashes = overlay_look(slot)
    return theme.colours.error if place is None else theme.colours.of_class(place), STYLES[dashes]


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
