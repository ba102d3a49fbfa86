"""All that a page shows at each step that it keeps, packed."""

import json
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from neuronscope.engine.data.problem import Part
from neuronscope.engine.data.task import Score
from neuronscope.engine.errors import InputError
from neuronscope.engine.export.page import thinning
from neuronscope.engine.export.page.canvas import Json
from neuronscope.engine.export.page.charts import charts
from neuronscope.engine.export.page.plane import ALL_NODES, Plane, projections
from neuronscope.engine.export.page.subject import Page
from neuronscope.engine.i18n import _, ngettext
from neuronscope.engine.models.learner import Model
from neuronscope.engine.notation import Section
from neuronscope.engine.progress import report
from neuronscope.engine.runs import messages
from neuronscope.engine.runs.timeline import Moment

MOST_BYTES = 700_000  # packed. As text, with the script and the style, that stays under 1 MB.


class Frame(NamedTuple):
    words: Json
    pictures: list[Json]  # one for each plane
    scores: dict[str, Score]


def packed(content: Json) -> bytes:
    return zlib.compress(json.dumps(content, separators=(",", ":"), allow_nan=False).encode(), 4)


def packed_film(page: Page, rest: Json) -> bytes:
    """`rest` is what does not depend on the step. Frames are left out until it is small enough."""
    problem = page.run.learner.problem
    if not len(problem.train):
        raise InputError(problem.special_case())
    runs = page.run, *(other.run for other in page.others if other.run)
    ends = [run.at(run.end) for run in runs]  # which finds where each really ends
    planes = [Plane(page, projection, tab) for tab, projection in projections(page).items()]
    steps = thinning.steps_of(page, planes)
    for end in ends:  # no one frame would be worth compiling for
        end.model.learner.get_ready_for(len(steps) * planes[0].rows if end.model.line else ALL_NODES)
    frames = dict(_frames(page, planes, steps))
    while True:
        film = packed(rest | _film(page, planes, frames))
        if len(film) <= MOST_BYTES:
            return film
        kept = thinning.fewer(list(frames), 0.9 * MOST_BYTES / len(film)) | thinning.wanted(page)
        if len(kept) == len(frames):  # what is left is the user's own text
            return film
        frames = {step: frames[step] for step in sorted(kept)}


def _frames(page: Page, planes: list[Plane], steps: list[int]) -> Iterator[tuple[int, Frame]]:
    about_data = page.run.learner.problem.special_case()
    for count, step in enumerate(steps):
        report(count / len(steps))
        moment = page.run.at(step)
        others = [(other, model) for other in page.others if (model := other.beside(moment))]
        pictures = [plane.frame(moment, others, len(steps) * len(planes)) for plane in planes]
        scores = {name: _score(moment.model, part.sample) for name, part in page.scored_parts.items()}
        yield step, Frame(_words(page, moment, scores, about_data), pictures, scores)


def _score(model: Model, part: Part) -> Score:
    """From the answers that the plane has had worked out."""
    response, task = model.respond_to(part), model.learner.task
    return task.score(part.y, float(response.loss.mean()), task.merit(response.predicted, part.y))


def _film(page: Page, planes: list[Plane], frames: dict[int, Frame]) -> Json:
    run, steps = page.run, list(frames)
    words, pictures, scores = zip(*frames.values(), strict=True)
    return {
        "frames": _changes(words),
        "planes": [
            {"frames": _changes(own), **plane.constants()}
            for plane, own in zip(planes, zip(*pictures, strict=True), strict=True)
        ],
        "charts": charts(page, steps, scores),
        "opensAt": steps.index(run.nearest(min(max(page.step, 0), run.end), -1)),
        "length": ngettext("{count:,} step", "{count:,} steps", run.end).format(count=run.end),
        "notes": [*_left_out(page, steps, planes[0].rows), *run.learner.problem.notes],
    }


def _words(page: Page, moment: Moment, scores: dict[str, Score], about_data: str) -> Json:
    learner, step = page.run.learner, moment.shown
    is_exact = not page.run.is_sampled or moment.status is not None
    if page.run.is_sampled and is_exact:
        scores = {name: moment.scores[name] for name in scores}
    sections: list[Section] = []
    summary = _("There is no step to show yet.")
    if step:
        sections, summary, _abridged = step.explain()
        summary = summary if moment.last else _("Preview of step 1. {summary}").format(summary=summary)
    said = " ".join(filter(None, [messages.ending(moment), about_data or messages.about_line(moment)]))
    return {
        "step": moment.step,
        "endsEpoch": moment.epochs.is_integer(),
        "position": messages.position(learner, moment.step),
        "score": messages.scores_line(scores, is_exact=is_exact),
        "sentence": said or ("" if moment.step else _("Press Play, or the → key for one step.")),
        "isAlarm": moment.status == "diverged",
        "summary": page.summary(moment) if page.summary else summary,
        "departs": moment.departs,
        "sections": [(section.title, section.rows) for section in sections],
    }


def _changes(frames: Iterable[Json]) -> list[Json]:
    """Each frame leaves out what the one before has said."""
    changes = []
    before: Json = {}
    for frame in frames:
        changes.append(
            {key: value for key, value in frame.items() if key not in before or before[key] != value}
        )
        before = frame
    return changes


def _left_out(page: Page, steps: list[int], drawn: int) -> Iterable[str]:
    run, problem = page.run, page.run.learner.problem
    if len(steps) <= run.end:
        whole = thinning.whole_until(steps)
        text = _("This page holds every step up to {whole:,}, and {kept:,} of the {later:,} later ones.")
        if not whole:  # a program that was seen only now and then
            text = _("This page holds {kept:,} of the {later:,} steps.")
        yield text.format(whole=whole, kept=len(steps) - 1 - whole, later=run.end - whole)
    if drawn < sum(map(len, page.scored_parts.values())):
        text = _("The plane shows a random sample: {drawn:,} of {rows:,} rows.")
        yield text.format(drawn=drawn, rows=sum(map(len, problem.parts.values())))
    if run.is_sampled:
        text = _("The curves, and the scores before the last step, are from a sample of {count:,} rows.")
        yield text.format(count=problem.train.sample_rows)
    if page.covers_test:
        yield _("The test score is left out.")
    if any(
        other.run and other.run.at(other.run.end).epochs > run.at(run.end).epochs for other in page.others
    ):
        yield _("The cursor stops where the live run does.")
