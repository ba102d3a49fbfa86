"""A view, or one plot of it, as an image, an SVG drawing or a PDF page."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QPointF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QFontMetrics, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsItem, QWidget

from neuronscope.engine.files import Format
from neuronscope.engine.i18n import N_
from neuronscope.engine.looks import FAMILIES
from neuronscope.gui.plots import drawing, posing
from neuronscope.gui.plots.canvas import Canvas
from neuronscope.gui.plots.plot import Plot
from neuronscope.gui.widgets import theme
from neuronscope.gui.widgets.wrapping import WORD_JOINER

Encode = Callable[[], bytes]  # gives a file's content

NO_CACHE = QGraphicsItem.CacheMode.NoCache
LAID_OUT_AREA = 720 * 405  # whatever its size, a figure is laid out this large, so its type suits a slide
ROOMIER = (1, 1.12, 1.25, 1.4, 1.6, 1.8, 2.1)  # and then larger, if it does not fit
TIGHTER = (0.7, 0.78, 0.88)  # text by itself is set as large as fits
MARGIN, TITLE_LINE, NOTE_LINE = 10, 30, 22


@dataclass(frozen=True)
class Figure:
    subject: QWidget
    size: QSize  # in pixels
    title: str = ""
    note: str = ""  # under the title
    fits_text: bool = True  # type shrinks until nothing is cut; in an animation it must hold still


def _render(figure: Figure, device: QPaintDevice, *, copyable: bool = False) -> None:
    subject = figure.subject
    with posing.posed(subject, copyable=copyable), QPainter(device) as painter:
        scale, place = _fitted(figure)
        painter.fillRect(QRect(QPoint(), figure.size), theme.colour(theme.colours.card))
        painter.scale(scale, scale)
        _draw_heading(painter, figure, place)
        painter.translate(place.topLeft())
        _draw(painter, subject)
        for part, words in posing.cut_parts(subject).items():
            _draw_cut(painter, QRect(part.mapTo(subject, QPoint()), part.size()), words)


def _fitted(figure: Figure) -> tuple[float, QRect]:
    """Lays the subject out. Returns by how much it is enlarged, and its place before that."""
    usual = math.sqrt(figure.size.width() * figure.size.height() / LAID_OUT_AREA) / theme.zoom
    margin = theme.px(MARGIN)
    heading = theme.px(TITLE_LINE * bool(figure.title) + NOTE_LINE * bool(figure.note))
    rooms = ROOMIER if _has_pictures(figure.subject) else (*TIGHTER, *ROOMIER)
    for room in (*rooms, ROOMIER[2]) if figure.fits_text else ROOMIER[2:3]:
        scale = usual / room
        place = QRect(QPoint(), figure.size / scale).adjusted(margin, margin + heading, -margin, -margin)
        if posing.lay_out(figure.subject, place.size()):
            break
    return scale, place


def _has_pictures(widget: QWidget) -> bool:
    return any(isinstance(part, Plot | Canvas) for part in posing.parts(widget))


def _draw_heading(painter: QPainter, figure: Figure, place: QRect) -> None:
    top = theme.px(MARGIN)
    for text, font, ink, height in (
        (figure.title, theme.font(18, bold=True), theme.colours.ink, TITLE_LINE),
        (figure.note, theme.font(13), theme.colours.muted, NOTE_LINE),
    ):
        if text:
            flags = Qt.AlignmentFlag.AlignHCenter
            width = QFontMetrics(font).horizontalAdvance(text)
            if width > place.width():
                font = theme.font(max(11, int(font.pixelSize() / theme.zoom * place.width() / width) - 1))
            painter.setFont(font)
            painter.setPen(theme.colour(ink))
            shown = QFontMetrics(font).elidedText(text, drawing.ELIDE, place.width())
            painter.drawText(QRect(place.left(), top, place.width(), theme.px(height)), flags, shown)
            top += theme.px(height)


def _draw(painter: QPainter, widget: QWidget) -> None:
    """Plots are painted afresh, wherever in the widget they are. Qt paints the rest."""
    painter.save()
    if isinstance(widget, Plot):
        widget.finish_drawing()
        with _uncached(widget):
            shown = widget.mapToScene(widget.viewport().rect()).boundingRect()
            widget.scene().render(painter, QRectF(widget.rect()), shown)
    elif isinstance(widget, Canvas):
        widget.finish_drawing()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        widget.draw(painter)
    elif _has_pictures(widget):
        for child in widget.children():
            if isinstance(child, QWidget) and child.isVisibleTo(widget) and not child.size().isEmpty():
                painter.translate(child.pos())
                _draw(painter, child)
                painter.translate(-QPointF(child.pos()))
    else:
        widget.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
    painter.restore()


def _draw_cut(painter: QPainter, area: QRect, words: str) -> None:
    """A figure has no scroll bar to show that there is more."""
    foot = area.adjusted(0, area.height() - theme.px(NOTE_LINE), 0, 0)
    painter.fillRect(foot, theme.colour(theme.colours.window))
    painter.setFont(theme.font(12))
    painter.setPen(theme.colour(theme.colours.muted))
    painter.drawText(foot, Qt.AlignmentFlag.AlignCenter, f"… {words}")


@contextmanager
def _uncached(plot: Plot) -> Iterator[None]:
    """A cached item would go in as a blurred picture of itself."""
    cached = {item: item.cacheMode() for item in plot.scene().items() if item.cacheMode() != NO_CACHE}
    for item in cached:
        item.setCacheMode(NO_CACHE)
    try:
        yield
    finally:
        for item, mode in cached.items():
            item.setCacheMode(mode)


def as_image(figure: Figure) -> QImage:
    image = QImage(figure.size, QImage.Format.Format_RGB32)
    _render(figure, image)
    return image


def as_snapshot(figure: Figure) -> QImage:
    """The subject just as it is laid out, controls and all, in the middle of the figure."""
    image, subject = QImage(figure.size, QImage.Format.Format_RGB32), figure.subject
    image.fill(theme.colour(theme.colours.window))
    heading = QSize(0, theme.px(MARGIN + TITLE_LINE) if figure.title else 0)
    whole = subject.size() + heading
    scale = min(figure.size.width() / whole.width(), figure.size.height() / whole.height())
    posing.finish_drawing(subject)
    with QPainter(image) as painter:
        painter.translate(QPointF(*((figure.size - whole * scale) / 2).toTuple()))
        painter.scale(scale, scale)
        _draw_heading(painter, figure, subject.rect())
        subject.render(painter, QPoint(0, heading.height()))
    return image


def _png(figure: Figure) -> Encode:
    image = as_image(figure)

    def encode() -> bytes:
        buffer = QBuffer()
        image.save(buffer, "PNG")  # type: ignore[call-overload]  # its stub asks for bytes, which it refuses
        return _content(buffer)

    return encode


def _svg(figure: Figure) -> Encode:
    draft = QBuffer()
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the version that can clip
    svg.setOutputDevice(draft)
    svg.setResolution(figure.subject.logicalDpiX())  # at any other, the axes miss the data
    svg.setSize(figure.size)
    svg.setViewBox(QRect(QPoint(), figure.size))
    svg.setTitle(figure.title or figure.subject.accessibleName())
    svg.setDescription("Neuronscope")
    _render(figure, svg, copyable=True)
    families = ", ".join([*(f"'{family}'" for family in FAMILIES), "sans-serif"])
    text = _content(draft).decode().replace(WORD_JOINER, "")
    return lambda: re.sub(r'font-family="[^"]*"', f'font-family="{families}"', text).encode()


def _pdf(figure: Figure) -> Encode:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    page, resolution = QPdfWriter(buffer), figure.subject.logicalDpiX()
    page.setResolution(resolution)
    inches = QSizeF(figure.size) / resolution
    page.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, matchPolicy=QPageSize.SizeMatchPolicy.ExactMatch))
    page.setPageMargins(QMarginsF())
    page.setTitle(figure.title or figure.subject.accessibleName())
    _render(figure, page, copyable=True)
    content = _content(buffer)
    return lambda: content


def _content(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())


FORMATS = {
    ".png": Format(N_("PNG image"), _png),
    ".svg": Format(N_("SVG drawing"), _svg),
    ".pdf": Format(N_("PDF page"), _pdf),
}


def drawn(figure: Figure, ending: str) -> Encode:
    """Paints now. What is left to do needs no widget, so a job can do it."""
    return FORMATS[ending.lower()].write(figure)
