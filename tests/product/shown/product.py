"""All that the tests of what is shown take from the engine, as plain text and arrays."""

from typing import NamedTuple

import numpy as np

from neuronscope.engine.analysis.chain import PHASES, Chain
from neuronscope.engine.models.network.explanation import Story, phase_sentence
from neuronscope.engine.models.network.layout import every_weight
from neuronscope.engine.models.network.learner import Network
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.notation import Row, Section
from neuronscope.engine.runs.run import Run


class Told(NamedTuple):
    """One step: what the run did, and everything that is printed about it."""

    number: int
    settings: object
    X: np.ndarray  # the training set, as the model receives it
    points: np.ndarray  # the same in the user's units
    places: np.ndarray  # of those rows in the dataset
    labels: np.ndarray
    classes: int
    rows: np.ndarray  # that this step learns from
    old: np.ndarray  # the weights that training moves, each neuron's bias after its weights
    new: np.ndarray
    predicting: np.ndarray  # the weights that answer after the step
    predicted: np.ndarray  # for each training row, before the step
    losses: tuple[float, float]  # over the training set, before and after
    pages: list[list[Section]]  # the short story, the full one, and then the chain rule
    sentences: list[str]  # the summary, and then any caption of the update


def steps_of(experiment, count):
    problem, train = experiment.problem, experiment.problem.train
    for step in Run(experiment).steps(count):
        short, full = step.explain(), step.explain(in_full=True)
        chains, captions = _chain_rule(step)
        yield Told(
            step.number,
            experiment.applied,
            train.X,
            problem.points(train.rows),
            train.rows,
            train.y,
            len(experiment.classes),
            step.rows,
            _moving(step.before),
            _moving(step.after),
            step.after.parameters,
            step.before.respond_to(train).predicted,
            (step.before.score(train).loss, step.after.score(train).loss),
            [short.sections, full.sections, *chains],
            [short.summary, *captions],
        )


def weights_at(experiment, step):
    return Run(experiment).at(step).model.parameters


def _moving(model):
    line = model.learner.able(Neuron) and model.learner.working_line(model.state)
    return np.append(line.weights, line.bias) if line else model.parameters


def _chain_rule(step):
    learner = step.before.learner
    if learner.able(Neuron):
        chain = Chain(learner, step)
        lines = [
            Row("", " ".join(chain.formulas(phase.key)))
            for phase in PHASES
            if phase.stage in ("backward", "update")
        ]
        phases = ("update",) if learner.problem.data.targets else ("prediction", "update")
        return [[Section("chain", "", lines)]], [chain.sentence(key) for key in phases]
    if learner.able(Network):
        story, weights = Story(learner, step, in_full=True), every_weight(learner.sizes)
        followed = weights[step.number % 3 :: max(len(weights) // 5, 1)]
        return [story.chain_rule(weight) for weight in followed], [phase_sentence(learner, "update")]
    return [], []
