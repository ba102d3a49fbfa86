"""Fits a run's peers, and holds each against the run's own end."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from neuronscope.engine.analysis.peers.causes import AGREEMENT, causes, gap_between
from neuronscope.engine.analysis.peers.table import Peer, peers_of
from neuronscope.engine.analysis.separation import maximum_margin
from neuronscope.engine.analysis.trials import affordable_steps, reach
from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.dataset import LARGEST_VALUE
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _, ngettext
from neuronscope.engine.models.learner import Model
from neuronscope.engine.notation import number
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.timeline import Moment

WORK = 1_000_000_000
SOURCE_WIDTH = 56


@dataclass(frozen=True)
class Fit:
    name: str
    verdict: str
    source: str = ""
    model: Model | None = None  # one of ours that predicts as it does
    parameters: Floats | None = None
    merits: Mapping[str, float] = field(default_factory=dict)  # the merit on each part, by its name
    agrees: bool = False
    bridge: Mapping[str, Any] | None = None  # changes of settings that would make it equivalent


class Beside(NamedTuple):
    ours: Moment
    merits: Mapping[str, float]
    terms: list[str]  # a name for each parameter
    fits: list[Fit]


def beside(experiment: Experiment, *, matched: bool = True) -> Beside:
    """At the end of the run, or as far into a very long one as is quick."""
    if experiment.data.targets and not len(experiment.problem.train):
        raise InputError(_("There are no points to learn from yet."))
    if not experiment.data.targets and len(np.unique(experiment.problem.train.y)) < 2:
        raise InputError(_("scikit-learn needs points of at least two classes."))
    peers = peers_of(experiment)
    ours = reach(experiment, WORK, peers[0].most_steps)
    fits = [_fit(peer, ours, matched=matched) for peer in peers]
    if ours.model.trained_line and not experiment.data.targets:
        fits.append(_widest(experiment))
    terms = [term for term, _name, _value in ours.model.weight_table()]
    return Beside(ours, _merits(ours.model), terms[: len(ours.model.parameters)], fits)


def _fit(peer: Peer, ours: Moment, *, matched: bool) -> Fit:
    experiment, problem = ours.experiment, ours.model.learner.problem
    own = peer.experiment_like(experiment)
    if not peer.convert:
        return _fit_trees(peer, ours, ours if own is experiment else reach(own, WORK), matched=matched)
    # Another rule has no reason to stop where this one did.
    steps = ours.step if own is experiment else affordable_steps(own.learner(), WORK)
    call = peer.call(experiment, steps, matched=matched)
    source = call.source(SOURCE_WIDTH)
    try:
        with np.errstate(all="ignore"):
            model = peer.as_model(call.fit(problem.train), experiment)
    except ValueError as error:
        return Fit(peer.name, _("It could not be fitted: {reason}").format(reason=error), source)
    parameters = model.parameters
    if not np.abs(parameters).max() < LARGEST_VALUE:
        return Fit(peer.name, _("It diverged."), source)
    if parameters.shape != ours.model.parameters.shape:
        return Fit(peer.name, " ".join(call.differences), source, model, None, _merits(model))
    gap = gap_between(parameters, ours.model.parameters)
    dust = 1e-13 * experiment.applied.rate * problem.largest_input  # what rounding leaves of weights of 0
    agrees = gap <= max(AGREEMENT * float(np.abs(parameters).max()), min(dust, 1e-12))
    if agrees:
        verdict = _agreement(gap, len(parameters))
    else:
        verdict = " ".join([_("The weights differ."), *causes(peer, call, ours, parameters)])
    if agrees and experiment.applied.threshold is not None:
        verdict += " " + _("The scores differ by this run's moved threshold.")
    return Fit(peer.name, verdict, source, model, parameters, _merits(model), agrees, call.bridge)


def _fit_trees(peer: Peer, ours: Moment, grown: Moment, *, matched: bool) -> Fit:
    """Trees have no weights, so they are compared by what they predict."""
    problem, call = ours.model.learner.problem, peer.call(ours.experiment, grown.step, matched=matched)
    estimator = call.fit(problem.train)
    parts = list(problem.parts.values())
    predicted = [estimator.predict(part.X).reshape(part.y.shape) for part in parts]

    def predicts_as(model: Model) -> bool:
        # A forest's mean depends, in its last digit, on the order in which it is summed.
        alike = partial(np.allclose, rtol=0, atol=1e-13 * problem.data.largest_target)
        return all(map(alike, predicted, (model.respond_to(part).predicted for part in parts)))

    scores = [problem.task.merit(each, part.y) for each, part in zip(predicted, parts, strict=True)]
    agrees = grown is ours and predicts_as(ours.model)
    return Fit(
        peer.name,
        _("It predicts every point as this run does.") if agrees else " ".join(call.differences),
        call.source(SOURCE_WIDTH),
        grown.model if matched else None,
        merits=dict(zip(problem.parts, scores, strict=True)),
        agrees=agrees,
    )


def _merits(model: Model) -> dict[str, float]:
    parts = model.learner.problem.parts
    return {name: score.merit for name, part in parts.items() if (score := model.score(part))}


def _agreement(gap: float, count: int) -> str:
    if not gap:
        return _("The weights agree, to the last digit.")
    text = ngettext(
        "The weights agree: {count:,} number, within {gap}.",
        "The weights agree: all {count:,} numbers, within {gap}.",
        count,
    )
    return text.format(count=count, gap=number(gap))


def _widest(experiment: Experiment) -> Fit:
    name, train = _("Maximum margin"), experiment.problem.train
    if (line := maximum_margin(train.X, train.y)) is None:
        return Fit(name, _("No separating line was found, so there is no margin to widen."))
    parameters = np.append(line.weights, line.bias)
    model = experiment.with_settings(model="svm", threshold=None).learner().with_parameters(parameters)
    verdict = _("The one line that is furthest from both classes, solved exactly: {margin} from each.")
    source = (
        '# Solved directly. This call comes near it:\npeer = svm.SVC(kernel="linear", C=1e6)\npeer.fit(X, y)'
    )
    margin = number(1 / float(np.linalg.norm(line.weights)))
    return Fit(name, verdict.format(margin=margin), source, model, parameters, _merits(model))
