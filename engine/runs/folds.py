"""Cross-validation: the same settings trained once for each fold, and scored on the rows left out."""

from collections.abc import Callable
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.data.problem import Preparation, Problem, prepare_afresh
from neuronscope.engine.data.task import Score
from neuronscope.engine.models.learner import Model
from neuronscope.engine.models.settings import MOST_FOLDS
from neuronscope.engine.models.training import tally
from neuronscope.engine.progress import report
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.replay import Replay
from neuronscope.engine.runs.timeline import Moment

Prepare = Callable[[Dataset, Preparation], Problem]


class Fit(NamedTuple):
    train: Score
    validation: Score
    diverged: bool


def fits(
    experiment: Experiment,
    prepare: Prepare = prepare_afresh,
    epochs: float | None = None,
    most: int = MOST_FOLDS,
) -> list[Fit]:
    """One for each fold; or, without folds, one for the validation rows. No test row is scored."""
    found, folds = [], experiment.settings.folds
    for done, fold in enumerate(range(1, min(folds, most) + 1) if folds else [None]):
        each = experiment.with_settings(fold=fold)
        problem = prepare(each.data, each.preparation)
        if not len(problem.validation) or (folds and not problem.folds):
            return []
        learner = each.kind.learner(problem, each.applied)
        steps = learner.length if epochs is None else round(epochs * learner.steps_per_epoch)
        learner.get_ready_for(max(folds, 1) * steps * learner.batch)
        report(done / max(folds, 1))
        model = Model(learner, Replay(learner).between(learner.start(), 0, min(steps, learner.length)))
        train, validation = model.score(problem.train), model.score(problem.validation)
        assert train and validation
        found.append(Fit(train, validation, model.state[tally.STATUS] == tally.DIVERGED))
    return found


@lru_cache(maxsize=1)  # several files may be written of one moment
def fold_fits(moment: Moment) -> list[Fit]:
    """Every fold, trained for as many epochs as this moment has had; at a run's end, to its own."""
    if not moment.model.learner.problem.folds:
        return []
    return fits(moment.experiment, epochs=None if moment.status else moment.epochs)


def mean_score(scores: list[Score]) -> Score:
    """Each fold counts alike, as in scikit-learn."""
    loss, merit = fmean(each.loss for each in scores), fmean(each.merit for each in scores)
    rows, has_merit = sum(each.rows for each in scores), all(each.has_merit for each in scores)
    return type(scores[0])(rows, loss, merit, has_merit)
