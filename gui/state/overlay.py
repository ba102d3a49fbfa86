from typing import NamedTuple

from neuronscope.engine.models.learner import Model
from neuronscope.engine.runs.timeline import Timeline


class Overlay(NamedTuple):
    """Another model that shares the plane and, if it has a run, the loss plot."""

    name: str
    slot: int | None  # which decides its look; None for the student's own line
    model: Model
    run: Timeline | None = None
