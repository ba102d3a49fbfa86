"""Which steps a page keeps, and all that it shows at each."""

from collections.abc import Iterable

import numpy as np

from neuronscope.engine.errors import InputError
from neuronscope.engine.export.page.canvas import Json
from neuronscope.engine.export.page.charts import charts
from neuronscope.engine.export.page.plane import Plane, projections
from neuronscope.engine.export.page.subject import Page
from neuronscope.engine.i18n import _, ngettext
from neuronscope.engine.progress import report, stage
from neuronscope.engine.runs import messages
from neuronscope.engine.runs.timeline import Moment

# Where only straight lines move, and where each frame holds a grid or a place for every point.
MOST_FRAMES, MOST_COSTLY_FRAMES, FEWEST_FRAMES = 400, 200, 40


def kept_steps(end: int, most: int, per_epoch: int, wanted: Iterable[int] = ()) -> list[int]:
    """Half are the first steps. The rest grow apart, and lie on epochs' ends once there is room.

    >>> kept_steps(4, 8, 2), kept_steps(1000, 8, 10, [77])
    ([0, 1, 2, 3, 4], [0, 1, 2, 3, 4, 20, 60, 77, 250, 1000])
    """
    if end <= most:
        return list(range(end + 1))
    whole = most // 2
    later = np.geomspace(whole, end, most - whole + 1)
    gaps, later, ends = np.diff(later), later[1:], np.rint(later[1:] / per_epoch) * per_epoch
    later = np.where((np.abs(ends - later) <= gaps / 2) & (ends > whole), ends, np.rint(later))
    steps = {*range(whole + 1), *later[:-1].astype(int).tolist(), *wanted, end}
    return sorted(step for step in steps if 0 <= step <= end)


def film(page: Page) -> Json:
    run, problem = page.run, page.run.learner.problem
    if not len(problem.train):
        raise InputError(problem.special_case())
    for each in (run, *(other.run for other in page.others if other.run)):
        each.at(each.end)  # which finds where it really ends
    tabs = projections(page)
    planes = [Plane(page, projection) for projection in tabs.values()]
    steps = _steps(page, planes)
    frames, pictures, scores, about_data = [], [], [], problem.special_case()
    for count, step in enumerate(steps):
        report(count / len(steps))
        with stage(count / len(steps), count / len(steps)):
            moment = run.at(step)
            others = [(other, model) for other in page.others if (model := other.beside(moment))]
            frames.append(_words(page, moment, about_data))
            pictures.append([plane.frame(moment, others, len(steps) * len(planes)) for plane in planes])
            scores.append(moment.sampled_scores)
    return {
        "frames": _changes(frames),
        "planes": [
            {"tab": tab, "frames": _changes(own), **plane.constants()}
            for tab, plane, own in zip(tabs, planes, zip(*pictures, strict=True), strict=True)
        ],
        "charts": charts(page, steps, scores),
        "opensAt": steps.index(run.nearest(min(max(page.step, 0), run.end), -1)),
        "length": ngettext("{count:,} step", "{count:,} steps", run.end).format(count=run.end),
        "notes": [*_left_out(page, steps, planes[0].rows), *problem.notes],
    }


def _steps(page: Page, planes: list[Plane]) -> list[int]:
    run, others = page.run, [other.run for other in page.others if other.run]
    is_cheap = all(plane.is_cheap for plane in planes) and all(each.at(0).model.line for each in others)
    most = (MOST_FRAMES if is_cheap else MOST_COSTLY_FRAMES) / (1 + (len(planes) - 1) / 2 + len(others) / 5)
    worth_a_look = page.verdict and page.verdict.step
    wanted = [page.step, *(range(worth_a_look - 2, worth_a_look + 3) if worth_a_look else ())]
    steps = kept_steps(run.end, max(int(most), FEWEST_FRAMES), run.learner.steps_per_epoch, wanted)
    return sorted({run.nearest(step, -1) for step in steps})


def _words(page: Page, moment: Moment, about_data: str) -> Json:
    learner, step = page.run.learner, moment.shown
    is_exact = not page.run.is_sampled or moment.status is not None
    scores = moment.scores if page.run.is_sampled and is_exact else moment.sampled_scores
    sections, summary = [], _("There is no step to show yet.")
    if step:
        sections, summary, _abridged = step.explain()
        summary = summary if moment.last else _("Preview of step 1. {summary}").format(summary=summary)
    said = " ".join(filter(None, [messages.ending(moment), about_data or messages.about_line(moment)]))
    return {
        "step": moment.step,
        "endsEpoch": moment.epochs.is_integer(),
        "position": messages.position(learner, moment.step),
        "score": messages.scores_line({name: scores[name] for name in page.scored_parts}, is_exact=is_exact),
        "sentence": said or ("" if moment.step else _("Press Play, or the → key for one step.")),
        "isAlarm": moment.status == "diverged",
        "summary": page.summary(moment) if page.summary else summary,
        "departs": moment.departs,
        "sections": [(section.title, section.rows) for section in sections],
    }


def _changes(frames: Iterable[Json]) -> list[Json]:
    """Each frame leaves out what the one before has said."""
    changes, before = [], {}
    for frame in frames:
        changes.append(
            {key: value for key, value in frame.items() if key not in before or before[key] != value}
        )
        before = frame
    return changes


def _left_out(page: Page, steps: list[int], drawn: int) -> Iterable[str]:
    run, problem = page.run, page.run.learner.problem
    if len(steps) <= run.end:
        whole = next(count for count, step in enumerate(steps) if step != count) - 1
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
