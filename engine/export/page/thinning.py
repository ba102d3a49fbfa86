"""Which steps a page keeps: the first ones whole, and the rest further and further apart."""

from collections.abc import Sequence

import numpy as np

from neuronscope.engine.export.page.plane import Plane
from neuronscope.engine.export.page.subject import Page

# Where only straight lines move, and where each frame holds a grid or a place for every point.
MOST_FRAMES, MOST_COSTLY_FRAMES, FEWEST_FRAMES = 400, 200, 30
# In all the frames: rows of arithmetic, and multiplications to score the models.
MOST_ROWS, MOST_WORK = 8000, 200_000_000


def steps_of(page: Page, planes: Sequence[Plane]) -> list[int]:
    run, others = page.run, [other.run for other in page.others if other.run]
    is_cheap = all(plane.is_cheap for plane in planes) and all(each.at(0).model.line for each in others)
    first = run.at(0).shown
    rows = sum(len(section.rows) for section in first.explain().sections) if first else 1
    work = run.learner.work_per_row * len(run.learner.problem.train.sample)
    most = min(MOST_FRAMES if is_cheap else MOST_COSTLY_FRAMES, MOST_ROWS / rows, MOST_WORK / work)
    most = max(most / (1 + (len(planes) - 1) / 2 + len(others) / 5), FEWEST_FRAMES)
    steps = spread(run.end, int(most), run.learner.steps_per_epoch)
    return sorted({run.nearest(step, -1) for step in steps} | wanted(page))


def wanted(page: Page) -> set[int]:
    """Where it opens, and around the step that a verdict names."""
    named = page.verdict and page.verdict.step
    steps = page.step, *(range(named - 2, named + 3) if named else ())
    return {page.run.nearest(min(max(step, 0), page.run.end), -1) for step in steps}


def spread(end: int, most: int, per_epoch: int) -> list[int]:
    """Half are the first steps. The rest lie on epochs' ends, once there is room.

    >>> spread(4, 8, 2), spread(1000, 8, 10)
    ([0, 1, 2, 3, 4], [0, 1, 2, 3, 4, 20, 60, 250, 1000])
    """
    if end <= most:
        return list(range(end + 1))
    whole = most // 2
    later = np.geomspace(whole, end, most - whole + 1)
    gaps, later = np.diff(later), later[1:]
    ends = np.rint(later / per_epoch) * per_epoch
    later = np.where((np.abs(ends - later) <= gaps / 2) & (ends > whole), ends, np.rint(later))
    return sorted({*range(whole + 1), *np.minimum(later, end).astype(int).tolist(), end})


def fewer(steps: Sequence[int], share: float) -> set[int]:
    """This share of them, in the same manner.

    >>> sorted(fewer([0, 1, 2, 3, 4, 5, 10, 20, 40, 80, 160, 320], 0.5))
    [0, 1, 2, 3, 20, 320]
    """
    half = max(int(share * len(steps) / 2), 2)
    return {*steps[:half], *(steps[round(place)] for place in np.linspace(half, len(steps) - 1, half))}


def whole_until(steps: Sequence[int]) -> int:
    return next((place for place, step in enumerate(steps) if step != place), len(steps)) - 1
