from typing import NamedTuple

from PySide6.QtCore import Qt

from engine.models.learner import Model
from engine.run import Run


class Overlay(NamedTuple):
    """Another model that shares the plane and, if it has a run, the loss plot."""

    name: str
    colour: str
    style: Qt.PenStyle
    model: Model
    run: Run | None = None
