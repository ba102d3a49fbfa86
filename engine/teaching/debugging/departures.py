"""What a fit's factors say: that the rule is followed, or which slip is made."""

import numpy as np

from neuronscope.engine.arrays import Mask
from neuronscope.engine.teaching.debugging.fitting import Fit
from neuronscope.engine.teaching.debugging.program_slips import cause_named
from neuronscope.engine.teaching.slips import Cause

UNUSUAL = Cause("unusual", "")  # no rule that is known, yet it may be meant


def departure(fit: Fit) -> Cause | None:
    if fit.slip:
        return fit.slip[0]
    name = _of_pull(fit) or _of_rates(fit)
    return UNUSUAL if name == UNUSUAL.name else cause_named(name, fit.way) if name else None


def righted(fit: Fit) -> Fit:
    """The rule that was meant."""
    cause = departure(fit)
    right = fit.but(slip=None, rates=None)
    if fit.slip and fit.slip[1] is fit.way:  # the rule is right, and its targets are not
        right = right.but(feed=fit.feed.as_classes(fit.way.low))
    if fit.strengths is None or not fit.pull:
        return right
    if cause and cause.name in ("overwritten", "gradients-not-cleared") and fit.strength == 1:
        return right.but(pull="", strength=0.0, strengths=None)
    return right.but(strengths=1.0 * ~np.isclose(fit.strengths, _lost(fit) / fit.strength, rtol=1e-12))


def _lost(fit: Fit) -> Mask:
    """For each group, whether a step takes all of the old weight away, beside its penalty."""
    strengths = np.asarray(fit.strengths)
    return np.asarray((strengths > 1) & (strengths != fit.rates))


def unpenalised(fit: Fit) -> Mask:
    """The weights that a penalty leaves out. That is no known rule, but it may be meant."""
    is_free = np.asarray(fit.strengths)[fit.groups] == 0 if fit.pull and fit.strengths is not None else False
    return fit.exists & ~fit.wiring.is_bias & is_free


def _parts(fit: Fit, multiples: object) -> tuple[list[float], list[float]]:
    """The weights' and the biases', without repeats."""
    each = np.asarray(multiples)[fit.groups]
    weights, biases = (np.unique(each[fit.exists & (fit.wiring.is_bias == side)]) for side in (False, True))
    return weights.tolist(), biases.tolist()


def _of_pull(fit: Fit) -> str:
    if not fit.pull or fit.strengths is None:
        return ""
    weights, biases = _parts(fit, fit.strengths)
    if fit.strength == 1 and fit.pull != "l1" and -1 not in weights + biases:
        return "overwritten" if fit.pull.startswith("l2") else "gradients-not-cleared"
    if _lost(fit).any():
        return "overwritten"
    if fit.pull.startswith("momentum"):
        return "" if set(weights + biases) == {1} and fit.pull == "momentum" else UNUSUAL.name
    if -1 in weights and not _of_rates(fit):
        return "penalty-sign"
    is_known = weights in ([1], [0, 1]) and biases in ([], [0], [1])  # `unpenalised` tells those two apart
    return "" if is_known or _of_rates(fit) else UNUSUAL.name


def _of_rates(fit: Fit) -> str:
    if fit.rates is None:
        return ""
    weights, biases = _parts(fit, fit.rates)
    if set(weights + biases) == {1}:
        return ""
    if -1 in weights + biases:
        return "update-sign"
    if 0 in weights:
        is_hidden = not fit.rates[0] and bool(fit.way.hidden)
        return "hidden-not-updated" if is_hidden else "weight-not-updated"
    if 0 in biases:
        return "bias-not-updated"
    return "uneven-rate"
