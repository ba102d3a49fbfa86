"""Dragging the boundary: the line slides, and the weight arrow's tip turns it."""

from collections.abc import Callable

import numpy as np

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
        if self.arrow and np.hypot(*(pixel - (self.arrow.x2(), self.arrow.y2()))) <= theme.px(REACH):
            pivot = frame.places((self.arrow.x1(), self.arrow.y1()))
            return lambda to: self._move(pivot, frame.places(to) - pivot)
        if abs((pixel - screen_line.centre) @ screen_line.normal - screen_line.offset) <= theme.px(REACH):
            return lambda to: self._move(frame.places(to), line.weights)
        return None

    def _move(self, through: Floats, direction: Floats) -> None:
        if direction.any():
            start = start_with_line(self._picture.model, self._view, through, direction)
            self._document.start_from(start, self)
