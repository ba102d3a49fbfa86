"""The closed table of all that a lesson can quote or check. None is a figure that does not apply."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from neuronscope.engine.analysis import functions
from neuronscope.engine.analysis.chain import Chain
from neuronscope.engine.analysis.results import Results, usual_positive
from neuronscope.engine.data.problem import Part
from neuronscope.engine.models.activations import sigmoid
from neuronscope.engine.models.neuron.learner import Neuron
from neuronscope.engine.models.settings import SETTINGS
from neuronscope.engine.notation import digits_to_tell_apart, number, percent
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.runs.timeline import Moment
from neuronscope.engine.teaching.lessons.figure import Figure, count
from neuronscope.engine.teaching.lessons.fit_figures import FIT_FIGURES
from neuronscope.engine.teaching.lessons.lesson import Value
from neuronscope.engine.teaching.lessons.model_figures import MODEL_FIGURES

if TYPE_CHECKING:
    from neuronscope.engine.analysis.peers.fitting import Fit


SMALL_SHARE = 0.01  # of the largest weight


def _has_classes(moment: Moment) -> bool:
    return bool(moment.experiment.classes)


def _chance(value: float) -> str:
    return number(value, digits_to_tell_apart(value, 1.0, most=4))


def _yes_or_no(truth: bool | None) -> str | None:
    return None if truth is None else "yes" if truth else "no"


def _setting(name: str, moment: Moment) -> Value | None:
    value = getattr(moment.experiment.settings, name)
    if isinstance(value, tuple):
        return ",".join(number(each) if isinstance(each, float) else str(each) for each in value)
    return _yes_or_no(value) if isinstance(value, bool) else value


def _scores(prefix: str, part: str) -> dict[str, Figure]:
    def of_rows(read: Callable[[Moment, Part], float | None], write: Callable[[float], str]) -> Figure:
        return Figure(
            lambda m: read(m, rows) if len(rows := getattr(m.model.learner.problem, part)) else None, write
        )

    def cell(true: int, predicted: int) -> Figure:
        return of_rows(lambda m, rows: int(Results.of(m.model, rows).matrix[true, predicted]), count)

    def of_positive(read: Callable[[Results], float | None], write: Callable[[float], str]) -> Figure:
        def of(moment: Moment, rows: Part) -> float | None:
            results = Results.of(moment.model, rows, usual_positive(moment.experiment))
            return read(results) if results.classes == 2 else None

        return of_rows(of, write)

    def lowest_chance(moment: Moment, rows: Part) -> float | None:
        """The least probability that any row's own class gets."""
        is_log_loss = moment.model.learner.loss_name == "cross-entropy"
        return math.exp(-moment.model.respond_to(rows).loss.max()) if is_log_loss else None

    def figure(read: Callable[[Any], float], write: Callable[[float], str]) -> Figure:
        return Figure(lambda moment: read(score) if (score := getattr(moment, part)) else None, write)

    of_classes = {
        prefix + "correct": figure(lambda score: score.correct, count),
        prefix + "wrong": figure(lambda score: score.rows - score.correct, count),
        prefix + "accuracy": figure(lambda score: score.accuracy, percent),
        prefix + "lowest_chance": of_rows(lowest_chance, number),
        prefix + "second_share": of_rows(lambda m, rows: float(np.mean(rows.y == 1)), percent),
        # These two take the second class as positive. Those after them take the one that Results opens with.
        prefix + "false_positives": cell(0, 1),
        prefix + "false_negatives": cell(1, 0),
        prefix + "false_alarms": of_positive(lambda results: results.false_positives, count),
        prefix + "missed": of_positive(lambda results: results.false_negatives, count),
        prefix + "precision": of_positive(lambda each: each.scores(each.positive).precision, percent),
        prefix + "recall": of_positive(lambda each: each.scores(each.positive).recall, percent),
    }
    of_numbers = {
        prefix + "r2": figure(lambda score: score.r2, number),
        prefix + "rmse": figure(lambda score: score.rmse, number),
    }
    return {
        prefix + "rows": figure(lambda score: score.rows, count),
        prefix + "loss": figure(lambda score: score.loss, number),
        **{name: each.only_if(_has_classes) for name, each in of_classes.items()},
        **{name: each.only_if(lambda m: not _has_classes(m)) for name, each in of_numbers.items()},
    }


def _of_weights(read: Callable[[list[float], float], float | None]) -> Figure:
    """`read` takes a single neuron's weights and its bias, as they are trained."""

    def of(moment: Moment) -> float | None:
        if not isinstance(neuron := moment.model.learner, Neuron):
            return None
        *weights, bias = neuron.paper_weights(moment.model.state).tolist()
        return read(weights, bias)

    return Figure(of)


def _of_step(read: Callable[[Chain], float | None]) -> Figure:
    def of(moment: Moment) -> float | None:
        neuron, step = moment.model.learner, moment.shown
        return read(Chain(neuron, step)) if step and isinstance(neuron, Neuron) else None

    return Figure(of)


def _input(index: int, moment: Moment) -> float | None:
    X, step = moment.model.learner.problem.train.X, moment.shown
    return float(X[step.rows[0], index]) if step and len(step.rows) and index < X.shape[1] else None


@lru_cache(maxsize=2)
def _is_separable(experiment: Experiment) -> bool | None:
    from neuronscope.engine.analysis.separation import is_separable

    train = experiment.problem.train
    return is_separable(train.X, train.y) if len(experiment.classes) == 2 else None


def _clearance(moment: Moment) -> float | None:
    """From the line to the nearest training point; negative if a point is on the wrong side."""
    train, line = moment.model.learner.problem.train, moment.model.trained_line
    if line is None or not len(train) or not line.weights.any():
        return None
    margins = (2 * train.y - 1) * (train.X @ line.weights + line.bias - line.threshold)
    return float(margins.min() / np.linalg.norm(line.weights))


def _likelihood(moment: Moment) -> float | None:
    score, is_log_loss = moment.train, moment.model.learner.loss_name == "cross-entropy"
    return math.exp(-score.rows * score.loss) if score and is_log_loss else None


def _range(choose: Callable[[Any], float], moment: Moment) -> float | None:
    X = moment.model.learner.problem.train.X
    return float(choose(np.ptp(X, axis=0))) if len(X) else None


def _class_rows(place: int, moment: Moment) -> int:
    problem = moment.model.learner.problem
    return sum(int(np.sum(part.y == place)) for part in problem.parts.values())


def _majority(moment: Moment) -> float | None:
    y = moment.model.learner.problem.train.y
    return float(np.bincount(y).max() / len(y)) if len(y) else None


def _offset(moment: Moment) -> float | None:
    """From the origin to the boundary, in the direction of w."""
    line = moment.model.trained_line
    if line is None or not line.weights.any():
        return None
    return float((line.threshold - line.bias) / np.linalg.norm(line.weights))


def _sum_now(moment: Moment) -> float | None:
    """The shown sample's z by the present weights; the step's own z is by those before it."""
    learner, step = moment.model.learner, moment.shown
    line = moment.model.trained_line
    return float(learner.problem.train.X[step.rows[0]] @ line.weights + line.bias) if line and step else None


def _stride(moment: Moment) -> float | None:
    step = moment.shown
    return float(np.linalg.norm(step.after.parameters - step.before.parameters)) if step else None


def _gradient(place: int, moment: Moment) -> float | None:
    """Of the whole step, with its batch and any penalty."""
    step, settings = moment.shown, moment.experiment.applied
    if not (step and isinstance(moment.model.learner, Neuron) and settings.optimiser == "plain"):
        return None
    return float(step.before.parameters[place] - step.after.parameters[place]) / settings.rate


def _small_weights(weights: list[float], _bias: float) -> int:
    sizes = np.abs(weights)
    return int(np.sum(sizes <= SMALL_SHARE * sizes.max()))


def _by_weight(index: int, moment: Moment) -> float | None:
    by_sum, x = FIGURES["dL_dz"].read(moment), _input(index, moment)
    return by_sum * x if isinstance(by_sum, float) and x is not None else None


@lru_cache(maxsize=4)
def _peer(experiment: Experiment, *, matched: bool) -> "Fit | None":
    """scikit-learn's nearest equivalent, as its tab shows it."""
    from neuronscope.engine.analysis.peers.fitting import beside

    has_two_classes = len(np.unique(experiment.problem.train.y)) > 1
    return next(iter(beside(experiment, matched=matched).fits), None) if has_two_classes else None


def _of_peer(read: Callable[["Fit"], Value | None], *, matched: bool) -> Figure:
    return Figure(
        lambda m: read(fit) if (fit := _peer(m.experiment, matched=matched)) else None, percent
    ).only_if(_has_classes)


FIGURES: dict[str, Figure] = {
    **{name: Figure(partial(_setting, name), lambda value: f"{value:,.12g}") for name in SETTINGS},
    "loss_function": Figure(partial(_setting, "loss")),  # `loss` is its value
    "data": Figure(lambda m: m.experiment.origin.name if m.experiment.origin else "empty"),
    "points": Figure(lambda m: len(m.experiment.data), count),
    "features": Figure(lambda m: len(m.experiment.features), count),
    "classes": Figure(lambda m: len(m.experiment.classes), count),
    "first_class_rows": Figure(partial(_class_rows, 0), count).only_if(_has_classes),
    "second_class_rows": Figure(partial(_class_rows, 1), count).only_if(_has_classes),
    "majority": Figure(_majority, percent).only_if(_has_classes),
    "widest_range": Figure(partial(_range, max)),
    "narrowest_range": Figure(partial(_range, min)),
    "separable": Figure(lambda m: _yes_or_no(_is_separable(m.experiment))),
    "step": Figure(lambda m: m.step, count),
    "epoch": Figure(lambda m: math.ceil(m.epochs), count),
    "updates": Figure(lambda m: m.updates, count),
    "status": Figure(lambda m: m.status or "running"),
    **_scores("", "train"),
    **_scores("validation_", "validation"),
    **_scores("test_", "test"),
    "half_loss": Figure(lambda m: m.train.loss / 2 if m.train else None),
    "likelihood": Figure(_likelihood),
    "parameters": Figure(lambda m: len(m.model.parameters), count),
    "w1": _of_weights(lambda w, b: w[0]),
    "w2": _of_weights(lambda w, b: w[1] if len(w) > 1 else None),
    "w3": _of_weights(lambda w, b: w[2] if len(w) > 2 else None),
    "b": _of_weights(lambda w, b: b),
    "length": _of_weights(lambda w, b: math.hypot(*w)),
    "small_weights": _of_weights(_small_weights),
    "midpoint": _of_weights(lambda w, b: -b / w[0] if len(w) == 1 and w[0] else None),
    "angle": _of_weights(
        lambda w, b: math.degrees(math.atan2(w[1], w[0])) if len(w) == 2 and any(w) else None
    ),
    "odds_ratio": _of_weights(lambda w, b: functions.odds(w[0])),
    "offset": Figure(_offset),
    "stride": Figure(_stride),
    "clearance": Figure(_clearance).only_if(_has_classes),
    "x1": Figure(partial(_input, 0)),
    "x2": Figure(partial(_input, 1)),
    "y": _of_step(lambda chain: chain.y),
    "z": _of_step(lambda chain: chain.z),
    "z_after": Figure(_sum_now),
    "a": _of_step(lambda chain: chain.a),
    "e": _of_step(lambda chain: chain.e),
    "odds": _of_step(lambda chain: functions.odds(chain.z)),
    "sample_loss": _of_step(lambda chain: chain.loss),
    "dL_da": _of_step(lambda chain: chain.by_output),
    "da_dz": _of_step(lambda chain: chain.by_sum),
    "dL_dz": _of_step(lambda chain: chain.by_output * chain.by_sum),
    "dL_dw1": Figure(partial(_by_weight, 0)),
    "dL_dw2": Figure(partial(_by_weight, 1)),
    "gradient_w1": Figure(partial(_gradient, 0)),
    "gradient_b": Figure(partial(_gradient, -1)),
    **FIT_FIGURES,
    **MODEL_FIGURES,
    "sklearn_agrees": _of_peer(lambda fit: _yes_or_no(fit.agrees), matched=True),
    "sklearn_test_accuracy": _of_peer(lambda fit: fit.merits.get("test"), matched=True),
    "sklearn_default_test_accuracy": _of_peer(lambda fit: fit.merits.get("test"), matched=False),
}
PERCENTS = {name for name, figure in FIGURES.items() if figure.write is percent}

# The marker of Functions is a value of z.
MARKER_FIGURES: dict[str, Figure] = {
    "z": Figure(lambda z: z),
    "step": Figure(lambda z: float(z >= 0)),
    "sigmoid": Figure(sigmoid, _chance),
    "sigmoid_slope": Figure(functions.sigmoid_slope),
    "tanh": Figure(math.tanh),
    "tanh_slope": Figure(lambda z: 1 - math.tanh(z) ** 2),
    "relu": Figure(lambda z: max(z, 0.0)),
    "relu_slope": Figure(lambda z: float(z > 0) if z else None),
    "odds": Figure(functions.odds),
    "logit": Figure(lambda z: functions.logit(sigmoid(z))),
    "loss_if_1": Figure(partial(functions.log_loss, 1)),
    "loss_if_0": Figure(partial(functions.log_loss, 0)),
}
