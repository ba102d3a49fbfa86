"""The page's curves: the loss, on two scales, and the task's merit."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from neuronscope.engine.analysis.curve_parts import (
    PARTS,
    curve_name,
    heights,
    pinned_parts,
    powers,
    with_figure,
)
from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.task import Score
from neuronscope.engine.export.page.canvas import Box, Json, overlay_pen, pen
from neuronscope.engine.export.page.subject import Page
from neuronscope.engine.export.page.thinning import whole_until
from neuronscope.engine.i18n import _
from neuronscope.engine.looks import RIGHT_RULE
from neuronscope.engine.ticks import multiples, power_labels, round_up

LARGEST = 1e300


class Series(NamedTuple):
    name: str
    pen: Json
    steps: Floats  # of the page's run: others are laid epoch against epoch
    values: Floats
    at_frames: Floats | None = None


def charts(page: Page, steps: Sequence[int], scores: Sequence[dict[str, Score]]) -> list[Json]:
    """`scores` are those of the kept steps, on the same rows as the curves."""
    learner = page.run.learner
    losses, merits = (list(_series(page, steps, scores, figure)) for figure in (0, 1))
    names = {each.run.learner.loss_name for each in page.others if each.run} | {learner.loss_name}
    loss, merit = _(learner.loss_name) if len(names) == 1 else _("loss"), _(learner.task.merit_title)
    made = [_chart(page, steps, losses, loss) | {"tab": _("Loss")}]
    if any(each.at_frames is not None for each in merits):
        made.append(_chart(page, steps, merits, merit, is_merit=True) | {"tab": merit})
    if 1 < (whole := whole_until(steps)) < steps[-1] / 4:  # or they would be a sliver of the curve
        made.append(_chart(page, steps, losses, loss, last=whole) | {"tab": _("First steps")})
    return [*made, _chart(page, steps, losses, loss, logarithmic=True) | {"tab": _("Log scale")}]


def _series(
    page: Page, steps: Sequence[int], scores: Sequence[dict[str, Score]], figure: int
) -> Iterator[Series]:
    learner, curves = page.run.learner, page.run.curves()
    runs = [other for other in page.others if other.run and len(other.run.learner.problem.train)]
    for part in with_figure(learner.problem, page.scored_parts, figure):
        word, dashes, colour = PARTS[part]
        at_frames = np.array([(each[part].loss, each[part].merit)[figure] for each in scores])
        merged, first = np.unique(np.append(steps, curves.steps), return_index=True)
        values = np.append(at_frames, curves.of(part)[figure])[first]
        stroke = pen("ink" if figure and part == "train" else colour, 2 if part == "train" else 1.3, dashes)
        yield Series(curve_name(page.name, part) if runs else _(word), stroke, merged, values, at_frames)
    for name, slot, run, _models in runs:
        if run is None or (figure and type(run.learner.task) is not type(learner.task)):
            continue
        curves, problem = run.curves(), run.learner.problem
        parts = pinned_parts(problem, learner.problem, covers_test=page.covers_test)
        laid = curves.steps * learner.steps_per_epoch / run.learner.steps_per_epoch
        for part in with_figure(problem, parts, figure):
            stroke = overlay_pen(slot, 2 if part == "train" else 1.3)
            if slot != RIGHT_RULE:  # whose dashes must tell it from the program's curve, of a like hue
                stroke["dashes"] = PARTS[part][1]
            yield Series(curve_name(name, part), stroke, laid, curves.of(part)[figure])


def _chart(
    page: Page,
    steps: Sequence[int],
    series: Sequence[Series],
    title: str,
    *,
    is_merit: bool = False,
    logarithmic: bool = False,
    last: float = 0,
) -> Json:
    learner, last = page.run.learner, last or max(each.steps[-1] for each in series)
    unit = learner.steps_per_epoch if last > 2 * learner.steps_per_epoch else 1
    values = np.concatenate([each.values[each.steps <= last] for each in series])
    shown = values[np.abs(values) < LARGEST].tolist() or [0.0]
    low, high = powers(shown) if logarithmic else heights(shown, is_merit=is_merit)
    reach, pad = max(last / unit, 1), 0.06 * (high - low)
    box = Box(np.array([-0.015 * reach, low - pad]), np.array([1.02 * reach, high + pad]))

    def units(at: Sequence[int] | Floats, values: Floats) -> list[int]:
        """A value that is off the scale waits at its edge."""
        ups = np.log10(np.maximum(values, 10.0**low)) if logarithmic else values
        return box.units(np.column_stack([np.divide(at, unit), np.clip(ups, low - pad, high + pad)]))

    up = box.axis(1, title, 5)
    if logarithmic:
        ticks = multiples(max(round_up((high - low) / 5), 1), low, high)
        up = box.labelled(1, title, ticks, power_labels(ticks))
    across = _(learner.epoch_name if unit == learner.steps_per_epoch else learner.step_name)
    return {
        "axes": {
            "across": box.axis(0, "", 6, least_spacing=1),
            "up": up | {"short": title if is_merit else _("loss")},
        },
        "unit": across,
        "strokes": [{"curve": units(each.steps, each.values), **each.pen} for each in series],
        "dots": [units(steps, each.at_frames) for each in series if each.at_frames is not None],
        "legend": [{"text": each.name, "line": each.pen} for each in series],
    }
