"""Exercises whose numbers suit a pencil, and whether an experiment can be worked by hand."""

from dataclasses import replace
from itertools import product

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.builtins import PLANE_FEATURES
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.i18n import _
from neuronscope.engine.models.catalogue import MODELS
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.models.rule import Rule
from neuronscope.engine.models.settings import WHOLE_SET, Settings
from neuronscope.engine.models.training import neuron_loop
from neuronscope.engine.notation import number as written
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.run import Run
from neuronscope.engine.teaching.methods import PENALTIES, further_options, has_layers
from neuronscope.engine.teaching.statement import statement

POINTS = 4
MOST_PERCEPTRON_EPOCHS = 4
VARIANTS = ("reduce", "half", "l1", "l2")  # an exercise keeps them, and its batch


def pencil_models() -> list[str]:
    """Those that there are exercises for."""
    return [
        name
        for name, kind in MODELS.items()
        if issubclass(kind.learner, Network) or (kind.rule and kind.rule.pencil_rates)
    ]


def nearest_pencil_model(model: str, *, numbers: bool) -> str:
    return model if model in pencil_models() else "linear" if numbers else Settings.model


def obstacle(experiment: Experiment, most_inputs: int, most_answers: int) -> str:
    """Why this experiment cannot be worked by hand; empty if it can."""
    train = experiment.problem.train
    if experiment.settings.model not in pencil_models():
        return _(
            "Exercises cover the perceptron, Adaline, linear and logistic regression, softmax and "
            "networks, not this model."
        )
    if further_options(experiment) - PENALTIES:
        return _("Exercises cover the plain rule and its penalties, without optimisers or extra features.")
    if experiment.applied.activation == "step":
        return _("A network of steps does not learn, so there is no step to work out.")
    if not len(train):
        return _("There are no points to work with.")
    if train.X.shape[1] > most_inputs:
        return _("{count} features are too many to work by hand: the most is {most}.").format(
            count=train.X.shape[1], most=most_inputs
        )
    learner = experiment.learner()
    network = learner.able(Network)
    if network and network.net.parameters > most_answers:
        return _("This network has too many weights to work by hand.")
    stated = statement(learner, learner.batch)
    if (count := learner.batch * len(stated.sample) + len(stated.updates)) > most_answers:
        text = _(
            "A step has {count:,} numbers, but {most} at most suit a pencil. Use a smaller batch or model."
        )
        return text.format(count=count, most=most_answers)
    return ""


def exercise(number: int, like: Settings, *, numbers: bool = False) -> Experiment:
    """The exercise of this number, under the rule of `like`. With `numbers`, a network predicts one."""
    like = replace(like, model=nearest_pencil_model(like.model, numbers=numbers))
    random, rule = np.random.RandomState(number), MODELS[like.model].rule
    name = f"exercise-{number}"
    if rule is None:
        made = _for_layers(name, like, random, numbers=numbers and bool(MODELS[like.model].most_targets))
    elif MODELS[like.model].classes:
        made = _for_classes(name, like, random, rule.under(Settings(convention=like.convention)))
    else:
        made = _for_line(name, like, random, rule.under(Settings()))
    batch = like.batch if like.batch == 2 or (like.batch == WHOLE_SET and not has_layers(made)) else 1
    return made.with_settings(batch=batch, **{each: getattr(like, each) for each in VARIANTS})


def _places(reach: int) -> Floats:
    return np.array([place for place in product(range(-reach, reach + 1), repeat=2) if any(place)], float)


def _for_line(name: str, like: Settings, random: np.random.RandomState, rule: Rule) -> Experiment:
    rate = float(random.choice(rule.pencil_rates))
    while True:
        x = random.choice(np.arange(-2.0, 3), POINTS, replace=False)
        y = random.choice([-2, -1, 1, 2]) * x + random.randint(-1, 3) + random.randint(-1, 2, POINTS)
        start = pencil_start(random, 1, 0.5, bias=like.bias)
        settings = Settings(model=like.model, rate=rate, epochs=2, init=start, bias=like.bias)
        if _is_instructive(
            made := Experiment(Dataset.of_numbers(name, ("x",), ("y",), x, y), settings), rule
        ):
            return made


def _for_layers(name: str, like: Settings, random: np.random.RandomState, *, numbers: bool) -> Experiment:
    """Two hidden neurons, or softmax over three classes."""
    kept = {each: getattr(like, each) for each in ("model", "loss", "bias", "freeze_bias")}
    activation = "sigmoid" if like.activation == "step" else like.activation
    settings = Settings(
        **kept, hidden=(2,), activation=activation, rate=float(random.choice([0.5, 0.1])), epochs=2
    )
    places, classes = _places(2), MODELS[like.model].classes[0]
    places = places[places.all(axis=1)]  # so that every weight moves
    while True:
        X, y = places[random.choice(len(places), POINTS, replace=False)], random.permutation(POINTS) % classes
        if numbers:
            data = Dataset.of_numbers(name, PLANE_FEATURES, ("y",), X, random.permutation(POINTS) / 2 - 0.5)
        else:
            data = Dataset(name, PLANE_FEATURES, tuple(map(str, range(classes))), X, y)
        made = with_pencil_layers(Experiment(data, settings), random, 0.1)
        step = next(Run(made).steps(1))
        moves = np.abs(step.after.parameters - step.before.parameters)
        if (moves[statement(step.before.learner, 1).moving] > 0.004 * settings.rate).all():
            return made


def with_pencil_layers(experiment: Experiment, random: np.random.RandomState, unit: float) -> Experiment:
    count = len(experiment.learner().parameters(experiment.learner().start()))
    start = random.choice([-1, 1], count) * random.randint(1, 9, count) * unit
    return experiment.with_settings(init=tuple(start.round(12).tolist()))


def _for_classes(name: str, like: Settings, random: np.random.RandomState, rule: Rule) -> Experiment:
    places = _places(3 if rule.jumps else 2)
    rate, low = float(random.choice(rule.pencil_rates)), written(rule.low)
    while True:
        X = places[random.choice(len(places), POINTS, replace=False)]
        side = X @ random.randint(-2, 3, 2) + random.randint(-2, 2) + 0.5  # so a line separates them
        if (side > 0).sum() != POINTS // 2:
            continue
        settings = Settings(
            model=like.model,
            rate=rate,
            epochs=MOST_PERCEPTRON_EPOCHS if rule.jumps else 2,
            init=pencil_start(random, 2, rate if rule.jumps else 0.5, bias=like.bias),
            convention=like.convention,
            tie=like.tie,
            bias=like.bias,
        )
        data = Dataset(name, PLANE_FEATURES, (low, "1"), X, (side > 0).astype(np.int64))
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
