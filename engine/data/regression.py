"""The task of predicting numbers. A label is a row with a number for each target, never scaled."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from neuronscope.engine.arrays import Floats, Indices, Mask, Matrix
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.data.task import Code, Labels, Response, Score, Task
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.notation import column_title, digits_to_tell_apart, number

WORST_R2 = -1e300  # a diverging run's stays finite


def variances(y: Labels) -> Floats:
    """Of each target. Rounding must not give a constant one any."""
    return np.where((y == y[:1]).all(axis=0), 0.0, y.var(axis=0))


def r2(errors: Floats, y: Labels) -> Floats:
    """From each target's mean squared error, along the last axis.

    As in scikit-learn, targets count alike, and a constant one scores 1 if it is met exactly, or else 0.
    """
    spread = variances(y)
    with np.errstate(all="ignore"):
        each = np.where(spread > 0, 1 - errors / spread, errors == 0)
    return np.asarray(np.maximum(each, WORST_R2).mean(axis=-1))


class RegressionScore(Score):
    """Its loss is the mean squared error, summed over the targets."""

    @property
    def r2(self) -> float:
        return self.merit

    @property
    def rmse(self) -> float:
        return math.sqrt(self.loss)

    def merit_text(self) -> str:
        if not self.has_merit:
            return "R² –"
        # A rounded 1 would claim a perfect fit.
        is_nearly_one = self.r2 < 1 and digits_to_tell_apart(self.r2, 1.0, most=16) > 0
        return "R² > 0.9999" if is_nearly_one else f"R² = {number(self.r2)}"

    def merit_figure(self) -> str:
        return self.merit_text().removeprefix("R² ").removeprefix("= ")

    def headline(self) -> str:
        return self.merit_text() if self.has_merit else self.in_words(brief=True)

    def in_words(self, *, brief: bool = False) -> str:
        text = _("RMSE {error}") if brief else _("root mean squared error {error}")
        return text.format(error=number(self.rmse))


@dataclass(frozen=True)
class Regression(Task):
    names: tuple[str, ...]  # of the targets

    score_type = RegressionScore
    merit_name, merit_title = N_("r2"), N_("R²")
    merit_hint = N_("1 is a perfect fit, 0 is no better than the mean, and below 0 is worse")
    code = Code(
        columns="the features, then the target",
        labels="{table}[:, -1]",
        report='e = {y} - model.predict({X})\nprint("{title} mean squared error:", (e**2).sum() / len(e))',
        answer="{predicted}",
    )

    def labels(self, data: Dataset, notes: list[str]) -> tuple[Labels, Indices]:
        return data.y, np.arange(len(data))

    @property
    def outputs(self) -> int:
        return len(self.names)

    def blank(self, rows: int) -> Labels:
        return np.zeros((rows, self.outputs))

    def targets(self, y: Labels, outputs: int, low: float = 0.0) -> Matrix:
        return np.ascontiguousarray(y, np.float64)

    def decide(self, z: Floats, a: Floats, cutoff: float = 0.0) -> Labels:
        return a

    def respond(self, z: Floats, a: Floats, loss: Floats) -> Response:
        """z and the output are the first target's."""
        return Response(z[:, 0], a[:, 0], a, np.ones(len(z)), loss)

    def wrong(self, predicted: Labels, y: Labels) -> Mask:
        """A number is nearer or further, never a mistake to be marked."""
        return np.zeros(len(y), bool)

    def merit(self, predicted: Labels, y: Labels) -> float:
        return float(r2(np.square(y - predicted).mean(axis=0), y))

    def has_merit(self, y: Labels) -> bool:
        """R² would divide by zero where no target varies."""
        return bool((y != y[:1]).any())

    def baseline(self, y: Labels) -> tuple[float, str]:
        text = _("This is no better than always guessing the mean, {mean}.")
        return 0.0, text.format(mean=self.title(y.sum(axis=0) / max(len(y), 1)))

    def title(self, label: Any, beside: str = "") -> str:
        text = ", ".join(map(number, np.ravel(label).tolist()))
        return "" if text == beside else text

    def output_names(self, outputs: int) -> tuple[str, ...]:
        return self.names

    def described(self) -> dict[str, list[str]]:
        return {"targets": list(self.names)}

    def summary(self) -> str:
        names = ", ".join(f"“{column_title(name)}”" for name in self.names)
        return _("Task: regression, which predicts {names} as a number.").format(names=names)

    def special_case(self, y: Labels, sample_X: Matrix, sample_y: Labels) -> str:
        if len(y) == 1:
            return _("There is only one point, so a perfect fit proves little, and R² says nothing.")
        if (y == y[0]).all():
            text = _("Every target is {value}, so a flat line fits them all, and R² says nothing.")
            return text.format(value=self.title(y[0]))
        if (sample_X == sample_X[0]).all() and len(sample_X) == len(y):
            return _("Every point has the same features, so the best that a model can do is their mean.")
        return ""
