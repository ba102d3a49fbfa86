"""Exercises whose numbers suit a pencil, and whether an experiment can be worked by hand."""

from itertools import product

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.builtins import PLANE_FEATURES
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.i18n import _
from neuronscope.engine.models.catalogue import MODELS
from neuronscope.engine.models.rule import Rule
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.models.training import neuron_loop
from neuronscope.engine.notation import number as written
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.run import Run
from neuronscope.engine.teaching.method import further_options

POINTS = 4
MOST_PERCEPTRON_EPOCHS = 4


def pencil_rules() -> dict[str, type[Rule]]:
    """By model, the rules that there are exercises for."""
    return {name: kind.rule for name, kind in MODELS.items() if kind.rule and kind.rule.pencil_rates}


def obstacle(experiment: Experiment, most_inputs: int) -> str:
    """Why this experiment cannot be worked by hand; empty if it can."""
    train = experiment.problem.train
    if experiment.settings.model not in pencil_rules():
        return _("Exercises cover the perceptron, Adaline and logistic regression, not this model.")
    if further_options(experiment):
        return _("Exercises cover the plain rule, without penalties, optimisers or extra features.")
    if experiment.settings.batch != 1:
        return _("Exercises take one sample in each step, and this experiment takes a batch.")
    if not len(train):
        return _("There are no points to work with.")
    if train.X.shape[1] > most_inputs:
        return _("{count} features are too many to work by hand: the most is {most}.").format(
            count=train.X.shape[1], most=most_inputs
        )
    return ""


def exercise(number: int, like: Settings) -> Experiment:
    """The exercise of this number, under the rule, convention and tie rule of `like`."""
    model = like.model if like.model in pencil_rules() else Settings.model
    rule = pencil_rules()[model].under(Settings(convention=like.convention))
    random = np.random.RandomState(number)
    reach = 3 if rule.jumps else 2
    places = np.array([place for place in product(range(-reach, reach + 1), repeat=2) if any(place)], float)
    rate, low = float(random.choice(rule.pencil_rates)), written(rule.low)
    while True:
        X = places[random.choice(len(places), POINTS, replace=False)]
        side = X @ random.randint(-2, 3, 2) + random.randint(-2, 2) + 0.5  # so a line separates them
        if (side > 0).sum() != POINTS // 2:
            continue
        settings = Settings(
            model=model,
            rate=rate,
            epochs=MOST_PERCEPTRON_EPOCHS if rule.jumps else 2,
            init=pencil_start(random, 2, rate if rule.jumps else 0.5, bias=like.bias),
            convention=like.convention,
            tie=like.tie,
            bias=like.bias,
        )
        data = Dataset(f"exercise-{number}", PLANE_FEATURES, (low, "1"), X, (side > 0).astype(np.int64))
        if _is_instructive(made := Experiment(data, settings), rule):
            return made


def pencil_start(random: np.random.RandomState, inputs: int, unit: float, *, bias: bool) -> tuple[float, ...]:
    """Small multiples of `unit`, none of them 0, so that there is a line to draw and no term drops out."""
    start = np.round(random.choice([-2, -1, 1, 2], inputs + 1) * unit, 12)
    return (*start[:-1].tolist(), float(start[-1]) if bias else 0.0)


def _is_instructive(experiment: Experiment, rule: Rule) -> bool:
    run = Run(experiment)
    first_epoch = list(run.steps(POINTS))
    errors: Floats = np.array([step.record[0, neuron_loop.ERROR] for step in first_epoch])
    if rule.jumps:
        if not errors[0] or np.count_nonzero(errors) not in (2, 3):
            return False
        end = run.finish()
        return end.status == "converged" and bool(end.model.line and end.model.line.weights.any())
    if rule.passes_sum:  # each step adds a decimal, unless the numbers are kind
        is_short = np.allclose(errors, errors.round(2), rtol=0, atol=1e-9)
        return bool(is_short and np.abs(errors).min() > 0.05 and np.abs(errors).max() <= 3)
    return all(abs(step.record[0, neuron_loop.Z]) <= 3 for step in first_epoch)
