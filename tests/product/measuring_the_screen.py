"""Where every piece of text lands. Widgets paint on a device that keeps text alone, whoever draws it."""

import re
from functools import cache
from itertools import combinations
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QFontMetricsF, QPaintDevice, QPaintEngine, QRegion, QTransform
from PySide6.QtWidgets import QAbstractScrollArea, QGraphicsItem, QGraphicsView, QLabel, QWidget

from neuronscope.engine.i18n import LANGUAGES, SOURCE_LANGUAGE
from neuronscope.gui.widgets import theme
from neuronscope.gui.widgets.wrapping import WORD_JOINER
from neuronscope.gui.window.stage.slot import Room
from scripts import translations

SLACK = 1.5  # pixels of ink, which smoothing blurs anyway


class Piece(NamedTuple):
    text: str
    ink: QRectF
    clip: QRectF | None


class TextEngine(QPaintEngine):
    def __init__(self):
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.pieces = []

    def drawTextItem(self, at, item):
        painter, text = self.painter(), item.text()
        if squeezed(text):
            ink = QFontMetricsF(item.font()).tightBoundingRect(text.rstrip()).translated(at)
            shrink = 1 / painter.device().devicePixelRatioF()
            place = (painter.combinedTransform() * QTransform.fromScale(shrink, shrink)).mapRect
            clip = place(painter.clipBoundingRect()) if painter.hasClipping() else None
            self.pieces.append(Piece(text, place(ink), clip))

    def type(self):
        return QPaintEngine.Type.User

    def _ignore(self, *_arguments):
        return True

    begin = end = updateState = drawPath = drawPixmap = drawImage = drawTiledPixmap = _ignore
    drawPolygon = drawRects = drawLines = drawEllipse = drawPoints = _ignore


class TextDevice(QPaintDevice):
    def __init__(self, widget):
        super().__init__()
        self.engine, self._widget = TextEngine(), widget

    def paintEngine(self):
        return self.engine

    def metric(self, metric):
        return self._widget.metric(metric)


def pieces_of(widget):
    """In its own coordinates, without its children's."""
    view = widget.parentWidget()
    items = view.scene().items() if isinstance(view, QGraphicsView) else []
    modes = [(item, item.cacheMode()) for item in items]
    for item in items:
        item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
    device = TextDevice(widget)
    QWidget.render(widget, device, QPoint(), QRegion(), QWidget.RenderFlag(0))
    for item, mode in modes:
        item.setCacheMode(mode)
    return device.engine.pieces


def squeezed(text):
    return re.sub(rf"[\s&{WORD_JOINER}]", "", text)


@cache
def endings_as_written():
    """The last letters before each ellipsis that is meant, as in “Open…”, in every language."""
    catalogues = [translations.po_path(code) for code in LANGUAGES if code != SOURCE_LANGUAGE]
    text = squeezed("".join(path.read_text("utf-8") for path in catalogues))
    return tuple(set(re.findall(r"\w{1,4}…", text)))


def cut_short(pieces, names):
    """Pieces end wherever the font changes, so they are joined first. A series may go on with dots."""
    text = squeezed("".join(piece.text for piece in pieces))
    ends = [text[: found.end()][-24:] for found in re.finditer("(?<![+,#])…", text)]
    starts = tuple(f"{name[:count]}…" for name in map(squeezed, names) for count in range(3, len(name)))
    return [end for end in ends if not end.endswith(endings_as_written() + starts)]


def scrolled_ways(viewport):
    """Whether what lies beyond its sides, and beyond its top and bottom, is a scroll away."""
    area = viewport.parentWidget()
    if isinstance(area, QAbstractScrollArea) and area.viewport() is viewport:
        if hasattr(area, "sectionSize"):  # a table's header moves with the table
            area = area.parentWidget()
        # A table or a program may scroll sideways, but a whole view should not.
        sideways = area.horizontalScrollBar().isVisible() and not isinstance(area, Room)
        return sideways, area.verticalScrollBar().isVisible()
    return False, False


def sticks_out(ink, room, ways):
    across = max(room.left() - ink.left(), ink.right() - room.right()) > SLACK
    down = max(room.top() - ink.top(), ink.bottom() - room.bottom()) > SLACK
    return (across and not ways[0]) or (down and not ways[1])


def name_of(widget):
    named = widget
    while named.parentWidget() and not type(named).__module__.startswith("neuronscope.gui.views"):
        named = named.parentWidget()
    own = widget.parentWidget() if widget.objectName() == "qt_scrollarea_viewport" else widget
    return f"{type(named).__name__}/{type(own).__name__}"


def faults_in(top, names=()):
    """A sentence for each text that is clipped, is cut short, or lies on another.

    `names` are the data's own. They may be of any length, so they may be cut short.
    """
    faults, seen = [], []
    for widget in top.findChildren(QWidget):
        if not widget.isVisible() or widget.window() is not top.window() or widget.size().isEmpty():
            continue
        name = name_of(widget)
        if (
            isinstance(widget, QLabel)
            and widget.heightForWidth(widget.width()) > widget.height() + SLACK
            and widget.text()
        ):
            faults.append(f"{name}: lines of “{widget.text()}” are clipped")
        pieces = pieces_of(widget)
        faults += [f"{name}: “{text}” is cut short" for text in cut_short(pieces, names)]
        for text, ink, clip in pieces:
            frame, ways = widget, scrolled_ways(widget)
            is_clipped = clip is not None and ink.intersects(clip) and sticks_out(ink, clip, ways)
            ink = ink if clip is None else ink & clip
            while frame is not top.parentWidget() and not ink.isEmpty():
                is_clipped |= sticks_out(ink, QRectF(frame.rect()), scrolled_ways(frame))
                ink = (ink & QRectF(frame.rect())).translated(frame.pos())
                frame = frame.parentWidget()
            if is_clipped:
                faults.append(f"{name}: “{text}” is clipped")
            if not ink.isEmpty():
                seen.append((name, text, ink))
    for (name, text, ink), (_name, other, other_ink) in combinations(seen, 2):
        shared = ink & other_ink
        if min(shared.width(), shared.height()) > 2 * SLACK * theme.zoom and (text, ink) != (
            other,
            other_ink,
        ):
            faults.append(f"{name}: “{text}” overlaps “{other}”")
    return faults
