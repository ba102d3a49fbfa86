"""Runs that are made on the side, to find something out."""

from collections.abc import Callable

from engine.experiment import Experiment
from engine.models.learner import Learner
from engine.run import Moment, Run

Progress = Callable[[float], None]

TRIAL_WORK = 100_000_000  # multiplications: a tenth of a second or so


def affordable_steps(learner: Learner, work: int = TRIAL_WORK) -> int:
    """The run's length, or as many whole epochs as `work` pays for."""
    epochs = max(1, work // (max(len(learner.problem.train), 1) * learner.work_per_row))
    return min(learner.length, epochs * learner.steps_per_epoch)


def trial(experiment: Experiment, steps: int, progress: Progress) -> tuple[Run, Moment]:
    experiment.kind.learner_class().compile()
    run = Run(experiment)
    while left := run.work_towards(steps, 0.02):
        progress(1 - left / steps)
    return run, run.at(steps)
