"""Turns the mouse and the keys on the data plane into edits."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QWheelEvent

from neuronscope.engine.analysis.projection import Projection
from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.i18n import _
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.line_grips import LineGrips
from neuronscope.gui.plots.plane import Plane
from neuronscope.gui.plots.plot import Frame
from neuronscope.gui.plots.pointer import Pointer
from neuronscope.gui.state.document import Document
from neuronscope.gui.widgets import theme
from neuronscope.gui.widgets.keys import ARROWS, ENTER

BRUSH_RADIUS, ERASER_RADIUS = 24, 14
BRUSH_SPACING, DRAG_THRESHOLD = 9, 4


class EditablePlane(Plane):
    """With the add tool a point can also be dragged, and empty space dragged to pan."""

    navigated = Signal()

    def __init__(self, document: Document, projection: Projection, memory: dict[str, Any]) -> None:
        super().__init__(document, projection)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.tool = "add"
        self.place = 0  # the class that the left button adds
        self.value = 1.0  # or its target, where that is a colour
        self._memory = memory
        self.pointer = Pointer(self)
        self.add_layer(self._draw_pointer)
        self._random = np.random.default_rng()
        self._gesture = object()
        self._last = np.zeros(2)
        self._on_drag: Callable[[Floats], None] | None = None
        self._on_click: Callable[[], None] | None = None

    @property
    def is_dragging(self) -> bool:
        return self._on_drag is not None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._hide_cross_hair()
        self._press(self.pixel_of(event), event.button())

    def _press(self, pixel: Floats, button: Qt.MouseButton) -> None:
        if self.is_dragging or not self.frame.holds(pixel):
            return
        self._gesture, self._last = object(), pixel
        self._on_drag, self._on_click = self._pan, None
        if button in (Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton):
            other = button == Qt.MouseButton.RightButton
            classes = len(self.moment.experiment.classes) or 1
            self._begin(pixel, (self.place + other) % classes, other)

    def _begin(self, pixel: Floats, place: int, other: bool) -> None:
        row = self._row_at(pixel)
        newest = [] if row is None else self.document.newest_rows([row])
        can_place = bool(self.projection.columns)
        if not other and (move_line := self._line_grip(pixel)):
            self._on_drag = move_line
        elif self.tool == "erase":
            self._on_drag = self._erase
            self._erase(pixel)
        elif self.tool == "flip":
            self._on_click = (lambda: self._flip(newest[0])) if newest else None
        elif self.tool == "brush" and can_place:
            self._on_drag = lambda to: self._brush(to, place)
            self._spray(pixel, place)
        elif self.tool == "add" and can_place and (not newest or other):
            self._on_click = lambda: self.add(pixel[None], place)
        else:
            self._on_click = lambda: self.document.select([] if row is None else [row])
            if newest and can_place:
                self._on_drag = lambda to: self._drag(newest[0], to)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = self.pixel_of(event)
        inside = self.frame.holds(pixel)
        self._hide_cross_hair()
        self.pointer.pixel = pixel if inside else None
        self.pointer.radius = theme.px({"brush": BRUSH_RADIUS, "erase": ERASER_RADIUS}.get(self.tool, 0))
        if self._on_drag is None:
            self.viewport().setCursor(self._cursor_at(pixel) if inside else Qt.CursorShape.ArrowCursor)
        elif self._on_click is None or np.hypot(*(pixel - self._last)) > DRAG_THRESHOLD:
            self._on_click = None
            self._on_drag(pixel)
        self.overlay.redraw()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._release()

    def _release(self) -> None:
        click, self._on_drag, self._on_click = self._on_click, None, None
        if click:
            click()

    def leaveEvent(self, event: QEvent) -> None:
        if not self.pointer.has_cross_hair:
            self.pointer.pixel = None
            self.overlay.redraw()

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Reached by Tab, the plane shows a cross-hair: the arrows move it, and Enter clicks."""
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self.show_cross_hair()

    def show_cross_hair(self, shown: bool = True) -> None:
        if self.pointer.has_cross_hair and not shown:
            self.document.tell("")  # its keys no longer apply
        self.pointer.has_cross_hair = shown
        middle = self.pointer.place(np.array([self.frame.width, self.frame.height]) / 2)
        self.pointer.pixel = self.frame.pixels(middle) if shown else None
        self.overlay.redraw()
        if shown:
            self.document.tell(
                _("The arrows move the cross-hair. Enter clicks, and Shift+Enter right-clicks. Esc leaves.")
            )

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._hide_cross_hair()

    def _hide_cross_hair(self) -> None:
        if self.pointer.has_cross_hair:
            self.show_cross_hair(False)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(self.pointer.has_cross_hair and event.key() in ARROWS)
            return True
        return bool(super().event(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        pixel, shifted = self.pointer.pixel, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if pixel is None or not self.pointer.has_cross_hair:
            event.ignore()
        elif event.key() in ARROWS:
            stride = np.abs(self.grid_spacing() / self.frame.units_per_pixel) / (
                1 if self.pointer.snaps else 20 if shifted else 4
            )
            self.pointer.pixel = np.clip(
                pixel + stride * ARROWS[event.key()], 1, (self.frame.width - 1, self.frame.height - 1)
            )
            self.overlay.redraw()
        elif event.key() in ENTER:
            self._press(pixel, Qt.MouseButton.RightButton if shifted else Qt.MouseButton.LeftButton)
            self._release()

    def _draw_pointer(self, painter: QPainter, frame: Frame) -> None:
        for handle, _pivot in grips.handles if (grips := self._grips()) else []:
            drawing.dot(painter, handle, theme.colours.weight, 6)
        self.pointer.draw(painter, frame)

    def _grips(self) -> LineGrips | None:
        """The line can be taken hold of while the learner's own view is open."""
        by_hand = (
            "by-hand" in self._memory.get("in-sight", ()) and "init" in self.moment.experiment.kind.settings
        )
        return LineGrips.of(self) if by_hand else None

    def _line_grip(self, pixel: Floats) -> Callable[[Floats], None] | None:
        grips = self._grips()
        return grips.grip(pixel) if grips else None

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
        if self._line_grip(pixel):
            return Qt.CursorShape.SizeAllCursor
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

    def _edit(self, title: str, change: Callable[[Dataset], Dataset]) -> None:
        self.navigated.emit()
        self.document.edit_points(title, change, gesture=self._gesture)

    def add(self, pixels: Floats, place: int) -> None:
        places = np.array([self.pointer.place(pixel) for pixel in pixels])
        experiment = self.document.experiment
        columns, target = self.projection.columns, self.projection.target

        def labels(data: Dataset) -> ArrayLike:
            if not data.targets:
                return experiment.label_of(min(place, len(experiment.classes) - 1))
            numbers = np.tile(data.y.sum(axis=0) / max(len(data), 1), (len(places), 1))  # for those not drawn
            numbers[:, target] = places[:, 1] if self.projection.shows_residuals else self.value
            return numbers

        self._edit(
            _("add points"), lambda data: data.with_points(columns, places[:, : len(columns)], labels(data))
        )

    def _brush(self, pixel: Floats, place: int) -> None:
        if np.hypot(*(pixel - self._last)) >= theme.px(BRUSH_SPACING):
            self._last = pixel
            self._spray(pixel, place)

    def _spray(self, pixel: Floats, place: int) -> None:
        angles, distances = self._random.uniform(0, 2 * np.pi, 2), np.sqrt(self._random.uniform(size=2))
        offsets = np.column_stack([np.cos(angles), np.sin(angles)]) * distances[:, None]
        self.add(pixel + theme.px(BRUSH_RADIUS) * offsets, place)

    def _drag(self, row: int, pixel: Floats) -> None:
        place = self.pointer.place(self.frame.nearest(pixel))
        projection, columns = self.projection, self.projection.columns

        def moved(data: Dataset) -> Dataset:
            data = data.with_values(row, columns, place[: len(columns)])
            return data.with_target(row, projection.target, place[1]) if projection.shows_residuals else data

        if row < len(self.document.experiment.data) and columns:
            self._edit(_("move a point"), moved)

    def _erase(self, pixel: Floats) -> None:
        rows: Indices = self.scatter.rows[self._distances(pixel) <= theme.px(ERASER_RADIUS)]
        if len(rows):
            self.navigated.emit()
            self.document.delete_points(_("erase points"), rows, gesture=self._gesture)

    def _flip(self, row: int) -> None:
        experiment = self.document.experiment
        if row < len(experiment.data) and experiment.place_of(int(experiment.data.y[row])) is not None:
            self._edit(_("flip a label"), lambda data: data.with_label(row, experiment.next_label(row)))

    def _pan(self, pixel: Floats) -> None:
        across, up = (self._last - pixel) * self.frame.units_per_pixel
        self._last = pixel
        self.box.translateBy((across, 0.0 if self.projection.up_is_output else up))
        self.navigated.emit()
