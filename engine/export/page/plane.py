"""The page's plane at each kept step: the points, the models among them, and the sample in hand."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from neuronscope.engine.analysis.fit_projection import projection_of
from neuronscope.engine.analysis.projection import FOR_NUMBERS, Projection, can_share_plane
from neuronscope.engine.analysis.scatter import Scatter
from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.problem import PART_TITLES, Part
from neuronscope.engine.export.page.canvas import Box, Json, class_colour, mark, overlay_pen, pen
from neuronscope.engine.export.page.picture import Picture
from neuronscope.engine.export.page.subject import Other, Page
from neuronscope.engine.i18n import _
from neuronscope.engine.looks import FEW_CLASSES, MOST_BADGES, radius_for
from neuronscope.engine.models.learner import Model, Step
from neuronscope.engine.notation import class_title, column_title, number
from neuronscope.engine.runs.timeline import Moment

MOST_POINTS, MOST_MOVING_POINTS = 2000, 600  # the second, where each frame holds a number for each
# The nodes of all the frames' grids, and their multiplications. The last frame has a finer grid.
ALL_NODES, ALL_WORK, LAST_WORK = 700_000, 300_000_000, 30_000_000
OUTPUT_WORK = 10  # to rank a node's outputs, for each
FEWEST_ACROSS, MOST_ACROSS = 24, 200
FURTHEST_LINE = 2  # from the centre, in widths of the points, that the plane widens for
SHADES = 24  # of points that are coloured by their target, on each side of neutral

BEFORE, WORKING, MARGIN = pen("muted", 1.6, "dash"), pen("weight", 1.6, "dot"), pen("weight", 1.4, "dot")
OUTPUT, RESIDUAL = pen("weight", 2.6), pen("error", 1)
IN_HAND, NEXT = pen("sample", 2.6), pen("sample", 1.6, "dot")


def projections(page: Page) -> dict[str, Projection]:
    """By the titles of their tabs. Other models can be drawn only on a slice."""
    learner = page.run.learner
    problem, has_many = learner.problem, len(learner.problem.features) > 2
    if len(targets := problem.data.targets) > 1:
        shown = None if has_many else (0, 1)
        return {column_title(name): projection_of(learner, shown, k) for k, name in enumerate(targets)}
    sliced = {_("Two features"): projection_of(learner, (0, 1))}
    if not has_many:
        return sliced
    title = _("Along the weights") if page.run.at(0).model.trained_line else _("Main directions")
    whole = {_("Predicted against true") if targets else title: projection_of(learner, None)}
    return sliced | whole if page.others else whole


class Plane:
    def __init__(self, page: Page, projection: Projection, tab: str) -> None:
        self._tab = tab
        self._page, self._projection, self._problem = page, projection, projection.problem
        start = page.run.at(0).model
        projection.follow(start)
        self.is_flat = projection.line(start) is not None
        self.is_cheap = self.is_flat and not projection.moves_with_model
        self._parts = self._drawn_parts()
        self.rows = sum(map(len, self._parts))
        self._box: Box | None = None
        self._axes: Json = {}
        self._scatter: Scatter | None = None
        self._previous: tuple[int, Json] = -1, {}  # a step, and its boundary
        self._marks: dict[tuple[int, str], int] = {}
        named = zip(PART_TITLES, self._parts, strict=True)
        self._kinds = [kind for name, part in named for kind in self._kinds_of(part, name)]
        self._legend = lru_cache(self._keys)

    def _drawn_parts(self) -> tuple[Part, ...]:
        projection = self._projection
        parts = [getattr(self._problem, name) for name in PART_TITLES]
        if projection.shows_residuals and projection.moves_with_model and self._page.covers_test:
            parts[-1] = parts[-1].take(np.arange(0))  # their heights would give the test score away
        moves = projection.shows_residuals or (projection.moves_with_model and self.is_flat)
        share = (MOST_MOVING_POINTS if moves else MOST_POINTS) / sum(map(len, parts))
        if share >= 1:
            return tuple(parts)
        choose = np.random.default_rng(0).choice
        return tuple(
            part.take(np.sort(choose(len(part), round(share * len(part)), replace=False))) for part in parts
        )

    def _kinds_of(self, part: Part, name: str) -> list[int]:
        """Each point's place in the table of marks."""
        values = part.y if not self._problem.data.targets else np.zeros(len(part), int)
        if scale := self._projection.scale:
            values = np.rint(SHADES * scale.depths(part.y[:, self._projection.target])).astype(int)
        return [self._marks.setdefault((value, name), len(self._marks)) for value in values.tolist()]

    def _mark(self, value: int, part: str = "train") -> Json:
        if self._projection.scale:
            return mark(0, part, class_colour(value > 0), FOR_NUMBERS[1] * abs(value) / SHADES)
        return mark(0, part, "chosen") if self._problem.data.targets else mark(value, part)

    def constants(self) -> Json:
        """Ask after the last frame: a sample in hand may have added a mark."""
        marks = [self._mark(*each) for each in self._marks]
        return {"tab": self._tab, "marks": marks, "kinds": self._kinds, "radius": radius_for(self.rows)}

    def frame(self, moment: Moment, others: Sequence[tuple[Other, Model]], frames: int) -> Json:
        """`frames` is how many the page holds, of all its planes."""
        projection, model = self._projection, moment.model
        projection.follow(model)
        if self._scatter is None or projection.moves_with_model:
            self._scatter = Scatter(projection, self._parts)
        scatter, box = self._scatter, self._fitted(self._scatter, model)
        offered, others = len(others), [each for each in others if self._can_show(each[1])]
        side = self._side([model, *(other for _other, other in others)], frames, bool(moment.status))
        picture, is_faithful = Picture(box, projection, model, side), projection.is_faithful(model)
        has_boundary = is_faithful or picture.line is not None
        wrong, in_margin = scatter.judged(model, covers_test=self._page.covers_test)
        most = MOST_BADGES * max(self.rows / MOST_POINTS * 2, 1)
        tag = _("Too many wrong points to mark.") if len(wrong) > most else ""
        if picture.is_sloped and not len(picture.chord):
            is_fit = self._problem.data.targets
            tag = _("The line is out of view.") if is_fit else _("The boundary is out of view.")
        beside = [(other, Picture(box, projection, theirs, side)) for other, theirs in others]
        if lost := [other.name for other, each in beside if each.is_sloped and not len(each.chord)]:
            tag = tag or _("Out of view: {names}").format(names=", ".join(lost))
        strokes = list(self._others(beside, is_faithful))
        if has_boundary:
            strokes += self._strokes(moment, picture, box, side)
        has_arrow = not (projection.up_is_output or projection.shows_residuals)
        return {
            "axes": self._axes,
            "places": box.units(scatter.places),
            "shading": picture.shading() if is_faithful and not projection.shows_residuals else None,
            "residuals": self._residuals(moment, scatter, box),
            "strokes": strokes,
            "arrow": picture.arrow() if has_arrow else [],
            "wrong": box.units(wrong) if len(wrong) <= most else [],
            "inMargin": box.units(in_margin) if len(in_margin) <= most else [],
            "rings": [
                self._rings(step, stroke, box)
                for step, stroke in ((moment.last and moment.upcoming, NEXT), (moment.shown, IN_HAND))
                if step
            ],
            "tag": tag,
            "caption": self._caption(is_faithful, lacks_others=len(others) < offered),
            "legend": self._legend(
                has_boundary,
                bool(moment.shown and len(moment.shown.samples)),
                projection.working(model) is not None,
                bool(model.trained_line and model.trained_line.margin),
                tuple((other.name, other.slot) for other, _model in others),
            ),
        }

    def _caption(self, is_faithful: bool, *, lacks_others: bool) -> str:
        notes = [self._projection.caption]
        if not is_faithful:
            notes.append(_("No shading: the model decides by more than this plane shows."))
        if len(self._problem.features) > 2 and not self._problem.data.targets:
            notes.append(_("Wrong points are marked by the full model."))
        if lacks_others and self._projection.columns:
            notes.append(_("A run on other features cannot be drawn on this plane."))
        elif lacks_others and len(self._problem.data.targets) < 2:
            notes.append(_("Other runs are drawn under “Two features”."))
        return " ".join(filter(None, notes))

    def _can_show(self, other: Model) -> bool:
        return bool(self._projection.columns) and can_share_plane(other.learner.problem, self._problem)

    def _fitted(self, scatter: Scatter, model: Model) -> Box:
        """Axes of like size share one unit, so that right angles look right."""
        projection, box = self._projection, self._box
        if box is None or (projection.moves_with_model and not scatter.suits(*box)):
            box = self._with_judged_lines(Box(*scatter.extent(model)))
            spans = box.spans
            is_square = len(projection.columns) == 2 and spans.max() < 4 * spans.min()
            if is_square:
                box = Box(box.low - (spans.max() - spans) / 2, box.high + (spans.max() - spans) / 2)
            self._box, self._axes = box, {"square": bool(is_square)}
        if (titles := projection.titles) != self._axes.get("titles"):
            across, up = (box.axis(which, title) for which, title in enumerate(titles))
            self._axes = self._axes | {"titles": titles, "across": across, "up": up}
        return box

    def _with_judged_lines(self, box: Box) -> Box:
        """Wider, if that brings in the lines that a verdict is about."""
        page, shares = self._page, [np.zeros(2), np.ones(2)]
        if not (page.verdict and page.verdict.step and self._projection.columns):
            return box
        moment = page.run.at(page.verdict.step)
        for model in filter(None, [moment.model, *(other.beside(moment) for other in page.others)]):
            picture = Picture(box, self._projection, model, 0) if self._can_show(model) else None
            if picture and picture.is_sloped and np.abs((foot := picture.foot) - 0.5).max() < FURTHEST_LINE:
                shares += [foot - 0.1, foot + 0.1]
        return Box(box.places(np.min(shares, axis=0)), box.places(np.max(shares, axis=0)))

    def _side(self, models: Sequence[Model], frames: int, is_last: bool) -> int:
        curved = [each.learner for each in models if self._projection.line(each) is None]
        works = [each.work_per_row + OUTPUT_WORK * each.task.outputs for each in curved] or [1]
        nodes = min(ALL_NODES / len(works), ALL_WORK / sum(works)) / frames
        return min(
            max(math.isqrt(int(max(nodes, is_last * LAST_WORK / sum(works)))), FEWEST_ACROSS), MOST_ACROSS
        )

    def _others(self, others: Sequence[tuple[Other, Picture]], is_faithful: bool) -> Iterator[Json]:
        for other, picture in others:
            if is_faithful or picture.line:
                yield picture.boundary() | overlay_pen(other.slot)
            if self._projection.up_is_output:
                yield picture.output() | overlay_pen(other.slot, 1.2)

    def _strokes(self, moment: Moment, picture: Picture, box: Box, side: int) -> Iterator[Json]:
        projection, model, boundary = self._projection, moment.model, picture.boundary()
        (step, previous), self._previous = self._previous, (moment.step, boundary)
        if before := projection.moved_from(moment.last):
            if step == moment.step - 1:
                yield previous | BEFORE
            elif picture.line:  # a second grid would double the cost, for one step in very many
                yield Picture(box, projection, before, side).boundary() | BEFORE
        if working := projection.working(model):
            yield Picture(box, projection, working, side).boundary() | WORKING
        if margin := model.trained_line and model.trained_line.margin:
            yield from (picture.level(z) | MARGIN for z in (-margin, margin))
        if projection.up_is_output:
            yield picture.output() | OUTPUT
        yield boundary | self._line_pen

    @property
    def _line_pen(self) -> Json:
        width, colour = self._projection.line_look
        return pen(colour, width)

    def _heights(self, model: Model, places: Floats, box: Box) -> list[int]:
        """Of the line, above or below these places."""
        heights = self._projection.respond(model, places).output
        return box.units(np.column_stack([places[:, 0], heights]))[1::2]

    def _residuals(self, moment: Moment, scatter: Scatter, box: Box) -> Json | None:
        if not self._projection.shows_residuals:
            return None
        scored = scatter.places[: self.rows - self._page.covers_test * len(self._parts[-1])]
        lit = []
        if moment.shown and len(moment.shown.samples) == 1:
            place = self._projection.places(self._problem.train.take(moment.shown.samples))
            lit = [*box.units(place), *self._heights(moment.model, place, box)]
        return {"ends": self._heights(moment.model, scored, box), "lit": lit}

    def _rings(self, step: Step, stroke: Json, box: Box) -> Json:
        """With their points' marks, as those need not be among the ones that are drawn."""
        part = self._problem.train.take(self._projection.in_hand(step))
        places = box.units(self._projection.places(part)) if len(part) else []
        is_sampled = len(self._parts[0]) < len(self._problem.train)
        return {"places": places, "kinds": self._kinds_of(part, "train") if is_sampled else [], **stroke}

    def _keys(
        self,
        has_boundary: bool,
        has_samples: bool,
        has_pocket: bool,
        has_margin: bool,
        others: tuple[tuple[str, int | None], ...],
    ) -> list[Json]:
        projection, targets = self._projection, self._problem.data.targets
        keys: list[tuple[object, Json, str]] = []
        if scale := projection.scale:
            depths = scale.depths(np.linspace(scale.low, scale.high, 9)).tolist()
            text = _("{name} from {low} to {high}").format(
                name=column_title(targets[projection.target]), low=number(scale.low), high=number(scale.high)
            )
            keys.append((True, {"ramp": [self._mark(round(SHADES * depth)) for depth in depths]}, text))
        elif not targets:
            keys += [
                (True, {"mark": mark(k)}, class_title(name)) for k, name in enumerate(self._problem.classes)
            ]
        plain = "chosen" if targets else ""
        marks: list[tuple[object, Json, str]] = [
            (len(self._parts[1]), {"mark": mark(0, "validation", plain)}, _("validation")),
            (len(self._parts[2]), {"mark": mark(0, "test", plain)}, _("test")),
            (not targets, {"cross": True}, _("wrong")),
            (has_samples, {"ring": IN_HAND}, _("this sample")),
            (has_samples, {"ring": NEXT}, _("next")),
            (has_boundary, {"line": self._line_pen}, self._page.name or projection.line_name),
            (projection.shows_residuals, {"line": RESIDUAL}, _("residual")),
            (projection.up_is_output, {"line": OUTPUT}, _("output")),
            (has_boundary and not projection.moves_with_model, {"line": BEFORE}, _("before")),
            (has_pocket, {"line": WORKING}, _("outside the pocket")),
            (has_margin, {"line": MARGIN}, _("margin")),
            (has_margin, {"ring": pen("weight", 1.2)}, _("on or inside it")),
            *((has_boundary, {"line": overlay_pen(slot)}, name) for name, slot in others),
        ]
        keys = keys + marks if len(keys) <= FEW_CLASSES else marks + keys  # the end must be scrolled to
        return [{"text": text, **glyph} for applies, glyph, text in keys if applies]
