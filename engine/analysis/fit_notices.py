"""What to notice about a linear model of numbers, by holding it against the exact least-squares fit."""

from contextlib import suppress
from functools import cached_property

import numpy as np

from neuronscope.engine.analysis.least_squares import least_squares
from neuronscope.engine.analysis.remedies import MOST_SQUARED_FEATURES, Remedies, Remedy
from neuronscope.engine.arrays import Floats
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import number, percent
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.timeline import Moment

NEAR = 0.1  # of the lowest loss, which single samples' steps never quite settle on
ROWS_PER_WEIGHT = 4  # with fewer, a closer fit may be one to noise
Finding = tuple[str, str, Remedy | None]  # its kind, its sentence, and what would mend it


class FitWatcher:
    def __init__(self, experiment: Experiment, remedies: Remedies) -> None:
        self._experiment, self._remedies = experiment, remedies
        self._train = experiment.problem.train

    def finding(self, moment: Moment) -> Finding | None:
        """At the end of a run."""
        return self._curved or self._short_of_lowest(moment) or self._outlier

    @cached_property
    def _lowest(self) -> Floats:
        return _lowest_losses(self._experiment)

    @cached_property
    def _dust(self) -> float:
        """A loss that nobody would see on the plane."""
        return 1e-3 * float(self._train.y.var())

    def _short_of_lowest(self, moment: Moment) -> Finding | None:
        lowest = float(self._lowest.mean())
        if not moment.train or moment.train.loss <= (1 + NEAR) * lowest + self._dust:
            return None
        text = _("It is still short of the least-squares fit, whose loss is {loss}.")
        shown = 0.0 if lowest < 1e-20 * self._dust else lowest
        return "short", text.format(loss=number(shown)), self._remedies.nearer_to(lowest)

    @cached_property
    def _curved(self) -> Finding | None:
        experiment, lowest = self._experiment, self._lowest.mean()
        if (
            experiment.problem.terms
            or len(experiment.features) > MOST_SQUARED_FEATURES
            or lowest < self._dust
        ):
            return None
        for degree in (2, 3):
            with suppress(InputError):  # the products are too large
                curved = experiment.with_settings(degree=degree)
                if len(self._train) < ROWS_PER_WEIGHT * (curved.problem.train.X.shape[1] + 1):
                    break
                if _lowest_losses(curved).mean() < lowest / 2:
                    text = _("The residuals follow a curve: with degree {degree}, the loss could be halved.")
                    return "curved", text.format(degree=degree), self._remedies.curve(degree)
        return None

    @cached_property
    def _outlier(self) -> Finding | None:
        losses = self._lowest
        if len(losses) < 10 or losses.mean() < self._dust or losses.max() < 0.6 * losses.sum():
            return None
        text = _("Row {row:,} alone makes {share} of the best fit's loss: squaring lets it pull the line.")
        row, share = int(self._train.rows[losses.argmax()]) + 1, float(losses.max() / losses.sum())
        return "outlier", text.format(row=row, share=percent(share)), None


def _lowest_losses(experiment: Experiment) -> Floats:
    """Each training row's, under the least-squares fit."""
    problem = experiment.problem
    return np.asarray(least_squares(problem, bias=experiment.applied.bias).respond_to(problem.train).loss)
