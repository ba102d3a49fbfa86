"""Holds a program to settings that were asked for: an assignment's, or the user's corrections."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from neuronscope.engine.i18n import _
from neuronscope.engine.models.parsing import as_typed
from neuronscope.engine.models.settings import SETTINGS, WHOLE_SET
from neuronscope.engine.teaching.debugging.describing import MODEL_OF
from neuronscope.engine.teaching.debugging.feeds import Coding, Feed
from neuronscope.engine.teaching.debugging.fitting import Fit, Seen
from neuronscope.engine.teaching.debugging.rows import Rows
from neuronscope.engine.teaching.slips import SLIPS, Cause

# These decide each update. The others that can be checked describe the run as a whole.
OF_UPDATES = {
    "model",
    "rate",
    "convention",
    "tie",
    "reduce",
    "half",
    "loss",
    "l1",
    "l2",
    "activation",
    "optimiser",
    "momentum",
}
OF_THE_RUN = {
    "init",
    "order",
    "batch",
    "bias",
    "hidden",
    "epochs",
    "steps",
    "scale",
    "output_activation",
    "freeze_bias",
}
_OUTPUTS = {"perceptron": "step", "adaline": "sum", "linear": "sum"}


def unmet(required: Mapping[str, Any], settings: Mapping[str, Any], rows: Rows) -> dict[str, Any]:
    """What the program has in place of each setting that it does not meet."""
    fit, count = rows.fit, len(rows.X)
    per_epoch = -(-count // fit.batch)
    last = Seen.of(fit.stretch, fit.wiring, np.arange(len(fit.stretch.looks))[-per_epoch:])
    has_converged = fit.way.jumps and not last.change.any()
    own = {
        name: SETTINGS[name].default for name in ("l1", "l2", "optimiser", "momentum", "freeze_bias")
    } | dict(settings)
    own |= {"epochs": fit.stretch.length / per_epoch, "scale": _scaling(rows)}
    own |= {"output_activation": fit.way.last} if fit.way.hidden else {}

    def meets(name: str, wanted: Any) -> bool:
        match name:
            case "model" if {wanted, own[name]} == {"adaline", "linear"}:
                return True
            case "init":
                start = np.zeros(len(fit.groups)) if own[name] == "zeros" else np.array(own[name])
                if wanted == "random":
                    return not np.isin(start, (0, 1)).all()
                asked = np.array({"zeros": 0.0, "ones": 1.0}.get(wanted, wanted))
                return asked.size in (1, start.size) and bool(
                    np.isclose(start, asked, 1e-6)[fit.exists].all()
                )
            case "batch":
                return min(wanted or count, count) == fit.batch
            case "order":
                return bool(wanted == own[name] or own["batch"] == WHOLE_SET)
            case "epochs" | "steps":
                return wanted is None or own[name] == wanted or (has_converged and own[name] < wanted)
            case "scale":
                return bool(wanted in ("none", own[name]))
        return (
            math.isclose(own[name], wanted, rel_tol=1e-6)
            if isinstance(wanted, float)
            else own[name] == wanted
        )

    return {name: own[name] for name, wanted in required.items() if name in own and not meets(name, wanted)}


def unchecked(required: Mapping[str, Any]) -> list[str]:
    """The titles of settings that a program's updates cannot show."""
    names = required.keys() & SETTINGS.keys() - OF_UPDATES - OF_THE_RUN
    return [_(SETTINGS[name].title) for name in sorted(names) if required[name] != SETTINGS[name].default]


def _scaling(rows: Rows) -> str:
    X = rows.X[:, np.ptp(rows.X, axis=0) > 0]
    if np.allclose(X.mean(axis=0), 0, atol=1e-5) and np.allclose(X.std(axis=0), 1, atol=0.5 / len(X) + 0.05):
        return "standard"
    return "unit" if X.size and X.min() >= 0 and X.max() <= 1 else "none"


def as_required(right: Fit, settings: Mapping[str, Any]) -> Fit:
    """The rule of these settings, on the program's weights and rows."""
    way, feed, model = right.way, right.feed, settings["model"]
    last = way.last if model == "network" else next((k for k, v in MODEL_OF.items() if v == model), "linear")
    convention = settings.get("convention", "zero-one")
    low = -1.0 * (last == "hinge" or (last in ("step", "linear") and convention != "zero-one"))
    if model not in ("linear", "network", "softmax") and way.sizes[-1] == 1:
        feed = Feed(feed.inputs, feed.labels, Coding(feed.coding.ones or (1.0,), low))
    loss = settings.get("loss", "cross-entropy") if last in ("sigmoid", "softmax") else "squared"
    tie = "both" if convention == "margin" else settings.get("tie", way.tie)
    way = way.but(
        last=last,
        low=low,
        loss=loss,
        tie=tie,
        reduce=settings["reduce"],
        hidden=way.hidden and settings["activation"],
    )
    times = (
        0.5
        if last == "step" and convention == "margin"
        else 1 + (not settings["half"] and loss == "squared" and not way.jumps)
    )
    penalty = next((name for name in ("l2", "l1") if settings.get(name)), "")
    pull = "momentum" if settings.get("optimiser") == "momentum" else penalty
    strength = (
        settings.get("momentum", 0.0) if pull == "momentum" else settings["rate"] * settings.get(pull, 0.0)
    )
    reached = np.bincount(right.groups, ~right.wiring.is_bias | (pull == "momentum")) > 0
    return right.but(
        way=way,
        feed=feed,
        rate=settings["rate"] * times,
        pull=pull,
        strength=strength,
        strengths=1.0 * reached,
    )


def cause_of(name: str, own: Any, wanted: Any, right: Fit) -> Cause:
    """The slip of log checking that makes this change, if there is one."""
    changes = [{name: own}]
    changes += [{"output": _OUTPUTS[own]}] if name == "model" and own in _OUTPUTS else []
    changes += [{"slope": True}] if name == "loss" and own == "squared" else []
    changes += [{"penalty_factor": own / wanted}] if name in ("l1", "l2") and wanted else []
    changes += (
        [{"half": False}]
        if name == "rate" and math.isclose(own, 2 * wanted) and right.way.loss == "squared"
        else []
    )
    traits = right.way.traits | {"squared", name} if not right.way.jumps else right.way.traits
    slip = next(
        (s for s in SLIPS if any(each in s.ways for each in changes) and traits & set(s.traits or traits)),
        None,
    )
    return (
        Cause(slip.name, _(slip.text))
        if slip
        else Cause(f"other-{name.replace('_', '-')}", said(name, own, wanted))
    )


def said(name: str, own: Any, wanted: Any) -> str:
    setting = SETTINGS[name]
    shown = [as_typed(setting.spelt(each))[:60] for each in (own, wanted)]
    return _("{setting}: the program has {own}, but {wanted} was asked for.").format(
        setting=_(setting.title), own=shown[0], wanted=shown[1]
    )
