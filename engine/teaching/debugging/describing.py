"""Puts a fit into Neuronscope's own terms: settings, an experiment, and the program's steps."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.data.dataset import Dataset
from neuronscope.engine.errors import InputError
from neuronscope.engine.models.settings import WHOLE_SET, Settings
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.teaching.debugging.feeds import NO_ROW
from neuronscope.engine.teaching.debugging.fitting import Fit, Seen
from neuronscope.engine.teaching.debugging.rates import own_numbers, readings
from neuronscope.engine.teaching.debugging.rows import Rows
from neuronscope.engine.teaching.debugging.verdict import Training
from neuronscope.engine.teaching.debugging.working import update_lines

MODEL_OF = {
    "step": "perceptron",
    "linear": "adaline",
    "sigmoid": "logistic",
    "hinge": "svm",
    "softmax": "softmax",
}


def descriptions(fit: Fit, rows: Rows, required: Mapping[str, Any] = {}) -> Iterator[dict[str, Any]]:
    """Settings that give this right rule, those first that use the program's own numbers."""
    way, numbers = fit.way, own_numbers(fit.stretch)
    shared = _shared_settings(fit, rows)
    conventions: dict[str, tuple[float, str | None]] = {
        "plus-minus" if rows.y.min() == -1 else "zero-one": (1, None)
    }
    if way.last == "step":
        ties = _ties(fit)
        conventions = {
            "plus-minus" if way.low else "zero-one": (
                1,
                ties[0] if ties and ties[0] != "both" else "positive",
            )
        }
        margin = {"margin": (1 - way.low, "positive")}
        conventions = (
            margin | conventions if ties == ["both"] else conventions | (margin if "both" in ties else {})
        )
    found = [
        (
            numbers.index(each.own) + each.is_odd * len(numbers),
            convention,
            tie,
            each.rate,
            each.reduce,
            each.half,
        )
        for convention, (times, tie) in conventions.items()
        for each in readings(fit, times * fit.rate, numbers)
    ]
    if way.last != "step" or "margin" not in conventions or len(ties) > 1:
        found.sort(key=lambda each: each[0])
    for convention, (times, tie) in conventions.items():
        for reduce, half in dict.fromkeys(
            [(way.reduce, True), (required.get("reduce", way.reduce), required.get("half", True))]
        ):
            share = (fit.batch if reduce != way.reduce else 1) * (1 if half or way.loss != "squared" else 2)
            found.append((0, convention, tie, times * fit.rate / share, reduce, half))
    for _rank, convention, tie, rate, reduce, half in found:
        own = {"rate": float(f"{rate:.12g}"), "reduce": reduce, "half": half}
        if shared["model"] in ("perceptron", "adaline"):
            own |= {"convention": convention} | ({"tie": tie} if tie else {})
        if fit.pull.startswith("l"):
            own[fit.pull[:2]] = float(f"{fit.strength / rate:.12g}")
        yield shared | own


def _ties(fit: Fit) -> list[str]:
    """The tie rules that the program's first steps agree with."""
    steps = np.arange(min(len(fit.stretch.looks), 300))
    if fit.way.tie != "any":
        return [fit.way.tie] * (fit.way.tie != "half")
    lenient = fit.replay(steps)[0]
    # Decimals leave a tie to rounding, so only whole multiples of a power of 2 can tell.
    is_exact = (Seen.of(fit.stretch, fit.wiring, steps).before * 2**20 % 1 == 0).all(axis=1)
    misses = {
        tie: (fit.but(way=fit.way.but(tie=tie)).replay(steps)[0] != lenient).any(axis=1)
        for tie in ("positive", "negative", "both")
    }
    return sorted(
        (tie for tie in misses if not misses[tie][is_exact].any()), key=lambda tie: misses[tie].sum()
    )


def _shared_settings(fit: Fit, rows: Rows) -> dict[str, Any]:
    way, stretch = fit.way, fit.stretch
    model = "network" if way.hidden else MODEL_OF.get(way.last, "network")
    settings: dict[str, Any] = {
        "model": "linear" if model == "adaline" and _classes(rows.y) is None else model,
        "bias": bool(fit.exists[fit.wiring.is_bias].any()),
        "batch": WHOLE_SET if fit.batch >= len(rows.X) > 1 else fit.batch,
        "order": "fixed" if rows.is_in_order else "shuffled",
        "steps": stretch.length,
    }
    if settings["model"] == "network":
        settings |= {"hidden": way.sizes[1:-1]} | ({"activation": way.hidden} if way.hidden else {})
    if way.last in ("sigmoid", "softmax") and settings["model"] != "softmax":
        settings["loss"] = way.loss
    if fit.pull == "momentum":
        settings |= {"optimiser": "momentum", "momentum": fit.strength}
    start = _as_ours(fit, fit.wiring.at(np.array([stretch.first])))[0]
    return settings | {"init": tuple(start.tolist()) if start.any() else "zeros"}


def _classes(y: Floats) -> Floats | None:
    """Each row's class, if the targets are those of classes."""
    y = y[~np.isnan(y).any(axis=1)]
    if y.shape[1] == 1:
        return 1.0 * (y[:, 0] == 1) if set(y[:, 0]) <= {0, 1} or set(y[:, 0]) <= {-1, 1} else None
    return 1.0 * y.argmax(axis=1) if np.isin(y, (0, 1)).all() and (y.sum(axis=1) == 1).all() else None


def _as_ours(fit: Fit, weights: Floats) -> Floats:
    """A threshold becomes part of the bias."""
    return weights - fit.way.threshold * fit.wiring.is_bias


def _experiment(fit: Fit, rows: Rows, settings: Mapping[str, Any]) -> Experiment | None:
    way, classes, is_known = fit.way, _classes(rows.y), ~np.isnan(rows.y).any(axis=1)
    X, y, outputs, name = rows.X[is_known], rows.y[is_known], way.sizes[-1], fit.stretch.trace.name
    features = tuple(f"x{j + 1}" for j in range(X.shape[1]))
    biases = set(fit.exists[fit.wiring.is_bias].tolist())
    if way.last == "tanh" or len(biases) > 1 or (way.threshold and not settings["bias"]):
        return None
    changes: dict[str, Any] = {}
    if outputs > 1 and not way.hidden and way.last in ("linear", "sigmoid"):
        changes = {"model": "network", "hidden": ()}
    is_layered = changes or settings["model"] == "network"
    try:
        if way.last == "linear" if is_layered else settings["model"] == "linear":
            classes = None
        if is_layered and way.keeps_slope and (outputs == 2 or classes is None):
            classes, changes = None, changes | {"output_activation": "sigmoid"}
        elif (outputs > 1 and way.last == "sigmoid" and not way.keeps_slope) or (
            classes is None and way.last != "linear"
        ):
            return None
        if classes is None:
            data = Dataset.of_numbers(
                name, features, tuple(f"y{k + 1}" if outputs > 1 else "y" for k in range(outputs)), X, y
            )
        else:
            names = tuple(map(str, range(outputs))) if outputs > 1 else ("-1" if y.min() < 0 else "0", "1")
            data = Dataset(name, features, names, X, classes)
        experiment = Experiment(data, Settings(**{**settings, **changes}))
        learner = experiment.learner()
        return experiment if len(learner.parameters(learner.start())) == len(fit.groups) else None
    except InputError:
        return None


def training_of(
    right: Fit, rows: Rows, settings: Mapping[str, Any], expected: Floats, choices: Mapping[str, Any]
) -> Training:
    """`expected` has an entry for each step of `rows`."""
    stretch, wiring = right.stretch, right.wiring
    inside = np.arange(stretch.first, stretch.last + 1 if not stretch.overflows else stretch.looks[-1] + 1)
    steps, firsts = np.unique(
        stretch.loop.turns[inside] - stretch.loop.turns[stretch.first], return_index=True
    )
    looks, moments = inside[firsts], np.searchsorted(steps, stretch.numbers[rows.steps])
    weights = _as_ours(right, wiring.at(looks))
    ruled = np.full(weights.shape, math.nan)
    ruled[moments] = _as_ours(right, expected)
    taken = [np.arange(0)] * len(steps)
    is_padded = (rows.taken == NO_ROW).any()
    for moment, own in zip(
        moments.tolist(), np.broadcast_to(rows.taken, (len(moments), rows.taken.shape[1])), strict=True
    ):
        taken[moment] = own[own != NO_ROW] if is_padded else own
    roles = {"weights": wiring.title, **right.feed.titles}
    return Training(
        title=f"{wiring.title} ({stretch.trace.program.where(stretch.loop.line)})",
        settings=settings,
        experiment=_experiment(right, rows, settings),
        roles=roles,
        choices={
            role: list(dict.fromkeys([own, *choices.get(role, ())]))[:20] for role, own in roles.items()
        },
        steps=steps,
        weights=weights,
        expected=ruled,
        rows=taken,
        lines=update_lines(right),
        loop=stretch.loop,
        looks=looks,
    )
