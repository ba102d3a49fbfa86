"""Training and validation error against one setting: what a model is chosen by."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.classification import Classification
from neuronscope.engine.data.feature_maps import polynomial_inputs
from neuronscope.engine.data.problem import Problem, prepare_afresh
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.settings import SETTINGS
from neuronscope.engine.notation import number, percent
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.folds import Fit, fits

KEPT_VALUES = 10_000_000  # the folds stay prepared while together they hold no more
MOST_INPUTS = 300  # that a degree may make
FEWEST_ROWS, SHARES = 4, (0.05, *(tenths / 10 for tenths in range(1, 11)))  # of the training rows


class Axis(NamedTuple):
    title: str
    values: tuple[float, ...]  # from the first to try to the last
    logarithmic: bool = True
    simpler: int = -1  # of equally good values, the smallest (−1) or the largest (1) is chosen


_PENALTIES = (0.0, 1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3, 1.0)
_LENGTHS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
AXES = {
    "degree": Axis(N_("Degree"), tuple(range(1, 11)), logarithmic=False),
    "hidden": Axis(N_("Neurons in each hidden layer"), (1, 2, 3, 4, 6, 8, 12, 16), logarithmic=False),
    "depth": Axis(N_("Depth limit"), (*range(1, 11), 12), logarithmic=False),
    "l2": Axis(N_("L2 penalty"), _PENALTIES, simpler=1),
    "l1": Axis(N_("L1 penalty"), _PENALTIES, simpler=1),
    "rate": Axis(N_("Learning rate η"), (1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0)),
    "epochs": Axis(N_("Epochs"), _LENGTHS),
    "steps": Axis(N_("Steps"), _LENGTHS[:7]),
    "train_rows": Axis(N_("Training rows"), (), logarithmic=False, simpler=1),
}


def axes_of(experiment: Experiment) -> list[str]:
    """The settings that can be swept, the likeliest first."""
    idle = {"epochs", "steps"} - {experiment.kind.length}
    if not experiment.settings.hidden:
        idle.add("hidden")
    if polynomial_inputs(len(experiment.features), 2) > MOST_INPUTS:
        idle.add("degree")
    names = [name for name in AXES if experiment.uses(name) and name not in idle]
    return sorted(names, key=lambda name: name != "hidden")


def quantities_of(experiment: Experiment) -> list[str]:
    """The share of rows that are `wrong`, or the `loss`: whichever can be compared between settings."""
    if not experiment.task.able(Classification):
        return ["loss"]
    rule = experiment.kind.rule.under(experiment.applied) if experiment.kind.rule else None
    return ["wrong"] if rule and (rule.jumps or rule.reports_penalty) else ["wrong", "loss"]


def value_text(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.6g}"


def error_text(error: float, quantity: str) -> str:
    if quantity == "loss":
        return _("loss {loss}").format(loss=number(error))
    return _("{share} wrong").format(share=percent(error))


class Point(NamedTuple):
    value: float
    fits: list[Fit]
    refusal: str = ""  # why it could not be run

    @property
    def failed(self) -> bool:
        return not self.fits or any(fit.diverged for fit in self.fits)

    def errors(self, part: str, quantity: str) -> Floats:
        """For each fold."""
        scores = (getattr(fit, part) for fit in self.fits)
        return np.array([score.loss if quantity == "loss" else 1 - score.merit for score in scores])

    def error(self, part: str, quantity: str) -> float:
        return float(self.errors(part, quantity).mean())

    def in_words(self, quantity: str) -> str:
        if self.failed:
            return self.refusal or _("At {value}, training diverges.").format(value=value_text(self.value))
        train, validation = (
            error_text(self.error(part, quantity), quantity) for part in ("train", "validation")
        )
        text = _("At {value}: {train} in training, {validation} in validation.")
        return text.format(value=value_text(self.value), train=train, validation=validation)


class Sweep:
    """The runs that differ from an experiment in one setting alone."""

    def __init__(self, experiment: Experiment, problem: Problem, name: str) -> None:
        self.name, self.axis = name, AXES[name]
        self._base = experiment.with_settings(fold=None)
        self._rows = 0
        folds = max(len(problem.folds), 1)
        is_small = folds * len(problem.data) * problem.train.X.shape[1] <= KEPT_VALUES
        self._prepare: Callable[..., Problem] = lru_cache(folds if is_small else 0)(prepare_afresh)
        if name == "train_rows":  # as many as the smallest fold trains on
            self._rows = problem.trainable - max(map(len, problem.folds), default=0)
        self.values = self._usual_values(experiment)
        self.include(experiment)

    def _usual_values(self, experiment: Experiment) -> list[float]:
        values: Iterable[float] = self.axis.values
        present = self.value_in(experiment) or 0
        if self.name == "train_rows":
            values = {max(min(FEWEST_ROWS, self._rows), round(self._rows * share)) for share in SHARES}
        elif self.name == "degree":
            width = len(experiment.features)
            values = (each for each in values if polynomial_inputs(width, int(each)) <= MOST_INPUTS)
        elif self.name == "epochs":
            values = (each for each in values if each <= max(10 * present, 100))
        elif self.name == "rate" and present < 1e-3:  # unscaled features need far smaller ones
            scale = 10.0 ** np.floor(np.log10(present) + 2)
            lowest = SETTINGS["rate"].limits[0]
            values = {max(float(f"{each * scale:.3g}"), lowest) for each in values}
        return sorted(values)

    def include(self, experiment: Experiment) -> None:
        """Add the experiment's own value, so that it is seen among the others."""
        value = self.value_in(experiment)
        if value is not None and value not in self.values:
            self.values = sorted([*self.values, value])

    def value_in(self, experiment: Experiment) -> float | None:
        """None where the setting has no place on the axis, as with no limit or unequal layers."""
        value = getattr(experiment.settings, self.name)
        if self.name == "hidden":
            return value[0] if len(set(value)) == 1 else None
        if self.name == "train_rows":
            return min(value or self._rows, self._rows)
        return None if self.name == "epochs" and experiment.settings.steps is not None else value

    def with_value(self, experiment: Experiment, value: float) -> Experiment:
        setting: Any = value
        if self.name == "hidden":
            setting = (value,) * len(experiment.settings.hidden)
        elif self.name == "train_rows" and value == self._rows:
            setting = None
        return experiment.with_settings(**SETTINGS[self.name].implies, **{self.name: setting})

    def holds(self, experiment: Experiment) -> bool:
        """Whether a sweep of that experiment would be this one."""
        plain = experiment.with_settings(fold=None)
        return self.with_value(plain, self.values[0]) == self.with_value(self._base, self.values[0]) and (
            plain.settings.init == self._base.settings.init
        )

    def point(self, value: float) -> Point:
        try:
            experiment = self.with_value(self._base, value)
            experiment.compile()
            return Point(value, fits(experiment, self._prepare))
        except InputError as error:
            return Point(value, [], str(error))

    def best(self, points: Iterable[Point], quantity: str) -> Point | None:
        """By the validation error alone."""
        return min(
            (point for point in points if not point.failed),
            key=lambda point: (
                float(f"{point.error('validation', quantity):.12g}"),
                -self.axis.simpler * point.value,
            ),
            default=None,
        )
