"""What the loss plot draws: a series for each part of the live run and of the pinned ones."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt

from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.problem import Part, Problem
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.runs.history import Curves
from neuronscope.engine.runs.swing import Swing
from neuronscope.engine.runs.timeline import Timeline
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.legend import Stroke
from neuronscope.gui.plots.overlay_looks import LOOKS, look
from neuronscope.gui.state.document import Document
from neuronscope.gui.state.overlay import Overlay
from neuronscope.gui.state.pins import LETTERS
from neuronscope.gui.widgets import theme

# Dashes tell the parts apart, and marks the runs, so that neither rests on hue.
PARTS = {
    "train": (N_("training"), drawing.SOLID),
    "validation": (N_("validation"), Qt.PenStyle.DashDotLine),
    "test": (N_("test"), drawing.DASHED),
}


class Band(NamedTuple):
    """The stretches in which a curve leaves the range of its two points."""

    starts: Floats
    ends: Floats
    low: Floats
    high: Floats
    is_exact: bool

    @classmethod
    def of(cls, swing: Swing | None, steps: Floats, values: Floats, figure: int) -> "Band | None":
        if swing is None:
            return None
        low, high, count = swing.low[:, figure], swing.high[:, figure], len(swing.low)
        pairs = np.array([values[:count], values[1 : count + 1]])
        beyond = np.maximum(pairs.min(axis=0) - low, high - pairs.max(axis=0))
        kept = np.flatnonzero(beyond > 1e-9 * np.abs(high))
        return cls(steps[kept], steps[kept + 1], low[kept], high[kept], swing.is_exact) if len(kept) else None


class Series(NamedTuple):
    name: str
    short_name: str
    stroke: Stroke
    steps: Floats  # of the live run: others are laid epoch against epoch
    values: Floats
    part: str = ""  # of the live run, which has a value at the cursor too
    mark: int | None = None  # the class whose shape and colour a pinned run borrows
    band: Band | None = None


def live_series(
    document: Document, curves: Curves, swing: Swing | None, quantity: str, *, among_others: bool
) -> list[Series]:
    colours, figure = theme.colours, int(quantity != "loss")
    if quantity == "updates":
        return [Series(_("updates"), "", Stroke(colours.error), curves.epoch_ends, curves.updates)]
    own = {"train": colours.ink if figure else colours.loss, "validation": colours.sample}
    series = []
    for part in _with_figure(document.run.learner.problem, document.scored_parts, figure):
        (word, style), values = PARTS[part], curves.of(part)[figure]
        live = _("yours") if document.run.experiment.recorded else _("Live")
        name = _name(live, part) if among_others else _(word)
        band = Band.of(swing, curves.steps, values, figure) if part == "train" else None
        stroke = Stroke(own.get(part, colours.muted), style)
        series.append(Series(name, name, stroke, curves.steps, values, part, band=band))
    if not figure and document.running_loss and "running" in document.run.learner.curves:
        stroke = Stroke(colours.weight, drawing.DOTTED)
        series.append(Series(_("running"), _("running"), stroke, curves.epoch_ends, curves.running_loss))
    return series


def pinned_series(
    document: Document, overlay: Overlay, run: Timeline, curves: Curves, swing: Swing | None, quantity: str
) -> list[Series]:
    live, problem, slot = document.run.learner, run.learner.problem, overlay.slot or 0
    steps, figure = curves.steps * live.steps_per_epoch / run.learner.steps_per_epoch, int(quantity != "loss")
    covers_test = document.covers_test or (problem.validates and not live.problem.validates)
    series = []
    for part in _with_figure(problem, problem.parts, figure):
        if part != "test" or not covers_test:
            values, short = curves.of(part)[figure], _name(LETTERS[slot : slot + 1] or overlay.name, part)
            name, band = (
                (overlay.name, Band.of(swing, steps, values, figure)) if part == "train" else (short, None)
            )
            stroke = Stroke(look(slot)[0], PARTS[part][1])
            series.append(Series(name, short, stroke, steps, values, mark=LOOKS[slot][0], band=band))
    return series


def _with_figure(problem: Problem, parts: dict[str, Part], figure: int) -> list[str]:
    return [name for name, part in parts.items() if not figure or problem.task.has_merit(part.sample.y)]


def _name(run: str, part: str) -> str:
    return run if part == "train" else f"{run} · {_(PARTS[part][0])}"
