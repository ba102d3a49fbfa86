"""The base of every plot: pyqtgraph's view and axes, with layers that paint in pixels."""

import html
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QHelpEvent, QPainter
from PySide6.QtWidgets import QGraphicsItem, QSizePolicy, QToolTip

from neuronscope.engine.arrays import Floats
from neuronscope.engine.notation import subscript
from neuronscope.engine.ticks import multiples, power_labels, round_up, tick_labels
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.legend import Legend
from neuronscope.gui.widgets import controls, theme

FAR_PIXELS = 1e5  # Qt misdraws coordinates much beyond this
OVERHANG = 10  # of a title, past the two ends of its axis


@dataclass(frozen=True)
class Frame:
    """The visible range and its size in pixels. Mapping in NumPy keeps 1e-6 and 1e9 exact."""

    left: float
    right: float
    bottom: float
    top: float
    width: float
    height: float

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, self.width, self.height)

    @property
    def limits(self) -> tuple[float, float, float, float]:
        return self.left, self.right, self.bottom, self.top

    @cached_property
    def units_per_pixel(self) -> Floats:
        """Across and down, so the second is negative."""
        return np.array([(self.right - self.left) / self.width, (self.bottom - self.top) / self.height])

    def pixels(self, places: ArrayLike) -> Floats:
        pixels = (np.asarray(places, dtype=np.float64) - (self.left, self.top)) / self.units_per_pixel
        return np.asarray(np.minimum(np.maximum(pixels, -FAR_PIXELS), FAR_PIXELS))

    def point(self, across: float, up: float) -> QPointF:
        return QPointF(*self.pixels((across, up)).tolist())

    def places(self, pixels: ArrayLike) -> Floats:
        return np.asarray(pixels, dtype=np.float64) * self.units_per_pixel + (self.left, self.top)

    def rounded_place(self, pixel: Floats, pixels: int) -> Floats:
        """With no more digits than so many `pixels` can tell."""
        digits = np.ceil(-np.log10(pixels * np.abs(self.units_per_pixel))).astype(int).tolist()
        return np.array([value + 0.0 for value in map(round, self.places(pixel).tolist(), digits)])

    def holds(self, pixel: Floats) -> bool:
        return self.rect.contains(*pixel.tolist())

    def nearest(self, pixel: Floats) -> Floats:
        """Of the pixels that it holds."""
        return np.asarray(np.clip(pixel, 0, (self.width, self.height)))


Draw = Callable[[QPainter, Frame], None]


class Layer(QGraphicsItem):
    def __init__(self, plot: "Plot", draw: Draw) -> None:
        super().__init__(plot.box)
        self._plot, self._draw = plot, draw
        self._rect = plot.frame.rect
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def boundingRect(self) -> QRectF:
        return self._rect

    def reframe(self) -> None:
        self.prepareGeometryChange()
        self._rect = self._plot.frame.rect
        self.update()

    def redraw(self) -> None:
        """An item's own update comes a turn of the event loop late, which costs a second pass of painting."""
        plot = self._plot
        if self.cacheMode() != QGraphicsItem.CacheMode.NoCache:  # nothing else renews its cache
            plot.awaits_scene = True
        if plot.awaits_scene:
            self.update()
        else:
            plot.viewport().update(plot.mapFromScene(self.sceneBoundingRect()).boundingRect())

    def paint(self, painter: QPainter, *_options: Any) -> None:
        self._plot.awaits_scene = False
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw(painter, self._plot.frame)


class Axis(pg.AxisItem):
    def __init__(self, side: str, box: pg.ViewBox) -> None:
        ink = theme.colour(theme.colours.muted)
        self._title = ""
        super().__init__(
            side, pen=theme.colour(theme.colours.outline), textPen=ink, linkView=box, maxTickLength=3
        )
        self.enableAutoSIPrefix(False)
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.setStyle(maxTickLevel=0, maxTextLevel=0, tickTextOffset=theme.px(3))
        self.setStyle(hideOverlappingLabels=side == "bottom" and theme.px(8))
        self.take_fonts()
        self.label.document().setDocumentMargin(theme.px(4))
        self.powers_of_ten = False  # the view holds log10 of the values
        self.least_spacing = 0.0
        self.prefix = ""  # with one, ticks are numbered symbols, such as x₅

    def take_fonts(self) -> None:
        self.setStyle(tickFont=theme.font(11))
        self.label.setFont(theme.font(12))

    def set_title(self, title: str) -> None:
        self._title = title
        if (fitting := self._fitting(title)) != self.labelText:
            self.setLabel(fitting)
            super().resizeEvent()  # centres it, which an axis of fixed width would not

    @property
    def hidden_title(self) -> str:
        return "" if self.labelText else self._title

    def has_room_for(self, title: str) -> bool:
        room = self.size().height() + theme.px(OVERHANG)
        return self.orientation != "left" or bool(
            QFontMetricsF(theme.font(12)).horizontalAdvance(title) <= room
        )

    def _fitting(self, title: str) -> str:
        """Beside a low plot a long title takes two lines, or else waits behind a hover."""
        if self.has_room_for(title):
            return html.escape(title)
        words = title.split()
        ways = [(" ".join(words[:count]), " ".join(words[count:])) for count in range(1, len(words))]
        lines = min(ways, key=lambda way: max(map(len, way)), default=(title,))
        if self.fixedWidth is None and all(map(self.has_room_for, lines)):
            return "<center>" + "<br>".join(map(html.escape, lines)) + "</center>"
        return ""

    def resizeEvent(self, ev: Any = None) -> None:
        if ev is not None:
            self.set_title(self._title)
        super().resizeEvent(ev)

    def set_scale(self, *, powers_of_ten: bool = False, least_spacing: float = 0.0) -> None:
        if (powers_of_ten, least_spacing) != (self.powers_of_ten, self.least_spacing):
            self.powers_of_ten, self.least_spacing = powers_of_ten, least_spacing
            self.picture = None
            self.update()

    def spacing(self, low: float, high: float, pixels: float) -> float:
        """Ticks close up until there are two, since one number alone is no scale."""
        is_low = self.orientation == "left" and pixels < theme.px(260)
        for room in (24, 18, 13) if is_low else (56, 40):
            spacing = round_up(abs(high - low) * theme.px(room) / max(pixels, 1))
            if high // spacing - low // spacing >= 2:
                break
        return max(spacing, self.least_spacing, float(self.powers_of_ten))

    def tickSpacing(self, low: float, high: float, pixels: float) -> list[tuple[float, float]]:
        return [(self.spacing(low, high, pixels), 0)] if high != low else []

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if self.prefix:
            return [self.prefix + subscript(round(value)) for value in values]
        return power_labels(values) if self.powers_of_ten else tick_labels(values, spacing)


class Plot(pg.GraphicsView):
    """It has no menu, and no mouse handling until a subclass adds some."""

    marks_cursor = True  # a figure may leave out what only tells where the cursor is

    def __init__(self, name: str) -> None:
        super().__init__(background=theme.colour(theme.colours.card))
        self.setAccessibleName(name)
        self.setAcceptDrops(False)  # a dropped file is the window's
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(theme.px(100), theme.px(60))
        # Spares painting what is behind. At a scale such as 125%, that would leave a dark line at an edge.
        is_whole = self.devicePixelRatioF().is_integer()
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent, is_whole)
        self.box = pg.ViewBox(enableMenu=False, enableMouse=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.across, self.up = Axis("bottom", self.box), Axis("left", self.box)
        self.legend = Legend()
        grid = pg.GraphicsLayout()
        grid.setContentsMargins(0, theme.px(6), theme.px(8), 0)
        grid.setSpacing(0)
        grid.addItem(self.up, 0, 0)
        grid.addItem(self.box, 0, 1)
        grid.addItem(self.across, 1, 1)
        grid.addItem(self.legend, 2, 0, 1, 2)
        self.setCentralItem(grid)
        self._layers: list[Layer] = []
        self.awaits_scene = False  # a layer has asked the scene for a pass of painting
        self.frame = Frame(0, 1, 0, 1, 1, 1)
        self.box.sigRangeChanged.connect(self._reframe)
        self.box.sigResized.connect(self._reframe)
        grid.heightChanged.connect(self._fit_legend)

    def add_layer(self, draw: Draw, *, cached: bool = False) -> Layer:
        """Layers paint in the order of their adding. A cached one repaints only when it is updated."""
        layer = Layer(self, draw)
        if cached:
            layer.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self._layers.append(layer)
        return layer

    def _fit_legend(self) -> None:
        self.legend.fit_under(self.height())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.legend.folded:
            area = self.mapFromScene(self.legend.sceneBoundingRect()).boundingRect()
            if area.contains(event.pos()):
                QToolTip.showText(
                    event.globalPos(), self.legend.unfolded(self.devicePixelRatioF()), self, area
                )
                return True
        if isinstance(event, QHelpEvent) and self.up.hidden_title and event.pos().x() < self.up.width():
            QToolTip.showText(event.globalPos(), controls.tip(self.up.hidden_title), self)
            return True
        return bool(super().viewportEvent(event))

    def finish_drawing(self) -> None:
        """Bring any animation or rough first picture to its end, as before an export."""

    def set_titles(self, across: str, up: str) -> None:
        self.across.set_title(across)
        self.up.set_title(up)

    def show_range(self, left: float, right: float, bottom: float, top: float) -> None:
        if (left, right, bottom, top) != self.frame.limits:
            self.box.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)

    def pixel_of(self, event: Any) -> Floats:
        """Where a mouse event is, within the frame."""
        point = self.box.mapFromScene(self.mapToScene(event.position().toPoint()))
        return np.array([point.x(), point.y()])

    def grid_spacing(self) -> Floats:
        frame = self.frame
        across = self.across.spacing(frame.left, frame.right, frame.width)
        return np.array([across, self.up.spacing(frame.bottom, frame.top, frame.height)])

    def draw_grid(self, painter: QPainter, frame: Frame) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(drawing.pen(theme.colours.grid, 1))
        across, up = self.grid_spacing().tolist()
        unit_across, unit_down = frame.units_per_pixel.tolist()
        xs = [(at - frame.left) / unit_across for at in multiples(across, frame.left, frame.right)]
        ys = [(at - frame.top) / unit_down for at in multiples(up, frame.bottom, frame.top)]
        painter.drawLines(
            [*(QLineF(x, 0, x, frame.height) for x in xs), *(QLineF(0, y, frame.width, y) for y in ys)]
        )

    def _reframe(self) -> None:
        (left, right), (bottom, top) = self.box.viewRange()
        size = self.box.size()
        self.frame = Frame(left, right, bottom, top, max(size.width(), 1), max(size.height(), 1))
        for layer in self._layers:
            layer.reframe()
