"""Turns the mouse on the data plane into edits."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent

from engine.arrays import Floats, Indices
from engine.data.dataset import Dataset
from engine.i18n import _
from engine.projection import Projection
from gui import theme
from gui.document import Document
from gui.plots.plane import Plane

BRUSH_RADIUS, ERASER_RADIUS = 24, 14
BRUSH_SPACING, DRAG_THRESHOLD = 9, 4


class EditablePlane(Plane):
    """With the add tool a point can also be dragged, and empty space dragged to pan."""

    navigated = Signal()

    def __init__(self, document: Document, projection: Projection, memory: dict[str, Any]) -> None:
        super().__init__(document, projection)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.tool = "add"
        self.place = 0  # the class that the left button adds
        self._memory = memory
        self._random = np.random.default_rng()
        self._gesture = object()
        self._last = np.zeros(2)
        self._on_drag: Callable[[Floats], None] | None = None
        self._on_click: Callable[[], None] | None = None

    @property
    def is_dragging(self) -> bool:
        return self._on_drag is not None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel = self.pixel_of(event)
        if self.is_dragging or not self.frame.rect.contains(*pixel.tolist()):
            return
        self._gesture, self._last = object(), pixel
        self._on_drag, self._on_click = self._pan, None
        if event.button() in (Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton):
            other = event.button() == Qt.MouseButton.RightButton
            self._begin(pixel, (self.place + other) % len(self.projection.problem.classes), other)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def _begin(self, pixel: Floats, place: int, other: bool) -> None:
        row = self._row_at(pixel)
        can_place = bool(self.projection.columns)
        if self.tool == "erase":
            self._on_drag = self._erase
            self._erase(pixel)
        elif self.tool == "flip":
            self._on_click = None if row is None else lambda: self._flip(row)
        elif self.tool == "brush" and can_place:
            self._on_drag = lambda to: self._brush(to, place)
            self._spray(pixel, place)
        elif self.tool == "add" and can_place and (row is None or other):
            self._on_click = lambda: self.add(pixel[None], place)
        else:
            self._on_click = lambda: self.document.select([] if row is None else [row])
            if row is not None and can_place:
                self._on_drag = lambda to: self._drag(row, to)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = self.pixel_of(event)
        inside = self.frame.rect.contains(*pixel.tolist())
        self.pointer = pixel if inside else None
        self.pointer_radius = theme.px({"brush": BRUSH_RADIUS, "erase": ERASER_RADIUS}.get(self.tool, 0))
        if self._on_drag is None:
            self.viewport().setCursor(self._cursor_at(pixel) if inside else Qt.CursorShape.ArrowCursor)
        elif self._on_click is None or np.hypot(*(pixel - self._last)) > DRAG_THRESHOLD:
            self._on_click = None
            self._on_drag(pixel)
        self.overlay.redraw()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        click, self._on_drag, self._on_click = self._on_click, None, None
        if click:
            click()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.overlay.redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(0.9985 ** event.angleDelta().y(), self.frame.places(self.pixel_of(event)))

    def zoom(self, factor: float, about: Floats | None = None) -> None:
        frame = self.frame
        span, size = frame.right - frame.left, max(abs(frame.left), abs(frame.top), 1e-25)
        if (span * factor > 1e-9 * size or factor > 1) and (span * factor < 1e29 or factor < 1):
            centre = None if about is None else tuple(about)
            self.box.scaleBy((factor, 1.0 if self.projection.up_is_output else factor), centre)
            self.navigated.emit()

    def _cursor_at(self, pixel: Floats) -> Qt.CursorShape:
        if self.tool not in ("brush", "erase") and self._row_at(pixel) is not None:
            can_drag = self.tool != "flip" and self.projection.columns
            return Qt.CursorShape.SizeAllCursor if can_drag else Qt.CursorShape.PointingHandCursor
        return Qt.CursorShape.OpenHandCursor if self.tool == "move" else Qt.CursorShape.CrossCursor

    def _distances(self, pixel: Floats) -> Floats:
        across, down = (self.frame.pixels(self.scatter.places) - pixel).T
        return np.asarray(np.sqrt(across * across + down * down))

    def _row_at(self, pixel: Floats) -> int | None:
        distances = self._distances(pixel)
        if not len(distances) or distances.min() > self.radius + theme.px(3):
            return None
        return int(self.scatter.rows[distances.argmin()])

    def _snapped(self, pixel: Floats) -> Floats:
        if not self._memory.get("snap"):
            return self.placed(pixel)[: len(self.projection.columns)]
        spacing = self.grid_spacing()
        place = np.round(self.frame.places(pixel) / spacing) * spacing
        return np.array([float(f"{value:.14g}") + 0.0 for value in place[: len(self.projection.columns)]])

    def _edit(self, title: str, change: Callable[[Dataset], Dataset]) -> None:
        # Rows are those of the picture, so an edit must wait while newer data is being prepared.
        if self.document.experiment.data is self.projection.problem.data:
            self.navigated.emit()
            self.document.edit(
                title, lambda experiment: experiment.with_data(change(experiment.data)), gesture=self._gesture
            )

    def add(self, pixels: Floats, place: int) -> None:
        values = np.array([self._snapped(pixel) for pixel in pixels])
        label, columns = self.document.experiment.label_of(place), self.projection.columns
        self._edit(_("add points"), lambda data: data.with_points(columns, values, label))

    def _brush(self, pixel: Floats, place: int) -> None:
        if np.hypot(*(pixel - self._last)) >= theme.px(BRUSH_SPACING):
            self._last = pixel
            self._spray(pixel, place)

    def _spray(self, pixel: Floats, place: int) -> None:
        angles, distances = self._random.uniform(0, 2 * np.pi, 2), np.sqrt(self._random.uniform(size=2))
        offsets = np.column_stack([np.cos(angles), np.sin(angles)]) * distances[:, None]
        self.add(pixel + theme.px(BRUSH_RADIUS) * offsets, place)

    def _drag(self, row: int, pixel: Floats) -> None:
        values, columns = (
            self._snapped(np.clip(pixel, 0, (self.frame.width, self.frame.height))),
            self.projection.columns,
        )
        if row < len(self.projection.problem.data) and columns:
            self._edit(_("move a point"), lambda data: data.with_values(row, columns, values))

    def _erase(self, pixel: Floats) -> None:
        rows: Indices = self.scatter.rows[self._distances(pixel) <= theme.px(ERASER_RADIUS)]
        if len(rows):
            self._edit(_("erase points"), lambda data: data.without_rows(rows))

    def _flip(self, row: int) -> None:
        label = self.document.experiment.next_label(row)
        self._edit(_("flip a label"), lambda data: data.with_label(row, label))

    def _pan(self, pixel: Floats) -> None:
        across, up = (self._last - pixel) * self.frame.units_per_pixel
        self._last = pixel
        self.box.translateBy((across, 0.0 if self.projection.up_is_output else up))
        self.navigated.emit()
