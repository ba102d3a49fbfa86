"""The figures of a fit to one target, and of cross-validation."""

from collections.abc import Callable
from functools import lru_cache, partial
from statistics import fmean

import numpy as np

from neuronscope.engine.analysis.least_squares import least_squares
from neuronscope.engine.arrays import Floats
from neuronscope.engine.models.learner import Model
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.folds import fits
from neuronscope.engine.runs.timeline import Moment
from neuronscope.engine.teaching.lessons.figure import Figure


def _fits_one_target(moment: Moment) -> bool:
    return len(moment.experiment.data.targets) == 1 and moment.train is not None


def _best(moment: Moment) -> Model:
    learner = moment.model.learner
    return least_squares(learner.problem, bias=learner.settings.bias)


def _residuals(model: Model) -> Floats:
    train = model.learner.problem.train
    return np.asarray(train.y.ravel() - model.respond_to(train).output.ravel())


def _loss(model: Model) -> float:
    return float(np.square(_residuals(model)).mean())


def _largest_x(moment: Moment) -> float:
    problem = moment.model.learner.problem
    return float(problem.points(problem.train.rows)[:, 0].max())


def _prediction_there(moment: Moment) -> float | None:
    if len(moment.experiment.features) > 1:
        return None
    return float(moment.model.respond(np.array([[_largest_x(moment)]])).output.item())


@lru_cache(maxsize=4)
def _fold_losses(experiment: Experiment) -> list[float]:
    return [fit.validation.loss for fit in fits(experiment)]


def _of_folds(choose: Callable[[list[float]], float], moment: Moment) -> float | None:
    losses = _fold_losses(moment.experiment) if moment.model.learner.problem.folds else []
    return choose(losses) if losses else None


_OF_ONE_TARGET: dict[str, Callable[[Moment], float | None]] = {
    "best_w1": lambda m: float(_best(m).parameters[0]),
    "best_b": lambda m: float(_best(m).parameters[-1]),
    "best_loss": lambda m: _loss(_best(m)),
    "excess_loss": lambda m: _loss(m.model) - _loss(_best(m)),
    "mean_residual": lambda m: float(_residuals(m.model).mean()),
    "largest_x": _largest_x,
    "largest_x_prediction": _prediction_there,
}

FIT_FIGURES = {
    **{name: Figure(read).only_if(_fits_one_target) for name, read in _OF_ONE_TARGET.items()},
    "mean_fold_loss": Figure(partial(_of_folds, fmean)),
    "lowest_fold_loss": Figure(partial(_of_folds, min)),
    "highest_fold_loss": Figure(partial(_of_folds, max)),
    "fold_loss_range": Figure(partial(_of_folds, lambda losses: max(losses) - min(losses))),
}
