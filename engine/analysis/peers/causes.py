"""Why a peer's weights differ from the run's. A cause that need not matter is tried before it is named."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from neuronscope.engine.analysis.peers.call import LARGEST_ERROR, Call
from neuronscope.engine.analysis.peers.table import Peer
from neuronscope.engine.arrays import Floats
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.models.adaline import Adaline
from neuronscope.engine.runs.run import Run
from neuronscope.engine.runs.timeline import Moment

AGREEMENT = 1e-6  # of the largest weight
NUDGES = 8


def gap_between(one: Floats, other: Floats) -> float:
    return float(np.abs(one - other).max())


def causes(peer: Peer, call: Call, ours: Moment, theirs: Floats) -> list[str]:
    tried = {text: call.trials[text] for text in call.differences if text in call.trials}
    mattering = _mattering(tried, ours)
    found = [text for text in call.differences if text in mattering or text not in tried]
    if peer.rule and (ours.status == "diverged" or _has_huge_errors(ours)):
        return [_("This run diverges, and it guards against that in its own way."), *found]
    if found:
        return found
    if not _rounding_explains(peer, call, ours, theirs):
        return [_("The cause is not known: neither a setting nor rounding was found to explain it.")]
    if "updates" in ours.model.learner.curves:
        return [_("Where a sum is exactly on the border on paper, rounding may put it on either side.")]
    return [_("The settings are equivalent, but training magnifies differences in rounding.")]


def _mattering(tried: Mapping[str, Mapping[str, Any]], ours: Moment) -> set[str]:
    """Those whose removal moves the weights: by itself, or else once the others are gone."""

    def without(texts: Iterable[str]) -> Floats:
        changes = {name: value for text in texts for name, value in tried[text].items()}
        run = Run(ours.experiment.with_settings(**changes))
        return run.at(changes.get("steps", ours.step)).model.parameters

    def differ(one: Floats, other: Floats) -> bool:
        return gap_between(one, other) > AGREEMENT * float(np.abs(one).max())

    try:
        alone = {text for text in tried if differ(ours.model.parameters, without([text]))}
        return alone or {text for text in tried if differ(without(tried), without(tried.keys() - {text}))}
    except InputError:  # a change leaves a setting's range
        return set(tried)


def _has_huge_errors(ours: Moment) -> bool:
    rule = ours.experiment.kind.rule
    if not (rule and issubclass(rule, Adaline)):  # the other rules' errors are bounded
        return False
    if ours.experiment.data.largest_target > LARGEST_ERROR:  # which the call itself names
        return False
    return float(np.abs(ours.model.respond_to(ours.model.learner.problem.train).z).max()) > LARGEST_ERROR


def _rounding_explains(peer: Peer, call: Call, ours: Moment, theirs: Floats) -> bool:
    """Whether a change in the inputs' last digit moves the peer by anything like the gap."""
    train, gap = ours.model.learner.problem.train, gap_between(theirs, ours.model.parameters)
    random = np.random.default_rng(0)
    for _nudge in range(NUDGES):
        X = train.X * (1 + np.finfo(float).eps * random.integers(-2, 3, train.X.shape))
        with suppress(ValueError), np.errstate(all="ignore"):
            nudged = peer.as_model(call.fit(replace(train, X=X)), ours.experiment).parameters
            if gap_between(nudged, theirs) > gap / 100:
                return True
    return False
