"""Exact scores after every epoch. The loss curve, which must stay quick, has gaps and may use a sample."""

from itertools import islice

import numpy as np

from neuronscope.engine.progress import report
from neuronscope.engine.runs.timeline import Timeline

MOST_ROWS = 100_000
BLOCK_VALUES = 2**20  # of the states that are measured in one call


def epoch_table(timeline: Timeline, end: int) -> dict[str, np.ndarray]:
    """Named columns, from step 0 to `end`. Beyond MOST_ROWS epochs, every second or third, and so on."""
    learner = timeline.learner
    per_epoch, parts = learner.steps_per_epoch, learner.problem.parts
    stride = per_epoch * max(1, -(-end // (per_epoch * MOST_ROWS)))
    steps = np.unique([timeline.nearest(step, -1) for step in (*range(0, end, stride), end)])
    states, size = timeline.states_at(steps.tolist()), max(1, BLOCK_VALUES // len(learner.start()))
    learner.get_ready_for(len(steps) * sum(map(len, parts.values())))
    scores: list[np.ndarray] = []
    while block := list(islice(states, size)):
        report(len(scores) * size / len(steps))
        scores.append(np.hstack([learner.measure(np.array(block), part) for part in parts.values()]))
    table = {"step": steps}
    if timeline.experiment.uses("epochs"):
        table["epoch"] = steps / per_epoch if (steps % per_epoch).any() else steps // per_epoch
    names = (f"{part}_{figure}" for part in parts for figure in ("loss", learner.task.merit_name))
    return table | dict(
        zip((name.removeprefix("train_") for name in names), np.vstack(scores).T, strict=True)
    )
