"""Fits a run's peers, and holds each against the run's own end."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from engine.analysis.peers.table import PEERS, Peer
from engine.analysis.separation import maximum_margin
from engine.analysis.trials import Progress, affordable_steps, trial
from engine.arrays import Floats
from engine.errors import InputError
from engine.experiment import Experiment
from engine.i18n import _, ngettext
from engine.models.learner import Model
from engine.notation import number
from engine.run import Moment

AGREEMENT = 1e-6  # of the largest weight
WORK = 1_000_000_000
SOURCE_WIDTH = 56


@dataclass(frozen=True)
class Fit:
    name: str
    verdict: str
    source: str = ""
    model: Model | None = None  # one of ours that predicts as it does
    parameters: Floats | None = None
    accuracies: tuple[float | None, ...] = (None, None)  # on the training and the test set
    agrees: bool = False
    bridge: Mapping[str, Any] | None = None  # changes of settings that would make it equivalent


class Beside(NamedTuple):
    ours: Moment
    accuracies: tuple[float | None, ...]
    terms: list[str]  # a name for each parameter
    fits: list[Fit]


def beside(
    experiment: Experiment, progress: Progress = lambda share: None, *, matched: bool = True
) -> Beside:
    """At the end of the run, or as far into a very long one as is quick."""
    if len(np.unique(experiment.problem.train.y)) < 2:
        raise InputError(_("scikit-learn needs points of at least two classes."))
    ours = trial(experiment, affordable_steps(experiment.learner(), WORK), progress)[1]
    fits = []
    for peer in PEERS[experiment.settings.model]:
        progress(1.0)
        fits.append(_fit(peer, ours, matched=matched))
    progress(1.0)
    if ours.model.learner.line(ours.model.state):
        fits.append(_widest(experiment))
    terms = [term for term, _name, _value in ours.model.learner.weight_table(ours.model.state)]
    return Beside(ours, _accuracies(ours.model), terms[: len(ours.model.parameters)], fits)


def _fit(peer: Peer, ours: Moment, *, matched: bool) -> Fit:
    experiment = ours.experiment
    own = peer.experiment_like(experiment)
    # Another rule has no reason to stop where this one did.
    steps = ours.step if own is experiment else affordable_steps(own.learner(), WORK)
    call = peer.call(experiment, steps, matched=matched)
    source = call.source(SOURCE_WIDTH)
    try:
        estimator = call.fit(ours.model.learner.problem.train)
    except ValueError as error:
        return Fit(peer.name, _("It could not be fitted: {reason}").format(reason=error), source)
    parameters = _parameters(estimator)
    if not np.abs(parameters).max() < 1e100:
        return Fit(peer.name, _("It diverged."), source)
    if call.name == "SGDClassifier":  # its threshold is always 0
        own = own.with_settings(convention="plus-minus")
    model = _model(own, parameters)
    gap = float(np.abs(parameters - ours.model.parameters).max())
    agrees = gap <= AGREEMENT * float(np.abs(parameters).max())
    verdict = _agreement(gap, len(parameters)) if agrees else _disagreement(call.differences, ours)
    return Fit(peer.name, verdict, source, model, parameters, _accuracies(model), agrees, call.bridge)


def _parameters(estimator: Any) -> Floats:
    return np.append(estimator.coef_, estimator.intercept_)


def _model(experiment: Experiment, parameters: Floats) -> Model:
    learner = experiment.with_settings(threshold=None).learner()
    return Model(learner, learner.start()).with_parameters(parameters)


def _accuracies(model: Model) -> tuple[float | None, ...]:
    problem = model.learner.problem
    return tuple(
        score.accuracy if score else None for score in map(model.score, (problem.train, problem.test))
    )


def _agreement(gap: float, count: int) -> str:
    if not gap:
        return _("The weights agree, to the last digit.")
    text = ngettext(
        "The weights agree: {count:,} number, within {gap}.",
        "The weights agree: all {count:,} numbers, within {gap}.",
        count,
    )
    return text.format(count=count, gap=number(gap))


def _disagreement(differences: tuple[str, ...], ours: Moment) -> str:
    if ours.status == "diverged":
        differences = (_("It clips very large errors, where this run diverges."), *differences)
    rounding = _("The settings are equivalent, but steps this large magnify differences in rounding.")
    return " ".join([_("The weights differ."), *(differences or [rounding])])


def _widest(experiment: Experiment) -> Fit:
    name, train = _("Maximum margin"), experiment.problem.train
    if (line := maximum_margin(train.X, train.y)) is None:
        return Fit(name, _("No separating line was found, so there is no margin to widen."))
    parameters = np.append(line.weights, line.bias)
    model = _model(experiment.with_settings(model="perceptron"), parameters)
    verdict = _("The one line that is furthest from both classes, solved exactly: {margin} from each.")
    source = (
        '# Solved directly. This call comes near it:\npeer = svm.SVC(kernel="linear", C=1e6)\npeer.fit(X, y)'
    )
    margin = number(1 / float(np.linalg.norm(line.weights)))
    return Fit(name, verdict.format(margin=margin), source, model, parameters, _accuracies(model))
