"""What the loss plot draws: a series for each part of the live run and of the pinned ones."""

from typing import NamedTuple

from neuronscope.engine.analysis.curve_parts import PARTS, Band, curve_name, pinned_parts, with_figure
from neuronscope.engine.arrays import Floats
from neuronscope.engine.i18n import _
from neuronscope.engine.looks import LETTERS, LOOKS
from neuronscope.engine.runs.history import Curves
from neuronscope.engine.runs.swing import Swing
from neuronscope.engine.runs.timeline import Timeline
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.legend import Stroke
from neuronscope.gui.plots.overlay_looks import STYLES, look
from neuronscope.gui.state.document import Document
from neuronscope.gui.state.overlay import Overlay
from neuronscope.gui.widgets import theme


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
    series = []
    for part in with_figure(document.run.learner.problem, document.scored_parts, figure):
        (word, dashes, colour), values = PARTS[part], curves.of(part)[figure]
        live = _("yours") if document.run.experiment.recorded else _("Live")
        name = curve_name(live, part) if among_others else _(word)
        band = Band.of(swing, curves.steps, values, figure) if part == "train" else None
        is_plain = part == "train" and (figure or document.run.right)  # whose curve is green too
        stroke = Stroke(colours.ink if is_plain else getattr(colours, colour), STYLES[dashes])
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
    parts = pinned_parts(problem, live.problem, covers_test=document.covers_test)
    series = []
    for part in with_figure(problem, parts, figure):
        values, short = curves.of(part)[figure], curve_name(LETTERS[slot : slot + 1] or overlay.name, part)
        name, band = (
            (overlay.name, Band.of(swing, steps, values, figure)) if part == "train" else (short, None)
        )
        stroke = Stroke(look(slot)[0], STYLES[PARTS[part][1]])
        series.append(Series(name, short, stroke, steps, values, mark=LOOKS[slot][0], band=band))
    return series
