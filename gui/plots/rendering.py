"""A plot as an image, an SVG drawing or a PDF page."""

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QRectF, QSizeF
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsItem

from neuronscope.engine.files import Format
from neuronscope.engine.i18n import N_
from neuronscope.gui.plots.canvas import Canvas
from neuronscope.gui.plots.plot import Plot
from neuronscope.gui.widgets import theme

IMAGE_SCALE = 3
NO_CACHE = QGraphicsItem.CacheMode.NoCache


Figure = Plot | Canvas


def _render(plot: Figure, device: QPaintDevice, scale: float = 1) -> None:
    with QPainter(device) as painter:
        target = QRectF(0, 0, scale * plot.width(), scale * plot.height())
        painter.fillRect(target, theme.colour(theme.colours.card))
        if isinstance(plot, Canvas):
            painter.scale(scale, scale)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            plot.draw(painter)
        else:
            _render_scene(plot, painter, target)


def _render_scene(plot: Plot, painter: QPainter, target: QRectF) -> None:
    """The scene is painted afresh, as a cached item would go in as a blurred picture of itself."""
    plot.finish_drawing()
    cached = {item: item.cacheMode() for item in plot.scene().items() if item.cacheMode() != NO_CACHE}
    for item in cached:
        item.setCacheMode(NO_CACHE)
    plot.scene().render(painter, target, plot.mapToScene(plot.viewport().rect()).boundingRect())
    for item, mode in cached.items():
        item.setCacheMode(mode)


def as_image(plot: Figure, scale: float = IMAGE_SCALE) -> QImage:
    image = QImage(plot.size() * scale, QImage.Format.Format_RGB32)
    _render(plot, image, scale)
    return image


def _png(plot: Figure, buffer: QBuffer) -> None:
    QImageWriter(buffer, b"png").write(as_image(plot))


def _svg(plot: Figure, buffer: QBuffer) -> None:
    drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the version that can clip
    drawing.setOutputDevice(buffer)
    drawing.setResolution(plot.logicalDpiX())  # at any other, the axes miss the data
    drawing.setSize(plot.size())
    drawing.setViewBox(QRect(0, 0, plot.width(), plot.height()))
    drawing.setTitle(plot.accessibleName())
    _render(plot, drawing)


def _pdf(plot: Figure, buffer: QBuffer) -> None:
    page = QPdfWriter(buffer)
    page.setResolution(plot.logicalDpiX())
    inches = QSizeF(plot.size()) / plot.logicalDpiX()
    page.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, matchPolicy=QPageSize.SizeMatchPolicy.ExactMatch))
    page.setPageMargins(QMarginsF())
    page.setTitle(plot.accessibleName())
    _render(plot, page)


FORMATS = {
    ".png": Format(N_("PNG image"), _png),
    ".svg": Format(N_("SVG drawing"), _svg),
    ".pdf": Format(N_("PDF page"), _pdf),
}


def as_bytes(plot: Figure, ending: str) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    FORMATS[ending.lower()].write(plot, buffer)
    return bytes(buffer.data().data())
