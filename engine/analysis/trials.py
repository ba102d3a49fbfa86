"""Runs that are made on the side, to find something out."""

from collections.abc import Callable

from engine.experiment import Experiment
from engine.models.learner import Learner
from engine.run import Moment, Run
from engine.settings import LONGEST_RUN

Progress = Callable[[float], None]

TRIAL_WORK = 100_000_000  # multiplications: a tenth of a second or so


def affordable_steps(learner: Learner, work: int = TRIAL_WORK, most: int = LONGEST_RUN) -> int:
    """The run's length, or as many whole epochs as `work` pays for and `most` steps hold."""
    if not learner.has_epochs:  # it is fitted already
        return learner.length
    epochs = min(work // learner.work_per_step, most) // learner.steps_per_epoch
    return min(learner.length, max(epochs, 1) * learner.steps_per_epoch)


def trial(
    experiment: Experiment, progress: Progress, work: int = TRIAL_WORK, most: int = LONGEST_RUN
) -> tuple[Run, Moment]:
    """A run of its own, taken as far as is affordable."""
    experiment.kind.learner_class().compile()
    run = Run(experiment)
    steps = affordable_steps(run.learner, work, most)
    while left := run.work_towards(steps, 0.02):
        progress(1 - left / steps)
    return run, run.at(steps)


def reach(experiment: Experiment, progress: Progress, work: int, most: int = LONGEST_RUN) -> Moment:
    return trial(experiment, progress, work, most)[1]
