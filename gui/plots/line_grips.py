"""Dragging the line: it slides, and the weight arrow's tip, or a handle on a fitted line, turns it."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF

from neuronscope.engine.analysis.dragged_line import start_with_line
from neuronscope.engine.analysis.projection import Slice
from neuronscope.engine.arrays import Floats
from neuronscope.gui.plots.boundary import Picture, weight_arrow
from neuronscope.gui.plots.plane import Plane
from neuronscope.gui.widgets import theme

REACH = 9


class LineGrips:
    def __init__(self, plane: Plane, view: Slice, picture: Picture) -> None:
        self._document, self._view, self._picture = plane.document, view, picture
        self.arrow = weight_arrow(picture)
        self.handles: list[tuple[QPointF, QPointF]] = []  # each with the pivot that it turns the line about
        if self.arrow:
            self.handles = [(self.arrow.p2(), self.arrow.p1())]
        elif view.shows_residuals and picture.segment:
            one, other = picture.segment.pointAt(0.15), picture.segment.pointAt(0.85)
            self.handles = [(one, other), (other, one)]

    @classmethod
    def of(cls, plane: Plane) -> "LineGrips | None":
        if not isinstance(plane.projection, Slice) or not len(plane.scatter.places):
            return None
        picture = plane.picture(plane.moment.model)
        is_one_line = (
            picture.line and len(picture.model.parameters) == len(plane.projection.problem.features) + 1
        )
        return cls(plane, plane.projection, picture) if is_one_line and picture.segment else None

    def grip(self, pixel: Floats) -> Callable[[Floats], None] | None:
        """What dragging from this pixel does, if it is on a grip."""
        frame, line, screen_line = self._picture.frame, self._picture.line, self._picture.screen_line
        if line is None or screen_line is None:
            return None
        for handle, pivot in self.handles:
            if np.hypot(*(pixel - (handle.x(), handle.y()))) <= theme.px(REACH):
                return partial(self._turn, frame.places((pivot.x(), pivot.y())))
        if abs((pixel - screen_line.centre) @ screen_line.normal - screen_line.offset) <= theme.px(REACH):
            return lambda to: self._move(frame.places(to), line.weights)
        return None

    def _turn(self, pivot: Floats, pixel: Floats) -> None:
        towards = self._picture.frame.places(pixel) - pivot
        if not self._view.shows_residuals:
            self._move(pivot, towards)
        elif towards[0]:
            self._move(pivot, np.array([towards[1], -towards[0]]))

    def _move(self, through: Floats, direction: Floats) -> None:
        if direction.any():
            start = start_with_line(self._picture.model, self._view, through, direction)
            self._document.start_from(start, self)
