"""Runs that are made on the side, to find something out."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.data.problem import SAMPLE_ROWS
from neuronscope.engine.models.learner import Learner
from neuronscope.engine.models.settings import EVERY_ROW, LONGEST_RUN, Settings
from neuronscope.engine.progress import report
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.folds import fits, mean_score
from neuronscope.engine.runs.history import Curves
from neuronscope.engine.runs.run import Run
from neuronscope.engine.runs.timeline import Moment

TRIAL_WORK = 100_000_000  # multiplications: a tenth of a second or so
SAMPLE_WORK = 60_000_000  # for each of many trials on a sample
MOST_FOLDS_TRIED = 10


def affordable_steps(learner: Learner, work: int = TRIAL_WORK, most: int = LONGEST_RUN) -> int:
    """The run's length, or as many whole epochs as `work` pays for and `most` steps hold."""
    epochs = min(learner.steps_within(work), most) // learner.steps_per_epoch
    return min(learner.length, max(epochs, 1) * learner.steps_per_epoch)


def trial(experiment: Experiment, work: int = TRIAL_WORK, most: int = LONGEST_RUN) -> tuple[Run, Moment]:
    """A run of its own, taken as far as is affordable."""
    experiment.compile()
    run = Run(experiment)
    return run, _take(run, affordable_steps(run.learner, work, most))


def reach(experiment: Experiment, work: int, most: int = LONGEST_RUN) -> Moment:
    return trial(experiment, work, most)[1]


def _take(run: Run, steps: int) -> Moment:
    while left := run.work_towards(steps, 0.02):
        report(1 - left / steps)
    return run.at(steps)


def epoch_losses(curves: Curves, step: int) -> Floats:
    """The training loss at the start, and at the ends of epochs up to `step`."""
    return curves.train_loss[(curves.steps <= step) & np.isin(curves.steps, [0, *curves.epoch_ends])]


class Outcome(NamedTuple):
    """How a trial ends, on its training rows. It beats no other that does better in validation."""

    wrong: float  # rows; for numbers, the percentage of their variance that is left unexplained
    losses: Floats  # by epoch
    size: float  # of all the weights together
    diverged: bool = False
    validated: float = -math.inf  # the merit on validation rows or folds, where there are any

    @property
    def loss(self) -> float:
        return math.inf if self.diverged else float(self.losses[-1])

    def beats(self, other: "Outcome") -> bool:
        """Fewer rows wrong, or as many at a clearly lower loss."""
        if self.validated < other.validated:
            return False
        return self.wrong < other.wrong - 0.5 or (self.wrong <= other.wrong and self.loss < 0.9 * other.loss)

    def clearly_beats(self, other: "Outcome") -> bool:
        """By more rows than luck is likely to give."""
        if self.validated < other.validated:
            return False
        if other.diverged or not self.wrong:
            return self.wrong < other.wrong
        return other.wrong - self.wrong >= max(3, 0.05 * other.wrong)


class Trials:
    """Tries changes of settings on the training rows, or on a sample of them in their order."""

    def __init__(self, experiment: Experiment, *, sampled: bool = True) -> None:
        self._problem = experiment.problem
        train = self._problem.train
        places = _affordable_rows(experiment) if sampled else np.arange(len(train))
        self._is_sample = len(places) < len(train)
        if self._is_sample:
            held_out: dict[str, Any] = EVERY_ROW | {"folds": experiment.settings.folds}
            settings = replace(experiment.settings, classes=experiment.classes or None, **held_out)
            experiment = Experiment(experiment.data.with_rows(train.rows[places]), settings)
        self.experiment, self.rows = experiment, len(places)
        self._counts = not experiment.data.targets
        self.wrong_by_guessing = self._wrong(experiment.task.baseline(train.y[places])[0])
        self._outcomes: dict[Settings, Outcome] = {}
        self._rows_trained = 0

    def __call__(self, **changes: Any) -> Outcome:
        experiment = self.experiment.with_settings(**changes)
        if experiment.settings not in self._outcomes:
            self._outcomes[experiment.settings] = self._try(Run(experiment))
        return self._outcomes[experiment.settings]

    def _wrong(self, merit: float) -> float:
        return round(self.rows * (1 - merit)) if self._counts else 100 * (1 - merit)

    def merit_of(self, outcome: Outcome) -> float:
        return 1 - outcome.wrong / (self.rows if self._counts else 100)

    def _try(self, run: Run) -> Outcome:
        steps = affordable_steps(run.learner, SAMPLE_WORK)
        # Loading Numba pays only once the trials together are long enough.
        self._rows_trained += steps * run.learner.work_per_step // run.learner.work_per_row
        if run.work_towards(steps, 0.01):
            run.learner.get_ready_for(2 * self._rows_trained)
        end = _take(run, steps)
        curves = run.history.curves()
        losses = epoch_losses(curves, end.step)
        if end.status == "diverged" or end.train is None:
            return Outcome(self.rows if self._counts else math.inf, losses, math.inf, diverged=True)
        size = float(np.linalg.norm(end.model.parameters))
        merit = end.train.merit
        if self._is_sample and self._counts:  # its last step's luck would not be the whole set's
            merit = float(curves.train_merit[curves.steps >= end.step / 2].mean())
        return Outcome(
            self._wrong(merit), np.append(losses[:-1], end.train.loss), size, validated=self._validated(end)
        )

    def _validated(self, end: Moment) -> float:
        if len(held := self._problem.validation.sample):
            return self._problem.task.merit(
                end.model.respond(self._problem.points(held.rows)).predicted, held.y
            )
        found = fits(end.experiment, epochs=end.epochs, most=MOST_FOLDS_TRIED) if self._problem.folds else []
        return mean_score([fit.validation for fit in found]).merit if found else -math.inf


def _affordable_rows(experiment: Experiment) -> Indices:
    """Places in the training set: as many as a trial of the full length can pay for."""
    rows = len(experiment.problem.train)
    if rows <= SAMPLE_ROWS or "rate" not in experiment.kind.settings:  # no trial is made of a tree
        return np.arange(rows)
    learner = experiment.learner()
    count = max(SAMPLE_ROWS, rows * SAMPLE_WORK // max(learner.length * learner.work_per_step, 1))
    return np.sort(np.random.default_rng(0).choice(rows, min(count, rows), replace=False))
